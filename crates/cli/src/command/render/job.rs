//! A scene that is ready to render, and the samples to take of it.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use rayshoal::film::Record;
use rayshoal::scene::Scene;
use rayshoal::scene::description::MAX_SAMPLES;
use rayshoal::{Session, SessionOptions};

use crate::flags::RenderFlags;
use crate::input;

pub struct Job {
    pub session: Session,
    /// Every file that went into the scene.
    pub files: Vec<PathBuf>,
    /// When reading began.
    pub started: Instant,
}

impl Job {
    pub fn prepare(flags: &RenderFlags, resumed: Option<&Record>) -> Result<Self> {
        let started = Instant::now();
        let mut loaded = flags.scene.load()?;
        let image = &mut loaded.description.image;
        let asked = samples_asked(flags, resumed, image.samples);
        image.samples = asked.unwrap_or(image.samples);

        let mut options = SessionOptions::default();
        options.seed = flags.seed;
        options.simd_level = flags.simd_level();
        options.part = flags.part.unwrap_or(options.part);
        options.unlimited = asked.is_none();
        options.source = input::source(&flags.scene, &loaded);
        let scene = Scene::try_from(loaded.description)
            .with_context(|| flags.scene.path().display().to_string())?;
        let files = loaded.files.into_iter().map(|file| file.path).collect();
        Ok(Self { session: Session::with_options(&scene, options)?, files, started })
    }

    /// The width and height of the picture.
    pub fn size(&self) -> [u32; 2] {
        self.session.render().record.size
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
