use std::sync::Arc;

use rayshoal_materials::Material;
use rayshoal_math::{DVec3, widen};

/// A triangle mesh with what shading needs.
#[derive(Debug, Default)]
pub struct Model {
    /// Added to every position, so that a model far from the origin keeps its digits.
    pub origin: DVec3,
    /// The vertices, relative to `origin`.
    pub positions: Vec<[f32; 3]>,
    /// Indices into `positions`, anticlockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Shading normals. A triangle without them is flat.
    pub normals: Corners<[f32; 3]>,
    /// Texture coordinates.
    pub uvs: Corners<[f32; 2]>,
    /// The model's own materials, with their names.
    pub materials: Vec<(String, Arc<Material>)>,
    /// For each triangle, an index into `materials`. Empty means 0 for all.
    pub triangle_materials: Vec<u32>,
}

impl Model {
    /// One triangle's index into `materials`.
    #[inline]
    pub fn material_of(&self, triangle: u32) -> usize {
        self.triangle_materials.get(triangle as usize).map_or(0, |&own| own as usize)
    }

    /// The corners of one triangle, relative to `origin`.
    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|vertex| widen(self.positions[vertex as usize]))
    }
}

/// Values at the corners of a model's triangles.
#[derive(Debug, Default)]
pub struct Corners<T> {
    /// The values.
    pub values: Vec<T>,
    /// For each triangle, indices into `values` or [`Corners::NONE`]. Empty if no triangle has any.
    pub indices: Vec<[u32; 3]>,
}

impl<T: Copy> Corners<T> {
    /// The indices of a triangle that has no values.
    pub const NONE: [u32; 3] = [u32::MAX; 3];

    /// The values at one triangle's corners, if it has any.
    #[inline]
    pub fn of(&self, triangle: u32) -> Option<[T; 3]> {
        let [a, b, c] = *self.indices.get(triangle as usize)?;
        let value = |index: u32| self.values.get(index as usize).copied();
        Some([value(a)?, value(b)?, value(c)?])
    }
}
