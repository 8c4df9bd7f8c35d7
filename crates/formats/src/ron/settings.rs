//! The camera, image, integrator and sky of a scene file, with their defaults filled in.

use rayshoal_film::{Gamma, ToneMap};
use rayshoal_math::DVec3;
use rayshoal_scene::check::At;
use rayshoal_scene::description::{
    Camera, Flaw, ImageSettings, Integrator, PathOptions, Roulette, Sampler, Sky, WhittedOptions,
};

use super::parse::parse;
use super::reader::{Mistake, Reader};
use super::syntax;
use super::values::{Raw, Rgb};
use crate::assets::resolve;

impl From<syntax::Camera> for Camera {
    fn from(written: syntax::Camera) -> Self {
        let syntax::Camera { eye, look_at, up, fov, aspect, aperture, focus } = written;
        let mut camera = Self::default();
        camera.eye = eye.map_or(camera.eye, DVec3::from);
        camera.look_at = look_at.map_or(camera.eye - DVec3::unit_z(), DVec3::from);
        camera.up = up.map(DVec3::from);
        camera.fov = fov.unwrap_or(camera.fov);
        camera.aspect = aspect;
        camera.aperture = aperture.unwrap_or(camera.aperture);
        camera.focus = focus;
        camera
    }
}

impl From<syntax::Image> for ImageSettings {
    fn from(written: syntax::Image) -> Self {
        let syntax::Image {
            width,
            height,
            samples,
            sampler,
            exposure,
            tonemap,
            gamma,
            transparent,
        } = written;
        let mut image = Self::default();
        image.width = width.map_or(image.width, |count| count.0);
        image.height = height.map_or(image.height, |count| count.0);
        image.samples = samples.map_or(image.samples, |count| count.0);
        image.sampler = match sampler {
            Some(syntax::Sampler::Sobol) | None => Sampler::Sobol,
            Some(syntax::Sampler::Independent) => Sampler::Independent,
        };
        image.look.exposure = exposure.unwrap_or(image.look.exposure);
        image.look.tonemap = match tonemap {
            Some(syntax::ToneMap::Clamp) | None => ToneMap::Clamp,
            Some(syntax::ToneMap::Brightest) => ToneMap::Brightest,
            Some(syntax::ToneMap::Filmic) => ToneMap::Filmic,
        };
        image.look.gamma = match gamma {
            Some(syntax::Gamma::Srgb) | None => Gamma::Srgb,
            Some(syntax::Gamma::Power(gamma)) => Gamma::Power(gamma),
        };
        image.transparent = transparent.unwrap_or(image.transparent);
        image
    }
}

pub fn integrator(raw: Option<Raw<'_>>) -> Result<Integrator, Mistake<'_>> {
    let (mut path, mut whitted) = (PathOptions::default(), WhittedOptions::default());
    Ok(match raw.map(|raw| raw.trim().get_ron()) {
        // With every option left out, the brackets may go too.
        None | Some("Path") => Integrator::Path(path),
        Some("Whitted") => Integrator::Whitted(whitted),
        Some(text) => match parse(text)? {
            syntax::Integrator::Path { light_sampling, roulette, max_bounces } => {
                path.light_sampling = light_sampling.unwrap_or(path.light_sampling);
                path.roulette = match roulette {
                    Some(syntax::Roulette::Throughput) | None => Roulette::Throughput,
                    Some(syntax::Roulette::MeanBounces(mean)) => Roulette::MeanBounces(mean),
                };
                path.max_bounces = max_bounces.map(|count| count.0);
                Integrator::Path(path)
            }
            syntax::Integrator::Whitted { depth, ambient, gather } => {
                whitted.depth = depth.map_or(whitted.depth, |count| count.0);
                whitted.ambient = ambient.map_or(whitted.ambient, |rgb| rgb.0);
                whitted.gather = gather.map_or(whitted.gather, |count| count.0);
                Integrator::Whitted(whitted)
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
