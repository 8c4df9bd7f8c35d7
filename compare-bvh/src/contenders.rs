//! The two Rust libraries, behind the same call as Embree.

use std::time::Instant;

use obvhs::cwbvh::CwBvh;
use obvhs::ray::RayHit;
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;
use rayshoal_geometry::{Ray, World};

use crate::workloads::Triangles;
use crate::{Outcome, Query};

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

pub fn rayshoal(world: &World, rays: &[Ray], query: Query, in_batch: bool) -> Outcome {
    let (distance, blocked) = (
        |hit: Option<rayshoal_geometry::Hit>| Some(hit?.distance),
        |blocked: bool| blocked.then_some(0.0),
    );
    match (query, in_batch) {
        (Query::Shadow, true) => {
            timed(rays.len(), false, |all| world.occluded_batch(rays, all), blocked)
        }
        (Query::Shadow, false) => {
            timed(rays.len(), false, each(rays, |ray| world.occluded(ray)), blocked)
        }
        (_, true) => timed(rays.len(), None, |all| world.intersect_batch(rays, all), distance),
        (_, false) => timed(rays.len(), None, each(rays, |ray| world.intersect(ray)), distance),
    }
}

/// obvhs's compressed wide tree, with the triangles in its order.
pub struct Obvhs(CwBvh, Vec<RtTriangle>);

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
        let ordered =
            tree.primitive_indices.iter().map(|&i| RtTriangle::from(&all[i as usize])).collect();
        Self(tree, ordered)
    }

    pub fn trace(&self, rays: &[Ray], query: Query) -> Outcome {
        let trace = |ray: &Ray| {
            let ray = obvhs::ray::Ray::new(
                ray.origin.into(),
                ray.direction.into(),
                ray.min_distance,
                ray.max_distance,
            );
            let (test, mut hit) = (|ray: &_, id: usize| self.1[id].intersect(ray), RayHit::none());
            match query {
                Query::Shadow => (!self.0.ray_traverse_miss(ray, test)).then_some(0.0),
                _ => self.0.ray_traverse(ray, &mut hit, test).then_some(hit.t),
            }
        };
        timed(rays.len(), None, each(rays, trace), |distance| distance)
    }
}
