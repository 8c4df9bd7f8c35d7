//! Renders the eight figures, and writes their pictures, a contact sheet and the PDF.

mod document;
mod figure;
mod figures;
mod rough_metal;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use self::figure::Figure;
use crate::raster::save_contact_sheet;
use crate::shot::Studio;
use crate::{in_workspace, typeset};

#[derive(clap::Args)]
pub struct Options {
    /// Renders small pictures with few samples, in seconds
    #[arg(long)]
    draft: bool,
    /// Makes these figures alone, as in 5,7
    #[arg(long, value_name = "FIGURES", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=8))]
    only: Vec<u8>,
    /// The folder to write to [default: target/report]
    #[arg(long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let start = Instant::now();
    let folder = options.output.clone().unwrap_or_else(|| in_workspace("target/report"));
    let studio = Studio::new(folder, options.draft)?;
    let figures = figures::ALL
        .iter()
        .filter(|(number, _)| options.only.is_empty() || options.only.contains(number))
        .map(|(_, make)| make(&studio))
        .collect::<Result<Vec<_>>>()?;

    let panels = figures.iter().flat_map(Figure::main_panels);
    save_contact_sheet(&studio.folder, &panels.map(|panel| &*panel.raster).collect::<Vec<_>>())?;

    let path = studio.folder.join("report.pdf");
    let pdf = typeset::to_pdf("rayshoal: report", &document::pages(&figures, options.draft));
    std::fs::write(&path, pdf).with_context(|| format!("cannot write {}", path.display()))?;
    println!("Wrote {} in {:.1} s", path.display(), start.elapsed().as_secs_f64());
    Ok(())
}
