//! Runs `scripts/render.sbatch` on a real Slurm of one node, and requeues a task halfway.

mod cluster;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayshoal_formats::load_image;

use self::cluster::Cluster;
use crate::in_workspace;
use crate::process::{build_rayshoal, output_of};

const SCENE: [&str; 5] = ["--example", "--size", "320x180", "--samples", "2048"];

#[derive(clap::Args)]
pub struct Options {
    /// The rayshoal to run [default: build it]
    #[arg(long, value_name = "FILE")]
    command: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let rayshoal = match &options.command {
        Some(command) => fs::canonicalize(command)
            .with_context(|| format!("cannot find {}", command.display()))?,
        None => build_rayshoal()?,
    };
    let cluster = Cluster::start()?;
    let mut submit = cluster.command("sbatch");
    submit.env("RAYSHOAL", &rayshoal).args(["--parsable", "--array=1-2"]);
    submit.arg(in_workspace("scripts/render.sbatch")).arg("2").args(SCENE);
    let job = output_of(submit.args(["--checkpoint-every", "200ms"]))?;

    let checkpoint = cluster.path("example.part-2-of-2.checkpoint.exr");
    cluster.wait_for("a checkpoint", || Ok(checkpoint.exists()))?;
    output_of(cluster.command("scontrol").args(["requeue", &format!("{job}_2")]))?;
    cluster.wait_for_jobs()?;
    let log = fs::read_to_string(cluster.path(&format!("slurm-{job}_2.out")))?;
    print!("The log of the task that was requeued:\n{log}");
    ensure!(
        log.contains("Stopped early") && log.contains("Resuming"),
        "it did not stop and resume"
    );

    let parts = ["example.part-1-of-2.exr", "example.part-2-of-2.exr"];
    output_of(cluster.command(&rayshoal).arg("merge").args(parts).args(["-o", "merged.exr"]))?;
    output_of(cluster.command(&rayshoal).arg("render").args(SCENE).args(["-o", "whole.exr"]))?;
    let [merged, whole] = ["merged.exr", "whole.exr"].map(|name| load_image(&cluster.path(name)));
    let error = merged?.difference(&whole?).context("the sizes differ")?.rmse;
    println!("Merged parts against one machine: RMSE {error:.1e}");
    ensure!(error < 1e-6, "that is more than rounding");
    Ok(())
}
