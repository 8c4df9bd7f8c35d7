//! End-to-end tests, which run the real command in a folder of their own.

mod aovs;
mod clusters;
mod docs;
mod habits;
mod harness;
#[cfg(target_os = "linux")]
mod memory;
mod models;
#[cfg(target_os = "linux")]
mod preview;
mod resuming;
#[cfg(unix)]
mod running;
mod scenes;
#[cfg(unix)]
mod stopping;
mod versions;
