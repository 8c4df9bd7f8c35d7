//! The mesh formats. Each can be a scene by itself, a `Mesh` in a scene, or the start of a new one.

use std::path::Path;

use rayshoal_scene::description::Model;
use strum::{EnumString, VariantNames};

use crate::assets::Assets;
use crate::error::Error;
use crate::needs::Needs;
use crate::obj;
use crate::source::Source;

/// The mesh formats that are not read: a name, extensions, and the ways in which a file starts.
const OTHER_FORMATS: [(&str, &[&str], &[&str]); 14] = [
    ("a PLY", &["ply"], &["ply\n", "ply\r"]),
    ("an STL", &["stl"], &["solid ", "solid\n", "solid\r"]),
    ("a glTF", &["gltf", "glb"], &["glTF"]),
    ("an FBX", &["fbx"], &["Kaydara FBX", "; FBX"]),
    ("a Blender", &["blend"], &["BLENDER"]),
    ("a COLLADA", &["dae"], &[]),
    ("a 3ds Max", &["3ds", "max"], &[]),
    ("a USD", &["usd", "usda", "usdc", "usdz"], &["#usda", "PXR-USDC"]),
    ("an Alembic", &["abc"], &["Ogawa"]),
    ("a 3MF", &["3mf"], &[]),
    ("an OFF", &["off"], &["OFF\n", "OFF\r"]),
    ("a STEP", &["step", "stp"], &["ISO-10303"]),
    ("a VRML or X3D", &["wrl", "x3d"], &["#VRML"]),
    ("a SketchUp", &["skp"], &[]),
];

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
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        extension.parse().map_err(|_| {
            match OTHER_FORMATS.iter().find(|format| format.1.contains(&&*extension)) {
                Some(&(format, ..)) => Error::OtherMeshFormat { path: path.into(), format },
                None => {
                    Error::UnknownFormat { path: path.into(), extensions: Self::VARIANTS.into() }
                }
            }
        })
    }

    pub(crate) fn read(self, path: &Path, needs: Needs, assets: &Assets) -> Result<Model, Error> {
        let bytes = assets.bytes(path)?;
        if let Some(format) = other_format(&bytes) {
            return Err(Error::OtherMeshFormat { path: path.into(), format });
        }
        match self {
            Self::Obj => obj::read(Source::new(path, bytes), needs, assets),
        }
    }
}

/// What a misnamed file is, by its contents.
fn other_format(bytes: &[u8]) -> Option<&'static str> {
    // Binary STL has no signature: 80 bytes of anything, a count, and 50 bytes a triangle.
    let count = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
    if count.is_some_and(|count| bytes.len() as u64 == 84 + 50 * u64::from(count)) {
        return Some("an STL");
    }
    let starts = |start: &&str| bytes.starts_with(start.as_bytes());
    OTHER_FORMATS.iter().find(|format| format.2.iter().any(starts)).map(|format| format.0)
}
