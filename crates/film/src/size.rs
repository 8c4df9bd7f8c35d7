//! The limits on a picture's size, for rendering and reading alike.

/// The most pixels in a picture: 16384 x 8192.
pub const MAX_PIXELS: u64 = 1 << 27;
/// The most pixels along either side of a picture.
pub const MAX_SIDE: u64 = 1 << 16;

/// Why there cannot be a picture of some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "sizes are in pixels, and memory is in bytes")]
pub enum SizeError {
    /// It is empty, or past the limits.
    #[error(
        "a picture of {width}x{height} pixels is outside the limits: 1 to {MAX_SIDE} a side, and \
         {MAX_PIXELS} (16384x8192) in all"
    )]
    OutsideLimits { width: u64, height: u64 },
    /// It is too large for the memory that this process may still use.
    #[error(
        "a picture of {width}x{height} pixels needs {} MB of memory, {}",
        needed.div_ceil(1_000_000),
        free.map_or("which the system will not give this process".into(), |free| {
            format!("and only {} MB are free", free / 1_000_000)
        })
    )]
    OutOfMemory { width: u32, height: u32, needed: u64, free: Option<u64> },
}

/// Whether a picture may have this size.
pub fn check_size(width: u64, height: u64) -> Result<(), SizeError> {
    let sides = 1..=MAX_SIDE;
    let fits = sides.contains(&width) && sides.contains(&height) && width * height <= MAX_PIXELS;
    if fits { Ok(()) } else { Err(SizeError::OutsideLimits { width, height }) }
}
