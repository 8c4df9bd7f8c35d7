//! From a patch of pixels and a range of samples to the sums of their radiance.

use std::ops::Range;
use std::sync::Arc;

use rayshoal_math::lanes::{Float, Mask, Simd, UInt};
use rayshoal_math::sequence::{SampleId, Sequence};
use rayshoal_scene::Scene;
use rayshoal_scene::description::Integrator;

use crate::guide::{self, Guide};
use crate::state::{Arrivals, Batch, Flight};
use crate::wave::Wave;
use crate::whitted::Whitted;
use crate::{Aov, Renderer, aov, path};

/// The paths that start together. Many keep the last bounces' lanes full; few stay in the cache.
const WAVE_PATHS: u32 = 2048;

/// A rectangle of pixels, in a picture of some size.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub corner: [u32; 2],
    pub size: [u32; 2],
    pub picture: [u32; 2],
}

/// All that one thread keeps from patch to patch.
pub(crate) struct Worker<'a, S: Simd> {
    layer: Option<Aov>,
    /// The first sample of each pixel that is guided.
    first_guided: u32,
    pub wave: Wave<'a, S>,
    batch: Batch<S>,
    arrivals: Arrivals<S>,
    whitted: Whitted<S>,
}

impl<'a, S: Simd> Worker<'a, S> {
    pub fn new(renderer: &Renderer<'a>) -> Self {
        let (scene, guide) = (renderer.scene, renderer.guide.get().cloned().flatten());
        let mut worker = Self::for_trial(scene, renderer.seed, guide);
        worker.layer = renderer.layer;
        worker.first_guided = guide::first_guided_sample(scene);
        worker
    }

    /// One that follows light, with every sample guided.
    pub fn for_trial(scene: &'a Scene, seed: u64, guide: Option<Arc<Guide>>) -> Self {
        let mut wave = Wave::new(scene, Sequence::new(scene.image.sampler, seed));
        wave.guide = guide;
        Self {
            layer: None,
            first_guided: 0,
            wave,
            batch: Batch::new(),
            arrivals: Arrivals::default(),
            whitted: Whitted::new(),
        }
    }

    /// For each pixel, in rows, the sum of its `samples`: at most a wave of them.
    pub fn sums(&mut self, patch: Patch, samples: Range<u32>) -> Vec<[f64; 4]> {
        let scene = self.wave.scene;
        let (count, pixels) = (samples.len() as u32, patch.size[0] * patch.size[1]);
        let mut sums = Vec::with_capacity(pixels as usize);
        self.wave.sequence.prepare(samples.clone());
        self.wave.first_guided = self.first_guided.saturating_sub(samples.start);
        for first in (0..pixels).step_by((WAVE_PATHS / count) as usize) {
            self.launch(patch, first..pixels.min(first + WAVE_PATHS / count), samples.clone());
            let (wave, batch) = (&mut self.wave, &mut self.batch);
            match (self.layer, &scene.integrator) {
                (None, Integrator::Path(options)) => {
                    path::trace(options, wave, batch, &mut self.arrivals)
                }
                (None, Integrator::Whitted(options)) => self.whitted.trace(options, wave, batch),
                (None, Integrator::Steps) => aov::paint_steps(wave, batch),
                (layer, _) => aov::paint(layer, wave, batch),
            }
            sums.extend(
                wave.radiance.pixel_sums(count as usize, &mut wave.statistics.invalid_samples),
            );
            if let Some(notebook) = &mut wave.notebook {
                notebook.add_indirect_light(&wave.radiance);
            }
            wave.statistics.paths += wave.radiance.0.len() as u64;
            wave.media.tidy(&scene.media);
        }
        sums
    }

    /// Makes the camera rays. A pixel's samples lie side by side, so they travel as packets.
    #[inline(never)]
    fn launch(&mut self, patch: Patch, pixels: Range<u32>, samples: Range<u32>) {
        let (scene, paths) = (self.wave.scene, pixels.len() * samples.len());
        let grid = self.grid();
        self.batch.clear();
        self.wave.radiance.reset(paths);
        S::enter(
            #[inline(always)]
            || {
                for first in (0..paths).step_by(S::LANES) {
                    let slot = UInt::<S>::lane_numbers() + first as u32;
                    let (pixel, sample) = divide(slot, samples.len() as u32);
                    let (row, column) = divide(pixel + pixels.start, patch.size[0]);
                    let (x, y) = (column + patch.corner[0], row + patch.corner[1]);
                    let id = SampleId {
                        pixel: self.wave.sequence.pixel_key(y * patch.picture[0] + x),
                        sample,
                    };
                    let [mut within, u_lens, [luck, _], _] =
                        self.wave.sequence.stage::<S>(0).draw(id);
                    if let Some(side) = grid {
                        let (down, across) = divide(sample + samples.start % (side * side), side);
                        within = [middle(across, side), middle(divide(down, side).1, side)];
                    }
                    let place = [x.to_float() + within[0], y.to_float() + within[1]];
                    let rays =
                        scene.lens.rays(place, patch.picture.map(|side| side as f32), u_lens);
                    self.batch.push(
                        Mask::first(paths - first),
                        &rays,
                        &Flight::from_camera(id, slot, luck, scene.media.at_camera()),
                    );
                }
            },
        );
    }

    /// The side of the regular grid that a pixel's samples lie on, if they do.
    fn grid(&self) -> Option<u32> {
        match self.layer {
            None => self.wave.scene.integrator.grid_side(self.wave.scene.image.samples),
            Some(layer) => (layer == Aov::Depth).then_some(1),
        }
    }
}

/// The quotient and remainder of small numbers.
#[inline(always)]
fn divide<S: Simd>(number: UInt<S>, by: u32) -> (UInt<S>, UInt<S>) {
    let quotient = ((number.to_float() + 0.5) * (1.0 / by as f32)).truncate();
    (quotient, number - quotient * by)
}

#[inline(always)]
fn middle<S: Simd>(cell: UInt<S>, cells: u32) -> Float<S> {
    (cell.to_float() + 0.5) / cells as f32
}
