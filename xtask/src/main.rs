//! The chores of the workspace, one module each. Run them with `cargo xtask`.

mod compare;
mod compare_bvh;
mod gallery;
mod install;
mod meshes;
mod portability;
mod process;
mod raster;
mod report;
mod shot;
mod slurm;
mod typeset;

use std::path::{Path, PathBuf};

use clap::Parser;

/// The chores of the rayshoal workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Renders the eight figures, and writes them with a contact sheet and a PDF
    Report(report::Options),
    /// Renders the scenes of the classic tracers, in scenes/classics
    Gallery(gallery::Options),
    /// Generates the OBJ files in scenes/meshes again
    Meshes,
    /// Packages the workspace, installs the command from that and from git, and renders with each
    Install,
    /// Tests on aarch64, builds with the minimum Rust, and checks Windows, macOS and wasm32
    Portability(portability::Options),
    /// Runs scripts/render.sbatch on a one-node Slurm of its own, on loopback
    Slurm(slurm::Options),
    /// Races rayshoal against Mitsuba 3 and Cycles, and writes a table and a chart
    Compare(compare::Options),
    /// Races the ray queries against Embree and obvhs
    CompareBvh(compare_bvh::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Report(options) => report::run(&options),
        Task::Gallery(options) => gallery::run(&options),
        Task::Meshes => meshes::run(),
        Task::Install => install::run(),
        Task::Portability(options) => portability::run(&options),
        Task::Slurm(options) => slurm::run(&options),
        Task::Compare(options) => compare::run(options),
        Task::CompareBvh(options) => compare_bvh::run(&options),
    }
}

/// A path from the top of the repository, so that a task works from any folder.
fn in_workspace(path: impl AsRef<Path>) -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is inside the workspace").join(path)
}
