//! The rules for all that is not an object.

use super::material::bitmap;
use super::{
    At, Checked, Flaw, LENGTHS, MAX_COORDINATE, MAX_DEPTH, MAX_GATHER, MAX_RADIANCE, MAX_SAMPLES,
    color, direction, finite, point, require, within,
};
use crate::description::{Camera, ImageSettings, Integrator, Light, Roulette, Sky};

pub fn camera(camera: &Camera) -> Checked {
    point(camera.eye).at("eye")?;
    point(camera.look_at).at("look_at")?;
    let view = camera.look_at - camera.eye;
    require(view.mag() >= *LENGTHS.start(), "must differ from the camera's position")
        .at("look_at")?;
    if let Some(up) = camera.up {
        direction(up).at("up")?;
        let sine = up.normalized().cross(view.normalized()).mag();
        require(sine > 1e-9, "must not lie along the line of view").at("up")?;
    }
    let open = camera.fov >= 1e-12 && camera.fov < 180.0;
    require(open, "must be above 0 and below 180 degrees").at("fov")?;
    camera.aspect.map_or(Ok(()), |aspect| within(aspect, 1e-5..=1e5)).at("aspect")?;
    within(camera.aperture, 0.0..=MAX_COORDINATE).at("aperture")?;
    camera.focus.map_or(Ok(()), |focus| within(focus, LENGTHS)).at("focus")
}

pub(super) fn image(image: &ImageSettings) -> Checked {
    let (width, height) = (image.width, image.height);
    let culprit = if height == 0 || (width != 0 && height > width) { "height" } else { "width" };
    rayshoal_film::check_size(width.into(), height.into()).map_err(Flaw::new).at(culprit)?;
    within(image.samples, 1..=MAX_SAMPLES).at("samples")?;
    within(image.look.exposure, -64.0..=64.0).at("exposure")?;
    match image.look.gamma {
        rayshoal_film::Gamma::Srgb => Ok(()),
        rayshoal_film::Gamma::Power(gamma) => within(gamma, 0.01..=100.0).at("gamma"),
    }
}

pub(super) fn integrator(integrator: &Integrator) -> Checked {
    match integrator {
        Integrator::Path(options) => match options.roulette {
            Roulette::Throughput => Ok(()),
            Roulette::MeanBounces(mean) => {
                require(mean > 1.0 && mean <= 1e4, "the mean must be above 1 and at most 10000")
                    .at("roulette")
            }
        },
        Integrator::Whitted(options) => {
            within(options.depth, 0..=MAX_DEPTH).at("depth")?;
            color(options.ambient, MAX_RADIANCE).at("ambient")?;
            within(options.gather, 0..=MAX_GATHER).at("gather")
        }
        Integrator::Normals | Integrator::Steps => Ok(()),
    }
}

pub fn sky(sky: &Sky) -> Checked {
    match sky {
        Sky::Color(radiance) => color(*radiance, MAX_RADIANCE),
        Sky::Gradient { horizon, zenith } => {
            color(*horizon, MAX_RADIANCE).at("horizon")?;
            color(*zenith, MAX_RADIANCE).at("zenith")
        }
        Sky::Map { bitmap: map, scale, degrees } => {
            bitmap(map).at("file")?;
            within(*scale, 0.0..=MAX_RADIANCE).at("scale")?;
            finite(*degrees).at("degrees")
        }
    }
}

pub fn light(light: &Light) -> Checked {
    match *light {
        Light::Point { position, intensity, .. } => {
            point(position).at("position")?;
            color(intensity, MAX_RADIANCE).at("intensity")
        }
        Light::Sun { direction: way, irradiance, degrees } => {
            direction(way).at("direction")?;
            color(irradiance, MAX_RADIANCE).at("irradiance")?;
            require((0.0..180.0).contains(&degrees), "must be at least 0 and below 180")
                .at("degrees")
        }
    }
}
