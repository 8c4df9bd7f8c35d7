//! The rules for materials.

use std::ops::RangeInclusive;

use rayshoal_materials::{Bitmap, ImageTexture, Material, Relief, Substance, Texels, Texture};

use super::{At, Checked, MAX_RADIANCE, color, finite, require, within};

pub const IORS: RangeInclusive<f32> = 0.01..=100.0;
pub const MAX_RELIEF: f32 = 1e6;
const EXPONENTS: RangeInclusive<f32> = 0.0..=1e12;
/// The classic tracers overdrive the terms that do not recurse.
const MAX_PHONG_WEIGHT: f32 = 16.0;

pub fn material(material: &Material) -> Checked {
    substance(&material.substance)?;
    share(&material.opacity).at("opacity")?;
    let (field, map, strength) = match &material.relief {
        None => return Ok(()),
        Some(Relief::Normals { map, strength }) => ("normal_map", map, strength),
        Some(Relief::Bumps { map, strength }) => ("bump_map", map, strength),
    };
    texture(map, 1.0).at(field)?;
    within(*strength, -MAX_RELIEF..=MAX_RELIEF).at("relief")
}

fn substance(substance: &Substance) -> Checked {
    match substance {
        Substance::Diffuse { albedo } | Substance::Mirror { albedo } => share(albedo).at("albedo"),
        Substance::Emissive { radiance, .. } => paint(radiance, MAX_RADIANCE).at("radiance"),
        Substance::Metal { f0 } => share(f0).at("f0"),
        Substance::RoughMetal { f0, exponent } => {
            share(f0).at("f0")?;
            within(*exponent, EXPONENTS).at("exponent")
        }
        Substance::Glass { ior, tint, roughness, .. } => {
            within(*ior, IORS).at("ior")?;
            share(tint).at("tint")?;
            share(roughness).at("roughness")
        }
        Substance::Phong(phong) => {
            paint(&phong.diffuse, MAX_PHONG_WEIGHT).at("diffuse")?;
            paint(&phong.specular, MAX_PHONG_WEIGHT).at("specular")?;
            within(phong.shininess, EXPONENTS).at("shininess")?;
            share(&phong.reflection).at("reflection")?;
            color(phong.ambient.unwrap_or_default(), MAX_PHONG_WEIGHT).at("ambient")?;
            color(phong.transmission, 1.0).at("transmission")?;
            within(phong.ior, IORS).at("ior")
        }
        Substance::Principled(principled) => {
            share(&principled.color).at("color")?;
            share(&principled.metallic).at("metallic")?;
            share(&principled.roughness).at("roughness")?;
            within(principled.specular, 0.0..=1.0).at("specular")?;
            paint(&principled.emission, MAX_RADIANCE).at("emission")
        }
    }
}

fn share(value: &Texture) -> Checked {
    paint(value, 1.0)
}

fn paint(paint: &Texture, most: f32) -> Checked {
    match paint {
        Texture::Constant(solid) => color(*solid, most),
        Texture::Checker { colors, scale } => {
            for (index, square) in colors.iter().enumerate() {
                color(*square, most).at(index).at("colors")?;
            }
            finite((*scale).into()).at("scale")
        }
        Texture::Image(map) => texture(map, most),
    }
}

fn texture(texture: &ImageTexture, most: f32) -> Checked {
    let pair = |values: [f32; 2]| values.map(f64::from).into_iter().try_for_each(finite);
    bitmap(&texture.bitmap).at("file")?;
    color(texture.factor, most).at("factor")?;
    pair(texture.scale).at("scale")?;
    pair(texture.offset).at("offset")
}

pub(super) fn bitmap(bitmap: &Bitmap) -> Checked {
    let count = match &bitmap.texels {
        Texels::Bytes(texels) => texels.len(),
        Texels::Floats(texels) => texels.len(),
    };
    let whole = count > 0 && count as u64 == u64::from(bitmap.width) * u64::from(bitmap.height);
    require(whole, "a bitmap must have width times height texels, and at least one")
}
