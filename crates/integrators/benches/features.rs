//! Paths a second on all threads for each integrator, material, texture and kind of light.
//!
//! The scenes are left in `target/tmp/features/`, so the command can be timed on the same ones.

use std::path::Path;

use criterion::{Criterion, Throughput};
use rayshoal_film::{Image, ViewTransform};
use rayshoal_integrators::Renderer;
use rayshoal_math::Random;
use rayshoal_scene::Scene;

const CLAY: &str = "Diffuse(albedo: 0.6)";
const PHONG: &str = "Phong(diffuse: 0.5, specular: 0.2, shininess: 30)";
const POINT: &str = "lights: [Point(position: (3, 6, 3), intensity: 60)],";

/// Six balls on a floor, all of one material.
fn scene(material: &str, settings: &str, more_objects: &str) -> String {
    let mut objects = object("Plane(point: (0, 0, 0), normal: (0, 1, 0))", "own");
    for (x, z) in [-2.2, 0.0, 2.2].into_iter().flat_map(|x| [(x, -2.2), (x, 0.0)]) {
        objects += &object(&format!("Sphere(center: ({x}, 1.001, {z}), radius: 1)"), "own");
    }
    format!(
        "Scene(camera: (eye: (0, 4, 9), look_at: (0, 0.7, 0), fov: 40),
        image: (width: 384, height: 256, samples: 32), {settings}
        materials: {{ \"own\": {material}, \"lamp\": Emissive(radiance: 20) }},
        objects: [{objects}{more_objects}])"
    )
}

fn object(shape: &str, material: &str) -> String {
    format!("(shape: {shape}, material: \"{material}\"),\n")
}

fn under_a_lamp(material: &str) -> String {
    scene(material, "", &object("Sphere(center: (3, 6, 3), radius: 1)", "lamp"))
}

fn small_lamps(count: u32) -> String {
    let mut random = Random::new(1);
    let lamp = |_| {
        let center =
            (random.between(-6.0, 6.0), random.between(4.0, 6.0), random.between(-6.0, 6.0));
        object(&format!("Sphere(center: {center:?}, radius: 0.01)"), "lamp")
    };
    (0..count).map(lamp).collect()
}

/// Noise with a few very bright texels.
fn write_picture(path: &Path, width: u32, height: u32) {
    let mut random = Random::new(2);
    let mut texel = || if random.below(10_000) == 0 { 1e3 } else { random.unit() };
    let pixels = (0..width * height).map(|_| [texel(), texel(), texel(), 1.0]).collect();
    Image { width, height, pixels }.save(path, ViewTransform::default(), false).unwrap();
}

fn main() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("features");
    std::fs::create_dir_all(&folder).unwrap();
    write_picture(&folder.join("texture.png"), 1024, 1024);
    write_picture(&folder.join("sky.exr"), 1024, 512);

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, text) in [
        ("diffuse", under_a_lamp(CLAY)),
        ("metal", under_a_lamp("Metal(f0: 0.8)")),
        ("rough-metal", under_a_lamp("RoughMetal(f0: 0.8, exponent: 50)")),
        ("glass", under_a_lamp("Glass(ior: 1.5)")),
        ("rough-glass", under_a_lamp("Glass(ior: 1.5, roughness: 0.3)")),
        ("phong", under_a_lamp(PHONG)),
        ("principled", under_a_lamp("Principled(color: 0.6)")),
        ("checker", under_a_lamp("Diffuse(albedo: Checker(colors: (0.2, 0.8), scale: 4))")),
        ("texture", under_a_lamp("Diffuse(albedo: \"texture.png\")")),
        ("half-opaque", under_a_lamp("Diffuse(albedo: 0.6, opacity: 0.5)")),
        ("point", scene(CLAY, POINT, "")),
        (
            "sun",
            scene(CLAY, "lights: [Sun(direction: (1, -2, -1), irradiance: 3, degrees: 2)],", ""),
        ),
        ("environment-map", scene(CLAY, "sky: Map(file: \"sky.exr\"),", "")),
        ("10000-lamps", scene(CLAY, "", &small_lamps(10_000))),
        ("whitted", scene(PHONG, &format!("{POINT} integrator: Whitted(),"), "")),
        ("normals", scene(CLAY, "integrator: Normals,", "")),
        ("steps", scene(CLAY, "integrator: Steps,", "")),
    ] {
        let path = folder.join(name).with_extension("ron");
        std::fs::write(&path, text).unwrap();
        let scene = Scene::new(&rayshoal_formats::load(&path).unwrap().description).unwrap();
        let paths = scene.image.width * scene.image.height * scene.image.samples;
        (criterion.benchmark_group("features").throughput(Throughput::Elements(paths.into())))
            .bench_function(name, |it| it.iter(|| Renderer::new(&scene).render()));
    }
    criterion.final_summary();
}
