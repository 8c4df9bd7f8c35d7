//! The last write of a render, after which its samples are gone unless a file holds them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rayshoal::film::Render;

use super::plan::Plan;
use crate::outputs::{report, write_numbered};

/// Writes the outputs, and the checkpoint if that is worth having. If any of them fails, the error
/// says where the samples are.
pub fn save_last(plan: &Plan, render: &Render) -> Result<()> {
    let (outputs, checkpoint) = (&plan.outputs, plan.checkpoint.as_ref());
    let wanted = checkpoint.filter(|it| it.is_wanted(outputs, render, plan.flags.time.is_some()));
    let (mut failures, kept) =
        rayon::join(|| outputs.try_save(render), || wanted.map(|file| file.save(render)));
    failures.extend(kept.and_then(Result::err));

    let mut exrs = wanted.map(|file| file.path.as_path()).into_iter().chain(outputs.exrs());
    let written = exrs.find(|path| failures.iter().all(|it| it.path() != *path));
    let spare = checkpoint.filter(|_| wanted.is_none());
    let Err(error) = report(failures) else {
        spare.inspect(|file| file.remove(render));
        return Ok(());
    };

    let in_spare = || spare.filter(|file| file.save(render).is_ok()).map(|file| &*file.path);
    let advice = if let Some(path) = written.or_else(in_spare) {
        format!("The samples are in {}: --resume tries again", path.display())
    } else if let Some(path) = rescue(&outputs.paths()[0], render) {
        let path = path.display();
        format!("The samples are in {path}: `--resume --checkpoint {path}` tries again")
    } else {
        "The samples are lost: the current, home and temporary folders cannot take them".into()
    };
    Err(anyhow!("{error:#}\n{advice}"))
}

/// Writes an EXR wherever there is room. The temporary folder is last, as it may not outlive a job.
fn rescue(output: &Path, render: &Render) -> Option<PathBuf> {
    let folders = [env::current_dir().ok(), env::home_dir(), Some(env::temp_dir())];
    let name = output.with_extension("rescued");
    folders.into_iter().flatten().find_map(|folder| {
        write_numbered(&folder.join(name.file_name()?), |path| render.save(path)).ok()
    })
}
