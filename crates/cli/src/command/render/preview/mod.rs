//! `--preview`: the window has the main thread, as some systems demand, and another one renders.

mod frame;
mod watch;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use frame::Frame;
use minifb::{Key, KeyRepeat, ScaleMode, Window, WindowOptions};
use watch::Watch;

use super::job::Job;
use super::plan::Plan;
use super::resume;
use super::run::{Run, to_the_end};
use crate::messages;

/// How often the window looks for events, and for changes to files.
const TICK: Duration = Duration::from_millis(50);
/// How often a picture that has not changed is drawn again.
const REPAINT: Duration = Duration::from_secs(1);

/// What the two threads tell each other.
#[derive(Default)]
struct Shared {
    watch: Mutex<Watch>,
    changed: AtomicBool,
    frame: Mutex<Option<Frame>>,
}

pub fn run(plan: &Plan) -> Result<()> {
    let shared = Shared::default();
    // Before it is read, so that no save is missed.
    lock(&shared.watch).follow(plan.flags.scene.file.as_slice());
    let job = resume::load(plan)?;
    let blank = Frame::blank(job.size());
    let options = WindowOptions {
        resize: true,
        scale_mode: ScaleMode::AspectRatioStretch,
        ..WindowOptions::default()
    };
    let mut window = match Window::new(&blank.title, blank.width, blank.height, options) {
        Ok(window) => window,
        Err(error) => {
            messages::warning(format!(
                "there is no display for the preview ({error}); rendering on"
            ));
            return to_the_end(plan, job);
        }
    };

    thread::scope(|scope| {
        let renders = scope.spawn(|| render_until_stopped(plan, job, &shared));
        show(&mut window, blank, &shared, || renders.is_finished());
        drop(window);
        plan.stop.ask();
        renders.join().expect("the render does not panic")
    })
}

/// Returns when the window is closed, or has no more to show.
fn show(window: &mut Window, mut frame: Frame, shared: &Shared, is_over: impl Fn() -> bool) {
    let mut drawn = None;
    while window.is_open() && !window.is_key_pressed(Key::Escape, KeyRepeat::No) && !is_over() {
        if let Some(newer) = lock(&shared.frame).take() {
            window.set_title(&newer.title);
            frame = newer;
            drawn = None;
        }
        // minifb does not repaint a window that was covered, and does not say when it was.
        let state = (window.get_size(), window.is_active());
        let is_fresh = |(then, at): (_, Instant)| then == state && at.elapsed() < REPAINT;
        if drawn.is_some_and(is_fresh) {
            window.update();
        } else {
            let Frame { pixels, width, height, .. } = &frame;
            if let Err(error) = window.update_with_buffer(pixels, *width, *height) {
                return messages::warning(format!("the preview failed: {error}"));
            }
            drawn = Some((state, Instant::now()));
        }
        shared.changed.fetch_or(lock(&shared.watch).has_changed(), SeqCst);
        thread::sleep(TICK);
    }
}

/// Renders the scene, and again each time that it changes.
fn render_until_stopped(plan: &Plan, mut job: Job, shared: &Shared) -> Result<()> {
    let mut resumed = plan.checkpoint.as_ref().filter(|_| plan.flags.checkpoint.resume);
    loop {
        lock(&shared.watch).follow(&job.files);
        let changed = render_until_changed(plan, job, shared)?;
        let Some(next) = changed.or_else(|| wait_for_change(plan, shared)) else { return Ok(()) };
        job = next;
        // Each edit replaces the draft before it, but not the hours that were resumed.
        resumed.take().inspect(|checkpoint| checkpoint.disown());
    }
}

/// The changed scene, or `None` if this render ended first and has written its files.
fn render_until_changed(plan: &Plan, job: Job, shared: &Shared) -> Result<Option<Job>> {
    let mut run = Run::new(plan, job)?;
    let mut frame_due = Instant::now() + TICK;
    while run.advance(Some(frame_due), || shared.changed.load(SeqCst)) {
        if Instant::now() >= frame_due {
            let began = Instant::now();
            *lock(&shared.frame) = Some(Frame::of(run.job.session.render()));
            frame_due = Instant::now() + frame_gap(run.job.started.elapsed(), began.elapsed());
        }
        // After a mistake the last picture stays, and goes on converging.
        if shared.changed.swap(false, SeqCst)
            && let Some(next) = run.progress.aside(|| read_again(plan))
        {
            return Ok(Some(next));
        }
    }
    run.finish()?;
    *lock(&shared.frame) = Some(Frame::of(run.job.session.render()));
    Ok(None)
}

/// The changed scene, or `None` once the user asks to stop.
fn wait_for_change(plan: &Plan, shared: &Shared) -> Option<Job> {
    if !plan.stop.is_asked() {
        plan.note("Waiting for the scene to change. Close the window to leave.");
    }
    while !plan.stop.is_asked() {
        if shared.changed.swap(false, SeqCst)
            && let Some(next) = read_again(plan)
        {
            return Some(next);
        }
        thread::sleep(TICK);
    }
    None
}

fn read_again(plan: &Plan) -> Option<Job> {
    plan.input().and_then(|input| input.job(None)).inspect_err(messages::error).ok()
}

/// Each frame holds up the render, so they come ever more seldom, until they take 0.5% of the time.
fn frame_gap(age: Duration, frame_cost: Duration) -> Duration {
    age.min(Duration::from_secs(2).max(200 * frame_cost)).max(TICK)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("neither thread panics")
}
