//! Runs `compare/bvh/`, a package outside the workspace, as if it were a task.

use std::ffi::OsString;

use anyhow::Result;

use crate::process::{cargo_release, hand_over};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Options {
    /// Passed on as they are; `cargo xtask compare-bvh --help` lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

pub fn run(options: &Options) -> Result<()> {
    hand_over(cargo_release("run", "compare/bvh", "target/peers").arg("--").args(&options.args))
}
