//! The trial renders that a guide is learnt from.
//!
//! They have their own seeds and a size that depends on the picture's alone, so every thread count,
//! resumed render and share of a split render learns the same guide.

use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_math::lanes::Simd;
use rayshoal_scene::Scene;

use super::notebook::Notebook;
use super::{Guide, fit};
use crate::worker::{Patch, Worker};

/// The samples for each pixel of each trial. The second is guided by the first.
const TRIALS: [u32; 2] = [8, 24];

/// The rows of a trial's picture that make one job.
const STRIP: u32 = 4;

/// The side of the trials' square picture.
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
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> ControlFlow<(), Option<Arc<Guide>>> {
    let (side, mut findings, mut guide) = (trial_side(scene), Vec::new(), None);
    for (trial, samples) in (0..).zip(TRIALS) {
        let strips = (0..side / STRIP).into_par_iter().map_init(
            || Worker::<S>::for_trial(scene, u64::MAX - trial, guide.clone()),
            |worker, strip| {
                go_on().continue_value()?;
                worker.wave.notebook = Some(Notebook::default());
                worker.sums(
                    Patch { corner: [0, strip * STRIP], size: [side, STRIP], picture: [side; 2] },
                    0..samples,
                );
                worker.wave.notebook.take().map(|notebook| notebook.findings)
            },
        );
        let Some(strips) = strips.collect::<Option<Vec<_>>>() else {
            return ControlFlow::Break(());
        };
        findings.extend(strips);
        guide = fit::guide::<S>(&mut findings).map(Arc::new);
        if guide.is_none() {
            break;
        }
    }
    ControlFlow::Continue(guide)
}
