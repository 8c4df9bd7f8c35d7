use std::path::PathBuf;

use rayshoal_film::{FileError, Mismatch, SizeError};
use rayshoal_scene::BuildError;

use crate::denoise::DenoiseError;

/// Whatever can go wrong between a scene's file and its picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, a model or a picture was refused.
    #[error(transparent)]
    Read(#[from] rayshoal_formats::Error),
    /// A scene, a camera or the image settings cannot be rendered.
    #[error(transparent)]
    Scene(#[from] BuildError),
    /// An output or a checkpoint could not be written or read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The picture is too large for memory.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// The denoiser is missing, or failed.
    #[error(transparent)]
    Denoise(#[from] DenoiseError),
    /// The call was [cancelled](crate::Canceller) before it had a result.
    #[error("the render was cancelled")]
    Cancelled,
    /// Some parts would have no sample.
    #[error("{samples} {} cannot be shared among {parts} parts", if *samples == 1 { "sample" } else { "samples" })]
    TooManyParts {
        /// For each pixel.
        samples: u32,
        /// How many the render is split into.
        parts: u32,
    },
    /// A checkpoint holds the samples of another picture.
    #[error(
        "cannot resume {}, as the scene or its settings have changed:{}",
        path.display(), mismatches.iter().map(|it| format!("\n  {it}")).collect::<String>()
    )]
    ForeignCheckpoint {
        /// The checkpoint.
        path: PathBuf,
        /// What has changed since it was written.
        mismatches: Vec<Mismatch>,
    },
    /// Nothing says which scene is being rendered, so any checkpoint might be another's.
    #[error("cannot resume {}: the session's options give no `source` for its scene", path.display())]
    UnknownSource {
        /// The checkpoint.
        path: PathBuf,
    },
}
