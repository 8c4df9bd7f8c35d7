//! What reading a scene gives.

use std::path::{Path, PathBuf};

use rayshoal_film::Fingerprint;
use rayshoal_scene::description::Description;

use crate::warning::Warning;

/// A scene that has been read and checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The scene.
    pub description: Description,
    /// What the user should know, though it stops nothing.
    pub warnings: Vec<Warning>,
    /// Every file that was read, once each.
    pub files: Vec<InputFile>,
    /// The one that names the others.
    pub(crate) scene_file: PathBuf,
    /// Its text, if that came from memory and so is not among `files`.
    pub(crate) text: Option<InputFile>,
}

/// A file that went into a scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputFile {
    /// The path that it was read by.
    pub path: PathBuf,
    /// The XXH3 hash of the bytes that were read.
    pub hash: u64,
}

impl InputFile {
    pub(crate) fn new(path: &Path, bytes: &[u8]) -> Self {
        Self { path: path.into(), hash: xxhash_rust::xxh3::xxh3_64(bytes) }
    }
}

impl Loaded {
    /// What tells these files from any others, so that a checkpoint resumes only its own scene.
    ///
    /// No folder goes into it, so a render can move to another one, or to another machine.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut facts = Fingerprint::default();
        for InputFile { path, hash } in self.text.iter().chain(&self.files) {
            // Checkpoints store these words, so a change to them would make them all foreign.
            let name = match path.file_name() {
                _ if *path == self.scene_file => "the scene file".into(),
                name => name.unwrap_or_default().to_string_lossy(),
            };
            facts.add(&format!("{name}'s contents"), format_args!("{hash:016x}"));
        }
        facts
    }
}
