//! A Slurm of one node, which lives in a temporary folder and listens on loopback alone.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::{TcpListener, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::process::output_of;

/// Its daemons end when it is dropped.
pub struct Cluster {
    daemons: Vec<Child>,
    folder: TempDir,
}

impl Cluster {
    pub fn start() -> Result<Self> {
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

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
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

    pub fn wait_for_jobs(&self) -> Result<()> {
        let queue = || output_of(self.command("squeue").arg("--noheader"));
        self.wait_for("the end of the job", || Ok(queue()?.is_empty()))
    }

    pub fn wait_for(&self, what: &str, has_come: impl Fn() -> Result<bool>) -> Result<()> {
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
            _ = daemon.kill();
            _ = daemon.wait();
        }
    }
}

fn configuration(folder: &Path) -> Result<String> {
    let host = output_of(&mut Command::new("hostname"))?;
    let user = output_of(&mut Command::new("whoami"))?;
    // Under `NoInAddrAny` the daemons listen on the address of the host's name.
    let mut addresses = (host.as_str(), 0).to_socket_addrs()?.filter(|address| address.is_ipv4());
    let address = addresses.next().context("the host's name has no IPv4 address")?.ip();
    ensure!(address.is_loopback(), "{host} is {address}: map it to loopback in /etc/hosts");
    // Both at once, so that the two free ports differ.
    let listeners = [TcpListener::bind((address, 0))?, TcpListener::bind((address, 0))?];
    let [control, node] = [listeners[0].local_addr()?.port(), listeners[1].local_addr()?.port()];
    let host = host.split('.').next().unwrap_or_default();
    let folder = folder.display();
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
