//! Readers for scene files: RON, a bare OBJ model with its materials, and a subset of POV-Ray.
//!
//! ```
//! let text = r#"Scene(
//!     materials: { "lamp": Emissive(radiance: 1) },
//!     objects: [(shape: Sphere(center: (0, 0, -3), radius: 1), material: "lamp")],
//! )"#;
//! let loaded = rayshoal_scene::read::parse_ron(text, "example.ron".as_ref())?;
//! assert_eq!(loaded.description.objects.len(), 1);
//! # Ok::<(), rayshoal_scene::read::Error>(())
//! ```

mod assets;
mod error;
mod framing;
mod obj;
mod pov;
mod probe;
mod ron;
mod source;

use std::path::{Path, PathBuf};

use assets::Assets;
pub use error::Error;
pub use framing::{Up, starter_scene};
use rayon::prelude::*;
use rayshoal_film::FileError;
use source::Source;

use crate::description::{Description, Sky};

/// A scene that has been read and checked.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The scene.
    pub description: Description,
    /// What the user should know, though it stops nothing.
    pub warnings: Vec<String>,
    /// Every file that was read, once each and sorted.
    pub files: Vec<PathBuf>,
}

/// What a file cannot say for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The axis of a bare OBJ model that points up.
    pub up: Up,
    /// The width and height of the picture that a bare OBJ model is framed for.
    pub size: Option<[u32; 2]>,
    /// Reads a POV-Ray file right-handed, as many courses do, which mirrors the picture.
    pub right_handed: bool,
}

/// Reads a `.ron`, `.obj` or `.pov` file, and all that it names.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded, Error> {
    load_with(path, Options::default())
}

/// [`load`], with options.
pub fn load_with(path: impl AsRef<Path>, options: Options) -> Result<Loaded, Error> {
    let (path, assets) = (path.as_ref(), Assets::default());
    let description = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("ron") => ron::read(&assets.text(path)?, &assets)?,
        Some("obj") => framing::read(path, options, &assets)?,
        Some("pov") => pov::read(&assets.text(path)?, options.right_handed, &assets)?,
        _ => Err(FileError::reading(path, "a scene's name must end in .ron, .obj or .pov"))?,
    };
    Ok(assets.into_loaded(description))
}

/// Reads a RON scene from memory. `path` names it in messages, and its files are relative to it.
pub fn parse_ron(text: &str, path: &Path) -> Result<Loaded, Error> {
    let assets = Assets::default();
    let description = ron::read(&Source::new(path, text.into()), &assets)?;
    Ok(assets.into_loaded(description))
}

/// Reads a latitude-longitude picture as a [`Sky::Map`].
pub fn load_sky(path: impl AsRef<Path>) -> Result<Sky, Error> {
    Ok(Sky::Map { bitmap: Assets::default().bitmap(path.as_ref())?, scale: 1.0, degrees: 0.0 })
}

/// Collects results, or the error that comes first among them, whichever thread finds it.
fn in_order<T: Send, E: Send>(
    results: impl IndexedParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    // The tasks differ much in cost, so each must be free to move to an idle thread.
    results.with_max_len(1).collect::<Vec<_>>().into_iter().collect()
}
