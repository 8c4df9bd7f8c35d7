//! Renders the scenes of the classic tracers.

use std::path::PathBuf;

use anyhow::Result;

use crate::in_workspace;
use crate::shot::Studio;

#[derive(clap::Args)]
pub struct Options {
    /// Renders small pictures, quickly
    #[arg(long)]
    draft: bool,
    /// The folder to write to [default: target/gallery]
    #[arg(long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

const SCENES: [&str; 4] = ["phong-basic", "phong-mirror", "phong-balls", "giant-spheres"];

pub fn run(options: &Options) -> Result<()> {
    let folder = options.output.clone().unwrap_or_else(|| in_workspace("target/gallery"));
    let studio = Studio::new(folder, options.draft)?;
    for name in SCENES {
        studio.shoot(name, &studio.load(&format!("classics/{name}"))?)?;
    }
    println!("The gallery is in {}", studio.folder.display());
    Ok(())
}
