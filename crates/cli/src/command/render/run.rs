//! One render from its first sample to its files: when the flags say to save, and to stop.

use std::mem::ManuallyDrop;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayshoal::Error;

use super::job::Job;
use super::plan::Plan;
use super::progress::Progress;
use super::save::save_last;
use super::summary::Summary;
use crate::messages;

/// Fewer samples a pass are slower, so the first pass of a small picture takes several.
const FIRST_PASS_PATHS: u32 = 1 << 20;
/// How long a render that is asked to stop may spend on pixels that have no sample yet.
const GRACE: Duration = Duration::from_millis(400);

/// Renders to the end, and writes the files.
pub fn to_the_end(plan: &Plan, job: Job) -> Result<()> {
    // The process ends after this, and the system frees memory faster than destructors do.
    let mut run = ManuallyDrop::new(Run::new(plan, job)?);
    while run.advance(None, || false) {}
    run.finish()
}

pub struct Run<'a> {
    plan: &'a Plan<'a>,
    pub job: Job,
    pub progress: Progress,
    summary: Summary,
    deadline: Option<Instant>,
    checkpoint_due: Option<Instant>,
}

impl<'a> Run<'a> {
    pub fn new(plan: &'a Plan, mut job: Job) -> Result<Self> {
        let (flags, [width, height]) = (plan.flags, job.size());
        // First, so that a render that is stopped later has them too.
        if flags.layers || flags.denoise {
            match job.session.render_aovs(|_| unless(plan.stop.is_asked())) {
                Ok(_) | Err(Error::Cancelled) => {}
                Err(error) => return Err(error.into()),
            }
        }
        plan.stop.hold_signals();
        let paths = u64::from(width * height) * u64::from(job.session.goal());
        let paths = paths.saturating_sub(job.session.render().film.total_samples());
        let time = flags.time.map(|time| time.saturating_sub(job.started.elapsed()));
        Ok(Self {
            plan,
            progress: Progress::new(paths, time, flags.quiet),
            summary: Summary { loading: job.started.elapsed(), rendering: Duration::ZERO },
            deadline: time.and_then(|time| Instant::now().checked_add(time)),
            checkpoint_due: plan.checkpoint.as_ref().and_then(|it| it.next_due(Duration::ZERO)),
            job,
        })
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
        // No paths are done while the guide is being learnt. A pause would throw the learning away,
        // and pauses that come often would never let it end.
        self.render_until(pass, |paths| must_end() || is_stale() || (paths > 0 && pause_due()));
        let session = &self.job.session;
        if must_end() || session.samples() >= session.goal() {
            // A pixel with no sample would be a hole in the picture.
            let ended = Instant::now();
            self.render_until(1, |_| plan.stop.is_asked() && ended.elapsed() > GRACE);
            return false;
        }

        if session.samples() == pass && plan.flags.save_every.is_some_and(|every| pass % every == 0)
        {
            self.go_on_despite(plan.outputs.save(session.render()));
        }
        if let Some(file) = plan.checkpoint.as_ref().filter(|_| has_come(checkpoint_due)) {
            let began = Instant::now();
            self.go_on_despite(self.progress.aside(|| Ok(file.save(session.render())?)));
            self.checkpoint_due = file.next_due(began.elapsed());
        }
        true
    }

    /// Writes the files and the statistics, once [`Self::advance`] has no more to do.
    pub fn finish(&mut self) -> Result<()> {
        let (Plan { outputs, denoiser, stop, .. }, session) = (self.plan, &mut self.job.session);
        self.progress.clear();
        let has_used_its_time = session.render().record.samples.is_none() && !stop.is_asked();
        if has_used_its_time {
            session.mark_finished();
        }
        save_last(self.plan, session.render())?;
        // Denoising is slow, so the raw picture is safe first and a signal need not wait for it.
        stop.release_signals();
        if let Some(denoiser) = denoiser.as_ref().filter(|_| !stop.is_asked()) {
            session.denoise(denoiser)?;
            outputs.save(session.render())?;
        }
        self.summary.print(self.plan, &self.job)
    }

    /// The session's own, but larger at first if nobody is waiting, and ending where it is to be saved.
    fn next_pass(&self) -> u32 {
        let (flags, session, [width, height]) =
            (self.plan.flags, &self.job.session, self.job.size());
        let hurried = flags.preview || flags.time.is_some();
        let first = if hurried { 1 } else { FIRST_PASS_PATHS / (width * height) };
        let held = session.samples();
        let to_save =
            flags.save_every.map(|every| (held - held % every).saturating_add(every.get()));
        let pass = session.next_pass().max(first.next_power_of_two());
        pass.min(to_save.unwrap_or(u32::MAX)).min(session.goal())
    }

    /// `halt` is asked after each piece of work, with the number of its paths.
    fn render_until(&mut self, samples: u32, halt: impl Fn(u64) -> bool + Sync) {
        let began = Instant::now();
        self.job.session.render_until(samples, |paths| {
            self.progress.add(paths);
            unless(halt(paths))
        });
        self.summary.rendering += began.elapsed();
    }

    /// A disk that is full now may have room by the end, and the samples are safe in memory.
    fn go_on_despite(&self, saved: Result<()>) {
        if let Err(error) = saved {
            self.progress.aside(|| messages::warning(format!("{error:#}; the render goes on")));
        }
    }
}

fn unless(halts: bool) -> ControlFlow<()> {
    if halts { Break(()) } else { Continue(()) }
}

fn has_come(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}
