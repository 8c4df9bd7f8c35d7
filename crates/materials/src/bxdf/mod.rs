//! The formulas by which surfaces scatter light, one to a file.
//!
//! Directions are unit vectors that point away from the surface, in a frame whose z is the shading
//! normal. A BxDF is made for one `wo`, which points back along the ray and is above the surface.
//! [`Bsdf`](crate::Bsdf) adds the frame, and the factors that depend on the transport mode.

mod any;
mod contract;
mod dielectric;
mod diffuse;
mod ggx;
mod mirror;
mod phong;
mod principled;
mod rough_metal;
mod specular_albedo;

pub use any::{AnyBxdf, BxdfKind};
pub use contract::{Bxdf, Evaluation, Sample, WhittedBxdf};
pub use dielectric::DielectricBxdf;
pub use diffuse::DiffuseBxdf;
pub use mirror::MirrorBxdf;
pub use phong::PhongBxdf;
pub use principled::PrincipledBxdf;
pub use rough_metal::RoughMetalBxdf;
