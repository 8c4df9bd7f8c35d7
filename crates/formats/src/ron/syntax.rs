//! The settings of a scene file, as types. A field that may be left out is an `Option`.

use serde::Deserialize;

use super::values::{Count, Rgb, Vector};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub eye: Option<Vector>,
    pub look_at: Option<Vector>,
    pub up: Option<Vector>,
    pub fov: Option<f64>,
    pub aspect: Option<f64>,
    pub aperture: Option<f64>,
    pub focus: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Image {
    pub width: Option<Count>,
    pub height: Option<Count>,
    pub samples: Option<Count>,
    pub sampler: Option<Sampler>,
    pub exposure: Option<f32>,
    pub tonemap: Option<ToneMap>,
    pub gamma: Option<Gamma>,
    pub transparent: Option<bool>,
}

#[derive(Deserialize)]
pub enum Sampler {
    Sobol,
    Independent,
}

#[derive(Deserialize)]
pub enum ToneMap {
    Clamp,
    Brightest,
    Filmic,
}

#[derive(Deserialize)]
pub enum Gamma {
    Srgb,
    Power(f32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Integrator {
    Path { light_sampling: Option<bool>, roulette: Option<Roulette>, max_bounces: Option<Count> },
    Whitted { depth: Option<Count>, ambient: Option<Rgb>, gather: Option<Count> },
    Normals,
    Steps,
}

#[derive(Deserialize)]
pub enum Roulette {
    Throughput,
    MeanBounces(f32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Sky {
    Color(Rgb),
    Gradient { horizon: Rgb, zenith: Rgb },
    Map { file: String, scale: Option<f32>, degrees: Option<f64> },
}
