use std::borrow::Cow;
use std::sync::Arc;

use rayshoal_math::Color;

use crate::parameter::Value;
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
            Texture::Constant(color) | Texture::VertexColors { factor: color } => *color,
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

    /// Whether its main colour is that of a model's vertices.
    #[inline]
    pub fn has_vertex_colors(&self) -> bool {
        matches!(self.substance.base_color(), Some(Texture::VertexColors { .. }))
    }

    /// With its colours blended by opacity, so that the texels that are cut out leave no fringe.
    pub(crate) fn masked(&self) -> Cow<'_, Self> {
        let Texture::Image(opacity) = &self.opacity else { return Cow::Borrowed(self) };
        let mut material = self.clone();
        for parameter in material.substance.parameters() {
            if let Value::Color(Texture::Image(image), _) = parameter.value
                && image.is_aligned_with(opacity)
            {
                image.mask = Some(Arc::new(opacity.clone()));
            }
        }
        Cow::Owned(material)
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
        /// The height of white over black, in 256ths of the picture's side.
        strength: f32,
    },
}
