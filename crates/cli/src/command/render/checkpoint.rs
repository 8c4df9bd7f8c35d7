//! Where a render's checkpoint is, when it is written, and what may replace it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rayshoal::film::{Record, Render, check_output};

use crate::flags::CheckpointFlags;
use crate::outputs::{Outputs, has_extension, is_same_file};

const INTERVAL: Duration = Duration::from_secs(30);
/// Unless the user sets the interval, it is at least this many times as long as a write.
const INTERVAL_IN_WRITES: u32 = 100;

pub struct CheckpointFile {
    pub path: PathBuf,
    /// Whether the user named it, and so wants it however short the render is.
    named: bool,
    interval: Option<Duration>,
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
        Ok(Some(Self { path, named: flags.checkpoint.is_some(), interval: flags.checkpoint_every }))
    }

    /// The file that `--resume` goes on from.
    pub fn to_resume<'a>(&'a self, outputs: &'a Outputs) -> Option<&'a Path> {
        [self.path.as_path()].into_iter().chain(outputs.exr()).find(|path| path.exists())
    }

    /// When the next one is due, after a write that `took` so long. `None` is never.
    pub fn next_due(&self, took: Duration) -> Option<Instant> {
        let interval = self.interval.unwrap_or(INTERVAL.max(took * INTERVAL_IN_WRITES));
        Instant::now().checked_add(interval)
    }

    /// Writes the outputs of a render that has ended, and its checkpoint if that is worth having.
    pub fn save_with(&self, outputs: &Outputs, render: &Render, timed: bool) -> Result<()> {
        let is_long = timed || self.path.exists();
        // An EXR output holds all that a checkpoint does, so a finished render needs no other.
        let wanted = self.named || !render.record.finished || (is_long && outputs.exr().is_none());
        let checkpoint = || render.save_checkpoint(&self.path);
        if wanted {
            let (saved, kept) = rayon::join(|| outputs.save(render), checkpoint);
            return saved.and(kept.map_err(Into::into));
        }
        match outputs.save(render) {
            // Should it stay, it is only out of date.
            Ok(()) => _ = fs::remove_file(&self.path),
            Err(error) if checkpoint().is_ok() => {
                bail!("{error:#}\nThe samples are in {}: --resume tries again", self.path.display())
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
