//! One tree for each model, however often it is named.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_geometry::{self as geometry, Mesh};
use rayshoal_math::{DVec3, Transform, widen};

use super::assemble::blame;
use crate::BuildError;
use crate::description::{Model, Object, Shape, bounds_of};

/// A triangle this many times larger than its distance from the camera would show `f32` rounding.
const VAST: f64 = 128.0;

/// A model with more copies than this around the camera is taken to be vast, without a search.
const MOST_SEARCHES: usize = 16;

/// The copies of one model.
struct Copies<'a> {
    model: &'a Arc<Model>,
    first_object: u32,
    /// Where the camera is for each, in the model's own coordinates.
    eyes: Vec<DVec3>,
}

/// Takes each object with its number, and its transform into the space around the camera.
pub(super) fn build_meshes<'a>(
    objects: impl Iterator<Item = (u32, &'a Object, Transform)>,
) -> Result<HashMap<*const Model, Arc<Mesh>>, BuildError> {
    let (mut models, mut places) = (Vec::new(), HashMap::new());
    for (first_object, object, transform) in objects {
        let Shape::Mesh { model, .. } = &object.shape else { continue };
        let place = *places.entry(Arc::as_ptr(model)).or_insert_with(|| {
            models.push(Copies { model, first_object, eyes: Vec::new() });
            models.len() - 1
        });
        let eye = transform.inverse().map(|inverse| inverse.translation - model.origin);
        models[place].eyes.extend(eye);
    }
    let meshes: Vec<_> = models.par_iter().map(Copies::build).collect();
    let by_model = models.iter().zip(meshes).map(|(copies, mesh)| {
        Ok((Arc::as_ptr(copies.model), Arc::new(mesh.map_err(blame(copies.first_object))?)))
    });
    by_model.collect()
}

impl Copies<'_> {
    fn build(&self) -> Result<Mesh, geometry::Error> {
        let mesh = Mesh::new(&self.model.positions, &self.model.triangles)?;
        let [min, max] = [mesh.bounds().min, mesh.bounds().max].map(widen);
        let near: Vec<_> =
            self.eyes.iter().copied().filter(|&eye| dwarfs([min, max], eye)).collect();
        let has_vast_triangle = |&eye: &DVec3| {
            let triangles = (0..self.model.triangles.len() as u32).into_par_iter();
            triangles.any(|triangle| is_vast(self.model.corners(triangle), eye))
        };
        let is_vast = near.len() > MOST_SEARCHES || near.iter().any(has_vast_triangle);
        Ok(if is_vast { mesh.vast() } else { mesh })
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
