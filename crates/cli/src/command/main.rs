//! The `rayshoal` command: flags, progress and messages around the libraries.
//!
//! It exits with 0 on success, 1 on a failure, and 2 for a command line that it cannot read.

mod check;
mod diff;
mod flags;
mod input;
mod merge;
mod messages;
mod new;
mod outputs;
mod render;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use flags::{Command, Flags};

fn main() -> ExitCode {
    let result = match Flags::parse().command {
        Command::Render(flags) => render::run(&flags),
        Command::New(flags) => new::run(&flags),
        Command::Check(flags) => check::run(&flags),
        Command::Merge(flags) => merge::run(&flags),
        Command::Diff(flags) => diff::run(&flags),
        Command::Completions { shell } => print_completions(shell),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            messages::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn print_completions(shell: Shell) -> Result<()> {
    // Into memory first, as `generate` panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Flags::command(), "rayshoal", &mut script);
    messages::print(String::from_utf8(script)?.trim_end())
}
