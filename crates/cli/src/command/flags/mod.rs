//! The command line, as it is typed.

mod render;
mod scene;
mod values;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use rayshoal::formats::Up;
pub use render::{CheckpointFlags, RenderFlags};
pub use scene::{CameraFlags, IntegratorFlags, IntegratorName, SceneFlags, ViewTransformFlags};
pub use values::SkyChoice;

const EXAMPLES: &str = "\
Examples:
  rayshoal render --example                  Render the built-in scene to example.png
  rayshoal render model.obj                  Frame, light and render a model
  rayshoal new scene.ron                     Write a scene to edit
  rayshoal render scene.ron --preview        Watch it while you edit
  rayshoal help render                       See all that a render takes";

const RENDER_EXAMPLES: &str = "\
Examples:
  rayshoal render scene.ron --samples 1024 --size 1920x1080 -o picture.png -o picture.exr
  rayshoal render model.obj --up z --orbit 40,10 --sky sunrise.exr --transparent
  rayshoal render room.pov --gather 256 --samples 9
  rayshoal render scene.ron --time 5m --denoise
  rayshoal render scene.ron --resume --samples 8192
  rayshoal render scene.ron --part 2/8";

/// A fast CPU path tracer
#[derive(Debug, Parser)]
#[command(name = "rayshoal", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Render a scene
    #[command(after_help = RENDER_EXAMPLES)]
    Render(Box<RenderFlags>),
    /// Write a commented scene to edit
    #[command(after_help = "Example:\n  rayshoal new scene.ron --from model.obj")]
    New(NewFlags),
    /// Validate and summarise a scene, without rendering it
    #[command(after_help = "Example:\n  rayshoal check scene.ron")]
    Check(Box<CheckFlags>),
    /// Sum the parts that `render --part` made
    #[command(after_help = "Example:\n  rayshoal merge scene.part-*-of-8.exr --output scene.png")]
    Merge(MergeFlags),
    /// Print the error of a picture against a reference
    #[command(after_help = "Example:\n  rayshoal diff draft.exr final.exr --heat-map error.png")]
    Diff(DiffFlags),
    /// Print a script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(rayshoal completions bash)")]
    Completions {
        /// The shell that is to read it
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct NewFlags {
    /// The .ron file to write, which must not exist
    pub scene: PathBuf,
    /// Build the scene around this model
    #[arg(long, value_name = "MODEL.obj")]
    pub from: Option<PathBuf>,
    /// The axis of the model that points up [default: y]
    #[arg(long, value_name = "AXIS", value_parser = values::up(), requires = "from")]
    #[arg(allow_hyphen_values = true)]
    pub up: Option<Up>,
}

#[derive(Debug, Args)]
pub struct CheckFlags {
    #[command(flatten)]
    pub scene: SceneFlags,
}

#[derive(Debug, Args)]
pub struct MergeFlags {
    /// The parts, in any order
    #[arg(value_name = "PART.exr", required = true)]
    pub parts: Vec<PathBuf>,
    /// A .png or .exr to write; may be repeated
    #[arg(short, long, value_name = "FILE", required = true)]
    pub output: Vec<PathBuf>,
    /// Go on although parts are missing or unfinished
    #[arg(long)]
    pub partial: bool,
    /// Denoise the picture. One of the parts must have been rendered with --layers
    #[arg(long)]
    pub denoise: bool,
    /// Print only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub look: ViewTransformFlags,
}

#[derive(Debug, Args)]
pub struct DiffFlags {
    /// An EXR, PNG, JPEG or HDR picture
    pub picture: PathBuf,
    /// The picture that it should be
    pub reference: PathBuf,
    /// A .png or .exr that shows where they differ
    #[arg(short = 'o', long, alias = "output", value_name = "FILE")]
    pub heat_map: Option<PathBuf>,
}
