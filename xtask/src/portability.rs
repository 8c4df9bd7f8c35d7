//! Tests, builds and checks the workspace for other processors, systems and compilers.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::in_workspace;
use crate::process::{output_of, succeeds};

#[derive(clap::Args)]
pub struct Options {
    /// Runs these steps alone
    #[arg(value_name = "STEP")]
    steps: Vec<Step>,
    /// Given to Cargo in place of the step's own choice of packages, as in `-- -p rayshoal-math`
    #[arg(last = true, value_name = "CARGO ARGUMENTS")]
    selection: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Step {
    /// Checks the geometry crate for wasm32
    Wasm,
    /// Checks the workspace for x86-64 Windows (msvc)
    Windows,
    /// Checks the workspace for Apple silicon
    Macos,
    /// Builds the workspace with the minimum Rust
    MinimumRust,
    /// Runs the tests for aarch64 Linux; needs Debian's qemu-user and gcc-aarch64-linux-gnu
    Aarch64,
}

const MINIMUM_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

/// A version for which conda-forge has the standard library of every target.
const CROSS_RUST: &str = "1.94";

const AARCH64_LINUX: [(&str, &str); 3] = [
    ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc"),
    ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64"),
    ("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu"),
];

pub fn run(options: &Options) -> Result<()> {
    let steps = if options.steps.is_empty() { Step::value_variants() } else { &options.steps };
    let mut failed = Vec::new();
    for step in steps {
        let name = step.to_possible_value().expect("no step is hidden").get_name().to_owned();
        let passed = succeeds(&mut step.command(&options.selection)?)?;
        println!("{name}: {}", if passed { "passed" } else { "FAILED" });
        failed.extend((!passed).then_some(name));
    }
    ensure!(failed.is_empty(), "these steps failed: {}", failed.join(", "));
    Ok(())
}

impl Step {
    /// Cargo's command, the target, and the packages.
    fn plan(self) -> (&'static str, Option<&'static str>, &'static str) {
        match self {
            Self::Wasm => ("check", Some("wasm32-unknown-unknown"), "-p rayshoal-geometry"),
            Self::Windows => ("check", Some("x86_64-pc-windows-msvc"), "--workspace"),
            Self::Macos => ("check", Some("aarch64-apple-darwin"), "--workspace"),
            Self::MinimumRust => ("build", None, "--workspace"),
            Self::Aarch64 => (
                "test --no-fail-fast",
                Some("aarch64-unknown-linux-gnu"),
                "--workspace --exclude xtask",
            ),
        }
    }

    fn command(self, selection: &[String]) -> Result<Command> {
        let (verb, target, packages) = self.plan();
        let toolchain = install_toolchain(target)?;
        let mut cargo = Command::new(toolchain.join("bin/cargo"));
        cargo.env("RUSTC", toolchain.join("bin/rustc"));
        cargo.env("RUSTDOC", toolchain.join("bin/rustdoc"));
        cargo.env("CARGO_TARGET_DIR", toolchain.join("target"));
        match self {
            Self::Wasm | Self::Windows | Self::MinimumRust => &mut cargo,
            // The window library's Objective-C needs Apple's SDK, and a check links nothing.
            Self::Macos => cargo.envs([("TARGET_CC", "true"), ("TARGET_AR", "true")]),
            Self::Aarch64 => cargo
                .envs(AARCH64_LINUX)
                .env("EMULATED_RAYSHOAL", in_workspace("xtask/emulated-rayshoal.sh")),
        };
        cargo.current_dir(in_workspace("")).args(verb.split(' ')).arg("--locked");
        cargo.args(target.map(|target| format!("--target={target}")));
        match selection {
            [] => cargo.args(packages.split(' ')),
            _ => cargo.args(selection),
        };
        Ok(cargo)
    }
}

/// The folder of a Rust from conda-forge: one that compiles for `target`, or else the minimum.
fn install_toolchain(target: Option<&str>) -> Result<PathBuf> {
    let version = if target.is_some() { CROSS_RUST } else { MINIMUM_RUST };
    let folder = in_workspace(format!("target/portability/rust-{version}"));
    let verb = if folder.join("conda-meta").exists() { "install" } else { "create" };
    let mut micromamba = Command::new("micromamba");
    micromamba.args([verb, "--quiet", "--yes", "--override-channels", "--channel=conda-forge"]);
    micromamba.arg("--prefix").arg(&folder).arg(format!("rust={version}"));
    output_of(micromamba.args(target.map(|target| format!("rust-std-{target}"))))?;
    Ok(folder)
}
