//! Shading normals: those of the file, and those that its smoothing groups ask for.

use std::collections::HashMap;

use rayshoal_math::{DVec3, narrow, widen};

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
    let mut sums = Sums::new(positions.len());
    for ((triangle, indices), &group) in triangles.iter().zip(&mut normals.indices).zip(groups) {
        if group == 0 || *indices != NONE {
            continue;
        }
        let points = triangle.map(|vertex| widen(positions[vertex as usize]));
        let area = (points[1] - points[0]).cross(points[2] - points[0]);
        let length = area.mag();
        if length == 0.0 {
            continue;
        }
        for (corner, &vertex) in triangle.iter().enumerate() {
            let slot = sums.slot(vertex, group);
            let [u, v] = [1, 2].map(|ahead| points[(corner + ahead) % 3] - points[corner]);
            sums.values[slot as usize] += area * (length.atan2(u.dot(v)) / length);
            indices[corner] = first + slot;
        }
    }
    // The two sides of a sheet cancel, but for rounding.
    let direction = |sum: DVec3| if sum.mag() > 1e-9 { unit(sum) } else { [0.0; 3] };
    normals.values.extend(sums.values.into_iter().map(direction));
    drop_zeros(model);
}

/// A sum of normals for each pair of a vertex and a smoothing group.
struct Sums {
    values: Vec<DVec3>,
    /// By vertex: its first group or 0, and that group's slot. Most have no other, and so need no
    /// hashing.
    first_groups: Vec<(u32, u32)>,
    other_groups: HashMap<(u32, u32), u32>,
}

impl Sums {
    fn new(vertices: usize) -> Self {
        let first_groups = vec![(0, 0); vertices];
        Self { values: Vec::new(), first_groups, other_groups: HashMap::new() }
    }

    /// The pair's index in `values`, where a new one starts at zero.
    fn slot(&mut self, vertex: u32, group: u32) -> u32 {
        let mut fresh = || {
            self.values.push(DVec3::zero());
            self.values.len() as u32 - 1
        };
        let (first_group, slot) = &mut self.first_groups[vertex as usize];
        if *first_group == 0 {
            *first_group = group;
            *slot = fresh();
        }
        if *first_group == group {
            return *slot;
        }
        *self.other_groups.entry((vertex, group)).or_insert_with(fresh)
    }
}
