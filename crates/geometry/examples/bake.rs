//! Bakes ambient occlusion into the vertices of a mesh, on all cores, and draws the result in
//! characters.
//!
//! `cargo run --release -p rayshoal-geometry --example bake`

use std::error::Error;
use std::f32::consts::TAU;
use std::io::Write;

use rayon::prelude::*;
use rayshoal_geometry::{Hit, InstanceId, Mesh, Ray, World};
// Any vector type that converts to and from `[f32; 3]` will do.
use rayshoal_math::Vec3;

/// For each corner of each triangle.
const RAYS: usize = 256;

fn main() -> Result<(), Box<dyn Error>> {
    let (positions, triangles) = knot();
    let world = World::from(Mesh::new(&positions, &triangles)?);
    let openness = bake(&world, &positions, &triangles)?;

    let shade = |hit: Hit| {
        let [a, b, c] = triangles[hit.triangle as usize].map(|vertex| openness[vertex as usize]);
        let [u, v] = hit.barycentrics;
        let open = a + (b - a) * u + (c - a) * v;
        char::from(b"@@@%#*+=-."[((open * 10.0) as usize).min(9)])
    };
    for row in -18..=18 {
        let rays = (-38..=38).map(|column| {
            Ray::new([0.1 * column as f32, -0.2 * row as f32, 5.0], [0.0, 0.0, -1.0])
        });
        let line: String = rays.map(|ray| world.intersect(&ray).map_or(' ', shade)).collect();
        writeln!(std::io::stdout(), "{}", line.trim_end())?;
    }
    Ok(())
}

/// How much of the sky each vertex of the world's first instance sees, from 0 to 1.
pub fn bake(
    world: &World,
    positions: &[[f32; 3]],
    triangles: &[[u32; 3]],
) -> Result<Vec<f32>, rayshoal_geometry::Error> {
    let (points, sphere) = (world.mesh_points(InstanceId::FIRST)?, spiral());
    let openness_at = |point: Hit| {
        // A unit sphere just above the surface gives cosine-weighted directions.
        let center = Vec3::from(point.normal) * 1.0001;
        let rays = sphere.map(|direction| point.spawn(center + direction));
        let mut occluded = [false; RAYS];
        world.occluded_batch(&rays, &mut occluded);
        occluded.iter().filter(|&&occluded| !occluded).count() as f32 / RAYS as f32
    };
    let corners: Vec<_> = (0..triangles.len() as u32)
        .into_par_iter()
        .map(|triangle| Some(points.corners(triangle)?.map(openness_at)))
        .collect();

    // A vertex gets the mean of the corners that meet there, weighted by their angles.
    let mut sums = vec![(0.0, 0.0); positions.len()];
    for (vertices, openness) in triangles.iter().zip(corners) {
        for (corner, open) in openness.into_iter().flatten().enumerate() {
            let [a, b, c] = [0, 1, 2].map(|i| vertices[(corner + i) % 3] as usize);
            let [ab, ac] =
                [b, c].map(|to| (Vec3::from(positions[to]) - positions[a].into()).normalized());
            let angle = ab.cross(ac).mag().atan2(ab.dot(ac));
            sums[a] = (sums[a].0 + angle * open, sums[a].1 + angle);
        }
    }
    Ok(sums.into_iter().map(|(sum, angle)| if angle > 0.0 { sum / angle } else { 1.0 }).collect())
}

/// Directions that are spread evenly over the sphere.
fn spiral() -> [Vec3; RAYS] {
    std::array::from_fn(|i| {
        let (z, turn) = ((2 * i + 1) as f32 / RAYS as f32 - 1.0, i as f32 * 2.399_963);
        let radius = (1.0 - z * z).sqrt();
        Vec3::new(radius * turn.cos(), radius * turn.sin(), z)
    })
}

/// A tube around a trefoil knot.
fn knot() -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    const RINGS: u32 = 120;
    const SIDES: u32 = 16;
    let curve = |t: f32| {
        let [(sin, cos), (sin_2, cos_2)] = [t, 2.0 * t].map(f32::sin_cos);
        Vec3::new(sin + 2.0 * sin_2, cos - 2.0 * cos_2, -0.7 * (3.0 * t).sin())
    };
    let grid = || (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)));
    let positions = grid().map(|(ring, side)| {
        let (t, turn) = (TAU * ring as f32 / RINGS as f32, TAU * side as f32 / SIDES as f32);
        let along = (curve(t + 0.01) - curve(t - 0.01)).normalized();
        let across = along.cross(Vec3::unit_z()).normalized();
        (curve(t) + (across * turn.cos() + along.cross(across) * turn.sin()) * 0.55).into()
    });
    let triangles = grid().flat_map(|(ring, side)| {
        let vertex = |i, j| (ring + i) % RINGS * SIDES + (side + j) % SIDES;
        [[vertex(0, 0), vertex(0, 1), vertex(1, 0)], [vertex(1, 0), vertex(0, 1), vertex(1, 1)]]
    });
    (positions.collect(), triangles.collect())
}
