//! A progressive render.

use std::ops::ControlFlow::{self, Continue};
use std::path::Path;

use rayshoal_film::{Aovs, Film, Image, MixedVersions, Record, Render, check_memory};
use rayshoal_integrators::{Aov, Renderer, Statistics};
use rayshoal_scene::Scene;
use rayshoal_scene::description::{Camera, ImageSettings, MAX_SAMPLES};

use crate::cancel::Canceller;
use crate::denoise::Denoiser;
use crate::error::Error;
use crate::record::SessionOptions;

/// Enough to smooth the edges and textures of an AOV.
const AOV_SAMPLES: u32 = 16;

/// How a call that renders has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It did what it was asked, and the picture wants more samples.
    Unfinished,
    /// The picture has all of its samples.
    Finished,
    /// It was stopped. The samples so far are kept, and the next call goes on from them.
    Cancelled,
}

/// One picture in the making, which can be shown, saved, stopped or changed between passes.
///
/// It shares its scene and borrows nothing, so it can live on a thread of its own. It renders on
/// the current rayon pool.
///
/// ```no_run
#[doc = include_str!("../examples/progressive.rs")]
/// ```
#[derive(Debug)]
pub struct Session {
    scene: Scene,
    options: SessionOptions,
    /// One for all passes, as it keeps the guide that it has learnt.
    renderer: Renderer,
    render: Render,
    statistics: Statistics,
    canceller: Canceller,
}

