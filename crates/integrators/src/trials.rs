//! The trial renders that a guide is learnt from.
//!
//! They have their own seeds and a size that depends on the picture's alone, so every thread count,
//! resumed render and share of a split render learns the same guide.

use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_math::lanes::Simd;
use rayshoal_scene::Scene;
use rayshoal_scene::description::PathOptions;

use crate::camera_rays::Patch;
use crate::guide::{Guide, Guiding, Record, TrainingBuffer, fit};
use crate::path;
use crate::queues::{HitQueue, RayQueue};
use crate::wavefront::Wavefront;

/// The samples for each pixel of each trial. The second is guided by the first.
const TRIALS: [u32; 2] = [8, 24];

/// The rows of a trial's picture that make one job.
const STRIP: u32 = 4;

/// The trials' picture has this many pixels each way, stretched to fill the view.
fn trial_side(scene: &Scene) -> u32 {
    (pixels(scene).isqrt() / 4).clamp(64, 160) as u32 / 16 * 16
}

fn pixels(scene: &Scene) -> u64 {
    u64::from(scene.image.width) * u64::from(scene.image.height)
}

/// The samples before this one are not guided, so a quick render never waits for longer trials.
pub(crate) fn first_guided_sample(scene: &Scene) -> u32 {
    let paths = u64::from(trial_side(scene).pow(2) * TRIALS.iter().sum::<u32>());
    (paths.div_ceil(pixels(scene).max(1)) as u32).next_power_of_two()
}

/// Renders the trials, unless `go_on` breaks first. Gives `None` for a scene in which guiding would
/// cost more than it saves.
pub(crate) fn learn<S: Simd>(
    scene: &Scene,
    options: PathOptions,
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> ControlFlow<(), Option<Arc<Guide>>> {
    let (side, mut records, mut guide) = (trial_side(scene), Vec::new(), None);
    let frame = [scene.image.width, scene.image.height];
    for (trial, samples) in (0..).zip(TRIALS) {
        let strips = (0..side / STRIP).into_par_iter().map_init(
            || Trainer::<S>::new(scene, u64::MAX - trial, guide.clone()),
            |trainer, strip| {
                go_on().continue_value()?;
                let (corner, size) = ([0, strip * STRIP], [side, STRIP]);
                Some(trainer.record(
                    options,
                    &Patch {
                        corner,
                        size,
                        picture: [side; 2],
                        frame,
                        samples: 0..samples,
                        grid: None,
                    },
                ))
            },
        );
        let Some(strips) = strips.collect::<Option<Vec<_>>>() else {
            return ControlFlow::Break(());
        };
        records.extend(strips);
        guide = fit::<S>(&mut records).map(Arc::new);
        if guide.is_none() {
            break;
        }
    }
    ControlFlow::Continue(guide)
}

/// One thread's share of a trial.
struct Trainer<'a, S: Simd> {
    wavefront: Wavefront<'a, S>,
    guiding: Guiding<S>,
    rays: RayQueue<S>,
    queues: Vec<HitQueue<S>>,
}

impl<'a, S: Simd> Trainer<'a, S> {
    fn new(scene: &'a Scene, seed: u64, guide: Option<Arc<Guide>>) -> Self {
        Self {
            wavefront: Wavefront::new(scene, seed),
            guiding: Guiding::new(guide),
            rays: RayQueue::new(),
            queues: HitQueue::one_for_each(scene.objects().materials.kinds()),
        }
    }

    fn record(&mut self, options: PathOptions, patch: &Patch) -> Vec<Record> {
        let Self { wavefront, guiding, rays, queues } = self;
        guiding.training = Some(TrainingBuffer::default());
        for pixels in patch.wavefronts() {
            patch.generate(pixels, wavefront, rays);
            while !rays.is_empty() {
                path::bounce(options, wavefront, guiding, rays, queues);
                guiding.training.get_or_insert_default().finish_bounce(wavefront, rays);
            }
        }
        guiding.training.take().unwrap_or_default().records
    }
}
