//! The mesh formats. Each can be a scene by itself, a `Mesh` in a scene, or the start of a new one.

use std::path::Path;

use rayshoal_scene::description::Model;
use strum::{EnumString, VariantNames};

use crate::assets::Assets;
use crate::error::Error;
use crate::needs::Needs;
use crate::obj;

/// A kind of file that holds one model. In lower case, its name is its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum MeshFormat {
    /// Wavefront OBJ, with its MTL materials.
    Obj,
}

impl MeshFormat {
    /// The format that a file's extension names, in either case.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let format = path.extension().and_then(|it| it.to_str()?.parse().ok());
        let extensions = Self::VARIANTS.into();
        format.ok_or_else(|| Error::UnknownFormat { path: path.into(), extensions })
    }

    pub(crate) fn read(self, path: &Path, needs: Needs, assets: &Assets) -> Result<Model, Error> {
        match self {
            Self::Obj => obj::read(path, needs, assets),
        }
    }
}
