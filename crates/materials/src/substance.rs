//! The kinds of material, and their parameters.

use std::ops::RangeInclusive;

use rayshoal_math::Color;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::parameter::{Fresnel, IORS, MAX_RADIANCE, Parameter, Value};
use crate::texture::Texture;

const EXPONENTS: RangeInclusive<f32> = 0.0..=1e12;
/// The classic tracers overdrive the terms that do not recurse.
const MAX_PHONG_WEIGHT: f32 = 16.0;

/// The ways of scattering and emitting light.
#[derive(Clone, Debug, EnumIter, IntoStaticStr)]
#[non_exhaustive]
pub enum Substance {
    /// Lambertian, on both sides.
    Diffuse {
        /// The share of light that is reflected.
        albedo: Texture,
    },
    /// Makes its shape an area light, and reflects nothing.
    Emissive {
        /// The same in every direction.
        radiance: Texture,
        /// Whether only the front emits.
        one_sided: bool,
    },
    /// Perfect reflection, the same at every angle.
    Mirror {
        /// The share of light that is reflected.
        albedo: Texture,
    },
    /// Perfect reflection that whitens towards grazing angles, after Schlick.
    Metal {
        /// The reflectance head on.
        f0: Texture,
    },
    /// Reflection about a halfway vector drawn from a power of the cosine.
    RoughMetal {
        /// The reflectance head on.
        f0: Texture,
        /// From 0 upwards; higher is smoother.
        exponent: f32,
    },
    /// A dielectric, which reflects and refracts. It is entered through a shape's front.
    Glass(Glass),
    /// The material of the classic ray tracers.
    Phong(Phong),
    /// Metals and plastics.
    Principled(Principled),
}

impl Substance {
    /// Each kind, with its defaults.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    /// As a scene file spells it.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// Every field, with its name and its limits.
    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        match self {
            Self::Diffuse { albedo } | Self::Mirror { albedo } => {
                vec![Value::Color(albedo, 1.0).required("albedo")]
            }
            Self::Emissive { radiance, one_sided } => vec![
                Value::Color(radiance, MAX_RADIANCE).required("radiance"),
                Value::Switch(one_sided).optional("one_sided"),
            ],
            Self::Metal { f0 } => vec![Value::Color(f0, 1.0).required("f0")],
            Self::RoughMetal { f0, exponent } => vec![
                Value::Color(f0, 1.0).required("f0"),
                Value::Number(exponent, EXPONENTS).required("exponent"),
            ],
            Self::Glass(Glass { ior, fresnel, tint, roughness }) => vec![
                Value::Number(ior, IORS).required("ior"),
                Value::Fresnel(fresnel).optional("fresnel"),
                Value::Color(tint, 1.0).optional("tint"),
                Value::Fraction(roughness).optional("roughness"),
            ],
            Self::Phong(Phong {
                diffuse,
                specular,
                shininess,
                reflection,
                ambient,
                transmission,
                filter,
                ior,
            }) => vec![
                Value::Color(diffuse, MAX_PHONG_WEIGHT).required("diffuse"),
                Value::Color(specular, MAX_PHONG_WEIGHT).optional("specular"),
                Value::Number(shininess, EXPONENTS).optional("shininess"),
                Value::Color(reflection, 1.0).optional("reflection"),
                Value::OptionalColor(ambient, MAX_PHONG_WEIGHT).optional("ambient"),
                Value::ConstantColor(transmission, 1.0).optional("transmission"),
                Value::OptionalColor(filter, 1.0).optional("filter"),
                Value::Number(ior, IORS).optional("ior"),
            ],
            Self::Principled(Principled {
                color,
                metallic,
                roughness,
                specular,
                emission,
                one_sided,
            }) => vec![
                Value::Color(color, 1.0).required("color"),
                Value::Fraction(metallic).optional("metallic"),
                Value::Fraction(roughness).optional("roughness"),
                Value::Number(specular, 0.0..=1.0).optional("specular"),
                Value::Color(emission, MAX_RADIANCE).optional("emission"),
                Value::Switch(one_sided).optional("one_sided"),
            ],
        }
    }

    /// The main colour: an albedo, a reflectance or a tint.
    pub(crate) fn base_color(&self) -> Option<&Texture> {
        match self {
            Self::Diffuse { albedo } | Self::Mirror { albedo } => Some(albedo),
            Self::Emissive { .. } => None,
            Self::Metal { f0 } | Self::RoughMetal { f0, .. } => Some(f0),
            Self::Glass(glass) => Some(&glass.tint),
            Self::Phong(phong) => Some(&phong.diffuse),
            Self::Principled(principled) => Some(&principled.color),
        }
    }

    /// The radiance that it emits, and whether its back does too.
    pub(crate) fn emission(&self) -> Option<(&Texture, bool)> {
        match self {
            Self::Emissive { radiance, one_sided } => Some((radiance, !one_sided)),
            Self::Principled(it) => Some((&it.emission, !it.one_sided)),
            Self::Diffuse { .. } | Self::Mirror { .. } | Self::Metal { .. } => None,
            Self::RoughMetal { .. } | Self::Glass(_) | Self::Phong(_) => None,
        }
    }

    /// See [`Phong::filter`].
    pub fn filter(&self) -> Option<Color> {
        if let Self::Phong(phong) = self { phong.filter } else { None }
    }

    /// The index of refraction inside, if rays can be refracted into it.
    pub(crate) fn ior(&self) -> Option<f32> {
        match self {
            Self::Glass(glass) => Some(glass.ior),
            Self::Phong(phong) => (phong.transmission != Color::BLACK).then_some(phong.ior),
            Self::Diffuse { .. } | Self::Emissive { .. } | Self::Mirror { .. } => None,
            Self::Metal { .. } | Self::RoughMetal { .. } | Self::Principled(_) => None,
        }
    }
}

