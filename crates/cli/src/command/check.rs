//! `rayshoal check`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayshoal::formats::Loaded;
use rayshoal::materials::Material;
use rayshoal::math::DVec3;
use rayshoal::scene::Scene;
use rayshoal::scene::description::{Description, Object, Shape};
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
    let named = named_materials(&scene);
    let rows = [
        ("image", format!("{}x{}, {}", image.width, image.height, count(image.samples, "sample"))),
        ("camera", describe_camera(&scene.camera)),
        ("integrator", describe_integrator(&scene.integrator)),
        ("objects", format!("{}, with {}", scene.objects.len(), count(triangles, "triangle"))),
        ("bounds", bounds(&scene)),
        ("materials", material_names(&named)),
        ("area lights", area_lights(&scene, &named)),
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

type NamedMaterial = (String, Arc<Material>);

/// Those of the scene file, and those of its models.
fn named_materials(scene: &Description) -> Vec<&NamedMaterial> {
    let mut seen = HashSet::new();
    let models = scene.objects.iter().filter_map(|object| match &object.shape {
        Shape::Mesh(mesh) if seen.insert(Arc::as_ptr(&mesh.model)) => Some(&mesh.model),
        _ => None,
    });
    let all = scene.materials.iter().chain(models.flat_map(|model| &model.materials));
    all.filter(|(name, _)| !name.is_empty()).collect()
}

/// Every name, however many there are: a scene needs them to replace a model's materials.
fn material_names(named: &[&NamedMaterial]) -> String {
    let names: BTreeSet<_> = named.iter().map(|(name, _)| format!("`{name}`")).collect();
    Vec::from_iter(names).join(", ")
}

/// The objects that emit, with the names of the materials that do.
fn area_lights(scene: &Description, named: &[&NamedMaterial]) -> String {
    let names: HashMap<_, _> = named.iter().map(|(name, it)| (Arc::as_ptr(it), name)).collect();
    let describe = |(index, object): (usize, &Object)| {
        let mut emissive = object.materials().into_iter().filter(|it| it.is_emissive()).peekable();
        emissive.peek()?;
        let names = emissive.filter_map(|it| names.get(&Arc::as_ptr(it)));
        let names = Vec::from_iter(names.map(|name| format!("`{name}`"))).join(" and ");
        Some(format!("{names}{}objects[{index}]", if names.is_empty() { "" } else { " of " }))
    };
    list(Vec::from_iter(scene.objects.iter().enumerate().filter_map(describe)))
}
