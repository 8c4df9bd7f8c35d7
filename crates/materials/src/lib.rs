//! BSDFs, Fresnel terms and textures for rayshoal.

mod material;
mod paint;

pub use material::{Fresnel, Material, Phong, Principled, Relief, Substance};
pub use paint::{Bitmap, Channel, Paint, Texels, Texture};
