//! What a render starts from: nothing, or the samples of an earlier one.

use std::path::Path;

use anyhow::{Result, bail};
use rayshoal::Error;
use rayshoal::film::Record;

use super::job::Job;
use super::plan::Plan;
use crate::messages::{self, describe_film};

/// Reads the scene, and under `--resume` the samples to go on from.
pub fn load(plan: &Plan) -> Result<Job> {
    if let Some(file) = plan.checkpoint.as_ref().filter(|_| plan.flags.checkpoint.resume) {
        if let Some(earlier) = file.to_resume(&plan.outputs) {
            return resume(plan, earlier);
        }
        let name = file.path.display();
        messages::warning(format!("there is no {name} to resume, so this starts from nothing"));
    }
    plan.job(None)
}

fn resume(plan: &Plan, path: &Path) -> Result<Job> {
    let mut job = plan.job(Some(&Record::read(path)?))?;
    match job.session.resume(path) {
        Err(error @ Error::ForeignCheckpoint { .. }) => {
            bail!("{error}\nUndo that, or give --restart in place of --resume.")
        }
        result => result?,
    }
    plan.note(format!(
        "Resuming {}: {}",
        path.display(),
        describe_film(&job.session.render().film)
    ));
    Ok(job)
}
