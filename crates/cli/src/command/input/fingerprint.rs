//! What tells the samples of one scene from those of another.
//!
//! Checkpoints store this text, so a change to its wording makes them all foreign.

use rayshoal::film::Fingerprint;
use rayshoal::formats::Loaded;
use rayshoal::math::{Color, DVec3};
use rayshoal::scene::description::{Camera, Integrator, Roulette};

use crate::flags::{SceneFlags, SkyChoice};

pub fn fingerprint(flags: &SceneFlags, input: &Loaded, seed: u64) -> Fingerprint {
    let (scene, mut facts) = (&input.description, input.fingerprint());
    facts.add("seed", seed);
    facts.add("camera", describe_camera(&scene.camera));
    facts.add("integrator", describe_integrator(&scene.integrator));
    // These samples lie on a regular grid, which no further ones can extend.
    if scene.integrator.grid_side(scene.image.samples).is_some() {
        facts.add("samples on a grid", scene.image.samples);
    }
    facts.add("sampler", format_args!("{:?}", scene.image.sampler));
    match &flags.sky {
        Some(SkyChoice::Color(sky)) => facts.add("--sky", color(*sky)),
        Some(SkyChoice::Map(_)) => facts.add("--sky", "a picture"),
        None => {}
    }
    if let Some(up) = flags.up.filter(|&up| up != Default::default()) {
        facts.add("--up", format_args!("{up:?}"));
    }
    // Two orbits can end at one place, with the camera either way up.
    if let Some([right, above]) = flags.camera.orbit {
        facts.add("--orbit", format_args!("{right},{above}"));
    }
    if flags.right_handed {
        facts.add("--right-handed", "on");
    }
    facts
}

/// In the words of the flags that would set it.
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

/// In the words of the flags that would set it.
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
