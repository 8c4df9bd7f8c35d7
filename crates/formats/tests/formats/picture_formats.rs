//! One picture, in the many ways that files store it.

use std::io::Cursor;

use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, ImageAttributes, IntegerBounds, Layer,
    LayerAttributes, Vec2, WritableImage, f16,
};
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, RgbImage};
use rayshoal_formats::{Error, decode_bitmap};
use rayshoal_materials::{Bitmap, Channel, Texels};
use rayshoal_math::Color;

fn decode(bytes: &[u8]) -> Result<Bitmap, Error> {
    decode_bitmap(bytes, "picture".as_ref())
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn lossless_formats_give_the_same_texels_and_refuse_a_cut_file() {
    use ImageFormat::{Bmp, Gif, Png, Pnm, Qoi, Tga, Tiff, WebP};
    let level = |x: u32, y: u32| [(x * 25) as u8, (y * 30) as u8, 7];
    let image = RgbImage::from_fn(9, 8, |x, y| level(x, y).into());
    let texels = image.pixels().map(|it| [it[0], it[1], it[2], 255]).collect();
    let expected = Bitmap { width: 9, height: 8, texels: Texels::Bytes(texels) };
    for format in [Bmp, Gif, Png, Pnm, Qoi, Tga, Tiff, WebP] {
        let file = encode(image.clone(), format);
        assert_eq!(decode(&file).unwrap(), expected, "{format:?}");
        assert!(decode(&file[..file.len() / 2]).is_err(), "{format:?}");
    }
}

#[test]
fn a_cut_jpeg_is_refused_unless_only_its_end_mark_is_missing() {
    let image = RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8, 0, 200].into());
    let file = encode(image, ImageFormat::Jpeg);
    let message = decode(&file[..file.len() * 3 / 4]).unwrap_err().to_string();
    assert!(message.contains("end of file"), "{message}");
    assert!(decode(&file[..file.len() - 2]).unwrap() == decode(&file).unwrap());
}

#[test]
fn sixteen_bits_are_kept() {
    for format in [ImageFormat::Png, ImageFormat::Tiff] {
        let image = ImageBuffer::from_fn(2, 1, |x, _| Luma([0x8001 + x as u16]));
        let texels = [0x8001, 0x8002].map(|grey| [grey, grey, grey, u16::MAX]);
        assert_eq!(decode(&encode(image, format)).unwrap().texels, Texels::Shorts(texels.into()));
    }
}

#[test]
fn radiance_pictures_run_in_any_order() {
    // The picture has 1 2 3 in its top row, and 4 5 6 below.
    for (size, order) in [
        ("-Y 2 +X 3", [1, 2, 3, 4, 5, 6]),
        ("+Y 2 +X 3", [4, 5, 6, 1, 2, 3]),
        ("-Y 2 -X 3", [3, 2, 1, 6, 5, 4]),
        ("+X 3 -Y 2", [1, 4, 2, 5, 3, 6]),
        ("-X 3 +Y 2", [6, 3, 5, 2, 4, 1]),
    ] {
        let mut file = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n").into_bytes();
        file.extend(order.map(|red| [red, 0, 0, 136]).as_flattened());
        let bitmap = decode(&file).unwrap();
        let reds = [0, 1, 2, 3, 4, 5].map(|at| bitmap.texel(at % 3, at / 3, Channel::Color).r);
        assert_eq!(reds, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "{size}");
    }
}

/// A file of one pixel, from each part's name and channels.
fn exr(parts: &[(&str, &[(&str, f32)])], chromaticities: Option<Chromaticities>) -> Vec<u8> {
    let layer = |&(name, channels): &(&str, &[(&str, f32)])| {
        let channel = |&(name, value): &(&str, f32)| match name {
            "A" => AnyChannel::new(name, FlatSamples::F16(vec![f16::from_f32(value)])),
            _ => AnyChannel::new(name, FlatSamples::F32(vec![value])),
        };
        let attributes =
            if name.is_empty() { LayerAttributes::default() } else { LayerAttributes::named(name) };
        let channels = AnyChannels::sort(channels.iter().map(channel).collect());
        Layer::new((1, 1), attributes, Encoding::UNCOMPRESSED, channels)
    };
    let attributes = ImageAttributes {
        chromaticities,
        ..ImageAttributes::new(IntegerBounds::from_dimensions((1, 1)))
    };
    let mut file = Cursor::new(Vec::new());
    let layers: Vec<_> = parts.iter().map(layer).collect();
    Image::from_layers(attributes, layers).write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

#[test]
fn an_exr_is_read_whatever_its_channels_and_colour_space() {
    let (red, rgb) = ([1.0, 0.0, 0.0], [("R", 1.0), ("G", 0.0), ("B", 0.0)]);
    let single = |channels| exr(&[("", channels)], None);
    let aces = Chromaticities {
        red: Vec2(0.7347, 0.2653),
        green: Vec2(0.0, 1.0),
        blue: Vec2(0.0001, -0.077),
        white: Vec2(0.32168, 0.33767),
    };
    let layered = [
        ("v.Albedo.R", 0.0),
        ("v.Albedo.G", 1.0),
        ("v.Albedo.B", 1.0),
        ("v.Combined.R", 1.0),
        ("v.Combined.G", 0.0),
        ("v.Combined.B", 0.0),
        ("Z", 9.0),
    ];
    for (case, file, expected) in [
        ("red only", single(&[("R", 0.25)]), [0.25; 3]),
        ("any one channel", single(&[("height", 0.25)]), [0.25; 3]),
        ("premultiplied", single(&[("Y", 0.125), ("A", 0.5)]), [0.25; 3]),
        ("chroma", single(&[("Y", 0.2126), ("RY", 1.0 / 0.2126 - 1.0), ("BY", -1.0)]), red),
        ("layers", single(&layered), red),
        ("parts", exr(&[("depth", &[("Z", 9.0)]), ("colour", &rgb)], None), red),
        // The first column of the published matrix from sRGB to ACES 2065-1.
        ("aces", exr(&[("", &[("R", 0.4396), ("G", 0.0898), ("B", 0.0175)])], Some(aces)), red),
    ] {
        let Color { r, g, b } = decode(&file).unwrap().texel(0, 0, Channel::Color);
        let is_near = [r, g, b].iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(is_near, "{case}: {r} {g} {b}");
    }
}
