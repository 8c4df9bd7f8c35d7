//! Bakes ambient occlusion into the vertices of a hilly landscape, on all cores, and draws the
//! result in characters.
//!
//! `cargo run --release -p rayshoal-geometry --example bake`

use std::error::Error;
use std::io::Write;

use rayon::prelude::*;
use rayshoal_geometry::{Mesh, Ray, World};

const SIDE: u32 = 64;
const RAYS: usize = 1024;

fn main() -> Result<(), Box<dyn Error>> {
    let grid = |side: u32| (0..side).flat_map(move |z| (0..side).map(move |x| (x, z)));
    let height = |x: f32, z: f32| 6.0 * (0.25 * x).sin() * (0.2 * z).cos();
    let positions: Vec<_> =
        grid(SIDE).map(|(x, z)| [x as f32, height(x as f32, z as f32), z as f32]).collect();
    let cells = grid(SIDE - 1).map(|(x, z)| z * SIDE + x);
    let triangles: Vec<_> =
        cells.flat_map(|i| [[i, i + SIDE, i + 1], [i + 1, i + SIDE, i + SIDE + 1]]).collect();
    let world = World::from(Mesh::new(&positions, &triangles)?);

    // A spiral spreads directions evenly over the sky.
    let sky: Vec<_> = (0..RAYS)
        .map(|i| {
            let (up, turn) = ((i as f32 + 0.5) / RAYS as f32, i as f32 * 2.399_963);
            let out = (1.0 - up * up).sqrt();
            [out * turn.cos(), up, out * turn.sin()]
        })
        .collect();

    let openness = positions.par_iter().map(|&[x, y, z]| {
        // A hit knows how far from the surface a new ray must start.
        let Some(ground) = world.intersect(&Ray::new([x, y + 1.0, z], [0.0, -1.0, 0.0])) else {
            return 1.0;
        };
        let rays: Vec<_> = sky
            .iter()
            .map(|&direction| Ray::new(ground.spawn([0.0, 1.0, 0.0]).origin, direction))
            .collect();
        let mut occluded = [false; RAYS];
        world.occluded_batch(&rays, &mut occluded);
        occluded.iter().filter(|&&occluded| !occluded).count() as f32 / RAYS as f32
    });

    let shades: Vec<_> =
        openness.map(|open| char::from(b"@@@@#*+-. "[((open * 10.0) as usize).min(9)])).collect();
    for row in shades.chunks(SIDE as usize).step_by(2) {
        writeln!(std::io::stdout(), "{}", String::from_iter(row))?;
    }
    Ok(())
}
