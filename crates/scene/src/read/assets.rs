//! What the readers of one scene share between threads: its files, pictures and warnings.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayshoal_film::{Picture, Pixels};
use rayshoal_materials::{Bitmap, Channel, Texels};
use rayshoal_math::Color;

use super::error::{MAX_MESSAGE, printable};
use super::{Error, Loaded, Source};
use crate::description::{Description, MAX_RADIANCE};

/// Stands in for a material or a texture that is missing.
pub(super) const GREY: Color = Color::grey(0.5);

const LARGEST_HALF_FLOAT: f32 = 65504.0;

type BitmapSlot = Arc<OnceLock<Result<Arc<Bitmap>, Error>>>;

/// Everything is kept sorted, so that the order in which threads finish does not show.
#[derive(Default)]
pub(super) struct Assets {
    /// The path that each file was read by, under its [`identity`].
    files: Mutex<BTreeMap<PathBuf, PathBuf>>,
    bitmaps: Mutex<BTreeMap<PathBuf, BitmapSlot>>,
    warnings: Mutex<BTreeSet<String>>,
}

impl Assets {
    pub fn text(&self, path: &Path) -> Result<Source, Error> {
        self.note(path);
        Source::read(path)
    }

    /// Decodes a picture, or waits for the thread that does.
    pub fn bitmap(&self, path: &Path) -> Result<Arc<Bitmap>, Error> {
        let slot = lock(&self.bitmaps).entry(identity(path)).or_default().clone();
        let decode = || {
            self.note(path);
            Ok(Arc::new(bitmap_of(Picture::read(path)?)))
        };
        slot.get_or_init(decode).clone()
    }

    /// A picture that the scene can do without, after a warning.
    pub fn texture(&self, folder: &Path, name: &str) -> Option<Arc<Bitmap>> {
        let bitmap = self.bitmap(&find(folder, name));
        bitmap.inspect_err(|error| self.warn(format!("{error}; the texture is left out"))).ok()
    }

    pub fn warn(&self, warning: String) {
        lock(&self.warnings).insert(printable(&warning, MAX_MESSAGE));
    }

    pub fn into_loaded(self, description: Description) -> Loaded {
        let warnings = lock(&self.warnings).iter().cloned().collect();
        let files = lock(&self.files).values().cloned().collect();
        Loaded { description, warnings, files }
    }

    fn note(&self, path: &Path) {
        if path.is_file() {
            lock(&self.files).entry(identity(path)).or_insert_with(|| path.into());
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The same for all paths to one file.
pub(super) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The file that `name` stands for, which may be written as on Windows: with backslashes, and in
/// any case. If there is none, the path as it was written.
pub(super) fn resolve(folder: &Path, name: &str) -> PathBuf {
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
pub(super) fn find(folder: &Path, name: &str) -> PathBuf {
    let written = resolve(folder, name);
    if written.exists() {
        return written;
    }
    let bare = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let nearby = [resolve(folder, bare), resolve(folder, &format!("textures/{bare}"))];
    nearby.into_iter().find(|path| path.is_file()).unwrap_or(written)
}

/// Where a picture keeps opacity: in its alpha channel, unless that is all opaque.
pub(super) fn opacity_channel(bitmap: &Bitmap) -> Channel {
    let opaque = match &bitmap.texels {
        Texels::Bytes(texels) => texels.iter().all(|texel| texel[3] == u8::MAX),
        Texels::Floats(texels) => texels.iter().all(|texel| texel[3] >= 1.0),
    };
    if opaque { Channel::Data } else { Channel::Alpha }
}

fn bitmap_of(Picture { width, height, pixels }: Picture) -> Bitmap {
    let texels = match pixels {
        Pixels::Bytes(texels) => Texels::Bytes(texels),
        Pixels::Floats(mut texels) => {
            // Lossy compression leaves negative values, and a sun can overflow a half float.
            for value in texels.as_flattened_mut() {
                *value = match *value {
                    f32::INFINITY => LARGEST_HALF_FLOAT,
                    light if light > 0.0 => light.min(MAX_RADIANCE),
                    _ => 0.0,
                };
            }
            Texels::Floats(texels)
        }
    };
    Bitmap { width, height, texels }
}
