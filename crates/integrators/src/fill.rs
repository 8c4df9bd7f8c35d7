//! The parallel loop over a film's tiles.

use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rayshoal_film::{Film, Tile};
use rayshoal_math::lanes::{Kernel, Simd};
use rayshoal_scene::description::Integrator;

use crate::worker::{Patch, Worker};
use crate::{Renderer, Statistics};

/// The most samples that a pixel gets in one job. Jobs start at multiples of this.
const JOB_SAMPLES: u32 = 256;

/// A pass has at least this many jobs where it can, so that a tiny picture keeps all threads busy.
const PASS_JOBS: usize = 256;

type Progress<'a> = &'a (dyn Fn(u64) -> ControlFlow<()> + Sync);

/// One call of [`Renderer::fill`].
pub(crate) struct Fill<'a> {
    pub renderer: &'a Renderer<'a>,
    pub film: &'a mut Film,
    pub samples: u32,
    pub progress: Progress<'a>,
}

impl Kernel for Fill<'_> {
    type Output = Statistics;

    fn run<S: Simd>(self) -> Statistics {
        let Self { renderer, film, samples, progress } = self;
        let crew = Crew::<S> {
            renderer,
            progress,
            picture: [film.width(), film.height()],
            job_samples: job_samples(&renderer.scene.integrator),
            idle: Mutex::default(),
            stopped: AtomicBool::new(false),
        };
        let pass = crew.job_samples * (PASS_JOBS / film.tiles().len()).max(1) as u32;
        while let Some(least) = film.tiles().iter().map(|tile| tile.samples).min()
            && least < samples
            && !crew.stopped.load(Ordering::Relaxed)
            && renderer.prepare::<S>(renderer.first_sample + samples, &|| progress(0)).is_continue()
        {
            let goal = (least / pass + 1).saturating_mul(pass).min(samples);
            let tiles = film.tiles_mut().par_iter_mut().with_max_len(1);
            tiles.filter(|tile| tile.samples < goal).for_each(|tile| crew.bring_up(tile, goal));
        }

        let mut statistics = Statistics::default();
        for worker in crew.idle.into_inner().expect("no worker panicked") {
            statistics += worker.wave.statistics;
        }
        statistics
    }
}

/// Under `Whitted`, gathering and deep trees multiply the work of a sample, so jobs hold fewer.
fn job_samples(integrator: &Integrator) -> u32 {
    /// Glass can double a tree's rays at each step, which starts to tell at this depth.
    const SHALLOW: u32 = 8;
    let Integrator::Whitted(options) = integrator else { return JOB_SAMPLES };
    let doublings =
        options.gather.next_power_of_two().ilog2() + options.depth.saturating_sub(SHALLOW);
    JOB_SAMPLES.unbounded_shr(doublings).max(1)
}

/// What the threads share.
struct Crew<'a, S: Simd> {
    renderer: &'a Renderer<'a>,
    progress: Progress<'a>,
    picture: [u32; 2],
    job_samples: u32,
    idle: Mutex<Vec<Worker<'a, S>>>,
    stopped: AtomicBool,
}

impl<S: Simd> Crew<'_, S> {
    /// Adds samples to a tile until it has `goal`, or the render is stopped.
    fn bring_up(&self, tile: &mut Tile, goal: u32) {
        let (step, first) = (self.job_samples, tile.samples);
        let share = |job: u32| first.max(job * step)..goal.min((job + 1) * step);
        let jobs = (first / step..goal.div_ceil(step)).into_par_iter().map(share);
        let done: Vec<_> =
            jobs.map(|samples| Some((samples.end, self.job(tile, samples)?))).collect();
        // In order, so that rounding does not depend on which thread was first.
        for (samples, sums) in done.into_iter().map_while(|done| done) {
            for (sum, more) in tile.sums.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
                *sum += more;
            }
            tile.samples = samples;
        }
    }

    /// Each pixel's sum over `samples`, unless the render has been stopped.
    fn job(&self, tile: &Tile, samples: Range<u32>) -> Option<Vec<[f64; 4]>> {
        if self.stopped.load(Ordering::Relaxed) {
            return None;
        }
        let patch = Patch {
            corner: [tile.x, tile.y],
            size: [tile.width, tile.height],
            picture: self.picture,
        };
        let first = self.renderer.first_sample;
        let spare = self.idle.lock().expect("no worker panicked").pop();
        let mut worker = spare.unwrap_or_else(|| Worker::new(self.renderer));
        let sums = worker.sums(patch, first + samples.start..first + samples.end);
        self.idle.lock().expect("no worker panicked").push(worker);
        let flow = (self.progress)((sums.len() * samples.len()) as u64);
        self.stopped.fetch_or(flow.is_break(), Ordering::Relaxed);
        Some(sums)
    }
}
