//! The light transport algorithms and the parallel render loop of rayshoal.
//!
//! A [`Renderer`] cuts a film's tiles into waves of camera rays, and hands each wave to the
//! scene's integrator. To see how light is followed, start at `path.rs`.

mod aov;
mod fill;
mod guide;
mod log;
mod path;
mod radiance;
mod render;
mod roulette;
mod state;
mod vertex;
mod wave;
mod whitted;
mod worker;

pub use aov::Aov;
pub use log::{Bounce, Landing, PathLog};
pub use render::{Renderer, Statistics};
