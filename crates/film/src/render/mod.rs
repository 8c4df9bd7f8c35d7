//! A film together with how it was made, which an ordinary EXR file can hold.
//!
//! The file's `R`, `G` and `B` are the means so far, and its header has the [`Record`] and the
//! tiles' sample counts. So one format is a finished picture, a checkpoint and a cluster's part.

mod header;
mod merge;
mod mismatch;
mod read;
mod record;

use std::path::Path;

pub use merge::{MergeError, Merged, merge};
pub use mismatch::Mismatch;
pub use read::Saved;
pub use record::{Fingerprint, MixedVersions, Part, Record};

use crate::scanlines::{Channels, color_names, write_exr};
use crate::{FileError, Film, Format, Image, SizeError, write_atomically};

const ALBEDO: [&str; 3] = ["albedo.R", "albedo.G", "albedo.B"];
const NORMAL: [&str; 3] = ["normal.X", "normal.Y", "normal.Z"];
const DEPTH: [&str; 1] = ["depth.Z"];
const DENOISED: [&str; 4] = ["denoised.R", "denoised.G", "denoised.B", "denoised.A"];

/// A render, finished or not. All its pictures have the size of its record.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Render {
    /// How it is made.
    pub record: Record,
    /// Its samples so far.
    pub film: Film,
    /// They go into an EXR.
    pub aovs: Option<Aovs>,
    /// It stands for the film in a PNG, and lies beside it in an EXR.
    pub denoised: Option<Image>,
}

/// Arbitrary output variables: what the camera meets first, for denoisers and compositors.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aovs {
    /// The surface's colour.
    pub albedo: Image,
    /// Its normal, as x, y and z.
    pub normal: Image,
    /// Its distance, in the first channel.
    pub depth: Image,
}

impl Aovs {
    /// The memory that a pixel takes in all of them.
    pub const PIXEL_BYTES: u64 = 3 * Image::PIXEL_BYTES;

    /// From pictures of one size.
    pub fn new(albedo: Image, normal: Image, depth: Image) -> Self {
        Self { albedo, normal, depth }
    }
}

impl Render {
    /// A render with no samples yet.
    pub fn new(record: Record) -> Result<Self, SizeError> {
        let film = Film::new(record.size[0], record.size[1])?;
        Ok(Self { record, film, aovs: None, denoised: None })
    }

    /// Writes a PNG or an EXR, by extension and atomically.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let Record { look, alpha, .. } = self.record;
        if Format::of(path)? == Format::Png {
            return match &self.denoised {
                Some(image) => image.save(path, look, alpha),
                None => self.film.save_png(path, look, alpha),
            };
        }
        let mut extras = Vec::<Channels>::new();
        if let Some(Aovs { albedo, normal, depth }) = &self.aovs {
            extras.extend::<[Channels; 3]>([(&ALBEDO, albedo), (&NORMAL, normal), (&DEPTH, depth)]);
        }
        if let Some(image) = &self.denoised {
            extras.push((&DENOISED[..color_names(alpha).len()], image));
        }
        self.save_exr(path, extras)
    }

    /// Writes, atomically, an EXR with no more than it takes to go on: no AOVs.
    pub fn save_checkpoint(&self, path: &Path) -> Result<(), FileError> {
        self.save_exr(path, Vec::new())
    }

    fn save_exr<'a>(&'a self, path: &Path, mut groups: Vec<Channels<'a>>) -> Result<(), FileError> {
        groups.push((color_names(self.record.alpha), &self.film));
        let attributes = header::attributes(&self.record, &self.film);
        write_atomically(path, |file| write_exr(file, self.record.size, &groups, &attributes))
    }
}
