//! From the parts that several machines made to the picture that one would have.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Mismatch, Part, Record, Render};
use crate::{FileError, SizeError};

/// The sum of some parts, and what it lacks.
#[derive(Debug)]
pub struct Merged {
    /// It can be resumed like any other, if it lacks nothing. Its record tells of
    /// [mixed versions](Record::mixed_versions).
    pub render: Render,
    /// How many parts the picture was split into.
    pub parts: u32,
    /// The numbers of the parts that were not given, in order.
    pub missing: Vec<u32>,
    /// The parts that were stopped early.
    pub unfinished: Vec<PathBuf>,
}

/// Why some files cannot be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum MergeError {
    #[error("there are no parts to merge")]
    Nothing,
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(
        "{} and {} are parts of different renders. From the first to the second:{}",
        files[0].display(), files[1].display(),
        mismatches.iter().map(|it| format!("\n  {it}")).collect::<String>()
    )]
    Different { files: [PathBuf; 2], mismatches: Vec<Mismatch> },
    #[error("part {part} is given twice: as {} and as {}", files[0].display(), files[1].display())]
    Twice { files: [PathBuf; 2], part: Part },
}

/// Sums the parts of one picture, given in any order. Only one film is ever in memory.
pub fn merge(paths: &[PathBuf]) -> Result<Merged, MergeError> {
    let first_path = paths.first().ok_or(MergeError::Nothing)?;
    let first = Record::read(first_path)?;
    let mut given = BTreeMap::new();
    let mut unfinished = Vec::new();
    for path in paths {
        let record = Record::read(path)?;
        let mismatches = first.mismatches(&record);
        if !mismatches.is_empty() {
            let files = [first_path.clone(), path.clone()];
            return Err(MergeError::Different { files, mismatches });
        }
        if let Some(twin) = given.insert(record.part.number(), path) {
            let files = [twin.clone(), path.clone()];
            return Err(MergeError::Twice { files, part: record.part });
        }
        if !record.finished {
            unfinished.push(path.clone());
        }
    }

    let parts = first.part.count();
    let missing: Vec<_> = (1..=parts).filter(|number| !given.contains_key(number)).collect();
    let finished = missing.is_empty() && unfinished.is_empty();
    let mut record = Record { part: Part::WHOLE, finished, ..first };
    if !finished {
        // Its samples have gaps, so going on from their count would take some of them twice.
        record.fingerprint.add("merged from", "incomplete parts");
    }
    let mut render = Render::new(record)?;
    given.into_values().try_for_each(|path| render.add_file(path))?;
    Ok(Merged { render, parts, missing, unfinished })
}
