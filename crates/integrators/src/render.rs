//! The parallel loop over a film's tiles.

use std::ops::{AddAssign, ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;
use rayshoal_film::{Film, Image, Tile};
use rayshoal_math::Color;
use rayshoal_math::lanes::{Kernel, Simd, SimdLevel};
use rayshoal_scene::Scene;
use rayshoal_scene::description::{Integrator, Roulette};

use crate::guide::{self, Guide};
use crate::worker::{Patch, Worker};
use crate::{Layer, PathLog};

/// The most samples that a pixel gets in one job. Jobs start at multiples of this.
const JOB_SAMPLES: u32 = 256;

/// A pass has at least this many jobs where it can, so that a tiny picture keeps all threads busy.
const PASS_JOBS: usize = 256;

/// What a render did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// Samples, over all pixels.
    pub paths: u64,
    /// Rays traced for their closest hit.
    pub rays: u64,
    /// Rays traced towards lights.
    pub shadow_rays: u64,
    /// Samples that overflowed `f32` and were left out.
    pub invalid_samples: u64,
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.paths += other.paths;
        self.rays += other.rays;
        self.shadow_rays += other.shadow_rays;
        self.invalid_samples += other.invalid_samples;
    }
}

/// Renders a scene on the threads of the current rayon pool.
///
/// The pixels depend on the scene, the seed and the SIMD level, and not on the number of threads.
/// Keep one renderer for all passes over a film: it remembers what it has learnt of the scene.
#[derive(Clone, Debug)]
pub struct Renderer<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) seed: u64,
    pub(crate) layer: Option<Layer>,
    /// Learnt when a render first needs it.
    pub(crate) guide: OnceLock<Option<Arc<Guide>>>,
    level: SimdLevel,
    first_sample: u32,
}

impl<'a> Renderer<'a> {
    /// With seed 0, at the widest SIMD level.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            seed: 0,
            layer: None,
            guide: OnceLock::new(),
            level: SimdLevel::best(),
            first_sample: 0,
        }
    }

    /// Another seed gives other noise.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Holds the render to an instruction set.
    #[must_use]
    pub fn simd_level(self, level: SimdLevel) -> Self {
        Self { level, guide: OnceLock::new(), ..self }
    }

    /// Starts each pixel at this sample of its sequence, so that several machines can each render
    /// a share of one picture.
    #[must_use]
    pub fn first_sample(self, first_sample: u32) -> Self {
        Self { first_sample, ..self }
    }

    /// Paints a layer in place of the scene's light.
    #[must_use]
    pub fn layer(self, layer: Layer) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The picture that the scene asks for.
    ///
    /// # Panics
    ///
    /// If the scene's size was changed to one that no film can have.
    pub fn render(&self) -> Image {
        let image = &self.scene.image;
        let mut film = Film::new(image.width, image.height).expect("the scene's size was checked");
        self.fill(&mut film, image.samples, |_| ControlFlow::Continue(()));
        film.image()
    }

    /// Brings every tile of `film` up to `samples`, going on from those that it holds.
    ///
    /// `progress` is told of each few milliseconds of work, by the number of paths, on the thread
    /// that did it; while the scene is studied for path guiding, that number is 0. Once it breaks, no more work starts; each tile then holds a whole number of
    /// samples, and another call goes on from there.
    pub fn fill(
        &self,
        film: &mut Film,
        samples: u32,
        progress: impl Fn(u64) -> ControlFlow<()> + Sync,
    ) -> Statistics {
        // Not generic, so that the renderer is compiled here and not again in each caller's crate.
        #[inline(never)]
        fn run(fill: Fill<'_>) -> Statistics {
            fill.0.level.run(fill)
        }
        run(Fill(self, film, samples, &progress))
    }

    /// Follows one sample of one pixel of the scene's picture, exactly as a render does.
    pub fn log(&self, pixel: [u32; 2], sample: u32) -> PathLog {
        self.level.run(Log(self, pixel, sample))
    }

    /// Learns the guide, if any sample before `end` uses one. The plain variants of `Path` do not.
    fn prepare<S: Simd>(
        &self,
        end: u32,
        go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
    ) -> ControlFlow<()> {
        let is_guided = matches!(self.scene.integrator, Integrator::Path(options) if options.light_sampling && options.roulette == Roulette::Throughput);
        // Not `get_or_init`: a thread that waits in rayon may take up a task that comes here too.
        if is_guided
            && self.layer.is_none()
            && end > guide::first_guided_sample(self.scene)
            && self.guide.get().is_none()
        {
            let _ = self.guide.set(guide::learn::<S>(self.scene, go_on)?);
        }
        ControlFlow::Continue(())
    }

    /// Gathering multiplies the work of a sample, so its jobs hold fewer.
    fn job_samples(&self) -> u32 {
        match self.scene.integrator {
            Integrator::Whitted(options) => {
                (JOB_SAMPLES / options.gather.max(1).next_power_of_two()).max(1)
            }
            _ => JOB_SAMPLES,
        }
    }
}

