//! Shading normals: those of the file, and those that its smoothing groups ask for.

use std::collections::HashMap;

use rayshoal_math::DVec3;

use super::faces::NONE;
use super::polygon::point;
use crate::description::Model;

/// The unit vector, or zero if there is none.
pub fn unit(vector: DVec3) -> [f32; 3] {
    let length = vector.mag();
    if length > 0.0 { (vector / length).as_array().map(|part| part as f32) } else { [0.0; 3] }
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

/// Gives normals to the triangles that have a smoothing group but no normals yet.
///
/// At each vertex, a group's triangles are weighted by their angles there, so that it does not
/// matter how faces were cut.
pub fn smooth_groups(model: &mut Model, groups: &[u32]) {
    let Model { positions, triangles, normals, .. } = model;
    let lacks = |triangle: usize| normals.indices.get(triangle).is_none_or(|it| *it == NONE);
    if !groups.iter().enumerate().any(|(triangle, &group)| group != 0 && lacks(triangle)) {
        return;
    }
    normals.indices.resize(triangles.len(), NONE);
    let first = normals.values.len() as u32;
    let mut sums = Vec::new();
    // Most vertices are in one group, and need no hashing.
    let mut usual = vec![(0, 0); positions.len()];
    let mut others = HashMap::new();
    for ((triangle, indices), &group) in triangles.iter().zip(&mut normals.indices).zip(groups) {
        if group == 0 || *indices != NONE {
            continue;
        }
        let points = triangle.map(|vertex| point(positions[vertex as usize]));
        let area = (points[1] - points[0]).cross(points[2] - points[0]);
        let length = area.mag();
        if length == 0.0 {
            continue;
        }
        for (corner, &vertex) in triangle.iter().enumerate() {
            let mut fresh = || {
                sums.push(DVec3::zero());
                sums.len() as u32 - 1
            };
            let slot = match &mut usual[vertex as usize] {
                (owner, slot) if *owner == group => *slot,
                unclaimed @ (0, _) => {
                    *unclaimed = (group, fresh());
                    unclaimed.1
                }
                _ => *others.entry((vertex, group)).or_insert_with(fresh),
            };
            let [u, v] = [1, 2].map(|ahead| points[(corner + ahead) % 3] - points[corner]);
            sums[slot as usize] += area * (length.atan2(u.dot(v)) / length);
            indices[corner] = first + slot;
        }
    }
    // The two sides of a sheet cancel, but for rounding.
    let direction = |sum: DVec3| if sum.mag() > 1e-9 { unit(sum) } else { [0.0; 3] };
    normals.values.extend(sums.into_iter().map(direction));
    drop_zeros(model);
}
