//! The race on one mesh.

use std::time::Instant;

use rayshoal_geometry::{Mesh, Preset, Ray, SimdLevel, World};

use crate::Flags;
use crate::contenders::{self, Obvhs};
use crate::embree::{Device, Quality, Scene};
use crate::query::{Outcome, Query};
use crate::verdict::{Figures, geometric_mean};
use crate::workloads::{RaySets, Triangles};

/// The peers are not watertight, so this share of the rays may differ.
const MOST_DIFFERING: f64 = 5e-4;
/// How far apart two distances may be and still agree, as a share of the mesh's size.
const TOLERANCE: f32 = 1e-4;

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

    fn print_head() {
        println!(
            "  {:14}{:>8}{:>8}{:>11}{:>10}{:>8}{:>8}",
            "Mrays/s", "batch", "single", "Embree 16", "Embree 1", "obvhs", "lead"
        );
    }

    fn print(&self, label: &str) {
        let Self { batch, single, embree_sixteen, embree_single, obvhs } = self;
        println!(
            "  {label:14}{batch:8.2}{single:8.2}{embree_sixteen:11.2}{embree_single:10.2}\
             {obvhs:8.2}{:7.2}x",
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
    println!("\n{name}: {count} triangles, {bytes:.1} bytes each, level {}", SimdLevel::best());
    let world = World::from(mesh);
    let rays = RaySets::new(&world, flags.side.next_multiple_of(8) as usize);
    let mut track = Track { triangles, world, obvhs: Obvhs::new(triangles), rays, flags };

    Speeds::print_head();
    let speeds = track.race([Query::Camera, Query::Bounce, Query::Shadow], "", "")?;
    let [camera, bounce, shadow] = speeds;
    let bounce_avx2 = match "avx2".parse() {
        Ok(avx2) if avx2 == SimdLevel::best() => Some(bounce.lead()),
        Ok(avx2) => {
            track.world.set_simd_level(avx2);
            Some(track.race([Query::Bounce], "max_isa=avx2", ", AVX2")?[0].lead())
        }
        Err(_) => None,
    };
    Ok(Figures {
        camera: camera.lead(),
        bounce: bounce.lead(),
        shadow: shadow.lead(),
        single: geometric_mean(speeds.iter().map(|speeds| speeds.single / speeds.embree_single)),
        bounce_avx2,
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
    /// Prints a row for each query, with `remark` after its name.
    fn race<const N: usize>(
        &self,
        queries: [Query; N],
        embree_config: &str,
        remark: &str,
    ) -> Result<[Speeds; N], String> {
        let device = Device::open(&self.flags.embree, embree_config)?;
        let scenes =
            [Quality::Medium, Quality::High].map(|quality| device.build(self.triangles, quality).0);
        let mut all = [Speeds::default(); N];
        for (speeds, query) in all.iter_mut().zip(queries) {
            *speeds = self.best_speeds(query, &scenes)?;
            speeds.print(&format!("{query:?}{remark}"));
        }
        Ok(all)
    }

    /// Fails if any library's hits differ from Embree's.
    fn best_speeds(&self, query: Query, scenes: &[Scene; 2]) -> Result<Speeds, String> {
        let rays = self.rays_of(query);
        let truth = scenes[0].trace_singly(rays, query);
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
            for scene in scenes {
                note(&mut best.embree_sixteen, "Embree", scene.trace_in_sixteens(rays, query))?;
                note(&mut best.embree_single, "Embree", scene.trace_singly(rays, query))?;
            }
            note(&mut best.obvhs, "obvhs", self.obvhs.trace(rays, query))?;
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

/// The speed of our quick build over that of Embree's medium one.
fn race_builds(triangles: &Triangles, threads: usize, flags: &Flags) -> Result<f64, String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| cause.to_string())?;
    let device = Device::open(&flags.embree, &format!("threads={threads}"))?;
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
