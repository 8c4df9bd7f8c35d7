//! One BVH for each model, however often it is named, and however often the scene is edited.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_geometry::{self as geometry, Mesh};
use rayshoal_math::{DVec3, Transform, widen};

use super::error::{BuildError, blame};
use crate::model::{Model, bounds_of};

/// A triangle this many times larger than its distance from the camera would show `f32` rounding.
const VAST: f64 = 128.0;

/// A model with more copies than this around the camera is taken to be vast, without a search.
const MOST_SEARCHES: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Meshes {
    /// By the model's address, which stays its own while the model is held here.
    by_model: HashMap<usize, (Arc<Model>, Arc<Mesh>)>,
    /// The model that the scene's single triangles were gathered into.
    pub loose: Option<Arc<Model>>,
}

/// The copies of one model.
struct Copies<'a> {
    model: &'a Arc<Model>,
    first_object: u32,
    /// Where the camera is for each, in the model's own coordinates.
    eyes: Vec<DVec3>,
}

impl Meshes {
    /// Takes each copy of a model with its object's number, and its transform into render space.
    /// Builds only those models that `previous` lacks.
    pub fn new<'a>(
        copies: impl Iterator<Item = (u32, &'a Arc<Model>, Transform)>,
        previous: Option<&Self>,
    ) -> Result<Self, BuildError> {
        let (mut models, mut places) = (Vec::new(), HashMap::new());
        for (first_object, model, transform) in copies {
            let place = *places.entry(address(model)).or_insert_with(|| {
                models.push(Copies { model, first_object, eyes: Vec::new() });
                models.len() - 1
            });
            let eye = transform.inverse().map(|inverse| inverse.translation - model.origin);
            models[place].eyes.extend(eye);
        }
        let build = |copies: &Copies<'_>| {
            let known = previous.and_then(|it| it.by_model.get(&address(copies.model)));
            let mesh =
                copies.mesh(known.map(|(_, mesh)| mesh)).map_err(blame(copies.first_object))?;
            Ok((address(copies.model), (Arc::clone(copies.model), mesh)))
        };
        // In order, so that the error does not depend on which thread was first.
        let meshes: Vec<Result<_, BuildError>> = models.par_iter().map(build).collect();
        Ok(Self { by_model: meshes.into_iter().collect::<Result<_, _>>()?, loose: None })
    }

    pub fn holds(&self, address: usize) -> bool {
        self.by_model.contains_key(&address)
    }

    pub fn of(&self, model: &Arc<Model>) -> Arc<Mesh> {
        Arc::clone(&self.by_model[&address(model)].1)
    }
}

fn address(model: &Arc<Model>) -> usize {
    Arc::as_ptr(model).addr()
}

impl Copies<'_> {
    /// A mesh that was `known` to be vast stays so.
    fn mesh(&self, known: Option<&Arc<Mesh>>) -> Result<Arc<Mesh>, geometry::Error> {
        let mesh = match known {
            Some(mesh) => Arc::clone(mesh),
            None => Arc::new(Mesh::new(&self.model.positions, &self.model.triangles)?),
        };
        if mesh.is_vast() {
            return Ok(mesh);
        }
        let bounds = [mesh.bounds().min, mesh.bounds().max].map(widen);
        let near: Vec<_> = self.eyes.iter().copied().filter(|&eye| dwarfs(bounds, eye)).collect();
        let has_vast_triangle = |&eye: &DVec3| {
            let triangles = (0..self.model.triangles.len() as u32).into_par_iter();
            triangles.any(|triangle| is_vast(self.model.corners(triangle), eye))
        };
        let is_vast = near.len() > MOST_SEARCHES || near.iter().any(has_vast_triangle);
        Ok(if is_vast { Arc::new(Arc::unwrap_or_clone(mesh).vast()) } else { mesh })
    }
}

fn is_vast([a, b, c]: [DVec3; 3], eye: DVec3) -> bool {
    let bounds = bounds_of([a, b, c]);
    let to_plane = || (b - a).cross(c - a).normalized().dot(eye - a).abs();
    dwarfs(bounds, eye) && (bounds[1] - bounds[0]).component_max() > VAST * to_plane()
}

/// Whether a box is vast as seen from `eye`.
fn dwarfs([min, max]: [DVec3; 2], eye: DVec3) -> bool {
    let distance = (eye.max_by_component(min).min_by_component(max) - eye).mag();
    (max - min).component_max() > VAST * distance
}

#[cfg(test)]
mod tests {
    use rayshoal_materials::Substance;

    use super::*;
    use crate::Scene;
    use crate::description::{Camera, Description, Shape};

    #[test]
    fn moving_an_object_builds_no_bvh() {
        let (corners, clay) = (
            [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            Substance::Diffuse { albedo: 0.5.into() },
        );
        let [a, b, c] = corners.map(widen);
        let description = Description::new(Camera::new([0.0, 0.5, 3.0], [0.0; 3], 40.0))
            .with(Shape::mesh(Model::new(corners.into(), vec![[0, 1, 2]])).made_of(clay.clone()))
            .with(Shape::triangle(a, b, c).made_of(clay));
        let before = Scene::new(&description).unwrap();
        let mut after = before.clone();
        after.set_transform(0, Transform::scale([1e4; 3])).unwrap();

        let [old, new] = [&before, &after].map(|scene| &scene.objects().meshes.by_model);
        assert_eq!((old.len(), new.len()), (2, 2));
        assert!(new.iter().all(|(model, (_, mesh))| mesh.shares_tree_with(&old[model].1)));
        let vast =
            [old, new].map(|meshes| meshes.values().filter(|(_, mesh)| mesh.is_vast()).count());
        assert_eq!(vast, [0, 1]);
    }
}
