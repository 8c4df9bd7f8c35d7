//! The checked form of the flags: all that can be known before the scene is read.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayshoal::Denoiser;

use super::checkpoint::CheckpointFile;
use super::job::Input;
use super::stop::Stop;
use crate::flags::RenderFlags;
use crate::messages;
use crate::outputs::{Outputs, spare_inputs};

pub struct Plan<'a> {
    pub flags: &'a RenderFlags,
    pub outputs: Outputs,
    pub checkpoint: Option<CheckpointFile>,
    pub denoiser: Option<Denoiser>,
    pub stop: Stop,
}

impl<'a> Plan<'a> {
    pub fn new(flags: &'a RenderFlags) -> Result<Self> {
        let named = !flags.output.is_empty();
        let outputs =
            Outputs::new(if named { flags.output.clone() } else { default_outputs(flags) })?;
        for (flag, given) in [("--part", flags.part.is_some()), ("--layers", flags.layers)] {
            ensure!(!given || outputs.has_exr(), "{flag} needs an --output that ends in .exr");
        }
        Ok(Self {
            flags,
            checkpoint: CheckpointFile::new(&flags.checkpoint, &outputs)?,
            denoiser: flags.denoise.then(Denoiser::load).transpose()?,
            stop: Stop::new()?,
            outputs,
        })
    }

    /// Reads and builds the scene, none of whose files may be among those to be written.
    pub fn input(&self) -> Result<Input<'a>> {
        let input = Input::read(self.flags)?;
        let checkpoint = self.checkpoint.iter().map(|file| &file.path);
        spare_inputs(self.outputs.paths().iter().chain(checkpoint), &input.files)?;
        Ok(input)
    }

    /// Says something that `--quiet` hides.
    pub fn note(&self, text: impl std::fmt::Display) {
        if !self.flags.quiet {
            messages::note(text);
        }
    }
}

/// In the current folder, and named after the scene.
fn default_outputs(flags: &RenderFlags) -> Vec<PathBuf> {
    let name = Path::new(flags.scene.path().file_name().unwrap_or("scene".as_ref()));
    let extensions = match flags.part {
        Some(part) => vec![format!("part-{}-of-{}.exr", part.number(), part.count())],
        None if flags.layers => vec!["png".into(), "exr".into()],
        None => vec!["png".into()],
    };
    extensions.iter().map(|extension| name.with_extension(extension)).collect()
}