/// A dielectric, polished or rough. The default is clear glass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glass {
    /// The index of refraction inside.
    pub ior: f32,
    /// The formula that splits the light.
    pub fresnel: Fresnel,
    /// The colour of white light that has gone in and come out again.
    pub tint: Texture,
    /// From 0 (polished) to 1; GGX's alpha is its square.
    pub roughness: Texture,
}

impl Default for Glass {
    fn default() -> Self {
        Self { ior: 1.5, fresnel: Fresnel::Schlick, tint: 1.0.into(), roughness: 0.0.into() }
    }
}

/// A Lambertian base, a Blinn highlight, a mirror image and a refracted image, simply added.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Phong {
    /// The Lambertian albedo.
    pub diffuse: Texture,
    /// The weight of the highlight.
    pub specular: Texture,
    /// The power of `n.h` in the highlight.
    pub shininess: f32,
    /// The weight of the mirror image.
    pub reflection: Texture,
    /// What Whitted's ambient light is multiplied by; `None` means `diffuse`.
    pub ambient: Option<Color>,
    /// The weight of the refracted image, or of more mirror image past the critical angle.
    pub transmission: Color,
    /// Multiplies `transmission`, and makes it POV-Ray's kind of glass for Whitted's tracer, whose
    /// shadow rays it tints and lets through.
    pub filter: Option<Color>,
    /// The index of refraction inside.
    pub ior: f32,
}

impl Default for Phong {
    fn default() -> Self {
        Self {
            diffuse: 0.0.into(),
            specular: 0.0.into(),
            shininess: 1.0,
            reflection: 0.0.into(),
            ambient: None,
            transmission: Color::BLACK,
            filter: None,
            ior: 1.0,
        }
    }
}

/// The metallic-roughness model: a GGX specular lobe over a diffuse base.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Principled {
    /// The base's albedo, and the metal's reflectance head on.
    pub color: Texture,
    /// From 0 (plastic) to 1 (metal).
    pub metallic: Texture,
    /// From 0 (polished) to 1; GGX's alpha is its square.
    pub roughness: Texture,
    /// From 0 to 1: the specular lobe of a plastic reflects 0.08 times this head on.
    pub specular: f32,
    /// Radiance given off.
    pub emission: Texture,
    /// Whether only the front emits.
    pub one_sided: bool,
}

impl Default for Principled {
    fn default() -> Self {
        Self {
            color: 0.8.into(),
            metallic: 0.0.into(),
            roughness: 0.5.into(),
            specular: 0.5,
            emission: 0.0.into(),
            one_sided: false,
        }
    }
}
