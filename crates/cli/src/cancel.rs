use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

/// Stops a [`Session`](crate::Session) from another thread.
#[derive(Clone, Debug, Default)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Ends the call that is rendering within milliseconds, or else the next one at once,
    /// unless the session starts again first. No sample is lost, and the call after that goes on.
    pub fn cancel(&self) {
        self.0.store(true, SeqCst);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(SeqCst)
    }

    /// A callback that breaks when `progress` does, or when this is set.
    pub(crate) fn or(
        &self,
        progress: impl Fn(u64) -> ControlFlow<()> + Sync,
    ) -> impl Fn(u64) -> ControlFlow<()> + Sync {
        move |paths| {
            progress(paths)?;
            if self.is_set() { Break(()) } else { Continue(()) }
        }
    }

    /// Whether it was set, which it then no longer is.
    pub(crate) fn take(&self) -> bool {
        self.0.swap(false, SeqCst)
    }
}
