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

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use flags::{Command, Flags};

fn main() -> ExitCode {
    match Flags::try_parse().map(|flags| run(flags.command)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            messages::error(&error);
            ExitCode::FAILURE
        }
        // clap would quote a wrong argument with its escape codes.
        Err(error) => match error.to_string().strip_prefix("error: ") {
            Some(mistake) => {
                messages::error(&anyhow!("{}", mistake.trim_end()));
                ExitCode::from(2)
            }
            None => error.exit(),
        },
    }
}

fn run(command: Command) -> Result<()> {
    // Past `ulimit -f`, a write then fails with a reason. The signal would kill without a word.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    match command {
        Command::Render(flags) => render::run(&flags),
        Command::New(flags) => new::run(&flags),
        Command::Check(flags) => check::run(&flags),
        Command::Merge(flags) => merge::run(&flags),
        Command::Diff(flags) => diff::run(&flags),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: Shell) -> Result<()> {
    // Into memory first, as `generate` panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Flags::command(), "rayshoal", &mut script);
    messages::print(String::from_utf8(script)?.trim_end())
}
