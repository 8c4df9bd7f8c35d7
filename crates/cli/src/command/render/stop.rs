//! Being asked to stop: by Ctrl-C, by another signal, or by closing the window.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};
use std::time::Instant;

use anyhow::{Context, Result};
use signal_hook::consts::signal::*;
use signal_hook::low_level;

/// A signal within this many milliseconds of the first is the same request. `timeout` sends each
/// one twice, to the process and to its group.
const ECHO: u64 = 100;

/// These come again with nobody asking: SIGXCPU each second, and SIGHUP from a terminal and its shell.
#[cfg(unix)]
const REPEATING: &[c_int] = &[SIGHUP, SIGXCPU];
#[cfg(not(unix))]
const REPEATING: &[c_int] = &[];

pub struct Stop(Arc<State>);

struct State {
    /// Whether a signal ends the process at once, as it should while there is nothing to lose.
    at_once: AtomicBool,
    asked: AtomicBool,
    /// The number of the first signal that came, or 0.
    signal: AtomicI32,
    /// When it came, in milliseconds after `started`.
    came: AtomicU64,
    started: Instant,
}

impl Stop {
    pub fn new() -> Result<Self> {
        let state = Arc::new(State {
            at_once: true.into(),
            asked: false.into(),
            signal: 0.into(),
            came: u64::MAX.into(),
            started: Instant::now(),
        });
        for signal in signals() {
            let state = state.clone();
            // SAFETY: `receive` only uses atomics, reads the clock and raises a signal, all of
            // which a signal handler may do. It cannot panic.
            unsafe { low_level::register(signal, move || state.receive(signal)) }
                .context("cannot listen for signals")?;
        }
        Ok(Self(state))
    }

    /// From now on there are samples to save, so the first signal only asks.
    pub fn hold_signals(&self) {
        self.0.at_once.store(false, SeqCst);
    }

    /// All is saved. A render that was asked to stop has only its summary left to print.
    pub fn release_signals(&self) {
        self.0.at_once.store(!self.is_asked(), SeqCst);
    }

    pub fn ask(&self) {
        self.0.asked.store(true, SeqCst);
    }

    pub fn is_asked(&self) -> bool {
        self.0.asked.load(SeqCst)
    }

    /// Of the signal that came, if one did.
    pub fn signal_name(&self) -> Option<&'static str> {
        low_level::signal_name(self.0.signal.load(SeqCst))
    }

    /// Dies of the signal that came, if one did: that is how a shell knows to leave its loop.
    pub fn pass_on_signal(&self) -> Result<()> {
        match self.0.signal.load(SeqCst) {
            0 => Ok(()),
            signal => Ok(low_level::emulate_default_handler(signal)?),
        }
    }
}

impl State {
    fn receive(&self, signal: c_int) {
        let now = self.started.elapsed().as_millis() as u64;
        let is_second = now.saturating_sub(self.came.fetch_min(now, SeqCst)) > ECHO;
        if self.at_once.load(SeqCst) || (is_second && !REPEATING.contains(&signal)) {
            _ = low_level::emulate_default_handler(signal);
        }
        _ = self.signal.compare_exchange(0, signal, SeqCst, SeqCst);
        self.asked.store(true, SeqCst);
    }
}

/// Those with which users, terminals, schedulers and limits end a process.
fn signals() -> impl Iterator<Item = c_int> {
    let signals = [SIGINT, SIGTERM].into_iter();
    #[cfg(unix)]
    let signals = signals.chain(
        [SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGXCPU]
            .into_iter()
            .filter(|&signal| !is_ignored(signal)),
    );
    signals
}

/// A handler would undo `nohup`.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
