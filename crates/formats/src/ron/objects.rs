//! The objects of a scene file, and the models that they name.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::{Filter, Material};
use rayshoal_math::Transform;

use super::materials::Materials;
use super::reader::{Mistake, Reader};
use super::textures::WrittenFilter;
use super::values::{Named, Vector};
use crate::assets::in_order;
use crate::assets::{identity, resolve};
use crate::error::{Error, unknown};
use crate::mesh::MeshFormat;
use crate::needs::Needs;
use rayshoal_scene::check::{self, At, Checked, require};
use rayshoal_scene::description::{Flaw, MeshInstance, Model, Object, Shape};
use serde::Deserialize;
use strum::EnumCount;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Object")]
pub struct WrittenObject<'a> {
    shape: WrittenShape,
    #[serde(borrow)]
    material: Option<Name<'a>>,
    #[serde(default)]
    transform: Vec<WrittenTransform>,
}

/// Borrowed from the file, which saves a large scene an allocation for each object.
#[derive(Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize, EnumCount)]
#[serde(deny_unknown_fields, rename = "Shape")]
enum WrittenShape {
    Sphere {
        center: Vector,
        radius: f64,
    },
    Plane {
        point: Vector,
        normal: Vector,
    },
    Box {
        min: Vector,
        max: Vector,
    },
    Triangle {
        a: Vector,
        b: Vector,
        c: Vector,
    },
    Parallelogram {
        corner: Vector,
        u: Vector,
        v: Vector,
    },
    Mesh {
        file: String,
        smooth: Option<bool>,
        crease: Option<f32>,
        filter: Option<WrittenFilter>,
        #[serde(default)]
        materials: Named<String>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Transform")]
enum WrittenTransform {
    Translate(f64, f64, f64),
    Scale(f64, f64, f64),
    Rotate { axis: Vector, degrees: f64 },
}

const _: () = assert!(WrittenShape::COUNT == Shape::COUNT, "each shape needs a way to be written");

/// Models, by the names that the file gives them. Several names may share one.
type Models<'a> = HashMap<(&'a str, Variant), Arc<Model>>;

/// What makes another model of the same file: the bits of a crease angle, and a texture filter.
type Variant = (Option<u32>, Option<Filter>);

fn variant(crease: Option<f32>, filter: Option<WrittenFilter>) -> Variant {
    (crease.map(f32::to_bits), filter.map(Into::into))
}

impl<'a> Reader<'a> {
    pub(super) fn objects(
        &self,
        written: &[WrittenObject],
        named: &Materials,
    ) -> Result<Vec<Object>, Mistake<'a>> {
        let models = self.models(written, named)?;
        let mut objects = Vec::with_capacity(written.len());
        for (index, written) in written.iter().enumerate() {
            objects.push(object(written, named, &models).at(index).at("objects")?);
        }
        Ok(objects)
    }

    /// Reads each model once, with what all its users need between them.
    fn models<'o>(
        &self,
        objects: &'o [WrittenObject],
        named: &Materials,
    ) -> Result<Models<'o>, Mistake<'a>> {
        let mut wanted: Vec<(PathBuf, Needs)> = Vec::new();
        let (mut by_name, mut by_identity) = (HashMap::new(), HashMap::new());
        for (index, object) in objects.iter().enumerate() {
            let WrittenShape::Mesh { ref file, smooth, crease, filter, ref materials } =
                object.shape
            else {
                continue;
            };
            let key = (file.as_str(), variant(crease, filter));
            if let Entry::Vacant(vacant) = by_name.entry(key) {
                let is_angle = crease.is_none_or(|degrees| (0.0..=180.0).contains(&degrees));
                let path = require(is_angle, "must be from 0 to 180 degrees")
                    .at("crease")
                    .and_then(|()| self.model_path(file).at("file"));
                let path = path.at("shape").at(index).at("objects")?;
                let slot = *by_identity.entry((identity(&path), key.1)).or_insert_with(|| {
                    let filter = filter.map(Into::into);
                    wanted.push((path, Needs { crease, filter, ..Needs::default() }));
                    wanted.len() - 1
                });
                vacant.insert(slot);
            }
            let replacements = materials.0.iter().map(|(_, name)| name.as_str());
            let mut names = replacements.chain(object.material.iter().map(|name| &*name.0));
            let needs = &mut wanted[by_name[&key]].1;
            needs.normals |= smooth.unwrap_or(true);
            needs.materials |= object.material.is_none();
            needs.uvs |= names.any(|name| named.get(name).is_some_and(|it| it.is_textured()));
        }
        let models = wanted.par_iter().map(|(path, needs)| {
            match MeshFormat::of(path) {
                // A name that says nothing of the format is taken to be an OBJ file's.
                Err(Error::UnknownFormat { .. }) => MeshFormat::Obj,
                format => format?,
            }
            .read(path, *needs, self.assets)
        });
        let models =
            in_order(models.map(|model| model.map(Arc::new))).map_err(Mistake::Elsewhere)?;
        Ok(by_name.into_iter().map(|(name, slot)| (name, models[slot].clone())).collect())
    }

    fn model_path(&self, file: &str) -> Checked<PathBuf> {
        let path = resolve(self.source.folder(), file);
        let unreadable = |cause| Flaw::new(rayshoal_film::FileError::reading(&path, cause));
        rayshoal_film::open_regular_file(&path).map_err(unreadable)?;
        Ok(path)
    }
}

