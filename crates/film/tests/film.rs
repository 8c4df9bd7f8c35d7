//! The film, its looks and its files, against known answers.

use std::fs;
use std::io::Write;

use rayshoal_film::*;

fn image(pixels: &[[f32; 4]]) -> Image {
    Image { width: pixels.len() as u32, height: 1, pixels: pixels.to_vec() }
}

fn assert_fails<T>(result: Result<T, impl ToString>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn each_tile_is_averaged_over_its_own_samples() {
    let mut film = Film::new(37, 19).unwrap();
    for (index, tile) in film.tiles_mut().iter_mut().enumerate() {
        tile.samples = index as u32;
        let Tile { x, y, width, samples, .. } = *tile;
        for (at, sum) in (0..).zip(tile.sums_mut()) {
            let mean = [x + at % width, y + at / width, 7, 1];
            *sum = mean.map(|value| f64::from(value * samples));
        }
    }
    let image = film.image();
    for (x, y) in (0..37).flat_map(|x| (0..19).map(move |y| (x, y))) {
        let unsampled = x < 16 && y < 16;
        let expected = if unsampled { [0.0; 4] } else { [x as f32, y as f32, 7.0, 1.0] };
        assert_eq!(image.pixel(x, y), expected);
    }
    film.clear();
    assert_eq!((film.total_samples(), film.image()), (0, Film::new(37, 19).unwrap().image()));
}

#[test]
fn sizes_past_the_limit_are_refused() {
    assert!(check_size(16384, 8192).is_ok());
    for (width, height) in [(100_000, 100_000), (16385, 8192), (0, 5), (u32::MAX, u32::MAX)] {
        assert_fails(Film::new(width, height), "16384x8192");
    }
}

#[test]
fn looks_give_the_nearest_level() {
    let linear = ViewTransform { gamma: Gamma::Power(1.0), ..ViewTransform::default() };
    let filmic = ViewTransform { tonemap: ToneMap::Filmic, ..linear };
    for (look, [r, g, b], expected) in [
        (ViewTransform::default(), [0.001, 0.18, 0.5], [3, 118, 188]),
        (ViewTransform::default(), [f32::NAN, -1.0, f32::INFINITY], [0, 0, 255]),
        (ViewTransform { exposure: 2.0, ..linear }, [0.05, 0.1, 0.3], [51, 102, 255]),
        (ViewTransform { gamma: Gamma::Power(2.0), ..linear }, [0.04, 0.16, 1.0], [51, 102, 255]),
        (ViewTransform { tonemap: ToneMap::Brightest, ..linear }, [5.0, 2.0, 1.0], [255, 102, 51]),
        (filmic, [0.18; 3], [46; 3]),
        (filmic, [f32::INFINITY, 0.0, 0.0], [255; 3]),
    ] {
        assert_eq!(look.levels([r, g, b, 1.0])[..3], expected, "{look:?}");
    }
    for level in 0..=255 {
        let value = Gamma::Srgb.decode(f32::from(level) / 255.0);
        assert_eq!(ViewTransform::default().levels([value; 4])[0], level);
    }
}

#[test]
fn differences_follow_their_formulas() {
    let reference = image(&[[0.3, 0.3, 0.3, 1.0]]);
    let difference = image(&[[0.5, 0.1, 0.5, 0.0]]).difference(&reference).unwrap();
    assert!((difference.rmse - 0.2).abs() < 1e-6 && (difference.relative_mse - 0.4).abs() < 1e-6);
    assert_eq!(image(&[[0.0; 4]; 2]).difference(&reference), None);
}

#[test]
fn bad_outputs_are_known_beforehand() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.png")).unwrap();
    assert_fails(check_output(&folder.path().join("a.gif")), ".png or .exr");
    assert_fails(check_output(&folder.path().join("missing/a.png")), "folder does not exist");
    assert_fails(check_output(&folder.path().join("folder.png")), "it is a folder");
    check_output(&folder.path().join("a.png")).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_a_good_one_has_normal_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "old").unwrap();
    let normal = fs::metadata(&path).unwrap().permissions();
    let failure = write_atomically(&path, |file| {
        file.write_all(&[0; 1 << 20])?;
        Err("disk full".into())
    });
    assert_fails(failure, "disk full");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    write_atomically(&path, |file| Ok(file.write_all(b"new")?)).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::metadata(&path).unwrap().permissions(), normal);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("a"), folder.path().join("link"));
    fs::write(&path, "old").unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    for (name, mode) in [(&path, 0o600), (&path, 0o666), (&link, 0o440)] {
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        write_atomically(name, |file| Ok(file.write_all(b"new")?)).unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_picture_that_no_machine_can_hold_is_refused() {
    let refusal = check_memory([16384, 8192], 1 << 30);
    assert_fails(refusal, "a picture of 16384x8192 pixels needs 144115188110 MB of memory");
    assert_eq!(check_memory([1920, 1080], Film::PIXEL_BYTES), Ok(()));
}

#[test]
fn a_film_of_several_bands_gives_the_png_of_its_image() {
    let mut render = Render::new(Record::new([30_001, 101])).unwrap();
    for (index, tile) in render.film.tiles_mut().iter_mut().enumerate() {
        tile.samples = 251;
        tile.sums_mut().iter_mut().zip(index..).for_each(|(sum, at)| *sum = [(at % 251) as f64; 4]);
    }
    let folder = tempfile::tempdir().unwrap();
    let [banded, whole] = ["banded.png", "whole.png"].map(|name| folder.path().join(name));
    render.save(&banded).unwrap();
    render.film.image().save(&whole, ViewTransform::default(), false).unwrap();
    assert!(fs::read(banded).unwrap() == fs::read(whole).unwrap());
}

#[test]
fn shrinking_averages_whole_and_partial_squares() {
    let pixels = (0..15).map(|value| [value as f32; 4]).collect();
    let shrunk = Image { width: 5, height: 3, pixels }.shrunk(2);
    assert_eq!((shrunk.width, shrunk.height), (3, 2));
    assert_eq!(shrunk.pixels, [3.0, 5.0, 6.5, 10.5, 12.5, 14.0].map(|mean| [mean; 4]));
}

#[test]
fn parts_share_out_every_sample_once() {
    for (samples, count) in [(7, 7), (100, 7), (1 << 30, 1000)] {
        let mut next = 0;
        for number in 1..=count {
            let share = format!("{number}/{count}").parse::<Part>().unwrap().of(samples);
            assert!(share.start == next && (share.end - next).abs_diff(samples / count) <= 1);
            next = share.end;
        }
        assert_eq!(next, samples);
    }
}

#[test]
fn a_saved_render_keeps_its_record_and_its_uneven_tiles() {
    let mut record = Record::new([37, 19]);
    record.fingerprint.add("a\tname\nin 日本語", "and\tits\nvalue");
    record.details.add("a detail", 1);
    record.look =
        ViewTransform { exposure: -0.3, tonemap: ToneMap::Filmic, gamma: Gamma::Power(2.2) };
    (record.alpha, record.part) = (true, "2/3".parse().unwrap());
    let mut render = Render::new(record).unwrap();
    for (tile, samples) in render.film.tiles_mut().iter_mut().zip([3, 3, 0, 1 << 30, 7, 7]) {
        tile.samples = samples;
        let Tile { x, y, .. } = *tile;
        for (at, sum) in (0..).zip(tile.sums_mut()) {
            *sum = [at, x, y, 1].map(|mean| f64::from(mean) * f64::from(samples));
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("render.exr");
    render.save_checkpoint(&path).unwrap();
    let mut read = Render::new(Record::read(&path).unwrap()).unwrap();
    read.add_file(&path).unwrap();
    assert!(read == render);
    let other_reader = exr::prelude::read_first_rgba_layer_from_file(
        &path,
        |size, _| vec![[0.0; 4]; size.area()],
        |pixels, at, pixel: (f32, f32, f32, f32)| pixels[at.y() * 37 + at.x()] = pixel.into(),
    );
    assert_eq!(other_reader.unwrap().layer_data.channel_data.pixels, render.film.image().pixels);
}
