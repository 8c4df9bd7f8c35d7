//! The files that a command will write, checked before any time goes into them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayshoal::film::{Render, check_output};

use crate::messages;

pub struct Outputs(Vec<PathBuf>);

impl Outputs {
    pub fn new(paths: Vec<PathBuf>) -> Result<Self> {
        paths.iter().try_for_each(|path| check_output(path))?;
        Ok(Self(paths))
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }

    /// The first EXR, which holds all that a checkpoint does.
    pub fn exr(&self) -> Option<&Path> {
        self.0.iter().map(PathBuf::as_path).find(|path| has_extension(path, "exr"))
    }

    /// Writes every file that can be written, though another fails.
    pub fn save(&self, render: &Render) -> Result<()> {
        let failures = self.0.iter().filter_map(|path| render.save(path).err());
        let mut failures: Vec<anyhow::Error> = failures.map(Into::into).collect();
        let last = failures.pop();
        failures.iter().for_each(messages::error);
        last.map_or(Ok(()), Err)
    }

    /// `a.png, a.exr`.
    pub fn names(&self) -> String {
        messages::list(self.0.iter().map(|path| path.display()))
    }
}

/// Refuses an output that is one of `inputs`, under any name.
pub fn spare_inputs<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &[PathBuf],
) -> Result<()> {
    for output in outputs.into_iter().filter(|output| output.is_file()) {
        if let Some(input) = inputs.iter().find(|input| is_same_file(input, output)) {
            let (output, input) = (output.display(), input.display());
            bail!("writing {output} would overwrite the input {input}: choose another output");
        }
    }
    Ok(())
}

/// Whether two paths lead to one file, or will once it has been written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    place(a).is_some_and(|a| Some(a) == place(b))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
