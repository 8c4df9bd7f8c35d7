//! Triangle meshes.

use std::sync::Arc;

use rayshoal_geometry::Mesh;
use rayshoal_materials::Material;
use rayshoal_math::{DVec3, widen};

use crate::check::{At, Checked, material, point, require};

/// A triangle mesh with what shading needs.
#[derive(Debug, Default)]
#[non_exhaustive]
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
    /// For each position, a linear colour from 0 to 1, or none at all. Materials show them through
    /// [`Texture::VertexColors`](rayshoal_materials::Texture::VertexColors).
    pub colors: Vec<[f32; 3]>,
    /// The model's own materials, with their names.
    pub materials: Vec<(String, Arc<Material>)>,
    /// For each triangle, an index into `materials`. Empty means 0 for all.
    pub triangle_materials: Vec<u32>,
}

impl Model {
    /// A model of flat triangles, with no materials of its own.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// The least and greatest corners of the box around all positions, with `origin` added.
    pub fn bounds(&self) -> [DVec3; 2] {
        bounds_of(self.positions.iter().copied().map(widen)).map(|corner| self.origin + corner)
    }

    /// One triangle's index into `materials`.
    #[inline]
    pub fn material_of(&self, triangle: u32) -> usize {
        self.triangle_materials.get(triangle as usize).map_or(0, |&own| own as usize)
    }

    /// The corners of one triangle, relative to `origin`.
    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|vertex| widen(self.positions[vertex as usize]))
    }

    /// Gives its bounds, if it can be rendered.
    pub(crate) fn check(&self) -> Checked<[DVec3; 2]> {
        let count = self.triangles.len();
        check_indices(&self.positions, self.triangles.iter()).at("positions")?;
        // A stray vertex does no harm if no triangle uses it.
        let mut used = self.triangles.iter().flatten().map(|&index| self.positions[index as usize]);
        let near = self.positions.iter().copied().all(fits_a_mesh) || used.all(fits_a_mesh);
        require(near, "must be within 1e12 of the model's origin").at("positions")?;
        check_corners(&self.normals, count).at("normals")?;
        check_corners(&self.uvs, count).at("uvs")?;
        let in_range = self.colors.as_flattened().iter().all(|value| (0.0..=1.0).contains(value));
        let complete = [0, self.positions.len()].contains(&self.colors.len());
        require(in_range && complete, "must be from 0 to 1, for each position or for none")
            .at("colors")?;
        let slots = &self.triangle_materials;
        let known = slots.iter().all(|&slot| (slot as usize) < self.materials.len());
        require(
            known && [0, count].contains(&slots.len()),
            "must name a material for each triangle",
        )
        .at("triangle_materials")?;
        for (name, own) in &self.materials {
            material(own).at(name.as_str()).at("materials")?;
        }
        let bounds = self.bounds();
        bounds.into_iter().try_for_each(point).at("positions")?;
        Ok(bounds)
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

fn check_corners<const N: usize>(corners: &Corners<[f32; N]>, triangles: usize) -> Checked {
    let complete = [0, triangles].contains(&corners.indices.len());
    require(complete, "must have indices for each triangle, or for none")?;
    let given = corners.indices.iter().filter(|indices| **indices != Corners::<[f32; N]>::NONE);
    check_indices(&corners.values, given)
}

fn check_indices<'a, const N: usize>(
    values: &[[f32; N]],
    triangles: impl Iterator<Item = &'a [u32; 3]>,
) -> Checked {
    require(values.as_flattened().iter().all(|value| value.is_finite()), "must be finite")?;
    let in_range = triangles.flatten().all(|&index| (index as usize) < values.len());
    require(in_range, "a triangle's index is out of range")
}

pub(crate) fn fits_a_mesh(position: [f32; 3]) -> bool {
    position.iter().all(|coordinate| coordinate.abs() <= Mesh::MAX_COORDINATE)
}

/// The least and greatest corners of the box around some points, or zeros if there are none.
pub fn bounds_of(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    points.fold([first; 2], |[min, max], p| [min.min_by_component(p), max.max_by_component(p)])
}
