//! Paths a second on all threads, for the scenes that the tests hold against Mitsuba 3.

use std::path::Path;

use criterion::{Criterion, Throughput};
use rayshoal_integrators::Renderer;
use rayshoal_scene::Scene;

const SIDE: u32 = 128;
const SAMPLES: u32 = 64;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/light/mitsuba");
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for name in ["cornell", "caustics", "plates", "spheres"] {
        let loaded = rayshoal_formats::load(folder.join(name).with_extension("ron")).unwrap();
        let mut scene = Scene::new(&loaded.description).unwrap();
        (scene.image.width, scene.image.height, scene.image.samples) = (SIDE, SIDE, SAMPLES);
        let paths = Throughput::Elements((SIDE * SIDE * SAMPLES).into());
        (criterion.benchmark_group("path").throughput(paths))
            .bench_function(name, |it| it.iter(|| Renderer::new(&scene).render()));
    }
    criterion.final_summary();
}
