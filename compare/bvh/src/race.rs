//! The race on one mesh.

use std::time::Instant;

use rayshoal_geometry::{Mesh, Preset, Ray, World};

use crate::Flags;
use crate::contenders::{self, Obvhs};
use crate::embree::{Device, Method, Quality, Scene};
use crate::query::{Outcome, Query};
use crate::verdict::{Figures, geometric_mean};
use crate::workloads::{RaySets, Triangles};

/// The peers are not watertight, so this share of the rays may differ.
const MOST_DIFFERING: f64 = 5e-4;
/// How far apart two distances may be and still agree, as a share of the mesh's size.
const TOLERANCE: f32 = 1e-4;

/// To save time, a method of Embree's gets no more turns once it is under this share of the best.
const CLOSE_ENOUGH: f64 = 0.8;

/// Millions of rays a second.
#[derive(Default)]
struct Speeds {
    batch: f64,
    single: f64,
    /// By the best of all its methods, and of those that take one ray.
    embree: f64,
    embree_single: f64,
    embree_method: String,
    obvhs: f64,
}

impl Speeds {
    fn lead(&self) -> f64 {
        self.batch / self.embree
    }

    fn print_head() {
        println!(
            "  {:8}{:>8}{:>8}{:>8}{:>10}{:>8}{:>8}  Embree's best",
            "Mrays/s", "batch", "single", "Embree", "Embree 1", "obvhs", "lead"
        );
    }

    fn print(&self, query: Query) {
        let Self { batch, single, embree, embree_single, embree_method, obvhs } = self;
        println!(
            "  {:8}{batch:8.2}{single:8.2}{embree:8.2}{embree_single:10.2}{obvhs:8.2}{:7.2}x  \
             {embree_method}",
            format!("{query:?}"),
            self.lead()
        );
    }
}

pub fn run(name: &str, triangles: &Triangles, flags: &Flags) -> Result<Figures, String> {
    let count = triangles.indices.len();
    if count == 0 {
        return Err("it has no triangles".into());
    }
    let mesh =
        Mesh::new(&triangles.positions, &triangles.indices).map_err(|cause| cause.to_string())?;
    let bytes = mesh.statistics().bytes as f64 / count as f64;
    println!("\n{name}: {count} triangles, {bytes:.1} bytes each, level {}", flags.simd);
    let mut world = World::from(mesh);
    world.set_simd_level(flags.simd);
    let rays = RaySets::new(&world, flags.side.next_multiple_of(8) as usize);
    let track = Track { triangles, world, obvhs: Obvhs::new(triangles), rays, flags };

    let speeds = track.race()?;
    let [camera, bounce, shadow] = &speeds;
    Ok(Figures {
        camera: camera.lead(),
        bounce: bounce.lead(),
        shadow: shadow.lead(),
        single: geometric_mean(speeds.iter().map(|speeds| speeds.single / speeds.embree_single)),
        bounce_obvhs: bounce.batch / bounce.obvhs,
        build: [race_builds(triangles, 1, flags)?, race_builds(triangles, 2, flags)?],
        bytes,
    })
}

/// One mesh as the Rust libraries hold it, and the rays to trace through it.
struct Track<'a> {
    triangles: &'a Triangles,
    world: World,
    obvhs: Obvhs,
    rays: RaySets,
    flags: &'a Flags,
}

impl Track<'_> {
    /// Prints a row for each query.
    fn race(&self) -> Result<[Speeds; 3], String> {
        let device = Device::open(&self.flags.embree, self.flags.simd, 0)?;
        let scenes =
            [Quality::Medium, Quality::High].map(|quality| device.build(self.triangles, quality).0);
        let mut all: [Speeds; 3] = Default::default();
        Speeds::print_head();
        for (speeds, query) in all.iter_mut().zip([Query::Camera, Query::Bounce, Query::Shadow]) {
            *speeds = self.best_speeds(query, &scenes)?;
            speeds.print(query);
        }
        Ok(all)
    }

    /// Fails if any hits differ from those of Embree's single rays.
    fn best_speeds(&self, query: Query, scenes: &[Scene; 2]) -> Result<Speeds, String> {
        let rays = self.rays_of(query);
        let mut methods: Vec<_> =
            scenes.iter().flat_map(Scene::methods).map(|method| (method, 0.0)).collect();
        let truth = methods[0].0.trace(rays, query);
        let size = self.world.bounds().size().into_iter().fold(0.0, f32::max);
        let note = |best: &mut f64, who: &str, outcome: Outcome| {
            let share = outcome.share_differing(&truth, TOLERANCE * size);
            if share > MOST_DIFFERING {
                let percent = 100.0 * share;
                return Err(format!("{who} and Embree differ on {percent:.3}% of {query:?} rays"));
            }
            *best = best.max(rays.len() as f64 / outcome.seconds / 1e6);
            Ok(())
        };
        let mut best = Speeds::default();
        // Taking turns shares out the machine's noise.
        for _ in 0..self.flags.turns {
            note(&mut best.batch, "rayshoal", contenders::in_batch(&self.world, rays, query))?;
            note(&mut best.single, "rayshoal", contenders::singly(&self.world, rays, query))?;
            for (method, speed) in &mut methods {
                note(speed, &format!("Embree at {method}"), method.trace(rays, query))?;
            }
            note(&mut best.obvhs, "obvhs", self.obvhs.trace(rays, query))?;

            let (winner, speed) = fastest(methods.iter());
            (best.embree, best.embree_method) = (speed, winner.to_string());
            best.embree_single = fastest(methods.iter().filter(|(method, _)| method.width == 1)).1;
            methods.retain(|(method, speed)| {
                let rival = if method.width == 1 { best.embree_single } else { best.embree };
                *speed >= CLOSE_ENOUGH * rival
            });
        }
        Ok(best)
    }

    fn rays_of(&self, query: Query) -> &[Ray] {
        match query {
            Query::Camera => &self.rays.camera,
            Query::Bounce => &self.rays.bounce,
            Query::Shadow => &self.rays.shadow,
        }
    }
}

fn fastest<'a>(methods: impl Iterator<Item = &'a (Method<'a>, f64)>) -> (Method<'a>, f64) {
    *methods.max_by(|a, b| a.1.total_cmp(&b.1)).expect("the fastest is never dropped")
}

/// The speed of our quick build over that of Embree's medium one.
fn race_builds(triangles: &Triangles, threads: usize, flags: &Flags) -> Result<f64, String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| cause.to_string())?;
    let device = Device::open(&flags.embree, flags.simd, threads)?;
    let speed = |seconds: f64| triangles.indices.len() as f64 / seconds / 1e6;
    let ours = |preset| {
        let start = Instant::now();
        let _mesh = pool.install(|| triangles.build(preset));
        speed(start.elapsed().as_secs_f64())
    };
    let [mut quick, mut thorough, mut embree] = [0.0_f64; 3];
    for _ in 0..flags.turns {
        quick = quick.max(ours(Preset::QuickToBuild));
        thorough = thorough.max(ours(Preset::QuickToTrace));
        embree = embree.max(speed(device.build(triangles, Quality::Medium).1));
    }
    println!(
        "  Mtriangles/s on {threads}: quick to build {quick:.2}, quick to trace {thorough:.2}, \
         Embree medium {embree:.2}"
    );
    Ok(quick / embree)
}
