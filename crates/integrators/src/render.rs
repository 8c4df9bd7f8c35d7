//! The renderer: what callers set, and what they can ask for.

use std::ops::{AddAssign, ControlFlow};
use std::sync::{Arc, OnceLock};

use rayshoal_film::{Film, Image};
use rayshoal_math::Color;
use rayshoal_math::lanes::{Kernel, Simd, SimdLevel};
use rayshoal_scene::Scene;
use rayshoal_scene::description::{Integrator, Roulette};

use crate::fill::Fill;
use crate::guide::{self, Guide};
use crate::worker::{Patch, Worker};
use crate::{Aov, PathLog};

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
    pub(crate) layer: Option<Aov>,
    /// Learnt when a render first needs it.
    pub(crate) guide: OnceLock<Option<Arc<Guide>>>,
    level: SimdLevel,
    pub(crate) first_sample: u32,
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
    pub fn aov(self, layer: Aov) -> Self {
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
    /// that did it; while the scene is studied for path guiding, that number is 0. Once it breaks,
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

    /// Learns the guide, if any sample before `end` uses one. The plain variants of `Path` do not.
    pub(crate) fn prepare<S: Simd>(
        &self,
        end: u32,
        go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
    ) -> ControlFlow<()> {
        let is_guided = match self.scene.integrator {
            Integrator::Path(path) => path.light_sampling && path.roulette == Roulette::Throughput,
            _ => false,
        };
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
