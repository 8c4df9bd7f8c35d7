//! The punctual lights of a scene file.

use rayshoal_scene::description::{Light, PointLight, SunLight};
use serde::Deserialize;
use strum::EnumCount;

use super::values::{Rgb, Vector};

#[derive(Deserialize, EnumCount)]
#[serde(deny_unknown_fields, rename = "Light")]
pub enum WrittenLight {
    Point { position: Vector, intensity: Rgb, falloff: Option<bool> },
    Sun { direction: Vector, irradiance: Rgb, degrees: Option<f64> },
}

const _: () = assert!(WrittenLight::COUNT == Light::COUNT, "each light needs a way to be written");

impl From<WrittenLight> for Light {
    fn from(light: WrittenLight) -> Self {
        match light {
            WrittenLight::Point { position, intensity: Rgb(intensity), falloff } => {
                let mut point = PointLight::new(position, intensity);
                point.falloff = falloff.unwrap_or(point.falloff);
                Self::Point(point)
            }
            WrittenLight::Sun { direction, irradiance: Rgb(irradiance), degrees } => {
                let mut sun = SunLight::new(direction, irradiance);
                sun.degrees = degrees.unwrap_or(sun.degrees);
                Self::Sun(sun)
            }
        }
    }
}
