//! Path guiding: trial renders tell diffuse bounces where to go, and which rays to spare.
//!
//! Surfaces are cut into cells. Each holds a histogram over the square of random numbers that the
//! cosine warp takes, and statistics for the roulette. Drawing from the histogram and dividing by
//! its density is unbiased whatever was learnt, and so is a roulette with any odds. It matters in
//! rooms that are lit through an opening, and for caustics.

mod cells;
mod field;
mod fit;
mod histogram;
mod step;
mod training;

pub(crate) use field::Guide;
pub(crate) use fit::fit;
pub(crate) use step::{GuidedSample, Guiding};
pub(crate) use training::{Record, TrainingBuffer};
