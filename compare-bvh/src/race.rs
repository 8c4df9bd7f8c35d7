//! The race on one mesh.

use std::time::Instant;

use rayshoal_geometry::{Preset, Ray, SimdLevel, World};

use crate::contenders::{self, Obvhs};
use crate::embree::{Device, Quality};
use crate::workloads::{RaySets, Triangles};
use crate::{Flags, Outcome, Query};

/// Our speed over the peer's, and our memory for each triangle.
pub struct Figures {
    pub camera: f64,
    pub bounce: f64,
    pub shadow: f64,
    /// The geometric mean of the three kinds.
    pub single: f64,
    pub bounce_avx2: f64,
    pub bounce_obvhs: f64,
    /// On one thread and on two.
    pub build: [f64; 2],
    pub bytes: f64,
}

/// Millions of rays a second. Embree's are the best of its build qualities.
#[derive(Clone, Copy, Default)]
struct Speeds {
    batch: f64,
    single: f64,
    embree_sixteen: f64,
    embree_single: f64,
    obvhs: f64,
}

impl Speeds {
    fn lead(&self) -> f64 {
        self.batch / self.embree_sixteen.max(self.embree_single)
    }
}

pub fn run(name: &str, triangles: &Triangles, flags: &Flags) -> Result<Figures, String> {
    let mesh = rayshoal_geometry::Mesh::new(&triangles.positions, &triangles.indices)
        .map_err(|cause| format!("{name}: {cause}"))?;
    let bytes = mesh.statistics().bytes as f64 / triangles.indices.len() as f64;
    println!(
        "\n{name}: {} triangles, {bytes:.1} bytes each, level {}",
        triangles.indices.len(),
        SimdLevel::best()
    );
    let mut world = World::from(mesh);
    let sets = RaySets::new(&world, flags.side.next_multiple_of(8) as usize);
    let obvhs = Obvhs::new(triangles);

    println!(
        "  {:14}{:>8}{:>8}{:>11}{:>10}{:>8}{:>8}",
        "Mrays/s", "batch", "single", "Embree 16", "Embree 1", "obvhs", "lead"
    );
    let race = |world: &World, config: &str, queries: &[Query]| -> Result<Vec<Speeds>, String> {
        let device = Device::open(&flags.embree, config)?;
        let scenes =
            [Quality::Medium, Quality::High].map(|quality| device.build(triangles, quality).0);
        let one = |&query: &Query| {
            let rays = [&sets.camera, &sets.bounce, &sets.shadow][query as usize];
            let (truth, mut best) = (scenes[0].trace(rays, query, false), Speeds::default());
            let note = |best: &mut f64, outcome: Outcome, who: &str| {
                *best = best.max(rays.len() as f64 / outcome.seconds / 1e6);
                agree(rays, &outcome, &truth, world).map_err(|share| {
                    format!(
                        "{name}: {who} and Embree differ on {:.3}% of {query:?} rays",
                        100.0 * share
                    )
                })
            };
            // Taking turns shares out the machine's noise.
            for _ in 0..flags.turns {
                note(&mut best.batch, contenders::rayshoal(world, rays, query, true), "rayshoal")?;
                note(
                    &mut best.single,
                    contenders::rayshoal(world, rays, query, false),
                    "rayshoal",
                )?;
                for scene in &scenes {
                    note(&mut best.embree_sixteen, scene.trace(rays, query, true), "Embree")?;
                    note(&mut best.embree_single, scene.trace(rays, query, false), "Embree")?;
                }
                note(&mut best.obvhs, obvhs.trace(rays, query), "obvhs")?;
            }
            let (Speeds { batch, single, embree_sixteen, embree_single, obvhs }, lead) =
                (best, best.lead());
            let label = format!("{query:?}{}", if config.contains("avx2") { ", AVX2" } else { "" });
            println!(
                "  {label:14}{batch:8.2}{single:8.2}{embree_sixteen:11.2}{embree_single:10.2}{obvhs:8.2}{lead:7.2}x"
            );
            Ok(best)
        };
        queries.iter().map(one).collect()
    };
    let speeds = race(&world, "", &[Query::Camera, Query::Bounce, Query::Shadow])?;
    let bounce_avx2 = match "avx2".parse() {
        Ok(avx2) if avx2 == SimdLevel::best() => speeds[1].lead(),
        Ok(avx2) => {
            world.set_simd_level(avx2);
            race(&world, "max_isa=avx2", &[Query::Bounce])?[0].lead()
        }
        Err(_) => f64::NAN,
    };
    Ok(Figures {
        camera: speeds[0].lead(),
        bounce: speeds[1].lead(),
        shadow: speeds[2].lead(),
        single: speeds.iter().map(|s| s.single / s.embree_single).product::<f64>().cbrt(),
        bounce_avx2,
        bounce_obvhs: speeds[1].batch / speeds[1].obvhs,
        build: [race_builds(triangles, 1, flags)?, race_builds(triangles, 2, flags)?],
        bytes,
    })
}

/// The peers are not watertight, so a few rays in ten thousand may differ; more is the error.
fn agree(rays: &[Ray], outcome: &Outcome, truth: &Outcome, world: &World) -> Result<(), f64> {
    let size = world.bounds().size().into_iter().fold(0.0, f32::max);
    let differs = |(a, b): &(&Option<f32>, &Option<f32>)| match (a, b) {
        (Some(a), Some(b)) => (a - b).abs() > 1e-4 * size,
        _ => a != b,
    };
    let share = outcome.distances.iter().zip(&truth.distances).filter(differs).count() as f64
        / rays.len() as f64;
    if share <= 5e-4 { Ok(()) } else { Err(share) }
}

fn race_builds(triangles: &Triangles, threads: usize, flags: &Flags) -> Result<f64, String> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| cause.to_string())?;
    let device = Device::open(&flags.embree, &format!("threads={threads}"))?;
    let ours = |preset| {
        let start = Instant::now();
        let _mesh = pool.install(|| triangles.build(preset));
        start.elapsed().as_secs_f64()
    };
    let mut best = [0.0f64; 3];
    for _ in 0..flags.turns {
        let seconds = [
            ours(Preset::QuickToBuild),
            ours(Preset::QuickToTrace),
            device.build(triangles, Quality::Medium).1,
        ];
        best = [0, 1, 2].map(|i| best[i].max(triangles.indices.len() as f64 / seconds[i] / 1e6));
    }
    let [quick, thorough, embree] = best;
    println!(
        "  Mtriangles/s on {threads}: quick to build {quick:.2}, quick to trace {thorough:.2}, Embree medium {embree:.2}"
    );
    Ok(quick / embree)
}
