//! What a reader passed over or replaced.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::error::{Error, MAX_MESSAGE, printable};

/// Something that the user should know, though the scene can be rendered.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`path` is the file at fault; each variant tells of the rest")]
pub enum Warning {
    /// A texture could not be read, and is left out.
    MissingTexture(Error),
    /// An MTL file could not be read, so its materials are grey.
    MissingMaterialLibrary(Error),
    /// No MTL file defines the material of this `name`, so it is grey.
    UndefinedMaterial { path: PathBuf, name: String },
    /// The materials of these `names` have an opacity of 0, which is ignored.
    ZeroOpacity { path: PathBuf, names: Vec<String> },
    /// Lines that start with these `keywords` are ignored.
    IgnoredStatements { path: PathBuf, keywords: Vec<String> },
    /// A POV-Ray scale of 0 is taken as 1.
    ZeroScale { path: PathBuf },
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::MissingTexture(error) => format!("{error}; the texture is left out"),
            Self::MissingMaterialLibrary(error) => format!("{error}; its materials are grey"),
            Self::UndefinedMaterial { path, name } => {
                format!("{}: no MTL file defines `{name}`, so it is grey", path.display())
            }
            Self::ZeroOpacity { path, names } => {
                let mut list = names[..names.len().min(3)].join("`, `") + "`";
                if names.len() > 3 {
                    list += &format!(" and {} more", names.len() - 3);
                }
                format!("{}: `d 0` would hide `{list}, so it is ignored", path.display())
            }
            Self::IgnoredStatements { path, keywords } => {
                let keywords = keywords.join("`, `");
                format!("{}: lines that start with `{keywords}` are ignored", path.display())
            }
            Self::ZeroScale { path } => {
                format!("{}: a scale of 0 is taken as 1, as in POV-Ray", path.display())
            }
        };
        f.write_str(&printable(&text, MAX_MESSAGE))
    }
}
