//! A scene that is ready to render, and the samples to take of it.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use rayshoal::film::{Aovs, Film, Fingerprint, Image, Record, check_memory};
use rayshoal::scene::Scene;
use rayshoal::scene::description::MAX_SAMPLES;
use rayshoal::{Session, SessionOptions};

use crate::flags::RenderFlags;
use crate::input;

/// A scene that has been read and built.
pub struct Input<'a> {
    flags: &'a RenderFlags,
    scene: Scene,
    source: Fingerprint,
    pub files: Vec<PathBuf>,
    started: Instant,
}

pub struct Job {
    pub session: Session,
    /// Every file that went into the scene.
    pub files: Vec<PathBuf>,
    /// When reading began.
    pub started: Instant,
}

impl<'a> Input<'a> {
    pub fn read(flags: &'a RenderFlags) -> Result<Self> {
        let started = Instant::now();
        let loaded = flags.scene.load()?;
        let source = input::source(&flags.scene, &loaded);
        let scene = Scene::try_from(loaded.description)
            .with_context(|| flags.scene.path().display().to_string())?;
        check_memory([scene.image.width, scene.image.height], pixel_bytes(flags))?;
        let files = loaded.files.into_iter().map(|file| file.path).collect();
        Ok(Self { flags, scene, source, files, started })
    }

    /// With no samples yet.
    pub fn job(&self, resumed: Option<&Record>) -> Result<Job> {
        let (flags, mut scene) = (self.flags, self.scene.clone());
        let asked = samples_asked(flags, resumed, scene.image.samples);
        scene.image.samples = asked.unwrap_or(scene.image.samples);

        let mut options = SessionOptions::default();
        options.seed = flags.seed;
        options.simd_level = flags.simd_level();
        options.part = flags.part.unwrap_or(options.part);
        options.unlimited = asked.is_none();
        options.source = self.source.clone();
        let session = Session::with_options(&scene, options)?;
        Ok(Job { session, files: self.files.clone(), started: self.started })
    }
}

impl Job {
    /// The width and height of the picture.
    pub fn size(&self) -> [u32; 2] {
        self.session.render().record.size
    }
}

/// All that a pixel will take by the end, so that a lack is known at the start.
fn pixel_bytes(flags: &RenderFlags) -> u64 {
    Film::PIXEL_BYTES
        + Aovs::PIXEL_BYTES * u64::from(flags.layers || flags.denoise)
        + Image::PIXEL_BYTES * u64::from(flags.denoise || flags.preview)
}

/// The flag, or else what the resumed render was asked for, or else the scene's own number.
/// `None` leaves it to `--time`.
fn samples_asked(flags: &RenderFlags, resumed: Option<&Record>, own: u32) -> Option<u32> {
    let timed = flags.time.is_some();
    // More time takes a finished render further. A part would run into the next one's samples.
    let earlier = resumed.filter(|record| !(timed && record.finished && record.part.count() == 1));
    let earlier = earlier.and_then(|record| record.samples).map(|it| it.clamp(1, MAX_SAMPLES));
    flags.scene.samples.or(earlier).or((!timed).then_some(own))
}
