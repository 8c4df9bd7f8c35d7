//! The camera, image, integrator, sky and lights of a scene file, with their defaults filled in.

use rayshoal_film::{Gamma, ToneMap, ViewTransform};
use rayshoal_math::DVec3;

use super::parse::parse;
use super::syntax::{self, Raw};
use super::values::Rgb;
use super::{Mistake, Reader};
use crate::assets::resolve;
use rayshoal_scene::description::check::At;
use rayshoal_scene::description::{
    Camera, Flaw, ImageSettings, Integrator, Light, PathOptions, Roulette, Sampler, Sky,
    WhittedOptions,
};

impl From<syntax::Camera> for Camera {
    fn from(camera: syntax::Camera) -> Self {
        let default = Self::default();
        let eye = camera.eye.map_or(default.eye, DVec3::from);
        Self {
            eye,
            look_at: camera.look_at.map_or(eye - DVec3::unit_z(), DVec3::from),
            up: camera.up.map(DVec3::from),
            fov: camera.fov.unwrap_or(default.fov),
            aspect: camera.aspect,
            aperture: camera.aperture.unwrap_or(default.aperture),
            focus: camera.focus,
        }
    }
}

impl From<syntax::Image> for ImageSettings {
    fn from(image: syntax::Image) -> Self {
        let default = Self::default();
        let look = ViewTransform {
            exposure: image.exposure.unwrap_or(default.look.exposure),
            tonemap: match image.tonemap {
                Some(syntax::ToneMap::Clamp) | None => ToneMap::Clamp,
                Some(syntax::ToneMap::Brightest) => ToneMap::Brightest,
                Some(syntax::ToneMap::Filmic) => ToneMap::Filmic,
            },
            gamma: match image.gamma {
                Some(syntax::Gamma::Srgb) | None => Gamma::Srgb,
                Some(syntax::Gamma::Power(gamma)) => Gamma::Power(gamma),
            },
        };
        Self {
            width: image.width.map_or(default.width, |count| count.0),
            height: image.height.map_or(default.height, |count| count.0),
            samples: image.samples.map_or(default.samples, |count| count.0),
            sampler: match image.sampler {
                Some(syntax::Sampler::Sobol) | None => Sampler::Sobol,
                Some(syntax::Sampler::Independent) => Sampler::Independent,
            },
            look,
            transparent: image.transparent.unwrap_or(default.transparent),
        }
    }
}

impl From<syntax::Light> for Light {
    fn from(light: syntax::Light) -> Self {
        match light {
            syntax::Light::Point { position, intensity, falloff } => Self::Point {
                position: position.into(),
                intensity: intensity.0,
                falloff: falloff.unwrap_or(true),
            },
            syntax::Light::Sun { direction, irradiance, degrees } => Self::Sun {
                direction: direction.into(),
                irradiance: irradiance.0,
                degrees: degrees.unwrap_or(0.0),
            },
        }
    }
}

pub fn integrator(raw: Option<Raw<'_>>) -> Result<Integrator, Mistake<'_>> {
    let (path, whitted) = (PathOptions::default(), WhittedOptions::default());
    Ok(match raw.map(|raw| raw.trim().get_ron()) {
        // With every option left out, the brackets may go too.
        None | Some("Path") => Integrator::Path(path),
        Some("Whitted") => Integrator::Whitted(whitted),
        Some(text) => match parse(text)? {
            syntax::Integrator::Path { light_sampling, roulette, max_bounces } => {
                Integrator::Path(PathOptions {
                    light_sampling: light_sampling.unwrap_or(path.light_sampling),
                    roulette: match roulette {
                        Some(syntax::Roulette::Throughput) | None => Roulette::Throughput,
                        Some(syntax::Roulette::MeanBounces(mean)) => Roulette::MeanBounces(mean),
                    },
                    max_bounces: max_bounces.map(|count| count.0),
                })
            }
            syntax::Integrator::Whitted { depth, ambient, gather } => {
                Integrator::Whitted(WhittedOptions {
                    depth: depth.map_or(whitted.depth, |count| count.0),
                    ambient: ambient.map_or(whitted.ambient, |rgb| rgb.0),
                    gather: gather.map_or(whitted.gather, |count| count.0),
                })
            }
            syntax::Integrator::Normals => Integrator::Normals,
            syntax::Integrator::Steps => Integrator::Steps,
        },
    })
}

impl<'a> Reader<'a> {
    pub(super) fn sky(&self, raw: Option<Raw<'a>>) -> Result<Sky, Mistake<'a>> {
        let Some(text) = raw.map(|raw| raw.trim().get_ron()) else { return Ok(Sky::default()) };
        // The brackets of `Color(r, g, b)` are the colour's own.
        let sky = match text.strip_prefix("Color") {
            Some(rgb) if rgb.trim_start().starts_with('(') => syntax::Sky::Color(parse(rgb)?),
            _ => parse(text)?,
        };
        Ok(match sky {
            syntax::Sky::Color(Rgb(color)) => Sky::Color(color),
            syntax::Sky::Gradient { horizon: Rgb(horizon), zenith: Rgb(zenith) } => {
                Sky::Gradient { horizon, zenith }
            }
            syntax::Sky::Map { file, scale, degrees } => {
                let bitmap = self.assets.bitmap(&resolve(self.source.folder(), &file));
                Sky::Map {
                    bitmap: bitmap.map_err(Flaw::new).at("file").at("sky")?,
                    scale: scale.unwrap_or(1.0),
                    degrees: degrees.unwrap_or(0.0),
                }
            }
        })
    }
}
