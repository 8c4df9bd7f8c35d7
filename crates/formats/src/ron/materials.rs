//! The materials of a scene file.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::{Fresnel, Material, Parameter, Relief, Substance, Texture, Value};
use rayshoal_scene::check::{self, At, require};
use serde::Deserialize;

use super::material_syntax::WrittenMaterial;
use super::parse::parse;
use super::reader::{Mistake, Reader};
use super::textures::{Usage, is_picture};
use super::values::{Named, Rgb};
use crate::assets::{GREY, in_order};

/// A scene's materials, by name.
pub type Materials<'a> = HashMap<&'a str, Arc<Material>>;

#[derive(Deserialize)]
#[serde(rename = "Fresnel")]
enum WrittenFresnel {
    Schlick,
    Exact,
}

impl<'a> Reader<'a> {
    pub(super) fn materials<'n>(
        &self,
        materials: &'n Named<WrittenMaterial<'a>>,
    ) -> Result<Materials<'n>, Mistake<'a>> {
        let entries = materials.0.par_iter().map(|(name, written)| {
            let mut material = Material::from(self.substance(written)?);
            material.opacity = self.opacity(written)?.unwrap_or(material.opacity);
            material.relief = self.relief(written)?;
            check_maps(written)
                .and(check::material(&material))
                .at(name.as_str())
                .at("materials")?;
            Ok::<_, Mistake>((name.as_str(), Arc::new(material)))
        });
        Ok(in_order(entries)?.into_iter().collect())
    }

    fn substance(&self, written: &WrittenMaterial<'a>) -> Result<Substance, Mistake<'a>> {
        let mut substance = written.substance.clone();
        // The one default that depends on another field.
        if let (Substance::Phong(phong), Some(text)) = (&mut substance, written.field("specular")) {
            phong.reflection = self.texture(text, Usage::Color)?.unwrap_or_default();
        }
        for Parameter { name, is_required, value } in substance.parameters() {
            let Some(text) = written.field(name) else { continue };
            let set_texture = |field: &mut Texture, usage| {
                let stand_in = if is_required { GREY.into() } else { field.clone() };
                self.texture(text, usage).map(|texture| *field = texture.unwrap_or(stand_in))
            };
            match value {
                Value::Color(field, _) => set_texture(field, Usage::Color)?,
                Value::Fraction(field) => set_texture(field, Usage::Data)?,
                Value::ConstantColor(field, _) => *field = parse::<Rgb>(text)?.0,
                Value::OptionalColor(field, _) => *field = Some(parse::<Rgb>(text)?.0),
                Value::Number(field, _) => *field = parse(text)?,
                Value::Switch(field) => *field = parse(text)?,
                Value::Fresnel(field) => {
                    *field = match parse(text)? {
                        WrittenFresnel::Schlick => Fresnel::Schlick,
                        WrittenFresnel::Exact => Fresnel::Exact,
                    }
                }
            }
        }
        Ok(substance)
    }

    fn opacity(&self, written: &WrittenMaterial<'a>) -> Result<Option<Texture>, Mistake<'a>> {
        let Some(text) = written.field("opacity") else { return Ok(None) };
        self.texture(text, Usage::Opacity)
    }

    fn relief(&self, written: &WrittenMaterial<'a>) -> Result<Option<Relief>, Mistake<'a>> {
        let strength = written.field("relief").map_or(Ok(1.0), parse)?;
        let normal_map = written.field("normal_map");
        let Some(text) = normal_map.or(written.field("bump_map")) else { return Ok(None) };
        let Some(Texture::Image(map)) = self.texture(text, Usage::Data)? else { return Ok(None) };
        Ok(Some(match normal_map {
            Some(_) => Relief::Normals { map, strength },
            None => Relief::Bumps { map, strength },
        }))
    }
}

/// The rules on maps that [`Material`] keeps by its type.
fn check_maps(written: &WrittenMaterial) -> check::Checked {
    for field in ["normal_map", "bump_map"] {
        let picture = written.field(field).is_none_or(is_picture);
        require(picture, "must be a file name or a `Texture`").at(field)?;
    }
    let single = written.field("normal_map").is_none() || written.field("bump_map").is_none();
    require(single, "cannot go with a `normal_map`").at("bump_map")
}
