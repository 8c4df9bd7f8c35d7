//! What a render starts from: nothing, or the samples of an earlier one.

use std::path::Path;

use anyhow::{Result, ensure};
use rayshoal::film::{Record, Render};

use super::{Job, Plan};
use crate::messages::{self, describe_film};

/// Reads the scene, and under `--resume` the samples to go on from.
pub fn load(plan: &Plan) -> Result<(Job, Render)> {
    if let Some(file) = plan.checkpoint.as_ref().filter(|_| plan.flags.checkpoint.resume) {
        if let Some(earlier) = file.to_resume(&plan.outputs) {
            return resume(plan, earlier);
        }
        let name = file.path.display();
        messages::warning(format!("there is no {name} to resume, so this starts from nothing"));
    }
    let job = plan.job(None)?;
    let render = Render::new(job.record.clone())?;
    Ok((job, render))
}

fn resume(plan: &Plan, path: &Path) -> Result<(Job, Render)> {
    let earlier = Record::read(path)?;
    let job = plan.job(Some(&earlier))?;
    let mut differences = earlier.differences(&job.record);
    if earlier.part.number() != job.record.part.number() {
        differences.push(format!("part: {}, against {}", earlier.part, job.record.part));
    }
    ensure!(
        differences.is_empty(),
        "cannot resume {}, as the scene or its flags have changed. Then, against now:\n  {}\n\
             Undo that, or give --restart in place of --resume.",
        path.display(),
        differences.join("\n  ")
    );
    let mut render = Render::new(job.record.clone())?;
    render.add_file(path)?;
    plan.note(format!("Resuming {}: {}", path.display(), describe_film(&render.film)));
    Ok((job, render))
}
