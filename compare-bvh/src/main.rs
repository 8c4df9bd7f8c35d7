//! Runs the same rays through rayshoal-geometry, Embree and obvhs, checks that the hits agree, and
//! prints the ratios.

mod contenders;
mod embree;
mod race;
#[path = "../../crates/geometry/benches/workloads/mod.rs"]
mod workloads;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use race::Figures;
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
    /// Each figure is the best of this many turns
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// Each set has this many rays, squared, rounded up to a multiple of 8
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u32).range(8..=4096))]
    side: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Query {
    Camera,
    Bounce,
    Shadow,
}

/// One library's run of one set of rays. An occluded ray's distance is 0.
struct Outcome {
    seconds: f64,
    distances: Vec<Option<f32>>,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    match run(&flags) {
        Ok(met) => ExitCode::from(u8::from(flags.check && !met)),
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

/// Whether every target was met.
fn run(flags: &Flags) -> Result<bool, String> {
    let mut all = Vec::new();
    if flags.meshes.is_empty() {
        all.push(race::run("blob", &Triangles::blob(100_000), flags)?);
        all.push(race::run("hall", &Triangles::hall(100_000), flags)?);
        all.push(race::run("blobs", &Triangles::blob(70_000).stacked(3), flags)?);
    }
    for name in &flags.meshes {
        let stacked =
            name.rsplit_once(':').and_then(|(path, side)| Some((path, side.parse().ok()?)));
        let (path, side) = stacked.unwrap_or((name, 1));
        all.push(race::run(name, &Triangles::read(path.as_ref())?.stacked(side), flags)?);
    }

    let mean = |figure: fn(&Figures) -> f64| {
        (all.iter().map(|f| figure(f).ln()).sum::<f64>() / all.len() as f64).exp()
    };
    let least = |figure: fn(&Figures) -> f64| all.iter().map(figure).fold(f64::INFINITY, f64::min);
    let rows = [
        ("Bounce rays in batches", mean(|f| f.bounce), 2.5),
        ("Bounce rays in batches, worst mesh", least(|f| f.bounce), 2.0),
        ("Shadow rays in batches", mean(|f| f.shadow), 2.0),
        ("Camera rays in batches", mean(|f| f.camera), 1.2),
        ("One ray at a time", mean(|f| f.single), 1.0),
        ("Bounce rays, both held to AVX2", mean(|f| f.bounce_avx2), 1.5),
        ("Quick build, 1 thread", mean(|f| f.build[0]), 1.0),
        ("Quick build, 2 threads", mean(|f| f.build[1]), 1.0),
    ];
    println!("\n{:38}{:>15}{:>8}", "Geometric means", "against Embree", "target");
    let verdict = |met: bool| if met { "" } else { "  missed" };
    // A row that this processor cannot measure is NaN.
    let rows = rows.into_iter().filter(|row| !row.1.is_nan());
    for (work, ratio, target) in rows.clone() {
        println!("{work:38}{ratio:14.2}x{target:7.1}x{}", verdict(ratio >= target));
    }
    let bytes = -least(|f| -f.bytes);
    println!("{:38}{bytes:15.1}{:8}{}", "Bytes a triangle, worst mesh", 70, verdict(bytes <= 70.0));
    println!("{:38}{:14.2}x", "Bounce rays in batches, against obvhs", mean(|f| f.bounce_obvhs));
    Ok(bytes <= 70.0 && rows.into_iter().all(|(_, ratio, target)| ratio >= target))
}
