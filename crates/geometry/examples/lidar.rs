//! A spinning lidar in a yard of crates: builds a world of instances, and prints one sweep as an
//! XYZ point cloud.
//!
//! `cargo run --release -p rayshoal-geometry --example lidar > sweep.xyz`

use std::error::Error;
use std::io::{BufWriter, Write};
use std::sync::Arc;
use std::time::Instant;

use rayshoal_geometry::{Mesh, Ray, Shape, Transform, World};

fn main() -> Result<(), Box<dyn Error>> {
    let corners =
        [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0], [0.0, 3.0, 0.0]];
    let tent = Arc::new(Mesh::new(&corners, &[[1, 0, 4], [2, 1, 4], [3, 2, 4], [0, 3, 4]])?);
    let crate_box = Shape::Box { min: [-1.0, 0.0, -1.0], max: [1.0, 2.0, 1.0] };

    let mut world = World::new();
    world.edit(|world| {
        for step in 0..60 {
            let (outwards, around) = (6.0 + 0.5 * f64::from(step), 137.5 * f64::from(step));
            let place = Transform::translate([outwards, 0.0, 0.0])
                .then(Transform::rotate([0.0, 1.0, 0.0], around));
            if step % 2 == 0 {
                world.add_mesh(Arc::clone(&tent), place)?
            } else {
                world.add_shape(crate_box, place)?
            };
        }
        world.add_shape(
            Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] },
            Transform::IDENTITY,
        )
    })?;

    let beams = (0..64).map(|beam| (-20.0 + 0.4 * beam as f32).to_radians());
    let rays: Vec<_> = beams
        .flat_map(|tilt| (0..3600).map(move |step| (tilt, (0.1 * step as f32).to_radians())))
        .map(|(tilt, turn)| [tilt.cos() * turn.cos(), tilt.sin(), tilt.cos() * turn.sin()])
        .map(|direction| Ray::new([0.0, 1.8, 0.0], direction).within(0.5..60.0))
        .collect();

    let (mut hits, start) = (vec![None; rays.len()], Instant::now());
    world.intersect_batch(&rays, &mut hits);
    eprintln!("{} rays in {:.1?}", rays.len(), start.elapsed());

    let mut cloud = BufWriter::new(std::io::stdout().lock());
    for [x, y, z] in hits.iter().flatten().map(|hit| hit.position) {
        writeln!(cloud, "{x:.3} {y:.3} {z:.3}")?;
    }
    Ok(cloud.flush()?)
}
