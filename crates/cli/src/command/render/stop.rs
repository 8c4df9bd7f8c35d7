//! Being asked to stop: by Ctrl-C, by SIGTERM, or by closing the window.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

pub struct Stop {
    /// Whether a signal ends the process at once, as it should while there is nothing to lose.
    at_once: Arc<AtomicBool>,
    /// The number of the signal that came, or 0.
    signal: Arc<AtomicUsize>,
    asked: AtomicBool,
}

impl Stop {
    pub fn new() -> Result<Self> {
        let stop =
            Self { at_once: Arc::new(true.into()), signal: Arc::default(), asked: false.into() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, stop.at_once.clone())
                .and_then(|_| flag::register_usize(signal, stop.signal.clone(), signal as usize))
                .context("cannot listen for signals")?;
        }
        Ok(stop)
    }

    /// From now on there are samples to save, so a signal only asks.
    pub fn hold_signals(&self) {
        self.at_once.store(false, SeqCst);
    }

    /// All is saved.
    pub fn release_signals(&self) {
        self.at_once.store(true, SeqCst);
    }

    pub fn ask(&self) {
        self.asked.store(true, SeqCst);
    }

    pub fn is_asked(&self) -> bool {
        self.asked.load(SeqCst) || self.signal.load(SeqCst) != 0
    }

    /// Dies of the signal that came, if one did: that is how a shell knows to leave its loop.
    pub fn pass_on_signal(&self) -> Result<()> {
        match self.signal.load(SeqCst) {
            0 => Ok(()),
            signal => Ok(low_level::emulate_default_handler(signal as c_int)?),
        }
    }
}
