//! BSDFs, Fresnel terms and textures for rayshoal.
//!
//! A [`Material`] says what a surface is made of. A [`Palette`] holds a scene's materials in the
//! form that lanes look up, and turns them into the [`bsdf`]s that integrators call.

pub mod bsdf;
pub mod fresnel;
mod lookup;
mod material;
mod paint;
mod palette;

pub use material::{Fresnel, Material, Phong, Principled, Relief, Substance};
pub use paint::{Bitmap, Channel, Paint, Texels, Texture};
pub use palette::{Kind, Palette, Spot, Traits};
