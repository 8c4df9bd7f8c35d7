//! The small renders that give a picture its layers.

use std::ops::ControlFlow::{Break, Continue};

use rayshoal::film::{Aovs, Film};
use rayshoal::integrators::Aov;

use super::Job;
use super::stop::Stop;

/// Enough to smooth edges and textures.
const SAMPLES: u32 = 16;

/// `None` if it is stopped first.
pub fn paint(job: &Job, stop: &Stop) -> Option<Aovs> {
    let paint = |layer, samples| {
        let mut film = Film::new(job.record.size[0], job.record.size[1]).ok()?;
        let go_on = |_| if stop.is_asked() { Break(()) } else { Continue(()) };
        job.renderer().aov(layer).fill(&mut film, samples, go_on);
        (*film.samples().start() == samples).then(|| film.image())
    };
    let samples = SAMPLES.min(job.scene.image.samples);
    Some(Aovs {
        albedo: paint(Aov::Albedo, samples)?,
        normal: paint(Aov::Normal, samples)?,
        depth: paint(Aov::Depth, 1)?,
    })
}
