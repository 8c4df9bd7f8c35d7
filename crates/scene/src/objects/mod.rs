//! The geometry of a scene, and what each part of it is made of.

mod assemble;
mod detail;
mod error;
mod lookup;
mod meshes;
mod normals;
mod surroundings;

pub(crate) use assemble::{EmissiveObject, EmissiveParts};
pub(crate) use detail::MaterialBinding;
pub use error::BuildError;
pub use lookup::{AreaLightId, Objects, PrimitiveId, SurfaceInteraction};
