//! Whole pictures: against Mitsuba 3's, and against themselves at other scales.

use std::path::{Path, PathBuf};

use rayshoal_film::{Image, ViewTransform};
use rayshoal_math::Transform;
use rayshoal_math::lanes::SimdLevel;
use rayshoal_scene::Scene;
use rayshoal_scene::description::Description;

use crate::check::render;
use crate::files;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/light/mitsuba").join(name)
}

fn load(name: &str, side: u32, samples: u32) -> Description {
    let mut description =
        rayshoal_formats::load(path(name).with_extension("ron")).unwrap().description;
    let image = &mut description.image;
    (image.width, image.height, image.samples) = (side, side, samples);
    description
}

/// The relative errors of the means of `blocks` by `blocks` squares of a square picture.
fn errors(image: &Image, reference: &Image, blocks: u32) -> Vec<[f32; 3]> {
    let mut values: Vec<_> = reference.pixels.iter().flat_map(|it| &it[..3]).copied().collect();
    values.sort_by(f32::total_cmp);
    let (floor, side) = (0.1 * values[values.len() / 2], reference.width / blocks);
    let error = |block: u32, channel: usize| {
        let [ours, theirs] = [image, reference].map(|image| {
            let pixel =
                |i| image.pixel(block % blocks * side + i % side, block / blocks * side + i / side);
            (0..side * side).map(|i| pixel(i)[channel]).sum::<f32>() / (side * side) as f32
        });
        (ours - theirs).abs() / (theirs + floor)
    };
    (0..blocks * blocks).map(|block| [0, 1, 2].map(|channel| error(block, channel))).collect()
}

/// Holds a picture to its energy, to local bias, and to things out of place.
fn compare(name: &str, image: &Image, reference: &Image) {
    let worst = |blocks| errors(image, reference, blocks).into_iter().flatten().fold(0.0, f32::max);
    let each = errors(image, reference, reference.width);
    let squares = each.as_flattened().iter().map(|error| error * error).sum::<f32>();
    let found = [worst(1), worst(8), (squares / (3 * each.len()) as f32).sqrt()];
    println!("{name}: whole, worst block and rms of pixels are off by {found:?}");
    if !found.iter().zip([0.006, 0.03, 0.04]).all(|(&error, limit)| error <= limit) {
        let pixels = each.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect();
        let file = files::folder().join(format!("{name}-error.png"));
        Image { pixels, ..*image }.save(&file, ViewTransform::default(), false).unwrap();
        panic!("{name} is off by {found:?}: see {}", file.display());
    }
}

fn check_against_mitsuba(name: &str, samples: u32) {
    let reference = rayshoal_formats::load_image(&path(name).with_extension("exr")).unwrap();
    let scene = Scene::new(&load(name, reference.width, samples)).unwrap();
    for level in SimdLevel::available() {
        compare(&format!("{name}-{level}"), &render(&scene, level), &reference);
    }
}

#[test]
fn caustics() {
    check_against_mitsuba("caustics", 2048);
}

#[test]
fn cornell() {
    check_against_mitsuba("cornell", 2048);
}

#[test]
fn plates() {
    // Tiny lamps seen by way of polished plates make rare, bright samples.
    check_against_mitsuba("plates", 8192);
}

#[test]
fn spheres() {
    check_against_mitsuba("spheres", 512);
}

#[test]
fn transforms() {
    check_against_mitsuba("transforms", 512);
}

#[test]
fn size_and_place_change_nothing() {
    for name in ["cornell", "caustics", "plates"] {
        let original = load(name, 16, 512);
        for level in SimdLevel::available() {
            let reference = render(&Scene::new(&original).unwrap(), level);
            for (how, transform) in [
                ("tiny", Transform::scale([1e-4; 3])),
                ("huge", Transform::scale([1e5; 3])),
                ("far", Transform::translate([1e4, -1e4, 1e4])),
            ] {
                let mut moved = original.clone();
                moved.objects.iter_mut().for_each(|it| it.transform = it.transform.then(transform));
                let camera = &mut moved.camera;
                [camera.eye, camera.look_at] =
                    [camera.eye, camera.look_at].map(|p| transform.point(p));
                let image = render(&Scene::new(&moved).unwrap(), level);
                compare(&format!("{name}-{how}-{level}"), &image, &reference);
            }
        }
    }
}
