//! The geometry of a scene, and what each part of it is made of.

mod assemble;
mod detail;
mod error;
mod lookup;
mod meshes;
mod surroundings;

pub(crate) use assemble::EmissivePrimitive;
pub use error::BuildError;
pub use lookup::{Objects, SurfaceInteraction};
