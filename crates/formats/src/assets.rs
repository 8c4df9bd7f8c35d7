//! What the readers of one scene share between threads: its files, pictures and warnings.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use rayshoal_materials::{Bitmap, Texels};
use rayshoal_math::Color;
use rayshoal_scene::description::{Description, MAX_RADIANCE};

use crate::error::Error;
use crate::loaded::{InputFile, Loaded};
use crate::picture::{Picture, decode_bitmap};
use crate::source::{Source, read_bytes, read_bytes_in_parallel};
use crate::warning::Warning;

/// Stands in for a material or a texture that is missing.
pub(crate) const GREY: Color = Color::grey(0.5);

const LARGEST_HALF_FLOAT: f32 = 65504.0;

type PictureSlot = Arc<OnceLock<Result<Arc<Picture>, Error>>>;

/// Everything is kept sorted, so that the order in which threads finish does not show.
#[derive(Default)]
pub(crate) struct Assets {
    /// Each under its [`identity`].
    files: Mutex<BTreeMap<PathBuf, InputFile>>,
    pictures: Mutex<BTreeMap<PathBuf, PictureSlot>>,
    /// Each under its text.
    warnings: Mutex<BTreeMap<String, Warning>>,
}

impl Assets {
    /// Reads a file, and notes it as one of the scene's.
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let bytes = read_bytes_in_parallel(path)?;
        self.note(path, &bytes);
        Ok(bytes)
    }

    fn note(&self, path: &Path, bytes: &[u8]) {
        let file = InputFile::new(path, bytes);
        lock(&self.files).entry(identity(path)).or_insert(file);
    }

    pub fn text(&self, path: &Path) -> Result<Source, Error> {
        Ok(Source::new(path, self.bytes(path)?))
    }

    pub fn bitmap(&self, path: &Path) -> Result<Arc<Bitmap>, Error> {
        Ok(self.picture(path)?.bitmap.clone())
    }

    /// Decodes a picture, or waits for the thread that does.
    fn picture(&self, path: &Path) -> Result<Arc<Picture>, Error> {
        let slot = lock(&self.pictures).entry(identity(path)).or_default().clone();
        let decode = || {
            // Not `Self::bytes`: a thread that waits in rayon may take up a task that asks for this
            // very picture, and would then wait for itself.
            let bytes = read_bytes(path)?;
            self.note(path, &bytes);
            Ok(Arc::new(Picture::new(sanitized(decode_bitmap(&bytes, path)?))))
        };
        slot.get_or_init(decode).clone()
    }

    /// A picture that the scene can do without, after a warning.
    pub fn texture(&self, folder: &Path, name: &str) -> Option<Arc<Picture>> {
        let picture = self.picture(&find(folder, name));
        picture.map_err(|error| self.warn(Warning::MissingTexture(error))).ok()
    }

    pub fn warn(&self, warning: Warning) {
        lock(&self.warnings).insert(warning.to_string(), warning);
    }

    pub fn warnings(&self) -> Vec<Warning> {
        lock(&self.warnings).values().cloned().collect()
    }

    pub fn files(&self) -> Vec<InputFile> {
        lock(&self.files).values().cloned().collect()
    }

    pub fn into_loaded(self, scene_file: &Path, description: Description) -> Loaded {
        let (warnings, files) = (self.warnings(), self.files());
        Loaded { description, warnings, files, scene_file: scene_file.into(), text: None }
    }
}

/// Collects results, or the error that comes first among them, whichever thread finds it.
pub(crate) fn in_order<T: Send, E: Send>(
    results: impl IndexedParallelIterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    // The tasks differ much in cost, so each must be free to move to an idle thread.
    results.with_max_len(1).collect::<Vec<_>>().into_iter().collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The same for all paths to one file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The file that `name` stands for, which may be written as on Windows: with backslashes, and in
/// any case. If there is none, the path as it was written.
pub(crate) fn resolve(folder: &Path, name: &str) -> PathBuf {
    let name = PathBuf::from(name.replace('\\', "/"));
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase().replace('\u{a0}', " ");
    let descend = |path: PathBuf, part: Component| {
        let exact = path.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let wanted = folded(part.as_os_str());
        let names =
            fs::read_dir(Path::new(".").join(&path)).ok()?.flatten().map(|it| it.file_name());
        Some(path.join(names.filter(|it| folded(it) == wanted).min()?))
    };
    name.components().try_fold(folder.into(), descend).unwrap_or_else(|| folder.join(name))
}

/// [`resolve`], but an exporter may have written a folder on its own machine: the bare name is
/// also sought in `folder` and in its `textures`.
pub(crate) fn find(folder: &Path, name: &str) -> PathBuf {
    let written = resolve(folder, name);
    if written.exists() {
        return written;
    }
    let bare = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let nearby = [resolve(folder, bare), resolve(folder, &format!("textures/{bare}"))];
    nearby.into_iter().find(|path| path.is_file()).unwrap_or(written)
}

/// Lossy compression leaves negative values, and a sun can overflow a half float.
fn sanitized(mut bitmap: Bitmap) -> Bitmap {
    if let Texels::Floats(texels) = &mut bitmap.texels {
        for value in texels.as_flattened_mut() {
            *value = match *value {
                f32::INFINITY => LARGEST_HALF_FLOAT,
                light if light > 0.0 => light.min(MAX_RADIANCE),
                _ => 0.0,
            };
        }
    }
    bitmap
}
