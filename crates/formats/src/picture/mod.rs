//! Decoding pictures.

pub(crate) mod chromaticities;
mod content;
mod jpeg;
mod openexr;
mod radiance;
mod raster;

use std::io::Cursor;
use std::path::Path;

pub(crate) use content::{Alpha, Picture};
use image::{ImageFormat, ImageReader};
use raster::Buffers;
use rayshoal_film::{FileError, Gamma, Image, check_size};
use rayshoal_materials::{Bitmap, Texels};

use crate::error::{Cause, Error};
use crate::source::read_bytes;

const UNKNOWN_FORMAT: &str =
    "it is not a PNG, JPEG, EXR, Radiance HDR, TGA, BMP, TIFF, WebP, GIF, DDS, PNM or QOI picture";

/// Decodes a picture that is in memory. `name` stands for it in messages.
///
/// The first bytes decide the format, as downloaded textures are often misnamed. The size is
/// checked before any pixel is decoded.
pub fn decode_bitmap(bytes: &[u8], name: &Path) -> Result<Bitmap, Error> {
    let mut bitmap = decode(bytes).map_err(|cause| FileError::reading(name, cause))?;
    if let Texels::Floats(texels) = &mut bitmap.texels {
        for [color @ .., alpha] in texels.iter_mut().filter(|it| 0.0 < it[3] && it[3] < 1.0) {
            *color = color.map(|value| value / *alpha);
        }
    }
    Ok(bitmap)
}

/// [`decode_bitmap`] for a file.
pub fn load_bitmap(path: &Path) -> Result<Bitmap, Error> {
    decode_bitmap(&read_bytes(path)?, path)
}

/// Reads a picture as radiance, premultiplied by alpha, taking integer levels to be sRGB.
pub fn load_image(path: &Path) -> Result<Image, Error> {
    let read = |bytes: Vec<u8>| {
        let Bitmap { width, height, texels } = decode(&bytes)?;
        let pixels = match texels {
            Texels::Bytes(texels) => linear(&texels, u8::MAX)?,
            Texels::Shorts(texels) => linear(&texels, u16::MAX)?,
            Texels::Floats(texels) => texels,
        };
        Ok::<_, Cause>(Image { width, height, pixels })
    };
    Ok(read(read_bytes(path)?).map_err(|cause| FileError::reading(path, cause))?)
}

fn linear<T: Copy + Into<f32>>(texels: &[[T; 4]], white: T) -> Result<Vec<[f32; 4]>, Cause> {
    let mut pixels = crate::source::zeroed(texels.len())?;
    for (pixel, levels) in pixels.iter_mut().zip(texels) {
        let [r, g, b, alpha] = levels.map(|level| level.into() / white.into());
        let [r, g, b] = [r, g, b].map(|stored| Gamma::Srgb.decode(stored) * alpha);
        *pixel = [r, g, b, alpha];
    }
    Ok(pixels)
}

/// Floats come premultiplied by alpha, as their formats store them.
fn decode(bytes: &[u8]) -> Result<Bitmap, Cause> {
    let format = match bytes {
        [0x76, 0x2f, 0x31, 0x01, ..] => return openexr::read(bytes),
        [0xff, 0xd8, ..] => return jpeg::read(bytes),
        [b'#', b'?', ..] => return radiance::read(bytes),
        // TGA has no signature. These are its kinds of palette and of picture.
        [_, 0, 2 | 3 | 10 | 11, ..] | [_, 1, 1..=3 | 9..=11, ..] => ImageFormat::Tga,
        _ => {
            let format = image::guess_format(bytes).ok();
            format
                .filter(|it| it.reading_enabled() || *it == ImageFormat::Dds)
                .ok_or(UNKNOWN_FORMAT)?
        }
    };
    // The PNG decoder reads on past the header before it tells the size.
    if let (ImageFormat::Png, Some([width, height, ..])) =
        (format, bytes.get(16..).map(|header| header.as_chunks().0))
    {
        check_size(u32::from_be_bytes(*width).into(), u32::from_be_bytes(*height).into())?;
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(2 * size_of::<[f32; 4]>() as u64 * rayshoal_film::MAX_PIXELS);
    reader.limits(limits);
    let buffers = if format == ImageFormat::Png { Buffers::Rows } else { Buffers::Whole };
    raster::read(reader.into_decoder()?, buffers)
}
