//! What the parts of the reader share.

use rayshoal_scene::description::Flaw;

use crate::assets::Assets;
use crate::error::Error;
use crate::source::Source;

/// What is wrong with a scene. Finding its line takes a pass over the file, so that is left until
/// it is known to be the first.
pub enum Mistake<'a> {
    /// In this part of the text.
    Syntax(&'a str, Box<ron::error::SpannedError>),
    Flaw(Flaw),
    /// In a file that the scene names.
    Elsewhere(Error),
}

impl From<Flaw> for Mistake<'_> {
    fn from(flaw: Flaw) -> Self {
        Self::Flaw(flaw)
    }
}

pub struct Reader<'a> {
    pub source: &'a Source,
    pub assets: &'a Assets,
}
