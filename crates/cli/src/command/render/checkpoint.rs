//! Where a render's checkpoint is, when it is written, and what may replace it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rayshoal::film::{FileError, Record, Render, Saved, check_output};

use crate::flags::CheckpointFlags;
use crate::messages;
use crate::outputs::{Outputs, has_extension, is_same_file, write_numbered};

const INTERVAL: Duration = Duration::from_secs(30);
/// Unless the user sets the interval, it is at least this many times as long as a write.
const INTERVAL_IN_WRITES: u32 = 100;

pub struct CheckpointFile {
    pub path: PathBuf,
    /// Whether the user named it, and so wants it however short the render is.
    named: bool,
    interval: Option<Duration>,
    /// Whether this process wrote it, or was told to replace it.
    is_own: AtomicBool,
}

impl CheckpointFile {
    pub fn new(flags: &CheckpointFlags, outputs: &Outputs) -> Result<Option<Self>> {
        if flags.no_checkpoint {
            return Ok(None);
        }
        let beside_output = || outputs.paths()[0].with_extension("checkpoint.exr");
        let path = flags.checkpoint.clone().unwrap_or_else(beside_output);
        let name = path.display();
        ensure!(has_extension(&path, "exr"), "cannot write {name}: a checkpoint must end in .exr");
        check_output(&path)?;
        let is_output = outputs.paths().iter().any(|output| is_same_file(output, &path));
        ensure!(!is_output, "{name} cannot be both an output and the checkpoint");
        if path.exists() && !flags.resume && !flags.restart {
            match Record::read(&path) {
                Ok(record) if record.finished => {}
                Ok(_) => bail!(
                    "{name} holds an unfinished render: add --resume to go on with it, or \
                     --restart to replace it"
                ),
                Err(error) => bail!("{error}\nAdd --restart to replace it with a new checkpoint"),
            }
        }
        Ok(Some(Self {
            path,
            named: flags.checkpoint.is_some(),
            interval: flags.checkpoint_every,
            is_own: flags.restart.into(),
        }))
    }

    /// When the next one is due, after a write that `took` so long. `None` is never.
    pub fn next_due(&self, took: Duration) -> Option<Instant> {
        let interval = self.interval.unwrap_or(INTERVAL.max(took * INTERVAL_IN_WRITES));
        Instant::now().checked_add(interval)
    }

    /// Whether a render that has ended should leave one.
    pub fn is_wanted(&self, outputs: &Outputs, render: &Render, timed: bool) -> bool {
        let is_long = || timed || self.is_outdated_by(render);
        // An EXR output holds all that a checkpoint does, so a finished render needs no other.
        self.named || !render.record.finished || (!outputs.has_exr() && is_long())
    }

    /// Writes it. A file in its place whose samples would be lost is first renamed.
    pub fn save(&self, render: &Render) -> Result<(), FileError> {
        let path = &self.path;
        if path.is_file() && !self.is_outdated_by(render) {
            let rename = |to: &Path| fs::rename(path, to).map_err(|it| FileError::writing(to, it));
            let kept = write_numbered(&path.with_extension(""), rename)?;
            let (path, kept) = (path.display(), kept.display());
            messages::warning(format!("{path} held another render, which is kept as {kept}"));
        }
        render.save_checkpoint(path)?;
        self.is_own.store(true, SeqCst);
        Ok(())
    }

    /// Removes it, unless it has samples that `render` lacks.
    pub fn remove(&self, render: &Render) {
        if self.is_outdated_by(render) {
            // Should it stay, `--resume` passes it over.
            _ = fs::remove_file(&self.path);
        }
    }

    /// From now on, what is in the file is kept as another render's would be.
    pub fn disown(&self) {
        self.is_own.store(false, SeqCst);
    }

    /// Whether there is a file, and nothing is lost if `render` takes its place.
    fn is_outdated_by(&self, render: &Render) -> bool {
        let is_superseded = || Saved::read(&self.path).is_ok_and(|it| it.is_superseded_by(render));
        self.path.exists() && (self.is_own.load(SeqCst) || is_superseded())
    }
}
