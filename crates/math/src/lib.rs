//! Vectors, colours and sample sequences for rayshoal, one at a time and in SIMD lanes.

mod color;
mod transform;

pub use color::Color;
pub use transform::Transform;
pub use ultraviolet::{DMat3, DVec3, Vec3};
