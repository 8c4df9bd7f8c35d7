//! How fast each kind of file is read.

use std::fmt::Write;

use criterion::{Criterion, Throughput};

/// A rippled sheet of 500,000 triangles, with normals and texture coordinates.
fn sheet() -> String {
    const SIDE: u32 = 501;
    let mut text = String::new();
    for index in 0..SIDE * SIDE {
        let [u, v] = [index % SIDE, index / SIDE].map(|step| f64::from(step) / f64::from(SIDE));
        let (sin, cos) = (20.0 * u).sin_cos();
        writeln!(text, "v {u:.6} {v:.6} {:.6}", sin / 20.0).unwrap();
        writeln!(text, "vt {u:.6} {v:.6}\nvn {:.6} 0 1", -cos).unwrap();
    }
    for at in (1..SIDE * (SIDE - 1)).filter(|at| at % SIDE != 0) {
        for [a, b, c] in [[at, at + 1, at + SIDE], [at + 1, at + SIDE + 1, at + SIDE]] {
            writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}").unwrap();
        }
    }
    text
}

fn scene(objects: &str) -> String {
    format!("(materials: {{ \"clay\": Diffuse(albedo: 0.5) }}, objects: [{objects}])")
}

fn main() {
    let spheres = |line: fn(u32) -> String| (0..100_000).map(line).collect::<String>();
    let ron = |x| {
        format!("(shape: Sphere(center: ({x}, 1.5, -2.25), radius: 0.4), material: \"clay\"),\n")
    };
    let pov =
        |x| format!("sphere {{ <{x}, 1.5, -2.25>, 0.4 pigment {{ color rgb <1, 0.5, 0> }} }}\n");
    let flat = r#"(shape: Mesh(file: "sheet.obj", smooth: false), material: "clay")"#;

    let folder = tempfile::tempdir().unwrap();
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, text, shapes) in [
        ("sheet.obj", sheet(), 500_000),
        ("flat-sheet.ron", scene(flat), 500_000),
        ("spheres.ron", scene(&spheres(ron)), 100_000),
        ("spheres.pov", spheres(pov), 100_000),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let load = || rayshoal_formats::load(&path).unwrap();
        (criterion.benchmark_group("read").throughput(Throughput::Elements(shapes)))
            .bench_function(name, |bencher| bencher.iter(load));
    }
    criterion.final_summary();
}
