//! Decoding PNG, JPEG, EXR and Radiance HDR pictures.

use std::io::Cursor;
use std::path::Path;

use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};
use image::codecs::hdr::HdrDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::{DynamicImage, ImageDecoder};
use rayshoal_film::{FileError, Gamma, Image, check_size};
use rayshoal_materials::{Bitmap, Texels};

use crate::error::Error;
use crate::source::read_bytes;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Decodes a picture that is in memory. `name` stands for it in messages.
///
/// The first bytes decide the format, as downloaded textures are often misnamed. The size is
/// checked before any pixel is decoded. A 16-bit PNG gives its high bytes.
pub fn decode_bitmap(bytes: &[u8], name: &Path) -> Result<Bitmap, Error> {
    let decode = |file| match bytes {
        [0x89, b'P', b'N', b'G', ..] => read_png(file),
        [0x76, 0x2f, 0x31, 0x01, ..] => read_exr(file),
        [0xff, 0xd8, ..] => read_with(JpegDecoder::new(file)?),
        [b'#', b'?', ..] => read_with(HdrDecoder::new_nonstrict(file)?),
        _ => Err("it is not a PNG, JPEG, EXR or Radiance HDR picture".into()),
    };
    Ok(decode(Cursor::new(bytes)).map_err(|cause| FileError::reading(name, cause))?)
}

/// [`decode_bitmap`] for a file.
pub fn load_bitmap(path: &Path) -> Result<Bitmap, Error> {
    decode_bitmap(&read_bytes(path)?, path)
}

/// Reads a picture as radiance, taking 8-bit levels to be sRGB.
pub fn load_image(path: &Path) -> Result<Image, Error> {
    let Bitmap { width, height, texels } = load_bitmap(path)?;
    let pixels = match texels {
        Texels::Floats(texels) => texels,
        Texels::Bytes(texels) => texels.into_iter().map(radiance).collect(),
    };
    Ok(Image { width, height, pixels })
}

fn radiance(levels: [u8; 4]) -> [f32; 4] {
    let [r, g, b, alpha] = levels.map(|level| f32::from(level) / 255.0);
    let [r, g, b] = [r, g, b].map(|stored| Gamma::Srgb.decode(stored) * alpha);
    [r, g, b, alpha]
}

/// Widens pixels of one to four interleaved channels to RGBA.
fn rgba<T: Copy>(samples: &[T], channels: usize, opaque: T) -> Vec<[T; 4]> {
    match channels {
        1 => samples.iter().map(|&grey| [grey, grey, grey, opaque]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        3 => samples.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, opaque]).collect(),
        _ => samples.as_chunks().0.to_vec(),
    }
}

fn read_png(file: Cursor<&[u8]>) -> Result<Bitmap, Cause> {
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info()?.size();
    check_size(width.into(), height.into())?;
    let mut reader = decoder.read_info()?;
    let channels = reader.output_color_type().0.samples();
    let mut samples = vec![0; width as usize * height as usize * channels];
    reader.next_frame(&mut samples)?;
    Ok(Bitmap { width, height, texels: Texels::Bytes(rgba(&samples, channels, u8::MAX)) })
}

fn read_with(decoder: impl ImageDecoder) -> Result<Bitmap, Cause> {
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    let channels = decoder.color_type().channel_count().into();
    let texels = match DynamicImage::from_decoder(decoder)? {
        DynamicImage::ImageRgb32F(floats) => Texels::Floats(rgba(&floats, channels, 1.0)),
        bytes => Texels::Bytes(rgba(bytes.as_bytes(), channels, u8::MAX)),
    };
    Ok(Bitmap { width, height, texels })
}

fn read_exr(file: Cursor<&[u8]>) -> Result<Bitmap, Cause> {
    let chunks = exr::block::read(file, false)?;
    for Vec2(width, height) in chunks.headers().iter().map(|header| header.layer_size) {
        check_size(width as u64, height as u64)?;
    }
    let channels = chunks.headers().first().map_or(&[][..], |header| &header.channels.list);
    let has = |name: &str| channels.iter().any(|channel| channel.name == *name);
    if !has("R") && !has("Y") {
        return Err("it has neither R, G and B channels nor a Y channel".into());
    }
    let grey = !has("R");
    let layer = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .specific_channels()
        .required(if grey { "Y" } else { "R" })
        .optional("G", 0.0)
        .optional("B", 0.0)
        .optional("A", 1.0)
        .collect_pixels(
            |size, _| (size.width(), vec![[0.0; 4]; size.area()]),
            move |(width, pixels), Vec2(x, y), (r, g, b, alpha): (f32, f32, f32, f32)| {
                pixels[y * *width + x] = if grey { [r, r, r, alpha] } else { [r, g, b, alpha] };
            },
        )
        .first_valid_layer()
        .all_attributes()
        .from_chunks(chunks)?
        .layer_data;
    let (width, height) = (layer.size.width() as u32, layer.size.height() as u32);
    Ok(Bitmap { width, height, texels: Texels::Floats(layer.channel_data.pixels.1) })
}
