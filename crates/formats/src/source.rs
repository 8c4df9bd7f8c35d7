//! A file in memory.

use std::borrow::Cow;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rayshoal_film::{FileError, open_regular_file};

use crate::error::Error;

/// The largest file. It also keeps every count of vertices and triangles within a `u32`.
const MAX_BYTES: u64 = 4 << 30;

/// Decoded text whose lines end in LF or CRLF, and where it came from.
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        let mut text = match encoding_rs::UTF_8.decode(&bytes).0 {
            // A large model is not copied.
            Cow::Borrowed(text) if text.len() == bytes.len() => {
                String::from_utf8(bytes).expect("the decoder found nothing to change")
            }
            text => text.into_owned(),
        };
        let bytes = text.as_bytes();
        if memchr::memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) != Some(&b'\n')) {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        // Text that is pasted from a web page has no-break spaces.
        if memchr::memmem::find(text.as_bytes(), "\u{a0}".as_bytes()).is_some() {
            text = text.replace('\u{a0}', " ");
        }
        Self { path: path.into(), text }
    }

    /// The folder that names in this file are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Where `part`, a slice of this text, lies in it.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// An error that points at `part`, a slice of this text.
    pub fn error(&self, part: &str, message: impl ToString) -> Error {
        Error::at(&self.path, &self.text, self.span_of(part), &message.to_string())
    }
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    read_with(path, |bytes| open_regular_file(path)?.read_exact(bytes))
}

/// Touching fresh memory is a quarter of the time that a large model takes to read.
pub(crate) fn read_bytes_in_parallel(path: &Path) -> Result<Vec<u8>, FileError> {
    const PIECE: usize = 2 << 20;
    read_with(path, |bytes| {
        bytes.par_chunks_mut(PIECE).enumerate().try_for_each(|(index, piece)| {
            let mut file = open_regular_file(path)?;
            file.seek(SeekFrom::Start((index * PIECE) as u64))?;
            file.read_exact(piece)
        })
    })
}

/// Zeros, or an error in place of an abort if there is no memory for them.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(count: usize) -> io::Result<Vec<T>> {
    let no_memory = |()| io::Error::new(io::ErrorKind::OutOfMemory, "there is not enough memory");
    bytemuck::allocation::try_zeroed_vec(count).map_err(no_memory)
}

fn read_with(
    path: &Path,
    fill: impl FnOnce(&mut [u8]) -> io::Result<()>,
) -> Result<Vec<u8>, FileError> {
    let read = || {
        let size = open_regular_file(path)?.metadata()?.len();
        if size > MAX_BYTES {
            return Err(io::Error::other("it is larger than the limit of 4 GiB"));
        }
        let mut bytes = zeroed(size as usize)?;
        fill(&mut bytes).map(|()| bytes)
    };
    read().map_err(|cause| FileError::reading(path, cause))
}
