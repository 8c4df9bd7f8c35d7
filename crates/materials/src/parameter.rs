//! A material's parameters by name, so that checks and readers need no list of their own.

use std::ops::RangeInclusive;

use rayshoal_math::Color;

use crate::texture::Texture;

/// The largest radiance, intensity or irradiance.
pub const MAX_RADIANCE: f32 = 1e15;
/// The indices of refraction that a material may have.
pub const IORS: RangeInclusive<f32> = 0.01..=100.0;

/// A formula for the share of light that a dielectric reflects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fresnel {
    /// Schlick's approximation, at the larger of the two angles.
    #[default]
    Schlick,
    /// Fresnel's equations for unpolarised light.
    Exact,
}

/// One field of a [`Substance`](crate::Substance).
#[derive(Debug)]
pub struct Parameter<'a> {
    /// As a scene file spells it.
    pub name: &'static str,
    /// Whether a scene file must give it.
    pub is_required: bool,
    /// The field itself.
    pub value: Value<'a>,
}

/// A field, and what it may hold.
#[derive(Debug)]
pub enum Value<'a> {
    /// A colour from 0 to this limit, which may vary over the surface.
    Color(&'a mut Texture, f32),
    /// A number from 0 to 1, which may vary over the surface.
    Fraction(&'a mut Texture),
    /// A colour from 0 to this limit, the same all over.
    ConstantColor(&'a mut Color, f32),
    /// The same, if there is one.
    OptionalColor(&'a mut Option<Color>, f32),
    /// A number in this range.
    Number(&'a mut f32, RangeInclusive<f32>),
    /// On or off.
    Switch(&'a mut bool),
    /// The name of a formula.
    Fresnel(&'a mut Fresnel),
}

impl<'a> Value<'a> {
    pub(crate) fn required(self, name: &'static str) -> Parameter<'a> {
        Parameter { name, is_required: true, value: self }
    }

    pub(crate) fn optional(self, name: &'static str) -> Parameter<'a> {
        Parameter { name, is_required: false, value: self }
    }

    pub(crate) fn is_textured(&self) -> bool {
        matches!(self, Self::Color(it, _) | Self::Fraction(it) if it.constant().is_none())
    }
}
