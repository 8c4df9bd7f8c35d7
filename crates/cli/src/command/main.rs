//! The `rayshoal` command: flags, progress and messages around the libraries.

mod flags;
mod messages;
mod render;

use std::process::ExitCode;

use clap::Parser;
use flags::{Command, Flags};

fn main() -> ExitCode {
    let Command::Render(flags) = Flags::parse().command;
    render::run(&flags).map_or_else(
        |error| {
            messages::error(&error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
