//! Pictures, from files and from memory.

use std::fs;

use rayshoal_film::{Gamma, Image, ViewTransform};
use rayshoal_formats::{Error, decode_bitmap, load_bitmap, load_image};
use rayshoal_materials::Texels;

fn assert_fails<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn files_read_back_with_alpha_only_if_asked() {
    let folder = tempfile::tempdir().unwrap();
    let original = Image { width: 2, height: 1, pixels: vec![[0.25, 0.0, 1e9, 0.5], [0.0; 4]] };
    let round_trip = |name: &str, alpha| {
        original.save(&folder.path().join(name), ViewTransform::default(), alpha).unwrap();
        load_bitmap(&folder.path().join(name)).unwrap().texels
    };
    let straight = vec![[0.5, 0.0, 2e9, 0.5], [0.0; 4]];
    assert_eq!(round_trip("日本.EXR", true), Texels::Floats(straight));
    assert_eq!(load_image(&folder.path().join("日本.EXR")).unwrap().pixels, original.pixels);
    let opaque = vec![[0.25, 0.0, 1e9, 1.0], [0.0, 0.0, 0.0, 1.0]];
    assert_eq!(round_trip("a.exr", false), Texels::Floats(opaque));
    assert_eq!(round_trip("a.png", true), Texels::Bytes(vec![[188, 0, 255, 128], [0; 4]]));
    assert_eq!(round_trip("a.png", false), Texels::Bytes(vec![[137, 0, 255, 255], [0, 0, 0, 255]]));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_png_of_several_bands_keeps_its_levels_and_is_tagged_only_as_srgb() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let pixels = (0..1100 * 1000).map(|at| [(at % 251) as f32 / 251.0, 0.2, 0.0, 1.0]).collect();
    let image = Image { width: 1100, height: 1000, pixels };
    for gamma in [Gamma::Srgb, Gamma::Power(2.0)] {
        let look = ViewTransform { gamma, ..ViewTransform::default() };
        image.save(&path, look, false).unwrap();
        let has = |chunk| fs::read(&path).unwrap()[..99].windows(4).any(|bytes| bytes == chunk);
        assert_eq!([has(b"sRGB"), has(b"gAMA")], [gamma == Gamma::Srgb, false]);
        assert!(load_bitmap(&path).unwrap().texels == Texels::Bytes(image.levels(look)));
    }
}

#[test]
fn jpeg_and_hdr_are_read_whatever_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.png");
    let mut jpeg = image::codecs::jpeg::JpegEncoder::new(fs::File::create(&path).unwrap());
    jpeg.encode(&[128; 64], 8, 8, image::ExtendedColorType::L8).unwrap();
    assert!((load_image(&path).unwrap().pixel(7, 7)[1] - 0.2159).abs() < 1e-3);
    fs::write(&path, b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x82").unwrap();
    assert_eq!(load_image(&path).unwrap().pixels, [[2.0, 1.0, 0.5, 1.0]]);
}

#[test]
fn tiny_files_that_claim_huge_sizes_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge");
    let png = png::Encoder::new(fs::File::create(&path).unwrap(), 100_000, 100_000);
    drop(png.write_header().unwrap());
    assert_fails(load_bitmap(&path), "100000x100000 pixels is outside the limits");
    fs::write(&path, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 50000 +X 50000\n").unwrap();
    assert_fails(load_bitmap(&path), "50000x50000 pixels is outside the limits");
    assert_fails(load_bitmap(folder.path()), "it is a folder");
}

#[test]
fn a_picture_decodes_from_memory() {
    let mut bytes = Vec::new();
    let mut png = png::Encoder::new(&mut bytes, 2, 1).write_header().unwrap();
    png.write_image_data(&[7, 200]).unwrap();
    png.finish().unwrap();
    let bitmap = decode_bitmap(&bytes, "embedded".as_ref()).unwrap();
    assert_eq!(bitmap.texels, Texels::Bytes(vec![[7, 7, 7, 255], [200, 200, 200, 255]]));
    assert_fails(decode_bitmap(&bytes[..40], "embedded".as_ref()), "cannot read embedded");
}
