//! `rayshoal check`.

use anyhow::{Context, Result};
use rayshoal::formats::Loaded;
use rayshoal::scene::Scene;
use rayshoal::scene::description::{Object, Shape, Sky};

use crate::flags::CheckFlags;
use crate::input::{describe_camera, describe_integrator};
use crate::messages::{self, count, list};

pub fn run(flags: &CheckFlags) -> Result<()> {
    let name = flags.scene.path().display();
    let Loaded { description: scene, files, .. } = flags.scene.load()?;
    // Only building finds geometry that cannot be traced.
    Scene::new(&scene).with_context(|| name.to_string())?;

    let image = scene.image;
    let triangles: usize = scene.objects.iter().map(triangles).sum();
    let sky = match scene.sky {
        Sky::Color(color) if color.max_channel() == 0.0 => "a black sky",
        Sky::Color(_) => "a plain sky",
        Sky::Gradient { .. } => "a gradient sky",
        Sky::Map { .. } => "a sky map",
    };
    let rows = [
        ("image", format!("{}x{}, {}", image.width, image.height, count(image.samples, "sample"))),
        ("camera", describe_camera(&scene.camera)),
        ("integrator", describe_integrator(&scene.integrator)),
        ("objects", format!("{}, with {}", scene.objects.len(), count(triangles, "triangle"))),
        ("lights", format!("{} besides any objects that glow, and {sky}", scene.lights.len())),
        ("files", list(files.iter().map(|file| file.path.display()))),
    ];
    let rows: String = rows.map(|(label, text)| format!("\n  {label:<12}{text}")).concat();
    messages::print(format!("{name} is valid{rows}"))
}

fn triangles(object: &Object) -> usize {
    match &object.shape {
        Shape::Mesh { model, .. } => model.triangles.len(),
        Shape::Triangle { .. } => 1,
        _ => 0,
    }
}
