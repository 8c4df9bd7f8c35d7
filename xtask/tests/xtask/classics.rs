//! The scenes of the classic tracers, against what their originals show.

use std::path::{Path, PathBuf};

use rayshoal::integrators::Renderer;
use rayshoal_film::Image;
use rayshoal_scene::Scene;

use crate::{levels, run, stems};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenes/classics")
}

fn load(name: &str) -> Scene {
    Scene::new(&rayshoal_formats::load(folder().join(format!("{name}.ron"))).unwrap().description)
        .unwrap()
}

/// A colour-bleeding scene at a tenth of its size.
fn thumbnail(name: &str) -> Image {
    let mut scene = load(name);
    (scene.image.width, scene.image.height) = (64, 48);
    Renderer::new(&scene).render()
}

/// The shares of red, green and blue in a pixel. A grey has a third of each.
fn hue(image: &Image, x: u32, y: u32) -> [f32; 3] {
    let [r, g, b, _] = image.pixel(x, y);
    [r, g, b].map(|channel| channel / (r + g + b))
}

#[test]
fn the_gallery_shows_every_classic_scene() {
    let gallery = run(&["gallery", "--draft"]);
    assert_eq!(stems(gallery.path(), ".exr"), stems(&folder(), ".ron"));
    assert!(gallery.path().join("contact-sheet.png").is_file());
}

#[test]
fn the_phong_scenes_match_their_references() {
    for name in ["phong-basic", "phong-mirror", "phong-balls"] {
        let scene = load(name);
        let ours = Renderer::new(&scene).render().levels(scene.image.look);
        let (_, reference) = levels(&folder().join(format!("{name}.png")));
        assert_eq!(ours.len(), reference.len(), "{name}");
        let agree = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).all(|i| a[i].abs_diff(b[i]) <= 1);
        let share = ours.iter().zip(&reference).filter(agree).count() as f64 / ours.len() as f64;
        assert!(share >= 0.995, "{name}: only {share} of the pixels are within one level");
    }
}

#[test]
fn the_white_ball_is_bluish_on_its_left_and_reddish_on_its_right() {
    let room = thumbnail("bleeding-room");
    let (left, right) = (hue(&room, 21, 27), hue(&room, 42, 27));
    assert!(left[2] > 1.3 * left[0].max(left[1]), "{left:?}");
    assert!(right[0] > 1.3 * right[1].max(right[2]), "{right:?}");
    // The walls are far more saturated, so this shows that both points are on the ball.
    assert!(left[2] < 0.65 && right[0] < 0.65, "{left:?}, {right:?}");
}

#[test]
fn the_box_is_red_towards_the_wall_and_bluest_at_its_foot() {
    let room = thumbnail("bleeding-box");
    let near_side = hue(&room, 25, 22);
    assert!(near_side[0] > 1.5 * near_side[1].max(near_side[2]), "{near_side:?}");

    // This column runs down the box from row 6 to row 39, just clear of the ball.
    let blueness = |y: u32| hue(&room, 38, y)[2];
    let bluest = (6..=39).max_by(|&a, &b| blueness(a).total_cmp(&blueness(b))).unwrap();
    assert!(bluest >= 30, "the blue is strongest in row {bluest}, above the foot of the box");
    let downwards = [7, 15, 23, bluest].map(blueness);
    assert!(downwards.is_sorted() && downwards[0] < 0.34, "{downwards:?}");
    // The ball itself is at 0.8.
    assert!((0.42..0.6).contains(&downwards[3]), "{downwards:?}");
}
