//! Runs `scripts/render.sbatch` on a real Slurm of one node, and requeues a task halfway.
//!
//! The cluster lives in a temporary folder, listens on loopback alone, and ends with the task.

use std::fs::{self, File};
use std::net::{TcpListener, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rayshoal_film::Image;
use tempfile::TempDir;

use crate::in_workspace;
use crate::install::{cargo, output_of};

const SCENE: [&str; 5] = ["--example", "--size", "320x180", "--samples", "2048"];

#[derive(clap::Args)]
pub struct Options {
    /// The rayshoal to run [default: build it]
    #[arg(long, value_name = "FILE")]
    command: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let rayshoal = match &options.command {
        Some(command) => fs::canonicalize(command).context("cannot find --command")?,
        None => {
            output_of(&mut cargo(["build", "--release", "--package", "rayshoal"]))?;
            std::env::current_exe()?.with_file_name("rayshoal")
        }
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
    let [merged, whole] = ["merged.exr", "whole.exr"].map(|name| Image::read(&cluster.path(name)));
    let error = merged?.difference(&whole?).context("the sizes differ")?.rmse;
    println!("Merged parts against one machine: RMSE {error:.1e}");
    ensure!(error < 1e-6, "that is more than rounding");
    Ok(())
}

struct Cluster {
    daemons: Vec<Child>,
    folder: TempDir,
}

impl Cluster {
    fn start() -> Result<Self> {
        let mut cluster = Self { daemons: Vec::new(), folder: TempDir::new()? };
        fs::write(cluster.path("slurm.conf"), configuration(cluster.folder.path())?)?;
        let key = output_of(cluster.command("mungekey").args(["--create", "--keyfile=munge.key"]));
        key.context("this needs Debian's slurm-wlm and munge")?;
        let files = [
            ("socket", "munge.socket"),
            ("key-file", "munge.key"),
            ("pid-file", "munge.pid"),
            ("seed-file", "munge.seed"),
        ];
        let mut munge = vec!["--foreground".into(), "--force".into()];
        munge
            .extend(files.map(|(flag, name)| format!("--{flag}={}", cluster.path(name).display())));
        cluster.spawn("munged", &munge)?;
        cluster.wait_for("munged", || Ok(cluster.path("munge.socket").exists()))?;
        cluster.spawn("slurmctld", &["-D".into()])?;
        cluster.spawn("slurmd", &["-D".into()])?;
        let state = || output_of(cluster.command("sinfo").args(["--noheader", "--format=%T"]));
        cluster.wait_for("an idle node", || Ok(state()? == "idle"))?;
        Ok(cluster)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("SLURM_CONF", self.path("slurm.conf"));
        command
    }

    fn spawn(&mut self, daemon: &str, arguments: &[String]) -> Result<()> {
        let log = File::options().create(true).append(true).open(self.path("daemons.log"))?;
        let child = self.command(daemon).args(arguments).stdout(Stdio::null()).stderr(log).spawn();
        self.daemons.push(child.with_context(|| format!("cannot start {daemon}"))?);
        Ok(())
    }

    fn wait_for_jobs(&self) -> Result<()> {
        let queue = || output_of(self.command("squeue").arg("--noheader"));
        self.wait_for("the end of the job", || Ok(queue()?.is_empty()))
    }

    fn wait_for(&self, what: &str, has_come: impl Fn() -> Result<bool>) -> Result<()> {
        let logs = || fs::read_to_string(self.path("daemons.log")).unwrap_or_default();
        for _ in 0..1500 {
            if has_come().with_context(logs)? {
                return Ok(());
            }
            sleep(Duration::from_millis(200));
        }
        bail!("five minutes passed without {what}:\n{}", logs())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // After a failure a task may still run, and it would outlive the daemons.
        _ = self.command("scancel").arg("--partition=all").output();
        _ = self.wait_for_jobs();
        for daemon in self.daemons.iter_mut().rev() {
            _ = (daemon.kill(), daemon.wait());
        }
    }
}

fn configuration(folder: &Path) -> Result<String> {
    let (host, user) =
        (output_of(&mut Command::new("hostname"))?, output_of(&mut Command::new("whoami"))?);
    // Under `NoInAddrAny` the daemons listen on the address of the host's name.
    let mut addresses = (host.as_str(), 0).to_socket_addrs()?.filter(|address| address.is_ipv4());
    let address = addresses.next().context("the host's name has no IPv4 address")?.ip();
    ensure!(address.is_loopback(), "{host} is {address}: map it to loopback in /etc/hosts");
    let listeners = [TcpListener::bind((address, 0))?, TcpListener::bind((address, 0))?];
    let [control, node] = [listeners[0].local_addr()?.port(), listeners[1].local_addr()?.port()];
    let (host, folder) = (host.split('.').next().unwrap_or_default(), folder.display());
    // A requeued task waits for its old credential to expire, which by default takes two minutes.
    Ok(format!(
        "ClusterName=rayshoal
SlurmctldHost={host}({address})
SlurmctldPort={control}
SlurmdPort={node}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=10
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
SchedulerParameters=sched_interval=2
NodeName={host} NodeAddr={address} CPUs=1
PartitionName=all Nodes=ALL Default=YES
"
    ))
}
