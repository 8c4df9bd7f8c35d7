//! Builds and rays, on generated meshes or on the OBJ file that `RAYSHOAL_BENCH_OBJ` names.
#![allow(missing_docs)]

mod workloads;

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rayshoal_geometry::{Preset, World};
use workloads::{RaySets, Triangles};

const SIDE: usize = 512;

fn all(criterion: &mut Criterion) {
    if let Some(path) = std::env::var_os("RAYSHOAL_BENCH_OBJ") {
        return bench(criterion, "obj", || {
            Triangles::read(path.as_ref()).unwrap_or_else(|cause| panic!("{cause}"))
        });
    }
    bench(criterion, "blob-1k", || Triangles::blob(1_000));
    bench(criterion, "blob-100k", || Triangles::blob(100_000));
    bench(criterion, "hall-100k", || Triangles::hall(100_000));
    bench(criterion, "blob-2m", || Triangles::blob(2_000_000));
}

fn bench(criterion: &mut Criterion, name: &str, make: impl FnOnce() -> Triangles) {
    let triangles = make();
    // Lazy, so that a benchmark which is filtered out costs little.
    let world = LazyLock::new(|| World::from(triangles.build(Preset::QuickToTrace)));
    let sets = LazyLock::new(|| RaySets::new(&world, SIDE));
    let mut group = criterion.benchmark_group(name);
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));

    group.throughput(Throughput::Elements(triangles.indices.len() as u64));
    for (name, preset) in [
        ("build/quick-to-build", Preset::QuickToBuild),
        ("build/quick-to-trace", Preset::QuickToTrace),
    ] {
        group.bench_function(name, |b| b.iter(|| triangles.build(preset)));
    }

    group.throughput(Throughput::Elements((SIDE * SIDE) as u64));
    let (mut hits, mut occluded) = (vec![None; SIDE * SIDE], vec![false; SIDE * SIDE]);
    for (kind, is_camera) in [("camera", true), ("bounce", false)] {
        let rays = || if is_camera { &sets.camera } else { &sets.bounce };
        group.bench_function(format!("{kind}/batch"), |b| {
            b.iter(|| world.intersect_batch(rays(), black_box(&mut hits)))
        });
        group.bench_function(format!("{kind}/single"), |b| {
            b.iter(|| rays().iter().filter_map(|ray| black_box(world.intersect(ray))).count())
        });
    }
    group.bench_function("shadow/batch", |b| {
        b.iter(|| world.occluded_batch(&sets.shadow, black_box(&mut occluded)))
    });
    group.bench_function("shadow/single", |b| {
        b.iter(|| sets.shadow.iter().filter(|ray| world.occluded(ray)).count())
    });
    group.finish();
}

criterion_group!(benches, all);
criterion_main!(benches);