fn object(written: &WrittenObject, named: &Materials, models: &Models) -> Checked<Object> {
    let material = written.material.as_ref().map(|name| look_up(&name.0, named));
    let material = material.transpose().at("material")?;
    let mut transform = Transform::IDENTITY;
    for (index, written) in written.transform.iter().enumerate() {
        transform = transform.then(step(written).at(index).at("transform")?);
    }
    let shape = match written.shape {
        WrittenShape::Sphere { center, radius } => Shape::sphere(center, radius),
        WrittenShape::Plane { point, normal } => Shape::plane(point, normal),
        WrittenShape::Box { min, max } => Shape::Box { min: min.into(), max: max.into() },
        WrittenShape::Triangle { a, b, c } => Shape::triangle(a, b, c),
        WrittenShape::Parallelogram { corner, u, v } => Shape::parallelogram(corner, u, v),
        WrittenShape::Mesh { ref file, smooth, crease, filter, ref materials } => {
            let alone = material.is_none() || materials.0.is_empty();
            require(alone, "replaces all materials, so it cannot go with `materials`")
                .at("material")?;
            let mut mesh =
                MeshInstance::new(Arc::clone(&models[&(file.as_str(), variant(crease, filter))]));
            mesh.materials =
                replacements(materials, &mesh.model, named).at("materials").at("shape")?;
            mesh.smooth = smooth.unwrap_or(mesh.smooth);
            Shape::Mesh(mesh)
        }
    };
    let mut object = Object::new(shape, material);
    object.transform = transform;
    Ok(object)
}

fn look_up(name: &str, named: &Materials) -> Checked<Arc<Material>> {
    let missing = || Flaw::new(unknown("material", name, named.keys().copied()));
    named.get(name).cloned().ok_or_else(missing)
}

fn replacements(
    written: &Named<String>,
    model: &Model,
    named: &Materials,
) -> Checked<Vec<(usize, Arc<Material>)>> {
    let names = || model.materials.iter().map(|(name, _)| name.as_str());
    let replacement = |old: &str, new: &str| {
        let missing = || Flaw::new(unknown("MTL material", old, names()));
        Ok((names().position(|name| name == old).ok_or_else(missing)?, look_up(new, named)?))
    };
    written.0.iter().map(|(old, new)| replacement(old, new).at(old.as_str())).collect()
}

fn step(written: &WrittenTransform) -> Checked<Transform> {
    let step = match *written {
        WrittenTransform::Translate(x, y, z) => Transform::translate([x, y, z]),
        WrittenTransform::Scale(x, y, z) => Transform::scale([x, y, z]),
        WrittenTransform::Rotate { axis, degrees } => {
            check::direction(axis.into()).at("axis")?;
            check::finite(degrees).at("degrees")?;
            Transform::rotate(axis, degrees)
        }
    };
    check::transform(&step).map(|()| step)
}
