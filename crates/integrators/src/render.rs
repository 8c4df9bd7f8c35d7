//! The renderer: what callers set, and what they can ask for.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use rayshoal_film::{Film, Image};
use rayshoal_math::Color;
use rayshoal_math::lanes::{Kernel, Simd, SimdLevel};
use rayshoal_scene::Scene;
use rayshoal_scene::description::{Integrator, Roulette};

use crate::aov::Aov;
use crate::fill::{Progress, fill};
use crate::guide::Guide;
use crate::log::PathLog;
use crate::statistics::Statistics;
use crate::trials;
use crate::worker::{Task, Worker};

/// Renders a scene on the threads of the current rayon pool.
///
/// The pixels depend on the scene, the seed and the SIMD level, and not on the number of threads.
/// Keep one renderer for all passes over a film: it remembers what it has learnt of the scene.
#[derive(Clone, Debug)]
pub struct Renderer {
    scene: Scene,
    seed: u64,
    aov: Option<Aov>,
    /// Learnt when a render first needs it.
    guide: OnceLock<Option<Arc<Guide>>>,
    level: SimdLevel,
    first_sample: u32,
}

impl Renderer {
    /// With seed 0, at the widest SIMD level. It shares the scene, as it is now.
    pub fn new(scene: &Scene) -> Self {
        Self {
            scene: scene.clone(),
            seed: 0,
            aov: None,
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

    /// Renders an AOV in place of the scene's light.
    #[must_use]
    pub fn aov(self, aov: Aov) -> Self {
        Self { aov: Some(aov), ..self }
    }

    /// The scene that it renders.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The picture that the scene asks for.
    ///
    /// # Panics
    ///
    /// If no [`Film`] can have the scene's size, or it does not fit in memory.
    pub fn render(&self) -> Image {
        let image = &self.scene.image;
        let mut film =
            Film::new(image.width, image.height).unwrap_or_else(|error| panic!("{error}"));
        self.fill(&mut film, image.samples, |_| ControlFlow::Continue(()));
        film.image()
    }

    /// Brings every tile of `film` up to `samples`, going on from those that it holds.
    ///
    /// `progress` is told of each few milliseconds of work, by the number of paths, on the thread
    /// that did it; while the guide is being learnt, that number is 0. Once it breaks,
    /// no more work starts; each tile then holds a whole number of samples, and another call goes
    /// on from there.
    pub fn fill(
        &self,
        film: &mut Film,
        samples: u32,
        progress: impl Fn(u64) -> ControlFlow<()> + Sync,
    ) -> Statistics {
        // Not generic, so that the renderer is compiled here and not again in each caller's crate.
        #[inline(never)]
        fn run(fill: Fill<'_>) -> Statistics {
            fill.renderer.level.run(fill)
        }
        run(Fill { renderer: self, film, samples, progress: &progress })
    }

    /// Follows one sample of one pixel of the scene's picture, exactly as a render does.
    pub fn log(&self, pixel: [u32; 2], sample: u32) -> PathLog {
        self.level.run(Log(self, pixel, sample))
    }

    /// Learns the guide first, if any sample before `end` uses one.
    fn task<S: Simd>(
        &self,
        picture: [u32; 2],
        end: u32,
        go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
    ) -> ControlFlow<(), Task<'_>> {
        let Self { ref scene, seed, aov, .. } = *self;
        // Not `get_or_init`: a thread that waits in rayon may take up a task that comes here too.
        if let Integrator::Path(options) = scene.integrator
            && options.light_sampling
            && options.roulette == Roulette::Throughput
            && aov.is_none()
            && end > trials::first_guided_sample(scene)
            && self.guide.get().is_none()
        {
            let _ = self.guide.set(trials::learn::<S>(scene, options, go_on)?);
        }
        let guide = self.guide.get().cloned().flatten();
        ControlFlow::Continue(Task { scene, seed, aov, guide, picture })
    }
}

/// One call of [`Renderer::fill`].
struct Fill<'a> {
    renderer: &'a Renderer,
    film: &'a mut Film,
    samples: u32,
    progress: Progress<'a>,
}

impl Kernel for Fill<'_> {
    type Output = Statistics;

    fn run<S: Simd>(self) -> Statistics {
        let Self { renderer, film, samples, progress } = self;
        let (first, picture) = (renderer.first_sample, [film.width(), film.height()]);
        if *film.samples().start() < samples
            && let ControlFlow::Continue(task) =
                renderer.task::<S>(picture, first + samples, &|| progress(0))
        {
            return fill::<S>(task, film, first, samples, progress);
        }
        Statistics::default()
    }
}

struct Log<'a>(&'a Renderer, [u32; 2], u32);

impl Kernel for Log<'_> {
    type Output = PathLog;

    fn run<S: Simd>(self) -> PathLog {
        let Self(renderer, pixel, sample) = self;
        let picture = [renderer.scene.image.width, renderer.scene.image.height];
        let task = renderer.task::<S>(picture, sample + 1, &|| ControlFlow::Continue(()));
        let mut worker = Worker::<S>::new(task.continue_value().expect("nothing stops the trials"));
        worker.wavefront.log = Some(PathLog::default());
        let [r, g, b, _] =
            worker.sums(pixel, [1, 1], sample..sample + 1)[0].map(|channel| channel as f32);
        PathLog { radiance: Color::new(r, g, b), ..worker.wavefront.log.unwrap_or_default() }
    }
}
