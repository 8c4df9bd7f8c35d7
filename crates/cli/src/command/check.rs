//! `rayshoal check`.

use anyhow::{Context, Result};
use rayshoal::formats::Loaded;
use rayshoal::scene::Scene;
use rayshoal::{describe_camera, describe_integrator};

use crate::flags::CheckFlags;
use crate::messages::{self, count, list};

pub fn run(flags: &CheckFlags) -> Result<()> {
    let name = flags.scene.path().display();
    let Loaded { description: scene, files, .. } = flags.scene.load()?;
    // Only building finds geometry that cannot be traced.
    Scene::new(&scene).with_context(|| name.to_string())?;

    let image = scene.image;
    let triangles: usize = scene.objects.iter().map(|it| it.shape.triangle_count()).sum();
    let rows = [
        ("image", format!("{}x{}, {}", image.width, image.height, count(image.samples, "sample"))),
        ("camera", describe_camera(&scene.camera)),
        ("integrator", describe_integrator(&scene.integrator)),
        ("objects", format!("{}, with {}", scene.objects.len(), count(triangles, "triangle"))),
        ("lights", format!("{} besides any area lights, and {}", scene.lights.len(), scene.sky)),
        ("files", list(files.iter().map(|file| file.path.display()))),
    ];
    let rows: String = rows.map(|(label, text)| format!("\n  {label:<12}{text}")).concat();
    messages::print(format!("{name} is valid{rows}"))
}
