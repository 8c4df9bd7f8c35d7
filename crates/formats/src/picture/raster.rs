//! From a decoder's interleaved samples to RGBA texels, in memory that is known to be there.

use bytemuck::Pod;
use image::ImageDecoder;
use rayshoal_film::{check_memory, check_size};
use rayshoal_materials::{Bitmap, Texels};

use crate::error::Cause;
use crate::source::zeroed;

/// How much of a picture a decoder may hold in buffers of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Buffers {
    Rows,
    Whole,
}

pub fn read(decoder: impl ImageDecoder, buffers: Buffers) -> Result<Bitmap, Cause> {
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let (size, channels) = ([width, height].map(u64::from), color.channel_count().into());
    let fill = |bytes: &mut [u8]| Ok(decoder.read_image(bytes)?);
    let texels = match color.bytes_per_pixel() / color.channel_count() {
        1 => Texels::Bytes(rgba(size, channels, u8::MAX, buffers, fill)?),
        2 => Texels::Shorts(rgba(size, channels, u16::MAX, buffers, fill)?),
        _ => Texels::Floats(rgba(size, channels, 1.0, buffers, fill)?),
    };
    Ok(Bitmap { width, height, texels })
}

/// Black texels, if a picture may have this size and there is memory for it.
pub fn blank<T: Pod>([width, height]: [u64; 2], buffers: Buffers) -> Result<Vec<[T; 4]>, Cause> {
    check_size(width, height)?;
    // A decoder aborts if it cannot have its own buffers, so there must be room for those too.
    let texel = size_of::<[T; 4]>() as u64;
    let own = if buffers == Buffers::Whole { texel + texel / 2 } else { 0 };
    check_memory([width as u32, height as u32], texel + own)?;
    Ok(zeroed((width * height) as usize)?)
}

/// Lets `fill` write pixels of one to four `channels`, and widens them where they lie.
pub fn rgba<T: Pod>(
    size: [u64; 2],
    channels: usize,
    opaque: T,
    buffers: Buffers,
    fill: impl FnOnce(&mut [u8]) -> Result<(), Cause>,
) -> Result<Vec<[T; 4]>, Cause> {
    let mut texels = blank(size, buffers)?;
    let (count, samples) = (texels.len(), texels.as_flattened_mut());
    fill(bytemuck::cast_slice_mut(&mut samples[..count * channels]))?;
    match channels {
        1 => widen(samples, |[grey]| [grey, grey, grey, opaque]),
        2 => widen(samples, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => widen(samples, |[r, g, b]| [r, g, b, opaque]),
        _ => {}
    }
    Ok(texels)
}

/// Works from the end, so that no pixel is overwritten before it is read.
fn widen<T: Copy, const N: usize>(samples: &mut [T], texel: impl Fn([T; N]) -> [T; 4]) {
    for index in (0..samples.len() / 4).rev() {
        samples.as_chunks_mut().0[index] = texel(samples.as_chunks().0[index]);
    }
}
