//! Sums of samples, tone mapping and image files for rayshoal.
//!
//! A renderer adds samples to the [`Tile`]s of a [`Film`]. Their means are an [`Image`], which a
//! [`ViewTransform`] turns into 8-bit levels. A [`Render`] is a film that can be saved, resumed and merged.
//!
//! ```
//! use rayshoal_film::{Film, ViewTransform};
//!
//! let mut film = Film::new(64, 48)?;
//! for tile in film.tiles_mut() {
//!     tile.sums_mut().fill([0.5, 0.5, 0.5, 1.0]);
//!     tile.samples += 1;
//! }
//! assert_eq!(ViewTransform::default().levels(film.image().pixels[0]), [188, 188, 188, 255]);
//! # Ok::<(), rayshoal_film::SizeError>(())
//! ```

mod difference;
mod encode;
mod file;
mod film;
mod image;
mod memory;
mod render;
mod scanlines;
mod size;
mod view_transform;

pub use difference::{Difference, HeatMap};
pub use encode::{Format, check_output};
pub use file::{FileError, open_regular_file, write_atomically};
pub use film::{Film, Tile};
pub use image::Image;
pub use memory::check_memory;
pub use render::{
    Aovs, Fingerprint, MergeError, Merged, Mismatch, MixedVersions, Part, Record, Render, Saved,
    merge,
};
pub use size::{MAX_PIXELS, MAX_SIDE, SizeError, check_size};
pub use view_transform::{Gamma, ToneMap, ViewTransform};
