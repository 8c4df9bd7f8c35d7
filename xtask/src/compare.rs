//! Sets up the race against Mitsuba 3 and Cycles, which the scripts in `compare/renderers/` run.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayshoal_math::lanes::SimdLevel;

use crate::in_workspace;
use crate::process::{build_rayshoal, hand_over, output_of};

#[derive(clap::Args)]
pub struct Options {
    /// Adds the four scenes with meshes; compare/renderers/README.md lists the files
    #[arg(long, value_name = "FOLDER")]
    models: Option<PathBuf>,
    /// Races these scenes alone
    #[arg(long, value_name = "SCENE,...", value_delimiter = ',')]
    only: Vec<String>,
    /// About how long one render takes
    #[arg(long, default_value_t = 4.0)]
    seconds: f64,
    /// Races this peer alone
    #[arg(long, value_name = "NAME", value_parser = ["mitsuba", "cycles"])]
    peer: Option<String>,
    /// Holds rayshoal to baseline, avx2 or avx512 [default: the widest there is]
    #[arg(long, value_name = "LEVEL")]
    simd: Option<SimdLevel>,
    /// A Python that has compare/renderers/requirements.txt
    /// [default: one made in target/compare-venv]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// The rayshoal command to race [default: a fresh release build]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

/// The only Python that the pinned Blender module is built for.
const PYTHON: &str = "python3.11";

pub fn run(options: Options) -> Result<()> {
    ensure!(options.seconds.is_finite() && options.seconds > 0.0, "--seconds must be above 0");
    let python = options.python.map_or_else(install_peers, Ok)?;
    let binary = options.binary.map_or_else(build_rayshoal, Ok)?;

    let mut race = Command::new(python);
    race.arg("-B").arg(in_workspace("compare/renderers/race.py")).arg(binary);
    race.arg(in_workspace("target/compare")).arg(options.seconds.to_string());
    race.args(options.only.iter().map(|scene| format!("--only={scene}")));
    race.args(options.peer.map(|peer| format!("--peer={peer}")));
    if let Some(models) = options.models {
        race.arg("--models").arg(models);
    }
    race.envs(options.simd.map(|level| ("RAYSHOAL_SIMD", level.name())));
    hand_over(&mut race)
}

/// The Python of a virtual environment with the peers, made anew when their pins have changed.
fn install_peers() -> Result<PathBuf> {
    let venv = in_workspace("target/compare-venv");
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let wanted = in_workspace("compare/renderers/requirements.txt");
    let installed = venv.join("installed");
    let pins = fs::read(&wanted)?;
    if !fs::read(&installed).is_ok_and(|old_pins| old_pins == pins) {
        eprintln!("Installing the peers in {}", venv.display());
        output_of(Command::new(PYTHON).args(["-m", "venv", "--clear"]).arg(&venv)).with_context(
            || format!("the peers need {PYTHON} and its venv module: install it, or pass --python"),
        )?;
        output_of(Command::new(&python).args(["-m", "pip", "install", "-r"]).arg(wanted))?;
        fs::write(installed, pins)?;
    }
    Ok(python)
}
