//! The meshes and pictures that the scenes name.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayshoal_film::{Image, ViewTransform};

/// Where those files are, and where failed tests leave their pictures.
pub fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("light");
        fs::create_dir_all(&folder).unwrap();
        let library = "newmtl dark\nKd 0 0 0\nnewmtl bright\nKd 0 0 0\nKe 2 2 2\n";
        let painted = "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3";
        for (name, text) in [
            ("ball.obj", &*ball()),
            ("square.obj", &square()),
            ("square.mtl", library),
            ("painted.obj", painted),
        ] {
            fs::write(folder.join(name), text).unwrap();
        }
        let paint = |name, [width, height]: [u32; 2], texel: &dyn Fn(u32, u32) -> [f32; 4]| {
            let pixels = (0..width * height).map(|i| texel(i % width, i / width)).collect();
            let image = Image { width, height, pixels };
            image.save(&folder.join(name), ViewTransform::default(), true).unwrap();
        };
        let grey = |value: f32| [value, value, value, 1.0];
        paint("top-row.exr", [16, 8], &|_, y| grey(f32::from(y == 0)));
        paint("even.exr", [4, 2], &|_, _| grey(1.0));
        paint("spot.exr", [32, 16], &|x, y| grey(if (x, y) == (7, 3) { 100.0 } else { 0.25 }));
        // Red rises to the right and green downwards, from 0 at the edge to 1 at the other.
        let ramp = |x, y| [(x as f32 + 0.5) / 64.0, (y as f32 + 0.5) / 32.0, 1.0, 1.0];
        paint("ramps.exr", [64, 32], &ramp);
        paint("left-half.png", [64, 4], &|x, _| [0.0, 0.0, 0.0, f32::from(x < 32)]);
        paint("tilt-u.exr", [2, 2], &|_, _| [0.8, 0.5, 0.9, 1.0]);
        paint("tilt-v.exr", [2, 2], &|_, _| [0.5, 0.8, 0.9, 1.0]);
        folder
    });
    &FOLDER
}

fn ball() -> String {
    let mut text = String::new();
    for (row, column) in (0..=10).flat_map(|row| (0..10).map(move |column| (row, column))) {
        let (ring, y) = (PI * f64::from(row) / 10.0).sin_cos();
        let (x, z) = (TAU * f64::from(column) / 10.0).sin_cos();
        let place = format!("{:.7} {y:.7} {:.7}", ring * x, ring * z);
        writeln!(text, "v {place}\nvn {place}").unwrap();
    }
    for first in 0..100 {
        let next = first / 10 * 10 + (first + 1) % 10;
        let [a, b, c, d] = [first + 1, first + 11, next + 11, next + 1];
        writeln!(text, "f {a}//{a} {b}//{b} {c}//{c}\nf {a}//{a} {c}//{c} {d}//{d}").unwrap();
    }
    text
}

/// 16 by 16 faces. With its own materials, they are by turns dark and of radiance 2.
fn square() -> String {
    let mut text = "mtllib square.mtl\n".to_owned();
    for vertex in 0..17 * 17 {
        let [u, v] = [vertex % 17, vertex / 17].map(|step| f64::from(step) / 16.0);
        writeln!(text, "v {} 0 {}\nvt {u} {v}", 2.0 * u - 1.0, 2.0 * v - 1.0).unwrap();
    }
    for (row, column) in (0..16).flat_map(|row| (0..16).map(move |column| (row, column))) {
        let [a, b, c, d] = [1, 2, 19, 18].map(|corner| 17 * row + column + corner);
        let material = ["dark", "bright"][(row + column) % 2];
        writeln!(text, "usemtl {material}\nf {a}/{a} {b}/{b} {c}/{c} {d}/{d}").unwrap();
    }
    text
}
