//! From a file's name to its reader.

use std::path::Path;

use rayshoal_scene::description::{Model, Sky};
use strum::{EnumString, VariantNames};

use crate::assets::Assets;
use crate::error::Error;
use crate::framing;
use crate::loaded::{InputFile, Loaded};
use crate::mesh::MeshFormat;
use crate::needs::Needs;
use crate::options::Options;
use crate::source::Source;
use crate::warning::Warning;
use crate::{pov, ron};

/// A kind of file that can be rendered. In lower case, its name is its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Format {
    /// rayshoal's own scenes.
    Ron,
    /// The subset of POV-Ray's language that courses use.
    Pov,
    /// A bare model, which is given a camera and light.
    #[strum(disabled)]
    Mesh(MeshFormat),
}

impl Format {
    /// The format that a file's extension names, in either case.
    pub fn of(path: &Path) -> Result<Self, Error> {
        if let Some(format) = path.extension().and_then(|it| it.to_str()?.parse().ok()) {
            return Ok(format);
        }
        MeshFormat::of(path).map(Self::Mesh).map_err(|mut error| {
            if let Error::UnknownFormat { extensions, .. } = &mut error {
                let scenes = Self::VARIANTS.iter().filter(|name| name.parse::<Self>().is_ok());
                *extensions = scenes.chain(MeshFormat::VARIANTS).copied().collect();
            }
            error
        })
    }
}

/// Reads a file of any [`Format`], and all that it names.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded, Error> {
    load_with(path, Options::default())
}

/// [`load`], with options.
pub fn load_with(path: impl AsRef<Path>, options: Options) -> Result<Loaded, Error> {
    let (path, assets) = (path.as_ref(), Assets::default());
    let description = match Format::of(path)? {
        Format::Ron => ron::read(&assets.text(path)?, &assets)?,
        Format::Pov => pov::read(&assets.text(path)?, options.right_handed, &assets)?,
        Format::Mesh(_) => framing::read(path, options, &assets)?,
    };
    Ok(assets.into_loaded(path, description))
}

/// Reads a RON scene from memory. `path` names it in messages, and its files are relative to it.
pub fn parse_ron(text: &str, path: &Path) -> Result<Loaded, Error> {
    let assets = Assets::default();
    let description = ron::read(&Source::new(path, text.into()), &assets)?;
    Ok(Loaded {
        text: Some(InputFile::new(path, text.as_bytes())),
        ..assets.into_loaded(path, description)
    })
}

/// Reads a file of any [`MeshFormat`] with its materials, for a scene that is built in code.
pub fn load_model(path: impl AsRef<Path>) -> Result<(Model, Vec<Warning>), Error> {
    let (path, assets) = (path.as_ref(), Assets::default());
    let needs = Needs { normals: true, uvs: true, materials: true, ..Needs::default() };
    Ok((MeshFormat::of(path)?.read(path, needs, &assets)?, assets.warnings()))
}

impl Loaded {
    /// Replaces the sky with an environment map: a latitude-longitude picture, such as an HDRI.
    pub fn load_sky(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let assets = Assets::default();
        self.description.sky = Sky::map(assets.bitmap(path.as_ref())?);
        self.files.extend(assets.files());
        Ok(())
    }
}
