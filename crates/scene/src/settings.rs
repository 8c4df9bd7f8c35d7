use rayshoal_film::ViewTransform;
pub use rayshoal_math::sequence::Sampler;
use rayshoal_math::{Color, DVec3};

/// A thin-lens camera.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The centre of the lens.
    pub eye: DVec3,
    /// The point in the middle of the picture.
    pub look_at: DVec3,
    /// Up in the picture. `None` means +y, or -z when the camera looks straight down or up.
    pub up: Option<DVec3>,
    /// The vertical field of view, in degrees.
    pub fov: f64,
    /// The picture's width over its height, in the scene. `None` means that pixels are square.
    pub aspect: Option<f64>,
    /// The diameter of the lens.
    pub aperture: f64,
    /// The distance that is sharp. `None` means that of `look_at`.
    pub focus: Option<f64>,
}

impl Camera {
    /// The unit vector that points right in the picture.
    pub fn right(&self) -> DVec3 {
        let forward = (self.look_at - self.eye).normalized();
        let is_vertical = forward.cross(DVec3::unit_y()).mag() < 1e-9;
        let up = self.up.unwrap_or(if is_vertical { -DVec3::unit_z() } else { DVec3::unit_y() });
        forward.cross(up).normalized()
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            eye: DVec3::zero(),
            look_at: DVec3::new(0.0, 0.0, -1.0),
            up: None,
            fov: 60.0,
            aspect: None,
            aperture: 0.0,
            focus: None,
        }
    }
}

/// The picture to make.
#[derive(Clone, Copy, Debug)]
pub struct ImageSettings {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// For each pixel.
    pub samples: u32,
    /// Where random numbers come from.
    pub sampler: Sampler,
    /// How radiance becomes 8-bit levels.
    pub look: ViewTransform,
    /// Whether the camera sees through to nothing, with alpha 0, where it would see the sky.
    pub transparent: bool,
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
}

impl Default for Integrator {
    fn default() -> Self {
        Self::Path(PathOptions::default())
    }
}

/// The options of [`Integrator::Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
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
