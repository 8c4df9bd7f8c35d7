//! The flags that choose a scene and change what it says.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rayshoal::film::{Gamma, ToneMap};
use rayshoal::formats::Up;
use rayshoal::materials::Filter;
use rayshoal::math::{Color, DVec3};
use rayshoal::scene::description::Sampler;

use super::values::{self, SkyChoice};

#[derive(Debug, Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneFlags {
    /// A .ron scene, an .obj model or a .pov file
    #[arg(value_name = "SCENE", required_unless_present = "example", help_heading = None)]
    pub file: Option<PathBuf>,
    /// Take the built-in scene, in place of a file
    #[arg(long, conflicts_with = "file")]
    pub example: bool,
    /// Samples per pixel
    #[arg(short, long, visible_alias = "spp", value_name = "N", value_parser = values::samples())]
    pub samples: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<[u32; 2]>,
    /// The sky: a grey, a colour as R,G,B, or an environment map (HDRI)
    #[arg(long, value_name = "COLOUR|FILE", value_parser = values::sky())]
    pub sky: Option<SkyChoice>,
    /// Make the background transparent. The sky still gives light
    #[arg(long)]
    pub transparent: bool,
    /// The axis of a bare model that points up [default: y]
    #[arg(long, value_name = "AXIS", value_parser = values::up(), allow_hyphen_values = true)]
    pub up: Option<Up>,
    /// Where a bare model has no normals, smooth edges that bend by up to this [default: 40]
    #[arg(long, value_name = "DEGREES", value_parser = values::crease, allow_negative_numbers = true)]
    pub crease: Option<f32>,
    /// How a bare model's textures are read between texels. Pixel art needs `nearest`
    #[arg(long, value_name = "NAME", value_parser = values::filter())]
    pub texture_filter: Option<Filter>,
    /// Read a .pov file right-handed, as many courses do, which mirrors the picture
    #[arg(long)]
    pub right_handed: bool,
    #[command(flatten)]
    pub camera: CameraFlags,
    #[command(flatten)]
    pub integrator: IntegratorFlags,
    #[command(flatten)]
    pub look: ViewTransformFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraFlags {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub eye: Option<DVec3>,
    /// The point in the middle of the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    pub look_at: Option<DVec3>,
    /// Swing the camera around that point, by degrees to the right and up
    #[arg(long, value_name = "RIGHT[,UP]", value_parser = values::orbit, allow_hyphen_values = true)]
    pub orbit: Option<[f64; 2]>,
    /// Move the camera this many times nearer to that point
    #[arg(long, value_name = "FACTOR", value_parser = values::positive)]
    pub zoom: Option<f64>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES")]
    pub fov: Option<f64>,
    /// The diameter of the lens, for depth of field
    #[arg(long, value_name = "LENGTH")]
    pub aperture: Option<f64>,
    /// The distance that is sharp
    #[arg(long, value_name = "LENGTH")]
    pub focus: Option<f64>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Integrator")]
pub struct IntegratorFlags {
    /// How light is followed. `steps` shows the cost of BVH traversal
    #[arg(long, value_name = "NAME")]
    pub integrator: Option<IntegratorName>,
    /// Where random numbers come from
    #[arg(long, value_name = "NAME", value_parser = values::sampler())]
    pub sampler: Option<Sampler>,
    /// path: whether each bounce also aims a ray at a light (next event estimation)
    #[arg(long, value_name = "on|off", value_parser = values::switch(), hide_possible_values = true)]
    pub light_sampling: Option<bool>,
    /// path: the most bounces; 1 is direct light
    #[arg(long, value_name = "N")]
    pub max_bounces: Option<u32>,
    /// path: go on at each bounce with probability 1 - 1/N
    #[arg(long, value_name = "N")]
    pub mean_bounces: Option<f32>,
    /// whitted: the most reflections and refractions in a row
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// whitted: light that reaches every surface, as a grey or R,G,B
    #[arg(long, value_name = "COLOUR", value_parser = values::color)]
    pub ambient: Option<Color>,
    /// whitted: rays that a diffuse surface sends out for bounced light
    #[arg(long, value_name = "N")]
    pub gather: Option<u32>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum IntegratorName {
    Path,
    Whitted,
    Normals,
    Steps,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "View transform, for a PNG")]
pub struct ViewTransformFlags {
    /// Each stop doubles the light
    #[arg(long, value_name = "STOPS", value_parser = values::stops, allow_negative_numbers = true)]
    pub exposure: Option<f32>,
    /// How bright values are brought into range
    #[arg(long, value_name = "NAME", value_parser = values::tonemap())]
    pub tonemap: Option<ToneMap>,
    /// srgb, or a power such as 2.2
    #[arg(long, value_name = "CURVE")]
    pub gamma: Option<Gamma>,
}
