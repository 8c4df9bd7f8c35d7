//! The RON scene format. Each part of a scene is parsed as it is written, and then described.

mod lights;
mod locate;
mod material_syntax;
mod materials;
mod objects;
mod parse;
mod reader;
mod settings;
mod syntax;
mod textures;
mod values;

use lights::WrittenLight;
use material_syntax::WrittenMaterial;
use objects::WrittenObject;
use rayshoal_film::ViewTransform;
use rayshoal_scene::description::Description;
use reader::{Mistake, Reader};
use serde::Deserialize;
use values::{Named, Raw};

use crate::assets::Assets;
use crate::error::Error;
use crate::source::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scene<'a> {
    #[serde(default)]
    camera: syntax::Camera,
    #[serde(default)]
    image: syntax::Image,
    #[serde(borrow)]
    integrator: Option<Raw<'a>>,
    sky: Option<Raw<'a>>,
    #[serde(default)]
    lights: Vec<WrittenLight>,
    #[serde(default)]
    materials: Named<WrittenMaterial<'a>>,
    objects: Vec<WrittenObject<'a>>,
}

pub(crate) fn read(source: &Source, assets: &Assets) -> Result<Description, Error> {
    describe(&Reader { source, assets }).map_err(|mistake| match mistake {
        Mistake::Syntax(part, error) => parse::explain(source, part, &error),
        Mistake::Flaw(flaw) => locate::locate(source, &flaw),
        Mistake::Elsewhere(error) => error,
    })
}

fn describe<'a>(reader: &Reader<'a>) -> Result<Description, Mistake<'a>> {
    let scene: Scene = parse::parse(&reader.source.text)?;
    let mut description = Description::new(scene.camera.into());
    description.image = scene.image.into();
    description.integrator = settings::integrator(scene.integrator)?;
    description.lights = scene.lights.into_iter().map(Into::into).collect();
    // A slip in the settings should not wait for models to load.
    description.check()?;
    if description.integrator.renders_data() {
        description.image.look = ViewTransform::RAW;
    }
    let objects = || {
        let named = reader.materials(&scene.materials)?;
        let listed = scene.materials.0.iter().map(|(it, _)| (it.clone(), named[&**it].clone()));
        Ok::<_, Mistake>((reader.objects(&scene.objects, &named)?, listed.collect()))
    };
    let (sky, objects) = rayon::join(|| reader.sky(scene.sky), objects);
    description.sky = sky?;
    (description.objects, description.materials) = objects?;
    description.check()?;
    Ok(description)
}
