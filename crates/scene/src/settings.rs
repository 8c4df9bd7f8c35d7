//! The picture to make, and how light is followed.

use rayshoal_film::{Gamma, ViewTransform, check_size};
use rayshoal_materials::MAX_RADIANCE;
use rayshoal_math::Color;
use rayshoal_math::sequence::Sampler;

use crate::check::{At, Checked, Flaw, color, require, within};

/// The most samples for a pixel.
pub const MAX_SAMPLES: u32 = 1 << 30;
/// The most reflections and refractions in a row under Whitted.
pub const MAX_DEPTH: u32 = 64;
/// The most rays that Whitted gathers at a hit.
pub const MAX_GATHER: u32 = 1 << 16;

/// The picture to make.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImageSettings {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Samples per pixel (spp).
    pub samples: u32,
    /// Where random numbers come from.
    pub sampler: Sampler,
    /// The view transform: how radiance becomes 8-bit levels.
    pub look: ViewTransform,
    /// Whether the camera sees through to nothing, with alpha 0, where it would see the sky.
    pub transparent: bool,
}

impl ImageSettings {
    /// Finds the first field that cannot be rendered.
    pub fn check(&self) -> Checked {
        let (width, height) = (self.width, self.height);
        let culprit =
            if height == 0 || (width != 0 && height > width) { "height" } else { "width" };
        check_size(width.into(), height.into()).map_err(Flaw::new).at(culprit)?;
        within(self.samples, 1..=MAX_SAMPLES).at("samples")?;
        within(self.look.exposure, -64.0..=64.0).at("exposure")?;
        match self.look.gamma {
            Gamma::Srgb => Ok(()),
            Gamma::Power(gamma) => within(gamma, 0.01..=100.0).at("gamma"),
        }
    }
}

impl Default for ImageSettings {
    fn default() -> Self {
        Self {
            width: 800,
            height: 600,
            samples: 256,
            sampler: Sampler::Sobol,
            look: ViewTransform::default(),
            transparent: false,
        }
    }
}

/// A way to follow light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Integrator {
    /// Unbiased path tracing.
    Path(PathOptions),
    /// Direct light, mirrors and glass.
    Whitted(WhittedOptions),
    /// The outward normal, as a colour.
    Normals,
    /// The work of finding each pixel's first hit, as a colour.
    Steps,
}

impl Integrator {
    /// The side of the regular grid that a pixel's `samples` lie on, if they do. The classic
    /// tracers use one for 1, 4 or 9, so a single sample is the pixel's centre.
    pub fn grid_side(&self, samples: u32) -> Option<u32> {
        (1..=3).find(|side| side * side == samples && !matches!(self, Self::Path(_)))
    }

    /// Whether its pixels are data and not light, and so to be saved with [`ViewTransform::RAW`].
    pub fn renders_data(&self) -> bool {
        matches!(self, Self::Normals | Self::Steps)
    }

    /// Finds the first option that is out of range.
    pub fn check(&self) -> Checked {
        match self {
            Self::Path(options) => match options.roulette {
                Roulette::Throughput => Ok(()),
                Roulette::MeanBounces(mean) => {
                    require(mean > 1.0 && mean <= 1e4, "the mean must be above 1 and at most 10000")
                        .at("roulette")
                }
            },
            Self::Whitted(options) => {
                within(options.depth, 0..=MAX_DEPTH).at("depth")?;
                color(options.ambient, MAX_RADIANCE).at("ambient")?;
                within(options.gather, 0..=MAX_GATHER).at("gather")
            }
            Self::Normals | Self::Steps => Ok(()),
        }
    }
}

impl Default for Integrator {
    fn default() -> Self {
        Self::Path(PathOptions::default())
    }
}

/// The options of [`Integrator::Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathOptions {
    /// Whether each bounce also aims a ray at a light (next event estimation).
    pub light_sampling: bool,
    /// How paths end.
    pub roulette: Roulette,
    /// The most times that light may scatter on its way: 1 is direct light. A cap darkens.
    pub max_bounces: Option<u32>,
}

impl Default for PathOptions {
    fn default() -> Self {
        Self { light_sampling: true, roulette: Roulette::Throughput, max_bounces: None }
    }
}

/// An unbiased way to end paths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Roulette {
    /// The dimmer a path, the likelier it is to end.
    Throughput,
    /// Every bounce goes on with probability `1 - 1/n`, for `n` above 1.
    MeanBounces(f32),
}

/// The options of [`Integrator::Whitted`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WhittedOptions {
    /// The most reflections and refractions in a row.
    pub depth: u32,
    /// Light that reaches every surface.
    pub ambient: Color,
    /// Rays that a diffuse surface sends out to collect bounced light.
    pub gather: u32,
}

impl Default for WhittedOptions {
    fn default() -> Self {
        Self { depth: 8, ambient: Color::BLACK, gather: 0 }
    }
}
