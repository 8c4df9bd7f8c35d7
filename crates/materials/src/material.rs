use rayshoal_math::Color;

use crate::substance::Substance;
use crate::texture::{ImageTexture, Texture};

/// Everything about how a surface meets light.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// How it scatters and emits.
    pub substance: Substance,
    /// An alpha cut-out: the share of rays that meet the surface. The rest pass straight through.
    pub opacity: Texture,
    /// A normal map or a bump map.
    pub relief: Option<Relief>,
}

impl Material {
    /// The radiance that it emits and whether its back does too, unless that is plain black.
    pub fn emission(&self) -> Option<(&Texture, bool)> {
        self.substance.emission().filter(|(radiance, _)| radiance.constant() != Some(Color::BLACK))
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
    pub fn refracts(&self) -> bool {
        self.substance.ior().is_some()
    }

    /// Whether some rays pass straight through it.
    pub fn has_cutouts(&self) -> bool {
        self.opacity.constant() != Some(Color::WHITE)
    }

    /// Whether anything about it depends on texture coordinates.
    pub fn is_textured(&self) -> bool {
        self.relief.is_some()
            || self.opacity.constant().is_none()
            || self.substance.clone().parameters().iter().any(|it| it.value.is_textured())
    }
}

impl From<Substance> for Material {
    fn from(substance: Substance) -> Self {
        Self { substance, opacity: 1.0.into(), relief: None }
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