struct Fill<'a>(&'a Renderer<'a>, &'a mut Film, u32, &'a (dyn Fn(u64) -> ControlFlow<()> + Sync));

impl Kernel for Fill<'_> {
    type Output = Statistics;

    fn run<S: Simd>(self) -> Statistics {
        let Self(renderer, film, samples, progress) = self;
        if renderer.prepare::<S>(renderer.first_sample + samples, &|| progress(0)).is_break() {
            return Statistics::default();
        }
        let (picture, step) = ([film.width(), film.height()], renderer.job_samples());
        let (idle, stopped) = (Mutex::new(Vec::new()), AtomicBool::new(false));
        let job = |tile: &Tile, samples: Range<u32>| {
            if stopped.load(Ordering::Relaxed) {
                return None;
            }
            let patch =
                Patch { corner: [tile.x, tile.y], size: [tile.width, tile.height], picture };
            let spare = idle.lock().expect("no worker panicked").pop();
            let mut worker = spare.unwrap_or_else(|| Worker::<S>::new(renderer));
            let sums = worker.sums(
                patch,
                renderer.first_sample + samples.start..renderer.first_sample + samples.end,
            );
            idle.lock().expect("no worker panicked").push(worker);
            stopped.fetch_or(
                progress((sums.len() * samples.len()) as u64).is_break(),
                Ordering::Relaxed,
            );
            Some((sums, samples.end))
        };

        let pass = step * (PASS_JOBS / film.tiles().len()).max(1) as u32;
        while let Some(least) = film.tiles().iter().map(|tile| tile.samples).min()
            && least < samples
            && !stopped.load(Ordering::Relaxed)
        {
            let goal = (least / pass + 1).saturating_mul(pass).min(samples);
            film.tiles_mut()
                .par_iter_mut()
                .with_max_len(1)
                .filter(|tile| tile.samples < goal)
                .for_each(|tile| {
                    let share = |number: u32| {
                        tile.samples.max(number * step)..goal.min((number + 1) * step)
                    };
                    let done: Vec<_> = (tile.samples / step..goal.div_ceil(step))
                        .into_par_iter()
                        .map(|number| job(tile, share(number)))
                        .collect();
                    // In order, so that rounding does not depend on which thread was first.
                    for (sums, samples) in done.into_iter().map_while(|done| done) {
                        tile.sums
                            .as_flattened_mut()
                            .iter_mut()
                            .zip(sums.as_flattened())
                            .for_each(|(sum, more)| *sum += more);
                        tile.samples = samples;
                    }
                });
        }

        let mut statistics = Statistics::default();
        for worker in idle.into_inner().expect("no worker panicked") {
            statistics += worker.wave.statistics;
        }
        statistics
    }
}

struct Log<'a>(&'a Renderer<'a>, [u32; 2], u32);

impl Kernel for Log<'_> {
    type Output = PathLog;

    fn run<S: Simd>(self) -> PathLog {
        let Self(renderer, corner, sample) = self;
        let _ = renderer.prepare::<S>(sample + 1, &|| ControlFlow::Continue(()));
        let mut worker = Worker::<S>::new(renderer);
        worker.wave.log = Some(PathLog::default());
        let patch = Patch {
            corner,
            size: [1, 1],
            picture: [renderer.scene.image.width, renderer.scene.image.height],
        };
        let [r, g, b, _] = worker.sums(patch, sample..sample + 1)[0].map(|channel| channel as f32);
        PathLog { radiance: Color::new(r, g, b), ..worker.wave.log.take().unwrap_or_default() }
    }
}
