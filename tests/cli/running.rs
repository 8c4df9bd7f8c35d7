//! Processes that run while a test looks on.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::Duration;

use crate::harness::Said;

/// A process that ends with its test, however that goes.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    pub fn signal(&self, number: i32) {
        let kill = format!("kill -{number} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Sends a signal, of which the process must die.
    pub fn end_by(mut self, signal: i32) -> Said {
        self.signal(signal);
        let mut said = Said { out: String::new(), err: String::new() };
        self.0.stdout.take().unwrap().read_to_string(&mut said.out).unwrap();
        if let Some(mut pipe) = self.0.stderr.take() {
            pipe.read_to_string(&mut said.err).unwrap();
        }
        assert_eq!(self.0.wait().unwrap().signal(), Some(signal), "{}", said.err);
        said
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// Gives up after two minutes, only so that a failing test ends.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    for _ in 0..60_000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("it never happened");
}
