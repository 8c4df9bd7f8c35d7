//! The parallel loop over a film's tiles.

use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rayshoal_film::{Film, Tile};
use rayshoal_math::lanes::Simd;
use rayshoal_scene::description::Integrator;

use crate::statistics::Statistics;
use crate::worker::{Task, Worker};

/// The most samples that a pixel gets in one job. Jobs start at multiples of this.
const JOB_SAMPLES: u32 = 256;

/// A pass has at least this many jobs where it can, so that a tiny picture keeps all threads busy.
const PASS_JOBS: usize = 256;

pub(crate) type Progress<'a> = &'a (dyn Fn(u64) -> ControlFlow<()> + Sync);

/// Brings every tile of `film` up to `samples`, which are counted from `first_sample`.
pub(crate) fn fill<S: Simd>(
    task: Task<'_>,
    film: &mut Film,
    first_sample: u32,
    samples: u32,
    progress: Progress<'_>,
) -> Statistics {
    let pool = WorkerPool::<S> {
        job_samples: job_samples(&task.scene.integrator),
        task,
        first_sample,
        progress,
        idle: Mutex::default(),
        stopped: AtomicBool::new(false),
    };
    let pass = pool.job_samples * (PASS_JOBS / film.tiles().len()).max(1) as u32;
    while let least = *film.samples().start()
        && least < samples
        && !pool.stopped.load(Ordering::Relaxed)
    {
        let goal = (least / pass + 1).saturating_mul(pass).min(samples);
        let tiles = film.tiles_mut().par_iter_mut().with_max_len(1);
        tiles.filter(|tile| tile.samples < goal).for_each(|tile| pool.bring_up(tile, goal));
    }

    let mut statistics = Statistics::default();
    for worker in pool.idle.into_inner().expect("no worker panicked") {
        statistics += worker.statistics();
    }
    statistics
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
struct WorkerPool<'a, S: Simd> {
    task: Task<'a>,
    first_sample: u32,
    progress: Progress<'a>,
    job_samples: u32,
    idle: Mutex<Vec<Worker<'a, S>>>,
    stopped: AtomicBool,
}

impl<S: Simd> WorkerPool<'_, S> {
    /// Adds samples to a tile until it has `goal`, or the render is stopped.
    fn bring_up(&self, tile: &mut Tile, goal: u32) {
        let (step, first) = (self.job_samples, tile.samples);
        let share = |job: u32| first.max(job * step)..goal.min((job + 1) * step);
        let jobs = (first / step..goal.div_ceil(step)).into_par_iter().map(share);
        let done: Vec<_> =
            jobs.map(|samples| Some((samples.end, self.job(tile, samples)?))).collect();
        // In order, so that rounding does not depend on which thread was first.
        for (samples, sums) in done.into_iter().map_while(|done| done) {
            for (sum, more) in
                tile.sums_mut().as_flattened_mut().iter_mut().zip(sums.as_flattened())
            {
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
        let spare = self.idle.lock().expect("no worker panicked").pop();
        let mut worker = spare.unwrap_or_else(|| Worker::new(self.task.clone()));
        let numbers = self.first_sample + samples.start..self.first_sample + samples.end;
        let sums = worker.sums([tile.x, tile.y], [tile.width, tile.height], numbers);
        self.idle.lock().expect("no worker panicked").push(worker);
        let flow = (self.progress)((sums.len() * samples.len()) as u64);
        self.stopped.fetch_or(flow.is_break(), Ordering::Relaxed);
        Some(sums)
    }
}
