//! A scene that is ready to render, and the samples to take of it.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rayshoal::film::{Part, Record};
use rayshoal::integrators::Renderer;
use rayshoal::math::lanes::SimdLevel;
use rayshoal::scene::Scene;
use rayshoal::scene::description::MAX_SAMPLES;

use crate::flags::RenderFlags;
use crate::input::fingerprint;
use crate::messages::count;

pub struct Job {
    pub scene: Scene,
    /// Every file that went into the scene.
    pub files: Vec<PathBuf>,
    pub record: Record,
    /// This part's share of each pixel's samples.
    pub samples: Range<u32>,
    pub seed: u64,
    pub level: SimdLevel,
    /// When reading began.
    pub started: Instant,
}

impl Job {
    pub(super) fn prepare(flags: &RenderFlags, resumed: Option<&Record>) -> Result<Self> {
        let started = Instant::now();
        let part = flags.part.unwrap_or(Part::WHOLE);
        let mut input = flags.scene.load()?;
        let asked = samples_asked(flags, resumed, input.description.image.samples);
        let total = asked.unwrap_or(MAX_SAMPLES);
        ensure!(
            part.count() <= total,
            "{} cannot be shared among {} parts",
            count(total, "sample"),
            part.count()
        );
        input.description.image.samples = total;

        let scene = Scene::new(&input.description)
            .with_context(|| flags.scene.path().display().to_string())?;
        let record = Record {
            size: [scene.image.width, scene.image.height],
            alpha: scene.image.transparent,
            look: scene.image.look,
            fingerprint: fingerprint(&flags.scene, &input, flags.seed),
            part,
            samples: asked,
            finished: false,
        };
        Ok(Self {
            scene,
            files: input.files.into_iter().map(|file| file.path).collect(),
            record,
            samples: part.of(total),
            seed: flags.seed,
            level: flags.simd.unwrap_or_else(SimdLevel::best),
            started,
        })
    }

    pub fn renderer(&self) -> Renderer<'_> {
        Renderer::new(&self.scene).seed(self.seed).simd_level(self.level)
    }

    /// The samples that each pixel of the film is to hold.
    pub fn goal(&self) -> u32 {
        self.samples.end - self.samples.start
    }

    pub fn pixels(&self) -> u32 {
        self.record.size[0] * self.record.size[1]
    }
}

/// The flag, or else what the resumed render was asked for, or else the scene's own number.
/// `None` leaves it to `--time`, which a part cannot: it must know where the next one starts.
fn samples_asked(flags: &RenderFlags, resumed: Option<&Record>, own: u32) -> Option<u32> {
    let timed = flags.time.is_some() && flags.part.is_none();
    let earlier = resumed.filter(|record| !(timed && record.finished));
    let earlier = earlier.and_then(|record| record.samples).map(|it| it.clamp(1, MAX_SAMPLES));
    flags.scene.samples.or(earlier).or((!timed).then_some(own))
}
