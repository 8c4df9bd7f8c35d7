//! The objects of a scene file, and the models that they name.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::Material;
use rayshoal_math::Transform;

use super::materials::Materials;
use super::values::Named;
use super::{Mistake, Reader, syntax};
use crate::assets::in_order;
use crate::assets::{identity, resolve};
use crate::error::unknown;
use crate::mesh::MeshFormat;
use crate::needs::Needs;
use rayshoal_scene::description::check::{self, At, Checked, require};
use rayshoal_scene::description::{Flaw, Model, Object, Shape};

/// Models, by the names that the file gives them. Several names may share one.
type Models<'a> = HashMap<&'a str, Arc<Model>>;

impl<'a> Reader<'a> {
    pub(super) fn objects(
        &self,
        written: &[syntax::Object],
        materials_by_name: &Materials,
    ) -> Result<Vec<Object>, Mistake<'a>> {
        let models = self.models(written, materials_by_name)?;
        let mut objects = Vec::with_capacity(written.len());
        for (index, written) in written.iter().enumerate() {
            objects.push(object(written, materials_by_name, &models).at(index).at("objects")?);
        }
        Ok(objects)
    }

    /// Reads each model once, with what all its users need between them.
    fn models<'o>(
        &self,
        objects: &'o [syntax::Object],
        materials_by_name: &Materials,
    ) -> Result<Models<'o>, Mistake<'a>> {
        let mut wanted: Vec<(PathBuf, Needs)> = Vec::new();
        let (mut by_name, mut by_identity) = (HashMap::new(), HashMap::new());
        for (index, object) in objects.iter().enumerate() {
            let syntax::Shape::Mesh { file, smooth, materials } = &object.shape else { continue };
            if !by_name.contains_key(file.as_str()) {
                let path = self.model_path(file).at("file").at("shape").at(index).at("objects")?;
                let slot = *by_identity.entry(identity(&path)).or_insert_with(|| {
                    wanted.push((path, Needs::default()));
                    wanted.len() - 1
                });
                by_name.insert(file.as_str(), slot);
            }
            let replacements = materials.0.iter().map(|(_, name)| name.as_str());
            let mut names = replacements.chain(object.material.iter().map(|name| &*name.0));
            let needs = &mut wanted[by_name[file.as_str()]].1;
            needs.normals |= smooth.unwrap_or(true);
            needs.materials |= object.material.is_none();
            needs.uvs |=
                names.any(|name| materials_by_name.get(name).is_some_and(|it| it.is_textured()));
        }
        let models = wanted.par_iter().map(|(path, needs)| {
            // A name that says nothing of the format is taken to be an OBJ file's.
            MeshFormat::of(path).unwrap_or(MeshFormat::Obj).read(path, *needs, self.assets)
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

fn object(
    written: &syntax::Object,
    materials_by_name: &Materials,
    models: &Models,
) -> Checked<Object> {
    let material = written.material.as_ref().map(|name| look_up(&name.0, materials_by_name));
    let material = material.transpose().at("material")?;
    let mut transform = Transform::IDENTITY;
    for (index, written) in written.transform.iter().enumerate() {
        transform = transform.then(step(written).at(index).at("transform")?);
    }
    let shape = match written.shape {
        syntax::Shape::Sphere { center, radius } => Shape::sphere(center, radius),
        syntax::Shape::Plane { point, normal } => Shape::plane(point, normal),
        syntax::Shape::Box { min, max } => Shape::Box { min: min.into(), max: max.into() },
        syntax::Shape::Triangle { a, b, c } => Shape::triangle(a, b, c),
        syntax::Shape::Parallelogram { corner, u, v } => Shape::parallelogram(corner, u, v),
        syntax::Shape::Mesh { ref file, smooth, ref materials } => {
            let alone = material.is_none() || materials.0.is_empty();
            require(alone, "replaces all materials, so it cannot go with `materials`")
                .at("material")?;
            let model = models[file.as_str()].clone();
            let materials =
                replacements(materials, &model, materials_by_name).at("materials").at("shape")?;
            Shape::Mesh { model, smooth: smooth.unwrap_or(true), materials }
        }
    };
    Ok(Object { shape, material, transform })
}

fn look_up(name: &str, materials_by_name: &Materials) -> Checked<Arc<Material>> {
    let missing = || Flaw::new(unknown("material", name, materials_by_name.keys().copied()));
    materials_by_name.get(name).cloned().ok_or_else(missing)
}

fn replacements(
    written: &Named<String>,
    model: &Model,
    materials_by_name: &Materials,
) -> Checked<Vec<(usize, Arc<Material>)>> {
    let names = || model.materials.iter().map(|(name, _)| name.as_str());
    let replacement = |old: &str, new: &str| {
        let missing = || Flaw::new(unknown("MTL material", old, names()));
        Ok((
            names().position(|name| name == old).ok_or_else(missing)?,
            look_up(new, materials_by_name)?,
        ))
    };
    written.0.iter().map(|(old, new)| replacement(old, new).at(old.as_str())).collect()
}

fn step(written: &syntax::Transform) -> Checked<Transform> {
    let step = match *written {
        syntax::Transform::Translate(x, y, z) => Transform::translate([x, y, z]),
        syntax::Transform::Scale(x, y, z) => Transform::scale([x, y, z]),
        syntax::Transform::Rotate { axis, degrees } => {
            check::direction(axis.into()).at("axis")?;
            check::finite(degrees).at("degrees")?;
            Transform::rotate(axis, degrees)
        }
    };
    check::transform(&step).map(|()| step)
}
