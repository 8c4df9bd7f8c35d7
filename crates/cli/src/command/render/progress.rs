//! The progress bar, which shows only on a terminal.

use std::fmt::Write;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar, ProgressState, ProgressStyle};

const STEPS: u64 = 1 << 24;

pub struct Progress {
    bar: ProgressBar,
    done: AtomicU64,
    paths: u64,
    time: Option<Duration>,
    started: Instant,
}

impl Progress {
    /// For a render that ends after so many `paths` or so much `time`, whichever comes first.
    pub fn new(paths: u64, time: Option<Duration>, quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {left} left")
            .expect("the template is well formed")
            .with_key("left", time_left);
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(STEPS) };
        Self { bar: bar.with_style(style), done: 0.into(), paths, time, started: Instant::now() }
    }

    pub fn add(&self, paths: u64) {
        let of_paths = (self.done.fetch_add(paths, Relaxed) + paths) as f64 / self.paths as f64;
        let of_time = self.time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        self.bar.set_position((of_paths.max(of_time).min(1.0) * STEPS as f64) as u64);
    }

    /// Takes the bar away while something else prints.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

/// From the mean speed so far: the recent speed swings with the part of the picture in work.
fn time_left(state: &ProgressState, out: &mut dyn Write) {
    let done = f64::from(state.fraction());
    let spent = state.elapsed().as_secs_f64();
    _ = match Duration::try_from_secs_f64((spent * (1.0 - done) / done).ceil()) {
        Ok(left) => write!(out, "{}", FormattedDuration(left)),
        Err(_) => write!(out, "--:--:--"),
    };
}
