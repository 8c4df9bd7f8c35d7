//! The light transport algorithms and the parallel render loop of rayshoal.
//!
//! A [`Renderer`] cuts a film's tiles into wavefronts of camera rays, and hands each to the scene's
//! integrator. To see how light is followed, start at `path.rs`.

mod aov;
mod camera_rays;
mod fill;
mod guide;
mod intersector;
mod log;
mod path;
mod queues;
mod radiance;
mod render;
mod roulette;
mod sampler;
mod shadows;
mod statistics;
mod terminator;
mod trials;
mod vertex;
mod wavefront;
mod whitted;
mod worker;

pub use aov::Aov;
pub use log::{LoggedHit, LoggedRay, PathLog};
pub use render::Renderer;
pub use statistics::Statistics;
