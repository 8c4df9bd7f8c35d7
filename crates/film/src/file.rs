//! Opening files without hanging, and writing them without losing the last good one.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

/// Whatever went wrong below, from the system or from a codec.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A file could not be read or written.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    cause: Arc<dyn std::error::Error + Send + Sync>,
}

impl FileError {
    /// A failure to read `path`.
    pub fn reading(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { action: "read", path: path.into(), cause: cause.into().into() }
    }

    /// A failure to write `path`.
    pub fn writing(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { action: "write", path: path.into(), cause: cause.into().into() }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the system said, unless the fault is in the file's contents.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.cause.downcast_ref()
    }
}

/// Opens a file to read, but no folder, device or pipe: those may block, or never end.
pub fn open_regular_file(path: &Path) -> io::Result<File> {
    require_regular(&fs::metadata(path)?)?;
    File::open(path)
}

fn require_regular(metadata: &fs::Metadata) -> io::Result<()> {
    match metadata.file_type() {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_dir() => Err(io::Error::other("it is a folder")),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// Replaces `path` with all that `write` writes, or leaves it as it was.
///
/// The file keeps its permissions. On success it is on the disk, and outlasts a power cut.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Cause>,
) -> Result<(), FileError> {
    let replace = || -> Result<(), Cause> {
        let (draft, target) = draft_for(path)?;
        if let Ok(replaced) = fs::metadata(&target) {
            // Some file systems have no permissions, which is no reason to lose a picture.
            _ = draft.as_file().set_permissions(replaced.permissions());
        }
        let mut writer = BufWriter::with_capacity(1 << 18, draft.as_file());
        write(&mut writer)?;
        // Unless the data reaches the disk before the name does, a power cut can empty the file.
        writer.into_inner().map_err(|error| error.into_error())?.sync_data()?;
        draft.persist(&target).map_err(|failure| failure.error)?;
        Ok(target.parent().map_or(Ok(()), sync_folder)?)
    };
    replace().map_err(|cause| FileError::writing(path, cause))
}

/// Until a new name reaches the disk, it is not safe to remove a checkpoint that the file replaces.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows cannot open a folder, and some network file systems cannot sync one.
        Err(error) if [PermissionDenied, InvalidInput, Unsupported].contains(&error.kind()) => {
            Ok(())
        }
        result => result,
    }
}

/// A temporary file, and the name to give it: `path`, or what `path` links to.
pub(crate) fn draft_for(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if let Ok(metadata) = fs::metadata(&target) {
        require_regular(&metadata)?;
    }
    let folder = target.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    // Opened here, because tempfile's own files are readable by their owner alone.
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().prefix(".rayshoal-").make_in(folder, create)?;
    Ok((draft, target))
}
