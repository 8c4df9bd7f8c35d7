//! The materials of a scene file, and their textures.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::{
    Channel, Fresnel, ImageTexture, Material, Phong, Principled, Relief, Substance, Texture,
};
use rayshoal_math::Color;

use super::parse::parse;
use super::syntax::{self, Pattern, Raw};
use super::values::{Named, Rgb};
use super::{Mistake, Reader};
use crate::assets::in_order;
use crate::assets::{GREY, opacity_channel};
use rayshoal_scene::description::check::{self, At, require};

/// A scene's materials, by name.
pub type Materials<'a> = HashMap<&'a str, Arc<Material>>;

impl<'a> Reader<'a> {
    pub(super) fn materials_by_name<'n>(
        &self,
        materials: &'n Named<syntax::Material<'a>>,
    ) -> Result<Materials<'n>, Mistake<'a>> {
        let entries = materials.0.par_iter().map(|(name, written)| {
            let (name, surface) = (name.as_str(), written.surface());
            let material = Material {
                substance: self.substance(written)?,
                opacity: self.opacity(surface.opacity)?,
                relief: self.relief(&surface)?,
            };
            check_maps(&surface).and(check::material(&material)).at(name).at("materials")?;
            Ok::<_, Mistake>((name, Arc::new(material)))
        });
        Ok(in_order(entries)?.into_iter().collect())
    }

    fn substance(&self, written: &syntax::Material<'a>) -> Result<Substance, Mistake<'a>> {
        use syntax::Material as Written;
        let color = |raw| Ok::<_, Mistake>(self.paint(raw, Channel::Color)?.unwrap_or(GREY.into()));
        let optional = |raw: Option<Raw<'a>>, channel, default: Texture| {
            let paint = raw.map(|raw| self.paint(raw, channel)).transpose()?;
            Ok::<_, Mistake>(paint.flatten().unwrap_or(default))
        };
        Ok(match *written {
            Written::Diffuse { albedo, .. } => Substance::Diffuse { albedo: color(albedo)? },
            Written::Emissive { radiance, one_sided, .. } => Substance::Emissive {
                radiance: color(radiance)?,
                one_sided: one_sided.unwrap_or(false),
            },
            Written::Mirror { albedo, .. } => Substance::Mirror { albedo: color(albedo)? },
            Written::Metal { f0, .. } => Substance::Metal { f0: color(f0)? },
            Written::RoughMetal { f0, exponent, .. } => {
                Substance::RoughMetal { f0: color(f0)?, exponent }
            }
            Written::Glass { ior, fresnel, tint, roughness, .. } => Substance::Glass {
                ior,
                fresnel: match fresnel {
                    Some(syntax::Fresnel::Schlick) | None => Fresnel::Schlick,
                    Some(syntax::Fresnel::Exact) => Fresnel::Exact,
                },
                tint: optional(tint, Channel::Color, 1.0.into())?,
                roughness: optional(roughness, Channel::Data, 0.0.into())?,
            },
            Written::Phong {
                diffuse,
                specular,
                shininess,
                reflection,
                ambient,
                transmission,
                ior,
                ..
            } => {
                let default = Phong::default();
                let specular = optional(specular, Channel::Color, default.specular)?;
                Substance::Phong(Phong {
                    diffuse: color(diffuse)?,
                    reflection: optional(reflection, Channel::Color, specular.clone())?,
                    specular,
                    shininess: shininess.unwrap_or(default.shininess),
                    ambient: ambient.map(|rgb| rgb.0),
                    transmission: transmission.map_or(default.transmission, |rgb| rgb.0),
                    ior: ior.unwrap_or(default.ior),
                })
            }
            Written::Principled {
                color: base,
                metallic,
                roughness,
                specular,
                emission,
                one_sided,
                ..
            } => {
                let default = Principled::default();
                Substance::Principled(Principled {
                    color: color(base)?,
                    metallic: optional(metallic, Channel::Data, default.metallic)?,
                    roughness: optional(roughness, Channel::Data, default.roughness)?,
                    specular: specular.unwrap_or(default.specular),
                    emission: optional(emission, Channel::Color, default.emission)?,
                    one_sided: one_sided.unwrap_or(default.one_sided),
                })
            }
        })
    }

    fn opacity(&self, raw: Option<Raw<'a>>) -> Result<Texture, Mistake<'a>> {
        let mut paint = raw.map(|raw| self.paint(raw, Channel::Data)).transpose()?.flatten();
        if let Some(Texture::Image(texture)) = &mut paint {
            texture.channel = opacity_channel(&texture.bitmap);
        }
        Ok(paint.unwrap_or(1.0.into()))
    }

    fn relief(&self, surface: &syntax::Surface<'a>) -> Result<Option<Relief>, Mistake<'a>> {
        let Some(raw) = surface.normal_map.or(surface.bump_map) else { return Ok(None) };
        let Some(Texture::Image(map)) = self.paint(raw, Channel::Data)? else { return Ok(None) };
        let strength = surface.relief.unwrap_or(1.0);
        Ok(Some(match surface.normal_map {
            Some(_) => Relief::Normals { map, strength },
            None => Relief::Bumps { map, strength },
        }))
    }

    /// `None` is a picture that cannot be read, which has been warned of.
    fn paint(&self, raw: Raw<'a>, channel: Channel) -> Result<Option<Texture>, Mistake<'a>> {
        let text = raw.trim().get_ron();
        let pattern = if is_string(text) {
            Pattern::Texture { file: parse(text)?, factor: None, scale: None, offset: None }
        } else if text.starts_with(char::is_alphabetic) {
            parse(text)?
        } else {
            return Ok(Some(Texture::Constant(parse::<Rgb>(text)?.0)));
        };
        Ok(match pattern {
            Pattern::Checker { colors, scale } => Some(Texture::Checker {
                colors: colors.map(|rgb| rgb.0),
                scale: scale.unwrap_or(1.0),
            }),
            Pattern::Texture { file, factor, scale, offset } => {
                self.assets.texture(self.source.folder(), &file).map(|bitmap| {
                    Texture::Image(ImageTexture {
                        bitmap,
                        channel,
                        factor: factor.map_or(Color::WHITE, |rgb| rgb.0),
                        scale: scale.unwrap_or([1.0; 2]),
                        offset: offset.unwrap_or([0.0; 2]),
                    })
                })
            }
        })
    }
}

fn is_string(text: &str) -> bool {
    ["\"", "r\"", "r#"].iter().any(|quote| text.starts_with(quote))
}

/// The rules on relief that [`Material`] keeps by its type.
fn check_maps(surface: &syntax::Surface) -> check::Checked {
    for (field, map) in [("normal_map", surface.normal_map), ("bump_map", surface.bump_map)] {
        let text = map.map(|raw| raw.trim().get_ron());
        let picture = text.is_none_or(|text| is_string(text) || text.starts_with("Texture"));
        require(picture, "must be a file name or a `Texture`").at(field)?;
    }
    let single = surface.normal_map.is_none() || surface.bump_map.is_none();
    require(single, "cannot go with a `normal_map`").at("bump_map")
}
