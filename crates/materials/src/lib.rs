//! BSDFs, Fresnel terms and textures for rayshoal.
//!
//! A [`Material`] says what a surface is made of. A [`MaterialTable`] holds a scene's materials in the
//! form that lanes look up, and turns them into the [`bsdf`]s that integrators call.

pub mod bsdf;
pub mod fresnel;
mod lookup;
mod material;
mod table;
mod texture;

pub use material::{Fresnel, Material, Phong, Principled, Relief, Substance};
pub use table::{Kind, MaterialContext, MaterialTable, Traits};
pub use texture::{Bitmap, Channel, ImageTexture, Texels, Texture};
