//! One render from its first sample to its files, in passes between which it can save or stop.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rayshoal::film::{Record, Render};

use super::progress::Progress;
use super::summary::Summary;
use super::{Job, Plan, layers};
use crate::messages::{self, describe_film};

/// Fewer samples a pass are slower, so the first pass of a small picture takes several.
const FIRST_PASS_PATHS: u32 = 1 << 20;
/// How long a render that is asked to stop may spend on pixels that have no sample yet.
const GRACE: Duration = Duration::from_millis(400);

pub struct Session<'a> {
    plan: &'a Plan<'a>,
    pub job: Job,
    pub render: Render,
    pub progress: Progress,
    summary: Summary,
    deadline: Option<Instant>,
    checkpoint_due: Option<Instant>,
}

impl<'a> Session<'a> {
    /// Reads the scene, and goes on from an earlier render if the plan is to.
    pub fn first(plan: &'a Plan) -> Result<Self> {
        let checkpoint = plan.checkpoint.as_ref().filter(|_| plan.flags.checkpoint.resume);
        if let Some(earlier) = checkpoint.and_then(|file| file.to_resume(&plan.outputs)) {
            return Self::resume(plan, earlier);
        }
        if let Some(file) = checkpoint {
            let name = file.path.display();
            messages::warning(format!("there is no {name} to resume, so this starts from nothing"));
        }
        Self::fresh(plan, plan.job(None)?)
    }

    pub fn fresh(plan: &'a Plan, job: Job) -> Result<Self> {
        let render = Render::new(job.record.clone())?;
        Ok(Self::start(plan, job, render))
    }

    fn resume(plan: &'a Plan, path: &Path) -> Result<Self> {
        let earlier = Record::read(path)?;
        let job = plan.job(Some(&earlier))?;
        let mut differences = earlier.differences(&job.record);
        if earlier.part.number() != job.record.part.number() {
            differences.push(format!("part: {}, against {}", earlier.part, job.record.part));
        }
        ensure!(
            differences.is_empty(),
            "cannot resume {}, as the scene or its flags have changed. Then, against now:\n  {}\n\
             Undo that, or give --restart in place of --resume.",
            path.display(),
            differences.join("\n  ")
        );
        let mut render = Render::new(job.record.clone())?;
        render.add_file(path)?;
        plan.note(format!("Resuming {}: {}", path.display(), describe_film(&render.film)));
        Ok(Self::start(plan, job, render))
    }

    fn start(plan: &'a Plan, job: Job, mut render: Render) -> Self {
        let flags = plan.flags;
        // First, so that a render that is stopped has them too.
        if flags.layers || flags.denoise {
            render.layers = layers::paint(&job, &plan.stop);
        }
        plan.stop.hold_signals();
        let paths = u64::from(job.pixels()) * u64::from(job.goal());
        let paths = paths.saturating_sub(render.film.total_samples());
        let time = flags.time.map(|time| time.saturating_sub(job.started.elapsed()));
        Self {
            plan,
            progress: Progress::new(paths, time, flags.quiet),
            summary: Summary::new(job.started.elapsed()),
            deadline: time.and_then(|time| Instant::now().checked_add(time)),
            checkpoint_due: plan.checkpoint.as_ref().and_then(|it| it.next_due(Duration::ZERO)),
            job,
            render,
        }
    }

    /// Renders one pass, or less if `pause` says so. Returns whether there is more to do.
    pub fn advance(&mut self, pause: impl Fn() -> bool + Sync) -> bool {
        let (plan, deadline, due, pass) =
            (self.plan, self.deadline, self.checkpoint_due, self.next_pass());
        let must_end = || plan.stop.is_asked() || has_come(deadline);
        self.fill(pass, || must_end() || has_come(due) || pause());
        if must_end() || self.held() >= self.job.goal() {
            // A pixel with no sample would be a hole in the picture.
            let ended = Instant::now();
            self.fill(1, || plan.stop.is_asked() && ended.elapsed() > GRACE);
            return false;
        }

        if self.held() == pass && plan.flags.save_every.is_some_and(|every| pass % every == 0) {
            self.go_on_despite(plan.outputs.save(&self.render));
        }
        if let Some(file) = plan.checkpoint.as_ref().filter(|_| has_come(due)) {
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
        if let (Some(denoiser), Some(layers)) = (denoiser, &self.render.layers)
            && !stop.is_asked()
        {
            self.render.denoised = Some(denoiser.denoise(self.render.film.image(), layers)?);
            outputs.save(&self.render)?;
        }
        self.summary.print(self.plan, &self.job, &self.render)
    }

    /// The samples that every pixel has.
    fn held(&self) -> u32 {
        *self.render.film.samples().start()
    }

    /// Each pass doubles the samples, so the picture is nearly even wherever it is stopped.
    fn next_pass(&self) -> u32 {
        let (flags, held) = (self.plan.flags, self.held());
        let hurried = flags.preview || flags.time.is_some();
        let first = if hurried { 1 } else { FIRST_PASS_PATHS / self.job.pixels() };
        let doubled = held.saturating_add(1).max(first).min(self.job.goal()).next_power_of_two();
        let to_save =
            flags.save_every.map(|every| (held - held % every).saturating_add(every.get()));
        doubled.min(to_save.unwrap_or(u32::MAX)).min(self.job.goal())
    }

    fn fill(&mut self, samples: u32, halt: impl Fn() -> bool + Sync) {
        let (began, renderer) = (Instant::now(), self.job.renderer());
        let work = renderer.first_sample(self.job.samples.start).fill(
            &mut self.render.film,
            samples,
            |paths| {
                self.progress.add(paths);
                if halt() { Break(()) } else { Continue(()) }
            },
        );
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
