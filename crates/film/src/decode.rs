//! Reading PNG, JPEG, EXR and Radiance HDR files.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use ::image::codecs::hdr::HdrDecoder;
use ::image::codecs::jpeg::JpegDecoder;
use ::image::{DynamicImage, ImageDecoder};
use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};

use crate::file::Cause;
use crate::{FileError, Gamma, Image, check_size, open_regular_file};

/// A picture as its file stores it.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Pixels in a row; at least 1.
    pub width: u32,
    /// Rows; at least 1.
    pub height: u32,
    /// Row by row from the top left.
    pub pixels: Pixels,
}

/// Red, green, blue and alpha.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    /// From a PNG or JPEG; not premultiplied. A 16-bit PNG gives its high bytes.
    Bytes(Vec<[u8; 4]>),
    /// From an EXR or HDR; linear.
    Floats(Vec<[f32; 4]>),
}

impl Picture {
    /// Reads a picture, whose size is checked before any pixel is decoded.
    ///
    /// The file's first bytes decide its format, as downloaded textures are often misnamed.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let decode = || -> Result<Self, Cause> {
            let mut file = BufReader::new(open_regular_file(path)?);
            match file.fill_buf()? {
                [0x89, b'P', b'N', b'G', ..] => read_png(file),
                [0x76, 0x2f, 0x31, 0x01, ..] => read_exr(file),
                [0xff, 0xd8, ..] => read_with(JpegDecoder::new(file)?),
                [b'#', b'?', ..] => read_with(HdrDecoder::new_nonstrict(file)?),
                _ => Err("it is not a PNG, JPEG, EXR or Radiance HDR picture".into()),
            }
        };
        decode().map_err(|cause| FileError::reading(path, cause))
    }
}

impl Image {
    /// Reads a [`Picture`] as radiance, taking its bytes to be sRGB.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let Picture { width, height, pixels } = Picture::read(path)?;
        let pixels = match pixels {
            Pixels::Floats(pixels) => pixels,
            Pixels::Bytes(pixels) => pixels.into_iter().map(radiance).collect(),
        };
        Ok(Self { width, height, pixels })
    }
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

fn read_png(file: BufReader<File>) -> Result<Picture, Cause> {
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info()?.size();
    check_size(width.into(), height.into())?;
    let mut reader = decoder.read_info()?;
    let channels = reader.output_color_type().0.samples();
    let mut samples = vec![0; width as usize * height as usize * channels];
    reader.next_frame(&mut samples)?;
    Ok(Picture { width, height, pixels: Pixels::Bytes(rgba(&samples, channels, u8::MAX)) })
}

fn read_with(decoder: impl ImageDecoder) -> Result<Picture, Cause> {
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    let channels = decoder.color_type().channel_count().into();
    let pixels = match DynamicImage::from_decoder(decoder)? {
        DynamicImage::ImageRgb32F(floats) => Pixels::Floats(rgba(&floats, channels, 1.0)),
        bytes => Pixels::Bytes(rgba(bytes.as_bytes(), channels, u8::MAX)),
    };
    Ok(Picture { width, height, pixels })
}

fn read_exr(file: BufReader<File>) -> Result<Picture, Cause> {
    let chunks = exr::block::read(file, false)?;
    for Vec2(width, height) in chunks.headers().iter().map(|header| header.layer_size) {
        check_size(width as u64, height as u64)?;
    }
    let has = |name| chunks.headers().first().is_some_and(|header| has_channel(header, name));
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
    Ok(Picture { width, height, pixels: Pixels::Floats(layer.channel_data.pixels.1) })
}

pub(crate) fn has_channel(header: &Header, name: &str) -> bool {
    header.channels.list.iter().any(|channel| channel.name == *name)
}
