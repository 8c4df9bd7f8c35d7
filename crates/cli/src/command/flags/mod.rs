//! The command line, as it is typed.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use rayshoal::math::lanes::SimdLevel;

/// A fast CPU path tracer.
#[derive(Debug, Parser)]
#[command(name = "rayshoal", version)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Render a scene
    Render(RenderFlags),
}

#[derive(Debug, Args)]
pub struct RenderFlags {
    /// A .ron scene, an .obj model or a .pov file
    pub scene: PathBuf,
    /// A .png or .exr to write; may be repeated [default: the scene's name, with .png]
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// Samples for each pixel
    #[arg(short, long, value_name = "N")]
    pub samples: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Another seed gives other noise
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Threads to render on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Write the picture so far after N, 2N, 3N... samples
    #[arg(long, value_name = "N")]
    pub save_every: Option<NonZeroU32>,
    /// The instruction set: baseline, avx2 or avx512 [default: the widest there is]
    #[arg(long, value_name = "LEVEL", env = "RAYSHOAL_SIMD")]
    pub simd: Option<SimdLevel>,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = text.split_once('x').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    let (width, height) = sides.ok_or("expected a width and a height, such as 1280x720")?;
    rayshoal::film::check_size(width, height).map_err(|error| error.to_string())?;
    Ok([width as u32, height as u32])
}
