//! The rules for materials.

use rayshoal_materials::{
    Bitmap, ImageTexture, Material, Parameter, Relief, Texels, Texture, Value,
};

use super::{At, Checked, color, finite, require, within};

/// The greatest strength of a normal map or a bump map.
pub const MAX_RELIEF: f32 = 1e6;

/// Holds each parameter to its limits.
pub fn material(material: &Material) -> Checked {
    material.substance.clone().parameters().into_iter().try_for_each(parameter)?;
    texture(&material.opacity, 1.0).at("opacity")?;
    vertex_colors(material)?;
    let (field, map, strength) = match &material.relief {
        None => return Ok(()),
        Some(Relief::Normals { map, strength }) => ("normal_map", map, strength),
        Some(Relief::Bumps { map, strength }) => ("bump_map", map, strength),
    };
    image_texture(map, 1.0).at(field)?;
    within(*strength, -MAX_RELIEF..=MAX_RELIEF).at("relief")
}

/// Vertex colours take the place of texture coordinates, so no other texture can go with them.
fn vertex_colors(material: &Material) -> Checked {
    let mut substance = material.substance.clone();
    let own = substance.parameters().into_iter().filter_map(|it| match it.value {
        Value::Color(texture, _) | Value::Fraction(texture) => Some((it.name, &*texture)),
        _ => None,
    });
    let textures = own.chain([("opacity", &material.opacity)]);
    let varying: Vec<_> = textures.filter(|(_, texture)| texture.constant().is_none()).collect();
    let Some((name, _)) = varying.iter().find(|it| matches!(it.1, Texture::VertexColors { .. }))
    else {
        return Ok(());
    };
    let alone = material.has_vertex_colors() && varying.len() == 1 && material.relief.is_none();
    require(alone, "vertex colours must be the main colour, in a material with no other texture")
        .at(*name)
}

fn parameter(Parameter { name, value, .. }: Parameter<'_>) -> Checked {
    let checked = match value {
        Value::Color(value, most) => texture(value, most),
        Value::Fraction(value) => texture(value, 1.0),
        Value::ConstantColor(value, most) => color(*value, most),
        Value::OptionalColor(value, most) => color(value.unwrap_or_default(), most),
        Value::Number(value, range) => within(*value, range),
        Value::Switch(_) | Value::Fresnel(_) => Ok(()),
    };
    checked.at(name)
}

fn texture(texture: &Texture, most: f32) -> Checked {
    match texture {
        Texture::Constant(constant) => color(*constant, most),
        Texture::Checker { colors, scale } => {
            for (index, square) in colors.iter().enumerate() {
                color(*square, most).at(index).at("colors")?;
            }
            finite((*scale).into()).at("scale")
        }
        Texture::Image(map) => image_texture(map, most),
        Texture::VertexColors { factor } => color(*factor, most).at("factor"),
    }
}

fn image_texture(texture: &ImageTexture, most: f32) -> Checked {
    let pair = |values: [f32; 2]| values.map(f64::from).into_iter().try_for_each(finite);
    bitmap(&texture.bitmap).at("file")?;
    color(texture.factor, most).at("factor")?;
    finite(texture.base.into()).at("base")?;
    finite(texture.gain.into()).at("gain")?;
    pair(texture.scale).at("scale")?;
    pair(texture.offset).at("offset")
}

pub(crate) fn bitmap(bitmap: &Bitmap) -> Checked {
    let count = match &bitmap.texels {
        Texels::Bytes(texels) => texels.len(),
        Texels::Shorts(texels) => texels.len(),
        Texels::Floats(texels) => texels.len(),
    };
    let whole = count > 0 && count as u64 == u64::from(bitmap.width) * u64::from(bitmap.height);
    require(whole, "a bitmap must have width times height texels, and at least one")
}
