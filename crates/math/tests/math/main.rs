//! The lane types, warps and sequences, against plain loops and the standard library.

mod chi_square;
mod distribution;
mod elementary;
mod lanes;
mod sequence;
mod transform;
mod warp;
