//! Holds every query against brute force in `f64`, at every SIMD level.

mod baking;
mod brute;
mod builds;
mod editing;
mod known_answers;
mod parallel_rays;
mod proximity;
mod rays;
mod texture_coordinates;
#[path = "../../benches/workloads/mod.rs"]
mod workloads;

use rayshoal_geometry::{Hit, Ray, SimdLevel, World};

/// Runs `check` on the world at each level.
fn at_every_level(mut world: World, mut check: impl FnMut(&World)) {
    for level in SimdLevel::available() {
        println!("at level {level}");
        world.set_simd_level(level);
        check(&world);
    }
}

/// The closest hits, once all four ways of asking have been seen to agree.
fn trace(world: &World, rays: &[Ray]) -> Vec<Option<Hit>> {
    // Enough copies that even one ray takes the batch traversal, and as a packet.
    let copies = if rays.len() < 64 { 64 } else { 1 };
    let batch: Vec<_> = rays.iter().flat_map(|&ray| std::iter::repeat_n(ray, copies)).collect();
    let (mut hits, mut occluded) = (vec![None; batch.len()], vec![false; batch.len()]);
    world.intersect_batch(&batch, &mut hits);
    world.occluded_batch(&batch, &mut occluded);
    let both = hits.into_iter().zip(occluded).step_by(copies);
    let checked = rays.iter().zip(both).map(|(ray, (hit, occluded))| {
        let single = world.intersect(ray);
        assert_eq!(
            [single.is_some(), world.occluded(ray), occluded],
            [hit.is_some(); 3],
            "{ray:?}"
        );
        if let (Some(a), Some(b)) = (single, hit) {
            assert!(
                (a.distance - b.distance).abs() <= 1e-5 * a.distance,
                "{ray:?}: {a:?} but {b:?}"
            );
        }
        hit
    });
    checked.collect()
}