impl Session {
    /// With the default options. It fails if the image settings or the integrator's are out of
    /// range, or the picture is too large for memory.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        Self::with_options(scene, SessionOptions::default())
    }

    /// As [`Self::new`].
    pub fn with_options(scene: &Scene, options: SessionOptions) -> Result<Self, Error> {
        let scene = with_goal(scene.clone(), &options);
        Ok(Self {
            render: Render::new(options.record(&scene)?)?,
            renderer: renderer(&scene, &options),
            statistics: Statistics::default(),
            canceller: Canceller::default(),
            scene,
            options,
        })
    }

    /// Doubles the samples, starting from one. The picture is nearly even wherever it is stopped.
    pub fn pass(&mut self) -> Status {
        self.render_until(self.next_pass(), |_| Continue(()))
    }

    /// Renders pass after pass, until the picture is finished or the call is cancelled.
    pub fn run(&mut self) -> Status {
        loop {
            match self.pass() {
                Status::Unfinished => {}
                status => return status,
            }
        }
    }

    /// Brings every pixel up to so many `samples`, or to the [goal](Self::goal) if that is less.
    ///
    /// `progress` is told of each few milliseconds of work by the number of paths, on the thread
    /// that did it, and can cancel the call by breaking. While the guide is being learnt, that
    /// number is 0, and a break throws the learning away.
    pub fn render_until(
        &mut self,
        samples: u32,
        progress: impl Fn(u64) -> ControlFlow<()> + Sync,
    ) -> Status {
        let (samples, canceller) = (samples.min(self.goal()), &self.canceller);
        if self.samples() < samples && !canceller.is_set() {
            self.render.denoised = None;
            self.statistics +=
                self.renderer.fill(&mut self.render.film, samples, canceller.or(&progress));
        }
        self.render.record.finished = self.samples() >= self.goal();
        match (canceller.take() || self.samples() < samples, self.render.record.finished) {
            (_, true) => Status::Finished,
            (true, false) => Status::Cancelled,
            (false, false) => Status::Unfinished,
        }
    }

    /// For another thread to stop this session with.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// Records that it has all the samples it is to get, as an unlimited one never does by itself.
    pub fn mark_finished(&mut self) {
        self.render.record.finished = true;
    }

    /// Starts again from another camera. See [`Scene::set_camera`].
    pub fn set_camera(&mut self, camera: Camera) -> Result<(), Error> {
        let mut scene = self.scene.clone();
        scene.set_camera(camera)?;
        self.restart(scene, self.options.clone())
    }

    /// Changes the image settings. The samples so far stay if they still belong to the picture, as
    /// after a new view transform or a higher count of samples.
    pub fn set_image(&mut self, image: ImageSettings) -> Result<(), Error> {
        let mut scene = self.scene.clone();
        scene.image = image;
        let scene = with_goal(scene, &self.options);
        let mut record = self.options.record(&scene)?;
        if !record.mismatches(&self.render.record).is_empty() {
            return self.restart(scene, self.options.clone());
        }
        record.versions.append(&mut self.render.record.versions);
        (self.scene, self.render.record) = (scene, record);
        self.render.record.finished = self.samples() >= self.goal();
        Ok(())
    }

    /// Starts again with another scene, such as an [edited](Scene::edit) clone of its own. That
    /// drops the [`source`](SessionOptions::source), which told of the old one.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<(), Error> {
        let options = SessionOptions { source: Default::default(), ..self.options.clone() };
        self.restart(with_goal(scene.clone(), &options), options)
    }

    /// After an error, all is as it was.
    fn restart(&mut self, scene: Scene, options: SessionOptions) -> Result<(), Error> {
        let (record, render) = (options.record(&scene)?, &mut self.render);
        if record.size == render.record.size {
            render.film.clear();
            (render.record, render.aovs, render.denoised) = (record, None, None);
        } else {
            *render = Render::new(record)?;
        }
        self.canceller.take();
        // Giving a large guide's memory back takes milliseconds, which a viewer would feel.
        let outdated = std::mem::replace(&mut self.renderer, renderer(&scene, &options));
        rayon::spawn(|| drop(outdated));
        (self.scene, self.options, self.statistics) = (scene, options, Statistics::default());
        Ok(())
    }

    /// Renders the albedo, normal and depth, which [`Self::save`] then puts in an EXR.
    ///
    /// `progress` is as for [`Self::render_until`]. It fails if it is cancelled, or for lack of memory.
    pub fn render_aovs(
        &mut self,
        progress: impl Fn(u64) -> ControlFlow<()> + Sync,
    ) -> Result<&Aovs, Error> {
        check_memory(self.render.record.size, Film::PIXEL_BYTES + Aovs::PIXEL_BYTES)?;
        let render = |aov, samples| {
            let mut film = Film::new(self.render.film.width(), self.render.film.height())?;
            let renderer = self.renderer.clone().first_sample(0).aov(aov);
            renderer.fill(&mut film, samples, self.canceller.or(&progress));
            let is_whole = !self.canceller.take() && *film.samples().start() == samples;
            is_whole.then(|| film.image()).ok_or(Error::Cancelled)
        };
        let samples = AOV_SAMPLES.min(self.scene.image.samples);
        let aovs = Aovs::new(
            render(Aov::Albedo, samples)?,
            render(Aov::Normal, samples)?,
            render(Aov::Depth, 1)?,
        );
        Ok(self.render.aovs.insert(aovs))
    }

    /// Denoises the picture so far, after rendering the AOVs if it has none. Until more samples
    /// come, [`Self::save`] uses the result for a PNG, and puts it beside the raw one in an EXR.
    pub fn denoise(&mut self, denoiser: &Denoiser) -> Result<&Image, Error> {
        if self.render.aovs.is_none() {
            self.render_aovs(|_| Continue(()))?;
        }
        check_memory(self.render.record.size, Image::PIXEL_BYTES)?;
        let aovs = self.render.aovs.as_ref().expect("they have been rendered");
        let denoised = denoiser.denoise(self.image(), aovs)?;
        Ok(self.render.denoised.insert(denoised))
    }

    /// Writes a PNG or an EXR, by extension and atomically. Such an EXR can be resumed too.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.render.save(path.as_ref())?)
    }

    /// Writes, atomically, an EXR with no more than it takes to [resume](Self::resume).
    pub fn save_checkpoint(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.render.save_checkpoint(path.as_ref())?)
    }

    /// Takes the samples of a checkpoint in place of its own, and goes on from them.
    ///
    /// It gives a warning if another version of rayshoal took any of them.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not known to be of this picture. All is then as it was.
    pub fn resume(&mut self, path: impl AsRef<Path>) -> Result<Option<MixedVersions>, Error> {
        let (path, record) = (path.as_ref(), self.options.record(&self.scene)?);
        if self.options.source.is_empty() {
            return Err(Error::UnknownSource { path: path.into() });
        }
        let mismatches = Record::read(path)?.mismatches_to_resume(&record);
        if !mismatches.is_empty() {
            return Err(Error::ForeignCheckpoint { path: path.into(), mismatches });
        }
        let mut render = Render::new(record)?;
        render.add_file(path)?;
        self.render = render;
        self.render.record.finished = self.samples() >= self.goal();
        Ok(self.render.record.mixed_versions())
    }

    /// The scene, with the camera and the image settings as they now are.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The mean of each pixel's samples so far, in linear radiance.
    pub fn image(&self) -> Image {
        self.render.film.image()
    }

    /// The film, the AOVs, the denoised picture, and the record of how they are made.
    pub fn render(&self) -> &Render {
        &self.render
    }

    /// The samples that every pixel has.
    pub fn samples(&self) -> u32 {
        *self.render.film.samples().start()
    }

    /// The samples that every pixel is to get: the scene's, or this part's share of them.
    pub fn goal(&self) -> u32 {
        self.options.part.of(self.scene.image.samples).len() as u32
    }

    /// The samples that every pixel will have after the next [pass](Self::pass).
    pub fn next_pass(&self) -> u32 {
        self.samples().saturating_add(1).min(self.goal()).next_power_of_two().min(self.goal())
    }

    /// The work since it started, without that of a render that it resumes.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The renderer under it, which can [replay a path](Renderer::log).
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }
}

fn with_goal(mut scene: Scene, options: &SessionOptions) -> Scene {
    if options.unlimited {
        // Each part then starts at a multiple of a large power of two, where Sobol points are even.
        let parts = options.part.count();
        scene.image.samples = MAX_SAMPLES / parts.next_power_of_two() * parts;
    }
    scene
}

fn renderer(scene: &Scene, options: &SessionOptions) -> Renderer {
    let first_sample = options.part.of(scene.image.samples).start;
    Renderer::new(scene)
        .seed(options.seed)
        .simd_level(options.simd_level)
        .first_sample(first_sample)
}
