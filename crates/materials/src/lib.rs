//! BSDFs, Fresnel terms and textures for rayshoal.
//!
//! A [`Material`] says what a surface is made of. A [`MaterialTable`] holds a scene's materials in
//! the form that lanes look up, and makes the [`Bsdf`] of a hit. The formulas are in [`bxdf`].

mod bsdf;
pub mod bxdf;
pub mod fresnel;
mod lobes;
mod lookup;
mod material;
mod parameter;
mod shading_normal;
mod substance;
mod table;
mod texture;
mod texture_table;

pub use bsdf::{Bsdf, BsdfSample, Incidence, ShadingNormals, TransportMode};
pub use lobes::{LobeFlags, Lobes};
pub use material::{Material, Relief};
pub use parameter::{Fresnel, IORS, MAX_RADIANCE, Parameter, Value};
pub use substance::{Glass, Phong, Principled, Substance};
pub use table::{MaterialContext, MaterialInfo, MaterialTable};
pub use texture::{Bitmap, Channel, Filter, ImageTexture, Texels, Texture, Wrap};
