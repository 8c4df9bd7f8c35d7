//! The RON scene format: text is parsed into [`syntax`], which is turned into a description.

mod locate;
mod materials;
mod objects;
mod parse;
mod settings;
mod syntax;
mod values;

use crate::assets::Assets;
use crate::error::Error;
use crate::source::Source;
use rayshoal_scene::description::{Description, Flaw};

pub(crate) fn read(source: &Source, assets: &Assets) -> Result<Description, Error> {
    Reader { source, assets }.scene().map_err(|mistake| match mistake {
        Mistake::Syntax(part, error) => parse::explain(source, part, &error),
        Mistake::Flaw(flaw) => locate::locate(source, &flaw),
        Mistake::Elsewhere(error) => error,
    })
}

/// What is wrong with a scene. Finding its line takes a pass over the file, so that is left until
/// it is known to be the first.
enum Mistake<'a> {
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

struct Reader<'a> {
    source: &'a Source,
    assets: &'a Assets,
}

impl<'a> Reader<'a> {
    fn scene(&self) -> Result<Description, Mistake<'a>> {
        let scene: syntax::Scene = parse::parse(&self.source.text)?;
        let mut description = Description {
            camera: scene.camera.into(),
            image: scene.image.into(),
            integrator: settings::integrator(scene.integrator)?,
            lights: scene.lights.into_iter().map(Into::into).collect(),
            ..Description::default()
        };
        // A slip in the settings should not wait for models to load.
        description.check()?;
        if description.integrator.renders_data() {
            description.image.look = rayshoal_film::ViewTransform::RAW;
        }
        let objects = || self.objects(&scene.objects, &self.materials_by_name(&scene.materials)?);
        let (sky, objects) = rayon::join(|| self.sky(scene.sky), objects);
        description.sky = sky?;
        description.objects = objects?;
        description.check()?;
        Ok(description)
    }
}
