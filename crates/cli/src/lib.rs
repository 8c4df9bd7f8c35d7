//! A fast CPU path tracer.
//!
//! | To | Start at |
//! |---|---|
//! | Read a scene or a model | [`formats::load`] |
//! | Build a scene in code | [`scene::description::Description`] |
//! | Move the camera or an object | [`scene::Scene`] |
//! | Render in one call | [`integrators::Renderer`] |
//! | Render pass by pass, with cancelling, AOVs, denoising and checkpoints | [`Session`] |
//! | Cast rays of your own | [`geometry`] |
//!
//! The default feature `cli` builds the command. A program that uses only the library can turn it
//! off, and then needs no window, flag parser or signal handler.
//!
//! ```no_run
#![doc = include_str!("../examples/copper.rs")]
//! ```

mod cancel;
mod denoise;
mod error;
mod record;
mod session;

pub use cancel::Canceller;
pub use denoise::{DenoiseError, Denoiser};
pub use error::Error;
pub use rayshoal_formats as formats;
pub use rayshoal_geometry as geometry;
pub use record::{SessionOptions, describe_camera, describe_integrator};
pub use session::{Session, Status};

/// Pictures, view transforms, and the files that hold renders.
pub mod film {
    pub use rayshoal_film::{
        Aovs, Difference, FileError, Film, Fingerprint, Gamma, HeatMap, Image, MAX_PIXELS,
        MAX_SIDE, MergeError, Merged, Mismatch, MixedVersions, Part, Record, Render, Saved,
        SizeError, Tile, ToneMap, ViewTransform, check_memory, check_output, check_size, merge,
    };
}

/// The renderer under a [`Session`], for a picture in one call or a film of your own.
pub mod integrators {
    pub use rayshoal_integrators::{Aov, LoggedHit, LoggedRay, PathLog, Renderer, Statistics};
}

/// What surfaces are made of.
pub mod materials {
    pub use rayshoal_materials::{
        Bitmap, Channel, Filter, Fresnel, Glass, ImageTexture, Material, Parameter, Phong,
        Principled, Relief, Substance, Texels, Texture, Value, Wrap,
    };
}

/// Vectors, colours and transforms.
pub mod math {
    pub use rayshoal_math::lanes::SimdLevel;
    pub use rayshoal_math::{Color, DMat3, DVec3, Transform, Vec3};
}

/// Scenes: their description, and their render-ready form.
pub mod scene {
    pub use rayshoal_scene::{BuildError, Scene, description};
}
