//! `rayshoal check`.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayshoal::formats::Loaded;
use rayshoal::math::DVec3;
use rayshoal::scene::Scene;
use rayshoal::scene::description::{Description, Model, Object, Shape};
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
        ("bounds", bounds(&scene)),
        ("materials", materials(&scene)),
        ("area lights", area_lights(&scene)),
        ("lights", format!("{} besides any area lights, and {}", scene.lights.len(), scene.sky)),
        ("files", list(files.iter().map(|file| file.path.display()))),
    ];
    let row = |(label, text): (&str, String)| {
        format!("\n  {label:<13}{}", if text.is_empty() { "none" } else { &text })
    };
    messages::print(format!("{name} is valid{}", rows.map(row).concat()))
}

/// In the form that `--eye` takes, to six digits of the scene's size.
fn bounds(scene: &Description) -> String {
    let Some([min, max]) = scene.bounds() else { return String::new() };
    let decimals = (5.0 - (max - min).component_max().log10().floor()).clamp(0.0, 20.0) as i32;
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0 into 0.
    let point = |at: DVec3| at.as_array().map(|it| (it * scale).round() / scale + 0.0);
    let [min, max] = [min, max].map(|at| point(at).map(|it| it.to_string()).join(","));
    let has_planes = scene.objects.iter().any(|it| matches!(it.shape, Shape::Plane { .. }));
    format!("{min} to {max}{}", if has_planes { ", without planes" } else { "" })
}

/// Every name, however many there are: a scene needs them to replace a model's materials.
fn materials(scene: &Description) -> String {
    let mut seen = HashSet::new();
    let models = scene.objects.iter().filter_map(model).filter(|it| seen.insert(Arc::as_ptr(it)));
    let names = models.flat_map(|model| &model.materials).map(|(name, _)| name);
    let names: BTreeSet<_> = names.filter(|name| !name.is_empty()).collect();
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}

/// The objects that emit, with the names of a model's materials that do.
fn area_lights(scene: &Description) -> String {
    let describe = |(index, object): (usize, &Object)| {
        let materials = object.materials();
        materials.iter().any(|it| it.is_emissive()).then(|| {
            let own = model(object).filter(|_| object.material.is_none());
            let named = own.into_iter().flat_map(|model| &model.materials).zip(&materials);
            let emissive = named.filter(|(_, material)| material.is_emissive());
            let names: Vec<_> = emissive.map(|((name, _), _)| format!("`{name}`")).collect();
            let of = if names.is_empty() { "" } else { " of " };
            format!("{}{of}objects[{index}]", names.join(" and "))
        })
    };
    list(Vec::from_iter(scene.objects.iter().enumerate().filter_map(describe)))
}

fn model(object: &Object) -> Option<&Arc<Model>> {
    if let Shape::Mesh(mesh) = &object.shape { Some(&mesh.model) } else { None }
}
