//! Running Cargo and other programs.

use std::env;
use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::{Command, Stdio, exit};

use anyhow::{Context, Result, ensure};

use crate::in_workspace;

/// The Cargo that runs this task, in the workspace.
pub fn cargo<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments).current_dir(in_workspace(""));
    command
}

/// A release `cargo VERB` on the package in a folder. It runs where the user is, so that relative
/// paths keep their meaning.
pub fn cargo_release(verb: &str, package: &str, target: &str) -> Command {
    let mut command = cargo([verb, "--release", "--manifest-path"]);
    command.arg(in_workspace(package).join("Cargo.toml"));
    command.arg("--target-dir").arg(in_workspace(target)).current_dir(".");
    command
}

/// The path of a fresh release build of the command.
pub fn build_rayshoal() -> Result<PathBuf> {
    output_of(&mut cargo_release("build", "crates/cli", "target"))?;
    Ok(in_workspace(format!("target/release/rayshoal{EXE_SUFFIX}")))
}

/// Runs a command that must succeed. Its messages pass through.
pub fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().context(format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Runs a command that may fail. All that it prints passes through.
pub fn succeeds(command: &mut Command) -> Result<bool> {
    let name = command.get_program().display().to_string();
    Ok(command.status().context(format!("cannot run {name}"))?.success())
}

/// Runs a task's last command, and exits as it does.
pub fn hand_over(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command.status().context(format!("cannot run {name}"))?;
    exit(status.code().context(format!("{name} failed: {status}"))?)
}
