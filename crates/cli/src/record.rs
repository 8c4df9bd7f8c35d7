//! How a session renders, and the record of that which its checkpoints keep.
//!
//! Checkpoints store these words, so a change to them would make them all foreign.

use rayshoal_film::{Fingerprint, Part, Record};
use rayshoal_math::lanes::SimdLevel;
use rayshoal_math::{Color, DVec3};
use rayshoal_scene::check::At;
use rayshoal_scene::description::{Camera, Integrator, Roulette};
use rayshoal_scene::{BuildError, Scene};

use crate::error::Error;

/// What a [`Session`](crate::Session) needs to know besides its scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SessionOptions {
    /// Another seed gives other noise.
    pub seed: u64,
    /// The instruction set. The default is the widest there is.
    pub simd_level: SimdLevel,
    /// The share of each pixel's samples to take, where several machines render one picture.
    pub part: Part,
    /// Whether to go on until stopped, whatever number of samples the scene asks for.
    pub unlimited: bool,
    /// Facts that tell the scene's objects, lights and sky from any others, which resuming needs.
    ///
    /// For a file, take [`Loaded::fingerprint`](rayshoal_formats::Loaded::fingerprint). For a scene
    /// that is built or edited in code, add a name and a version of your own. The session adds the
    /// camera, the image settings, the integrator and the seed.
    pub source: Fingerprint,
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self {
            seed: 0,
            simd_level: SimdLevel::best(),
            part: Part::WHOLE,
            unlimited: false,
            source: Fingerprint::default(),
        }
    }
}

impl SessionOptions {
    /// Of a render with no samples yet. It checks the fields that can be changed at will.
    pub(crate) fn record(&self, scene: &Scene) -> Result<Record, Error> {
        let (image, camera) = (scene.image, scene.camera());
        let checked = image.check().at("image").and(scene.integrator.check().at("integrator"));
        checked.map_err(BuildError::from)?;
        if self.part.count() > image.samples {
            return Err(Error::TooManyParts { samples: image.samples, parts: self.part.count() });
        }
        let mut record = Record::new([image.width, image.height]);
        record.alpha = image.transparent;
        record.look = image.look;
        record.part = self.part;
        record.samples = (!self.unlimited).then_some(image.samples);

        record.fingerprint = self.source.clone();
        let facts = &mut record.fingerprint;
        facts.add("seed", self.seed);
        facts.add("camera", describe_camera(&camera));
        facts.add("integrator", describe_integrator(&scene.integrator));
        facts.add("sampler", format_args!("{:?}", image.sampler));
        // These samples lie on a regular grid, which no further ones can extend.
        if scene.integrator.grid_side(image.samples).is_some() {
            facts.add("samples on a grid", image.samples);
        }
        // Adding zero turns -0 into 0.
        let [x, y, z] = camera.right().as_array().map(|it| (it * 1e6).round() / 1e6 + 0.0);
        record.details.add("the camera's right", format_args!("{x},{y},{z}"));
        record.details.add(
            "the camera's aspect",
            camera.aspect.map_or("the picture's".into(), |it| it.to_string()),
        );
        Ok(record)
    }
}

/// In the words of the command's flags that would set it.
pub fn describe_camera(camera: &Camera) -> String {
    let point = |DVec3 { x, y, z }| format!("{x},{y},{z}");
    let Camera { eye, look_at, fov, aperture, focus, .. } = *camera;
    let mut text = format!("--eye {} --look-at {} --fov {fov}", point(eye), point(look_at));
    if aperture > 0.0 {
        text += &format!(" --aperture {aperture}");
        if let Some(focus) = focus {
            text += &format!(" --focus {focus}");
        }
    }
    text
}

/// In the words of the command's flags that would set it.
pub fn describe_integrator(integrator: &Integrator) -> String {
    match *integrator {
        Integrator::Path(options) => {
            let mut text = String::from("path");
            if !options.light_sampling {
                text += " --light-sampling off";
            }
            if let Some(most) = options.max_bounces {
                text += &format!(" --max-bounces {most}");
            }
            if let Roulette::MeanBounces(mean) = options.roulette {
                text += &format!(" --mean-bounces {mean}");
            }
            text
        }
        Integrator::Whitted(options) => {
            let (depth, ambient, gather) = (options.depth, color(options.ambient), options.gather);
            format!("whitted --depth {depth} --ambient {ambient} --gather {gather}")
        }
        Integrator::Normals => "normals".into(),
        Integrator::Steps => "steps".into(),
    }
}

fn color(Color { r, g, b }: Color) -> String {
    format!("{r},{g},{b}")
}
