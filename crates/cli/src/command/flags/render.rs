//! The flags that say how a scene is rendered, and where to.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use rayshoal::film::Part;
use rayshoal::math::SimdLevel;
use rayshoal::scene::description::MAX_SAMPLES;

use super::{SceneFlags, values};

const LONG_RENDERS: &str = "Long renders";

#[derive(Debug, Args)]
pub struct RenderFlags {
    /// A .png or .exr to write; may be repeated [default: the scene's name, with .png]
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// Another seed gives other noise
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Show the picture in a window, and start again when the scene is saved
    #[arg(long)]
    pub preview: bool,
    /// Add albedo, normal and depth AOVs to the EXR
    #[arg(long)]
    pub layers: bool,
    /// Denoise the PNG with Intel Open Image Denoise. An EXR stays raw, and gains the denoised channels
    #[arg(long, conflicts_with = "part")]
    pub denoise: bool,
    /// Threads to render on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The instruction set: baseline, avx2 or avx512 [default: the widest there is]
    #[arg(long, value_name = "LEVEL", env = "RAYSHOAL_SIMD", hide_env_values = true)]
    pub simd: Option<SimdLevel>,
    /// Print only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Print statistics as JSON, on standard output
    #[arg(long)]
    pub stats: bool,
    /// Write no picture, but print one path through this pixel, bounce by bounce
    #[arg(long, value_name = "X,Y", value_parser = values::pixel)]
    #[arg(conflicts_with_all = ["output", "preview", "layers", "denoise", "stats", "time"])]
    #[arg(conflicts_with_all = ["save_every", "part", "CheckpointFlags"])]
    pub pixel: Option<[u32; 2]>,
    /// Which of that pixel's paths to print [default: 0]
    #[arg(long, value_name = "N", requires = "pixel")]
    #[arg(value_parser = value_parser!(u32).range(..i64::from(MAX_SAMPLES)))]
    pub path: Option<u32>,

    /// Stop after this long, such as 90s, 5m or 1h30m. Without --samples, use all of it
    #[arg(long, value_name = "DURATION", value_parser = values::duration, help_heading = LONG_RENDERS)]
    pub time: Option<Duration>,
    /// Write the picture so far after N, 2N, 3N... samples
    #[arg(long, value_name = "N", help_heading = LONG_RENDERS)]
    pub save_every: Option<NonZeroU32>,
    /// Render the Kth of N shares of the samples, to an EXR for `rayshoal merge`
    #[arg(long, value_name = "K/N", help_heading = LONG_RENDERS)]
    pub part: Option<Part>,
    #[command(flatten)]
    pub checkpoint: CheckpointFlags,
    #[command(flatten)]
    pub scene: SceneFlags,
}

impl RenderFlags {
    pub fn simd_level(&self) -> SimdLevel {
        self.simd.unwrap_or_else(SimdLevel::best)
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = LONG_RENDERS)]
pub struct CheckpointFlags {
    /// Go on from the checkpoint or an EXR output, whichever has more samples
    #[arg(long)]
    pub resume: bool,
    /// Start from nothing, and replace the checkpoint that another render has left
    #[arg(long, conflicts_with = "resume")]
    pub restart: bool,
    /// Keep the checkpoint here [default: the first output's name, with .checkpoint.exr]
    #[arg(long, value_name = "FILE.exr")]
    pub checkpoint: Option<PathBuf>,
    /// The time between checkpoints [default: 30s, or more for a huge picture]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    pub checkpoint_every: Option<Duration>,
    /// Write no checkpoint
    #[arg(long, conflicts_with_all = ["resume", "restart", "checkpoint", "checkpoint_every"])]
    pub no_checkpoint: bool,
}
