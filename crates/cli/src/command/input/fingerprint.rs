//! What tells the samples of one scene from those of another.

use rayshoal::film::Fingerprint;
use rayshoal::formats::Loaded;
use rayshoal::math::Color;

use crate::flags::{SceneFlags, SkyChoice};

/// The files, and the flags whose effect a session does not record by itself.
///
/// Checkpoints store these words, so a change to them would make them all foreign.
pub fn source(flags: &SceneFlags, loaded: &Loaded) -> Fingerprint {
    let mut facts = loaded.fingerprint();
    match &flags.sky {
        Some(SkyChoice::Color(Color { r, g, b })) => {
            facts.add("--sky", format_args!("{r},{g},{b}"))
        }
        Some(SkyChoice::Map(_)) => facts.add("--sky", "a picture"),
        None => {}
    }
    if let Some(up) = flags.up.filter(|&up| up != Default::default()) {
        facts.add("--up", format_args!("{up:?}"));
    }
    if let Some(degrees) = flags.crease {
        facts.add("--crease", degrees);
    }
    if let Some(filter) = flags.texture_filter {
        facts.add("--texture-filter", format_args!("{filter:?}"));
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
