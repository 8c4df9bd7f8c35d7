//! From the scene's flags to a checked description.

mod changes;
mod fingerprint;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use fingerprint::{describe_camera, describe_integrator, fingerprint};
use rayshoal::scene::description::{Description, Light, Sky};
use rayshoal::scene::read::{self, Loaded, Options, Up};

use crate::flags::{SceneFlags, SkyChoice};
use crate::messages;

/// A scene as the flags have changed it.
pub struct Input {
    pub description: Description,
    /// Every file that went into it.
    pub files: Vec<PathBuf>,
}

impl SceneFlags {
    /// The scene's file, or the name that stands for the built-in one.
    pub fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or("example.ron".as_ref())
    }

    /// Reads the scene, and prints its warnings.
    pub fn load(&self) -> Result<Input> {
        let Loaded { mut description, warnings, mut files } = self.read()?;
        let was_dark = description.is_dark();
        self.change(&mut description)?;
        if let Some(choice) = &self.sky {
            description.sky = match choice {
                SkyChoice::Color(color) => Sky::Color(*color),
                SkyChoice::Map(file) => {
                    files.push(file.clone());
                    read::load_sky(file)?
                }
            };
            // The sun over a bare model belongs to the studio's sky, which has just been replaced.
            if has_extension(self.path(), "obj") {
                description.lights.retain(|light| !matches!(light, Light::Sun { .. }));
            }
        }
        description.check().context("with these flags")?;

        warnings.iter().for_each(messages::warning);
        match (was_dark, description.is_dark()) {
            (true, true) => messages::warning(format_args!(
                "{} has no light, so it renders black: \
                 add a `sky`, some `lights` or an `Emissive` object",
                self.path().display()
            )),
            (false, true) => messages::warning("with these flags the scene has no light"),
            (_, false) => {}
        }
        Ok(Input { description, files })
    }

    fn read(&self) -> Result<Loaded> {
        let path = self.path();
        ensure!(self.up.is_none() || has_extension(path, "obj"), "--up is for an .obj model");
        ensure!(
            !self.right_handed || has_extension(path, "pov"),
            "--right-handed is for a .pov file"
        );
        if self.example {
            return Ok(read::parse_ron(&example()?, path)?);
        }
        let options = Options {
            up: self.up.unwrap_or_default(),
            size: self.size,
            right_handed: self.right_handed,
        };
        Ok(read::load_with(path, options)?)
    }
}

/// The built-in scene is the one that `rayshoal new` writes.
fn example() -> Result<String> {
    Ok(read::starter_scene("".as_ref(), None, Up::Y)?)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
