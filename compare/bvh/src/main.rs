//! Runs the same rays through rayshoal-geometry, Embree and obvhs, checks that the hits agree, and
//! prints the ratios.

mod contenders;
mod denormals;
mod embree;
mod query;
mod race;
mod verdict;
#[path = "../../../crates/geometry/benches/workloads/mod.rs"]
mod workloads;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rayshoal_geometry::SimdLevel;
use workloads::Triangles;

/// Races rayshoal-geometry against Embree 4 and obvhs, on one thread.
#[derive(Parser)]
#[command(name = "cargo xtask compare-bvh")]
struct Flags {
    /// OBJ files; `FILE:3` stacks 3x3x3 copies into one mesh. Without any, generated meshes
    meshes: Vec<String>,
    /// Fail if a ratio is under its target
    #[arg(long)]
    check: bool,
    /// The folder that holds lib/libembree4.so: `micromamba create -p DIR -c conda-forge embree=4.4.1`
    #[arg(long, env = "EMBREE_DIR")]
    embree: PathBuf,
    /// Holds the rays of rayshoal, and all of Embree, to baseline, avx2 or avx512
    #[arg(long, value_name = "LEVEL", default_value_t = SimdLevel::best())]
    simd: SimdLevel,
    /// Each figure is the best of this many turns
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// Each set of rays is a square with this side, rounded up to a multiple of 8
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u32).range(8..=4096))]
    side: u32,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    match run(&flags) {
        Ok(false) if flags.check => ExitCode::FAILURE,
        Ok(_) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

/// Whether every target was met.
fn run(flags: &Flags) -> Result<bool, String> {
    let race = |name: &str, triangles: Triangles| {
        race::run(name, &triangles, flags).map_err(|cause| format!("{name}: {cause}"))
    };
    let mut all = Vec::new();
    if flags.meshes.is_empty() {
        all.push(race("blob", Triangles::blob(100_000))?);
        all.push(race("hall", Triangles::hall(100_000))?);
        all.push(race("blobs", Triangles::blob(70_000).stacked(3))?);
    }
    for name in &flags.meshes {
        all.push(race(name, read(name)?)?);
    }
    Ok(verdict::print(&all))
}

/// Reads `FILE` or `FILE:SIDE`.
fn read(name: &str) -> Result<Triangles, String> {
    let stacked = name.rsplit_once(':').and_then(|(path, side)| Some((path, side.parse().ok()?)));
    let (path, side) = stacked.unwrap_or((name, 1));
    Ok(Triangles::read(path.as_ref())?.stacked(side))
}
