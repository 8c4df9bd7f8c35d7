//! What a render starts from: nothing, or the samples of an earlier one.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use rayshoal::Error;
use rayshoal::film::{Record, Saved};

use super::checkpoint::CheckpointFile;
use super::job::{Input, Job};
use super::plan::Plan;
use crate::messages::{self, describe_film};

/// Reads the scene, and under `--resume` the samples to go on from.
pub fn load(plan: &Plan) -> Result<Job> {
    match plan.checkpoint.as_ref().filter(|_| plan.flags.checkpoint.resume) {
        Some(checkpoint) => resume_best(plan, checkpoint),
        None => plan.input()?.job(None),
    }
}

/// Takes the checkpoint or EXR output that has the most samples of this picture.
fn resume_best(plan: &Plan, checkpoint: &CheckpointFile) -> Result<Job> {
    let (mut found, mut failures) = (Vec::new(), Vec::new());
    let paths = [checkpoint.path.as_path()].into_iter().chain(plan.outputs.exrs());
    for path in paths.filter(|path| path.exists()) {
        match Saved::read(path) {
            Ok(saved) => found.push((path, saved)),
            Err(error) => failures.push(anyhow!(error)),
        }
    }
    found.sort_by(|(_, a), (_, b)| b.samples.total_cmp(&a.samples));

    let input = plan.input()?;
    for (path, saved) in &found {
        match resume(&input, path, goal(saved, &found)) {
            Ok(job) => {
                failures.iter().for_each(|it| messages::warning(format_args!("{it:#}")));
                let film = describe_film(&job.session.render().film);
                plan.note(format!("Resuming {}: {film}", path.display()));
                return Ok(job);
            }
            // To go on from fewer samples would overwrite those of this output.
            Err(error) if *path != checkpoint.path && !is_foreign(&error) => return Err(error),
            Err(error) => failures.push(error),
        }
    }
    let Some(last) = failures.pop() else {
        let name = checkpoint.path.display();
        messages::warning(format!("there is no {name} to resume, so this starts from nothing"));
        return input.job(None);
    };
    failures.iter().for_each(messages::error);
    ensure!(!is_foreign(&last), "{last}\nUndo that, or give --restart in place of --resume.");
    Err(last)
}

fn is_foreign(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::ForeignCheckpoint { .. }))
}

/// The record that says how far to go. A file with fewer samples may have been asked for more.
fn goal<'a>(best: &'a Saved, found: &'a [(&Path, Saved)]) -> &'a Record {
    let wants_more = |record: &&Record| {
        !record.finished
            && record.samples.is_some_and(|asked| f64::from(asked) > best.samples)
            && record.mismatches_to_resume(&best.record).is_empty()
    };
    found.iter().map(|(_, saved)| &saved.record).find(wants_more).unwrap_or(&best.record)
}

fn resume(input: &Input, path: &Path, goal: &Record) -> Result<Job> {
    let mut job = input.job(Some(goal))?;
    job.session.resume(path)?.iter().for_each(messages::warning);
    Ok(job)
}
