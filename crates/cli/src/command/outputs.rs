//! The files that a command will write, checked before any time goes into them.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayshoal::film::{FileError, Render, check_output};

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

    /// The EXRs, each of which holds all that a checkpoint does.
    pub fn exrs(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path).filter(|path| has_extension(path, "exr"))
    }

    pub fn has_exr(&self) -> bool {
        self.exrs().next().is_some()
    }

    /// Writes every file that can be written, and tells of the others.
    pub fn try_save(&self, render: &Render) -> Vec<FileError> {
        self.0.iter().filter_map(|path| render.save(path).err()).collect()
    }

    /// As [`Self::try_save`].
    pub fn save(&self, render: &Render) -> Result<()> {
        report(self.try_save(render))
    }

    /// `a.png, a.exr`.
    pub fn names(&self) -> String {
        messages::list(self.0.iter().map(|path| path.display()))
    }
}

/// Gives the last of some failures, and prints the others.
pub fn report(mut failures: Vec<FileError>) -> Result<()> {
    let last = failures.pop();
    failures.into_iter().for_each(|failure| messages::error(&failure.into()));
    last.map_or(Ok(()), |failure| Err(failure.into()))
}

/// Has `write` make a file whose name is the first free one of `a-1.exr`, `a-2.exr` and so on.
pub fn write_numbered(
    stem: &Path,
    write: impl FnOnce(&Path) -> Result<(), FileError>,
) -> Result<PathBuf, FileError> {
    let mut number = 0;
    let path = loop {
        number += 1;
        let mut name = stem.as_os_str().to_owned();
        name.push(format!("-{number}.exr"));
        // Creating it takes the name, so that no other process can.
        match File::create_new(&name) {
            Ok(_) => break PathBuf::from(name),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(FileError::writing(name.as_ref(), error)),
        }
    };
    write(&path).inspect_err(|_| _ = fs::remove_file(&path))?;
    Ok(path)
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
