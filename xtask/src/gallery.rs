//! Renders the scenes of the classic tracers.

use std::path::PathBuf;

use anyhow::Result;

use crate::in_workspace;
use crate::raster::save_contact_sheet;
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

const SCENES: [&str; 7] = [
    "phong-basic",
    "phong-mirror",
    "phong-balls",
    "giant-spheres",
    "bleeding-room",
    "bleeding-box",
    "bleeding-ring",
];

pub fn run(options: &Options) -> Result<()> {
    let folder = options.output.clone().unwrap_or_else(|| in_workspace("target/gallery"));
    let studio = Studio::new(folder, options.draft)?;
    let mut rasters = Vec::new();
    for name in SCENES {
        rasters.push(studio.shoot(name, &studio.load(&format!("classics/{name}"))?)?.raster());
    }
    save_contact_sheet(&studio.folder, &rasters.iter().collect::<Vec<_>>())?;
    println!("The gallery is in {}", studio.folder.display());
    Ok(())
}
