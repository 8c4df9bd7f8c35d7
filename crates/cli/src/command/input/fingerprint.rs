//! What tells the samples of one scene from those of another.
//!
//! Checkpoints store this text, so a change to its wording makes them all foreign.

use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use rayshoal::film::{FileError, Fingerprint, open_regular_file};
use rayshoal::math::{Color, DVec3};
use rayshoal::scene::description::{Camera, Integrator, Roulette};
use xxhash_rust::xxh3::Xxh3;

use super::{Input, example};
use crate::flags::{SceneFlags, SkyChoice};

/// No folder goes into it, so a render can move to another one, or to another machine.
pub fn fingerprint(flags: &SceneFlags, input: &Input, seed: u64) -> Result<Fingerprint> {
    const SCENE: &str = "the scene file's contents";
    let scene = &input.description;
    let mut facts = Fingerprint::default();
    if flags.example {
        facts.add(SCENE, hash(example()?.as_bytes())?);
    }
    for file in &input.files {
        let name = Path::new(file.file_name().unwrap_or_default()).display();
        let name = if file == flags.path() { SCENE.into() } else { format!("{name}'s contents") };
        let hash = open_regular_file(file).and_then(hash);
        facts.add(&name, hash.map_err(|cause| FileError::reading(file, cause))?);
    }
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
    Ok(facts)
}

fn hash(contents: impl Read) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 16, contents), &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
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
