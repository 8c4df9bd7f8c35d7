//! The small renders that give a picture its layers.

use std::ops::ControlFlow::{Break, Continue};

use rayshoal::film::{Film, Layers};
use rayshoal::integrators::Layer;

use super::Job;
use super::stop::Stop;

/// Enough to smooth edges and textures.
const SAMPLES: u32 = 16;

/// `None` if it is stopped first.
pub fn paint(job: &Job, stop: &Stop) -> Option<Layers> {
    let paint = |layer, samples| {
        let mut film = Film::new(job.record.size[0], job.record.size[1]).ok()?;
        let go_on = |_| if stop.is_asked() { Break(()) } else { Continue(()) };
        job.renderer().layer(layer).fill(&mut film, samples, go_on);
        (*film.samples().start() == samples).then(|| film.image())
    };
    let samples = SAMPLES.min(job.scene.image.samples);
    Some(Layers {
        albedo: paint(Layer::Albedo, samples)?,
        normal: paint(Layer::Normal, samples)?,
        depth: paint(Layer::Depth, 1)?,
    })
}
