//! Timed renders of the files in `scenes/`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use rayshoal::{Session, SessionOptions};
use rayshoal_film::Image;
use rayshoal_scene::Scene;
use rayshoal_scene::description::{ImageSettings, Integrator};

use crate::in_workspace;
use crate::raster::Raster;

/// A draft has this many times fewer pixels each way.
const DRAFT_SHRINK: u32 = 4;
/// The most samples that a pixel of a draft gets.
const DRAFT_SAMPLES: u32 = 256;

/// Where pictures go, and how much time goes into them.
pub struct Studio {
    pub folder: PathBuf,
    pub draft: bool,
}

/// A picture that has been rendered and saved, with what it took.
pub struct Shot {
    pub image: Image,
    pub settings: ImageSettings,
    pub integrator: Integrator,
    /// Of wall clock, from the first ray to the last.
    pub seconds: f64,
}

impl Shot {
    pub fn raster(&self) -> Raster {
        Raster::new(&self.image, self.settings.look)
    }
}

impl Studio {
    pub fn new(folder: PathBuf, draft: bool) -> Result<Self> {
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder, draft })
    }

    /// Reads `scenes/NAME.ron`, and cuts it down if this is a draft.
    pub fn load(&self, name: &str) -> Result<Scene> {
        let loaded =
            rayshoal_formats::load(in_workspace(Path::new("scenes").join(format!("{name}.ron"))))?;
        if let Some(warning) = loaded.warnings.first() {
            bail!("{warning}");
        }
        ensure!(!loaded.description.is_dark(), "scenes/{name}.ron has no light");
        let mut scene = Scene::new(&loaded.description)?;
        if self.draft {
            scene.image.width = scene.image.width.div_ceil(DRAFT_SHRINK);
            scene.image.height = scene.image.height.div_ceil(DRAFT_SHRINK);
            scene.image.samples = scene.image.samples.min(DRAFT_SAMPLES);
        }
        Ok(scene)
    }

    /// Renders a scene as it stands.
    pub fn shoot(&self, name: &str, scene: &Scene) -> Result<Shot> {
        Exposure::new(scene, 0)?.until(scene.image.samples)?.save(self, name)
    }
}

/// A render in progress, of which pictures can be taken on the way.
pub struct Exposure {
    session: Session,
    seconds: f64,
}

impl Exposure {
    pub fn new(scene: &Scene, seed: u64) -> Result<Self> {
        let mut options = SessionOptions::default();
        options.seed = seed;
        Ok(Self { session: Session::with_options(scene, options)?, seconds: 0.0 })
    }

    /// Goes on until each pixel has this many samples.
    pub fn until(&mut self, samples: u32) -> Result<&Self> {
        let (start, mut image) = (Instant::now(), self.session.scene().image);
        image.samples = samples;
        self.session.set_image(image)?;
        self.session.render_until(samples, |_| ControlFlow::Continue(()));
        self.seconds += start.elapsed().as_secs_f64();
        Ok(self)
    }

    /// Writes the picture so far as `NAME.png` and `NAME.exr`, and says so.
    pub fn save(&self, studio: &Studio, name: &str) -> Result<Shot> {
        let (scene, image, seconds) = (self.session.scene(), self.session.image(), self.seconds);
        let (settings, samples) = (scene.image, self.session.samples());
        for extension in ["png", "exr"] {
            image.save(&studio.folder.join(format!("{name}.{extension}")), settings.look, false)?;
        }
        println!(
            "{name:<28}{:>5}x{:<5}{samples:>6} spp{seconds:>8.2} s",
            image.width, image.height
        );
        Ok(Shot { image, settings, integrator: scene.integrator, seconds })
    }
}
