//! The two Rust libraries, behind the same call as Embree.

use std::time::Instant;

use obvhs::cwbvh::CwBvh;
use obvhs::ray::RayHit;
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;
use rayshoal_geometry::{Hit, Ray, World};

use crate::query::{Outcome, Query};
use crate::workloads::Triangles;

/// Times `work` on answers that are already in memory, as Embree's are.
fn timed<T: Clone>(
    count: usize,
    blank: T,
    work: impl FnOnce(&mut [T]),
    distance: impl Fn(T) -> Option<f32>,
) -> Outcome {
    let mut answers = Vec::with_capacity(count);
    answers.resize(count, std::hint::black_box(blank));
    let start = Instant::now();
    work(&mut answers);
    Outcome {
        seconds: start.elapsed().as_secs_f64(),
        distances: answers.into_iter().map(distance).collect(),
    }
}

fn each<T>(rays: &[Ray], trace: impl Fn(&Ray) -> T) -> impl FnOnce(&mut [T]) {
    move |answers| rays.iter().zip(answers).for_each(|(ray, answer)| *answer = trace(ray))
}

fn hit_distance(hit: Option<Hit>) -> Option<f32> {
    hit.map(|hit| hit.distance)
}

fn shadow_distance(occluded: bool) -> Option<f32> {
    occluded.then_some(0.0)
}

/// rayshoal, with all the rays in one call.
pub fn in_batch(world: &World, rays: &[Ray], query: Query) -> Outcome {
    match query {
        Query::Shadow => {
            timed(rays.len(), false, |all| world.occluded_batch(rays, all), shadow_distance)
        }
        _ => timed(rays.len(), None, |all| world.intersect_batch(rays, all), hit_distance),
    }
}

/// rayshoal, with a call for each ray.
pub fn singly(world: &World, rays: &[Ray], query: Query) -> Outcome {
    match query {
        Query::Shadow => {
            timed(rays.len(), false, each(rays, |ray| world.occluded(ray)), shadow_distance)
        }
        _ => timed(rays.len(), None, each(rays, |ray| world.intersect(ray)), hit_distance),
    }
}

/// obvhs's compressed wide tree.
pub struct Obvhs {
    tree: CwBvh,
    /// In the tree's order.
    triangles: Vec<RtTriangle>,
}

impl Obvhs {
    pub fn new(triangles: &Triangles) -> Self {
        let all: Vec<_> = triangles
            .corners()
            .map(|[a, b, c]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() })
            .collect();
        let tree = obvhs::cwbvh::builder::build_cwbvh_from_tris(
            &all,
            obvhs::BvhBuildParams::medium_build(),
            &mut Default::default(),
        );
        let triangles =
            tree.primitive_indices.iter().map(|&i| RtTriangle::from(&all[i as usize])).collect();
        Self { tree, triangles }
    }

    pub fn trace(&self, rays: &[Ray], query: Query) -> Outcome {
        let trace = |ray: &Ray| {
            let ray = obvhs::ray::Ray::new(
                ray.origin.into(),
                ray.direction.into(),
                ray.min_distance,
                ray.max_distance,
            );
            let test = |ray: &_, id: usize| self.triangles[id].intersect(ray);
            let mut hit = RayHit::none();
            match query {
                Query::Shadow => shadow_distance(!self.tree.ray_traverse_miss(ray, test)),
                _ => self.tree.ray_traverse(ray, &mut hit, test).then_some(hit.t),
            }
        };
        timed(rays.len(), None, each(rays, trace), |distance| distance)
    }
}
