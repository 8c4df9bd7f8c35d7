use rayshoal_math::Color;

use crate::{ImageTexture, Texture};

/// Everything about how a surface meets light.
#[derive(Clone, Debug)]
pub struct Material {
    /// How it scatters and emits.
    pub substance: Substance,
    /// The share of rays that meet the surface at all; the rest pass straight through.
    pub opacity: Texture,
    /// Detail that tilts the shading normal.
    pub relief: Option<Relief>,
}

impl Material {
    /// The radiance that it gives off and whether its back does too, if it glows at all.
    pub fn emission(&self) -> Option<(&Texture, bool)> {
        let emission = match &self.substance {
            Substance::Emissive { radiance, one_sided } => (radiance, !one_sided),
            Substance::Principled(principled) => (&principled.emission, !principled.one_sided),
            _ => return None,
        };
        (emission.0.constant() != Some(Color::BLACK)).then_some(emission)
    }

    /// Whether it gives off any light.
    pub fn is_emissive(&self) -> bool {
        let brightest = |(emission, _): (&Texture, bool)| match emission {
            Texture::Constant(color) => *color,
            Texture::Checker { colors: [a, b], .. } => *a + *b,
            Texture::Image(image) => image.factor,
        };
        self.emission().map(brightest).is_some_and(|color| color.max_channel() > 0.0)
    }

    /// Whether rays can be refracted into it.
    pub fn is_medium(&self) -> bool {
        match &self.substance {
            Substance::Glass { .. } => true,
            Substance::Phong(phong) => phong.transmission != Color::BLACK,
            _ => false,
        }
    }

    /// Whether some rays pass straight through it.
    pub fn has_cutouts(&self) -> bool {
        self.opacity.constant() != Some(Color::WHITE)
    }

    /// Whether anything about it depends on texture coordinates.
    pub fn is_textured(&self) -> bool {
        let paints: &[&Texture] = match &self.substance {
            Substance::Diffuse { albedo: paint }
            | Substance::Emissive { radiance: paint, .. }
            | Substance::Mirror { albedo: paint }
            | Substance::Metal { f0: paint }
            | Substance::RoughMetal { f0: paint, .. } => &[paint],
            Substance::Glass { tint, roughness, .. } => &[tint, roughness],
            Substance::Phong(phong) => &[&phong.diffuse, &phong.specular, &phong.reflection],
            Substance::Principled(p) => &[&p.color, &p.metallic, &p.roughness, &p.emission],
        };
        self.relief.is_some()
            || paints.iter().chain([&&self.opacity]).any(|paint| paint.constant().is_none())
    }
}

impl From<Substance> for Material {
    fn from(substance: Substance) -> Self {
        Self { substance, opacity: 1.0.into(), relief: None }
    }
}

/// The ways of scattering and emitting light.
#[derive(Clone, Debug)]
pub enum Substance {
    /// Lambertian, on both sides.
    Diffuse {
        /// The share of light that is reflected.
        albedo: Texture,
    },
    /// Glows, and reflects nothing.
    Emissive {
        /// The same in every direction.
        radiance: Texture,
        /// Whether only the front glows.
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
    /// Reflects and refracts. It is entered through a shape's front.
    Glass {
        /// The index of refraction inside.
        ior: f32,
        /// The formula that splits the light.
        fresnel: Fresnel,
        /// The colour of white light that has gone in and come out again.
        tint: Texture,
        /// From 0 (polished) to 1; GGX's alpha is its square.
        roughness: Texture,
    },
    /// The material of the classic ray tracers.
    Phong(Phong),
    /// Metals and plastics.
    Principled(Principled),
}

/// A formula for the share of light that an interface reflects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fresnel {
    /// Schlick's approximation, at the larger of the two angles.
    #[default]
    Schlick,
    /// Fresnel's equations for unpolarised light.
    Exact,
}

/// A Lambertian base, a Blinn highlight, a mirror image and a refracted image, simply added.
#[derive(Clone, Debug)]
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
            ior: 1.0,
        }
    }
}

/// A GGX coat over a diffuse base that gets only what the coat lets through.
#[derive(Clone, Debug)]
pub struct Principled {
    /// The base's albedo, and the metal's reflectance head on.
    pub color: Texture,
    /// From 0 (plastic) to 1 (metal).
    pub metallic: Texture,
    /// From 0 (polished) to 1; GGX's alpha is its square.
    pub roughness: Texture,
    /// From 0 to 1: the coat of a plastic reflects 0.08 times this head on.
    pub specular: f32,
    /// Radiance given off.
    pub emission: Texture,
    /// Whether only the front glows.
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

/// A map that tilts the shading normal.
#[derive(Clone, Debug)]
pub enum Relief {
    /// Tangent-space normals, with green along +v, stored as `(n + 1) / 2`.
    Normals {
        /// The map, read as linear data.
        map: ImageTexture,
        /// Scales the tilt.
        strength: f32,
    },
    /// Heights.
    Bumps {
        /// The map, read as linear data.
        map: ImageTexture,
        /// The slope where the map rises from 0 to 1 between neighbouring texels.
        strength: f32,
    },
}
