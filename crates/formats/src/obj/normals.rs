//! The shading normals of a file.

use rayshoal_math::{DVec3, narrow};

use super::faces::NONE;
use rayshoal_scene::description::Model;

/// The unit vector, or zero if there is none.
pub fn unit(vector: DVec3) -> [f32; 3] {
    let length = vector.mag();
    if length > 0.0 { narrow(vector / length).into() } else { [0.0; 3] }
}

/// Leaves flat the triangles that have a normal of no length.
pub fn drop_zeros(model: &mut Model) {
    let normals = &mut model.normals;
    if normals.values.contains(&[0.0; 3]) {
        let is_zero = |index: &u32| normals.values.get(*index as usize) == Some(&[0.0; 3]);
        for indices in normals.indices.iter_mut().filter(|indices| indices.iter().any(is_zero)) {
            *indices = NONE;
        }
    }
}
