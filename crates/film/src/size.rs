//! The limits on a picture's size, for rendering and reading alike.

/// The most pixels in a picture: 16384 x 8192.
pub const MAX_PIXELS: u64 = 1 << 27;
/// The most pixels along either side of a picture.
pub const MAX_SIDE: u64 = 1 << 16;

/// A picture is empty, or past the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a picture of {width}x{height} pixels is outside the limits: 1 to {MAX_SIDE} a side, and \
     {MAX_PIXELS} (16384x8192) in all"
)]
pub struct SizeError {
    width: u64,
    height: u64,
}

/// Whether a picture may have this size.
pub fn check_size(width: u64, height: u64) -> Result<(), SizeError> {
    let sides = 1..=MAX_SIDE;
    let fits = sides.contains(&width) && sides.contains(&height) && width * height <= MAX_PIXELS;
    if fits { Ok(()) } else { Err(SizeError { width, height }) }
}
