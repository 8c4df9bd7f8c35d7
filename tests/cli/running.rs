//! Processes that run while a test looks on.

use std::io::read_to_string;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub use libc::{SIGINT, SIGKILL, SIGTERM};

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

    /// Sends a signal, of which the process must die. Gives its standard error, if that is a pipe.
    pub fn end_by(self, signal: i32) -> String {
        self.signal(signal);
        let (status, said) = self.wait();
        assert_eq!(status.signal(), Some(signal), "{said}");
        said
    }

    /// How it ends, and its standard error if that is a pipe.
    pub fn wait(mut self) -> (ExitStatus, String) {
        let said = self.0.stderr.take().map_or(String::new(), |pipe| read_to_string(pipe).unwrap());
        (self.0.wait().unwrap(), said)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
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
