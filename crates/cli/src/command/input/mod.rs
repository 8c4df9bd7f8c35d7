//! From the scene's flags to a checked description.

mod changes;
mod fingerprint;

use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use fingerprint::source;
use rayshoal::formats::{self, Format, Loaded, MeshFormat, Options, Up};
use rayshoal::scene::description::{Light, Sky};

use crate::flags::{SceneFlags, SkyChoice};
use crate::messages;

impl SceneFlags {
    /// The scene's file, or the name that stands for the built-in one.
    pub fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or("example.ron".as_ref())
    }

    /// Reads the scene, and prints its warnings.
    pub fn load(&self) -> Result<Loaded> {
        let mut loaded = self.read()?;
        let was_dark = loaded.description.is_dark();
        self.change(&mut loaded.description)?;
        match &self.sky {
            Some(SkyChoice::Color(color)) => loaded.description.sky = Sky::Color(*color),
            Some(SkyChoice::Map(file)) => loaded.load_sky(file)?,
            None => {}
        }
        // The sun over a bare model belongs to the studio's sky, which has just been replaced.
        if self.sky.is_some() && self.is_bare_model() {
            loaded.description.lights.retain(|light| !matches!(light, Light::Sun(_)));
        }
        loaded.description.check().context("with these flags")?;

        loaded.warnings.iter().for_each(messages::warning);
        match (was_dark, loaded.description.is_dark()) {
            (true, true) => messages::warning(format_args!(
                "{} has no light, so it renders black: \
                 add a `sky`, some `lights` or an `Emissive` object",
                self.path().display()
            )),
            (false, true) => messages::warning("with these flags the scene has no light"),
            (_, false) => {}
        }
        Ok(loaded)
    }

    fn is_bare_model(&self) -> bool {
        MeshFormat::of(self.path()).is_ok()
    }

    fn read(&self) -> Result<Loaded> {
        let path = self.path();
        for (flag, is_given) in [
            ("--up", self.up.is_some()),
            ("--crease", self.crease.is_some()),
            ("--texture-filter", self.texture_filter.is_some()),
        ] {
            ensure!(!is_given || self.is_bare_model(), "{flag} is for a bare model");
        }
        let is_pov = matches!(Format::of(path), Ok(Format::Pov));
        ensure!(!self.right_handed || is_pov, "--right-handed is for a .pov file");
        if self.example {
            return Ok(formats::parse_ron(&example()?, path)?);
        }
        let mut options = Options::default();
        options.up = self.up.unwrap_or_default();
        options.crease = self.crease;
        options.filter = self.texture_filter;
        options.size = self.size;
        options.right_handed = self.right_handed;
        Ok(formats::load_with(path, options)?)
    }
}

/// The built-in scene is the one that `rayshoal new` writes.
fn example() -> Result<String> {
    Ok(formats::starter_scene("".as_ref(), None, Up::Y)?)
}
