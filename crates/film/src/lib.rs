//! Sums of samples, tone mapping and image files for rayshoal.

mod tone;

pub use tone::{Gamma, Look, ToneMap};
