//! The chores of the workspace, one module each. Run them with `cargo xtask`.

mod gallery;
mod meshes;
mod raster;
mod report;
mod shot;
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
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Report(options) => report::run(&options),
        Task::Gallery(options) => gallery::run(&options),
        Task::Meshes => meshes::run(),
    }
}

/// A path from the top of the repository, so that a task works from any folder.
fn in_workspace(path: impl AsRef<Path>) -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is inside the workspace").join(path)
}
