//! One render from its first sample to its files, in passes between which it can save or stop.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayshoal::film::Render;
use rayshoal::integrators::Renderer;

use super::progress::Progress;
use super::summary::Summary;
use super::{Job, Plan, layers};
use crate::messages;

/// Fewer samples a pass are slower, so the first pass of a small picture takes several.
const FIRST_PASS_PATHS: u32 = 1 << 20;
/// How long a render that is asked to stop may spend on pixels that have no sample yet.
const GRACE: Duration = Duration::from_millis(400);

pub struct Session<'a> {
    plan: &'a Plan<'a>,
    job: &'a Job,
    /// One for all passes, as it remembers what it has learnt of the scene.
    renderer: Renderer<'a>,
    pub render: Render,
    pub progress: Progress,
    summary: Summary,
    deadline: Option<Instant>,
    checkpoint_due: Option<Instant>,
}

impl<'a> Session<'a> {
    /// Goes on from the samples that `render` holds.
    pub fn new(plan: &'a Plan, job: &'a Job, mut render: Render) -> Self {
        let flags = plan.flags;
        // First, so that a render that is stopped has them too.
        if flags.layers || flags.denoise {
            render.aovs = layers::paint(job, &plan.stop);
        }
        plan.stop.hold_signals();
        let paths = u64::from(job.pixels()) * u64::from(job.goal());
        let paths = paths.saturating_sub(render.film.total_samples());
        let time = flags.time.map(|time| time.saturating_sub(job.started.elapsed()));
        Self {
            plan,
            job,
            renderer: job.renderer().first_sample(job.samples.start),
            progress: Progress::new(paths, time, flags.quiet),
            summary: Summary::new(job.started.elapsed()),
            deadline: time.and_then(|time| Instant::now().checked_add(time)),
            checkpoint_due: plan.checkpoint.as_ref().and_then(|it| it.next_due(Duration::ZERO)),
            render,
        }
    }

    /// Renders one pass, or until `frame_due`, or until the scene `is_stale`. Returns whether there
    /// is more to do.
    pub fn advance(
        &mut self,
        frame_due: Option<Instant>,
        is_stale: impl Fn() -> bool + Sync,
    ) -> bool {
        let Self { plan, deadline, checkpoint_due, .. } = *self;
        let must_end = || plan.stop.is_asked() || has_come(deadline);
        let pause_due = || has_come(checkpoint_due) || has_come(frame_due);
        let pass = self.next_pass();
        // No paths are done while the renderer studies the scene. A pause would throw the study
        // away, and pauses that come often would never let it end.
        self.fill(pass, |paths| must_end() || is_stale() || (paths > 0 && pause_due()));
        if must_end() || self.held() >= self.job.goal() {
            // A pixel with no sample would be a hole in the picture.
            let ended = Instant::now();
            self.fill(1, |_| plan.stop.is_asked() && ended.elapsed() > GRACE);
            return false;
        }

        if self.held() == pass && plan.flags.save_every.is_some_and(|every| pass % every == 0) {
            self.go_on_despite(plan.outputs.save(&self.render));
        }
        if let Some(file) = plan.checkpoint.as_ref().filter(|_| has_come(checkpoint_due)) {
            let began = Instant::now();
            self.go_on_despite(self.render.save_checkpoint(&file.path).map_err(Into::into));
            self.checkpoint_due = file.next_due(began.elapsed());
        }
        true
    }

    /// Writes the files and the statistics, once [`Self::advance`] has no more to do.
    pub fn finish(&mut self) -> Result<()> {
        let Plan { outputs, checkpoint, denoiser, stop, flags } = self.plan;
        self.progress.clear();
        let used_its_time = self.job.record.samples.is_none() && !stop.is_asked();
        self.render.record.finished = self.held() >= self.job.goal() || used_its_time;
        match checkpoint {
            Some(file) => file.save_with(outputs, &self.render, flags.time.is_some())?,
            None => outputs.save(&self.render)?,
        }
        // Denoising is slow, so the raw picture is safe first and a signal need not wait for it.
        stop.release_signals();
        if let (Some(denoiser), Some(layers)) = (denoiser, &self.render.aovs)
            && !stop.is_asked()
        {
            self.render.denoised = Some(denoiser.denoise(self.render.film.image(), layers)?);
            outputs.save(&self.render)?;
        }
        self.summary.print(self.plan, self.job, &self.render)
    }

    /// The samples that every pixel has.
    fn held(&self) -> u32 {
        *self.render.film.samples().start()
    }

    /// Each pass doubles the samples, so the picture is nearly even wherever it is stopped.
    fn next_pass(&self) -> u32 {
        let flags = self.plan.flags;
        let held = self.held();
        let hurried = flags.preview || flags.time.is_some();
        let first = if hurried { 1 } else { FIRST_PASS_PATHS / self.job.pixels() };
        let doubled = held.saturating_add(1).max(first).min(self.job.goal()).next_power_of_two();
        let to_save =
            flags.save_every.map(|every| (held - held % every).saturating_add(every.get()));
        doubled.min(to_save.unwrap_or(u32::MAX)).min(self.job.goal())
    }

    /// `halt` is asked after each piece of work, with the number of its paths.
    fn fill(&mut self, samples: u32, halt: impl Fn(u64) -> bool + Sync) {
        let began = Instant::now();
        let work = self.renderer.fill(&mut self.render.film, samples, |paths| {
            self.progress.add(paths);
            if halt(paths) { Break(()) } else { Continue(()) }
        });
        self.summary.add(work, began.elapsed());
    }

    /// A disk that is full now may have room by the end, and the samples are safe in memory.
    fn go_on_despite(&self, saved: Result<()>) {
        if let Err(error) = saved {
            self.progress.aside(|| messages::warning(format!("{error:#}; the render goes on")));
        }
    }
}

fn has_come(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}
