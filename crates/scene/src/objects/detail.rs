//! What varies over an object: materials, normals and texture coordinates.

use std::sync::Arc;

use rayshoal_geometry::Shape;
use rayshoal_math::{DVec3, Transform, Vec3, narrow, widen};

use crate::model::Model;

/// Kept only for objects over which something does vary.
#[derive(Debug)]
pub(crate) struct Detail {
    pub(super) form: Surface,
    /// Whether any of its materials reads texture coordinates.
    pub(super) is_textured: bool,
}

#[derive(Debug)]
pub(super) enum Surface {
    Mesh {
        binding: Arc<MaterialBinding>,
        /// The columns of the transform, and of its inverse transpose if normals are smoothed.
        axes: [Vec3; 3],
        normal_axes: Option<[Vec3; 3]>,
        /// What `axes` are multiplied by, and what is then added.
        size: f32,
        translation: Vec3,
    },
    Shape(Box<Chart>),
}

/// A model with its materials, shared by the instances that agree on both.
#[derive(Debug)]
pub(crate) struct MaterialBinding {
    pub model: Arc<Model>,
    /// The material table's number for each of the model's materials, or one number for them all.
    pub materials: Vec<u32>,
    /// The triangles that emit, in rising order.
    pub emissive: Arc<[u32]>,
    pub is_textured: bool,
}

impl MaterialBinding {
    #[inline(always)]
    pub fn material(&self, triangle: u32) -> u32 {
        match self.materials[..] {
            [only] => only,
            _ => self.materials[self.model.material_of(triangle)],
        }
    }

    /// Whether its emissive triangles are numbered otherwise than its triangles.
    pub fn emits_in_part(&self) -> bool {
        !self.emissive.is_empty() && self.emissive.len() < self.model.triangles.len()
    }
}

impl Detail {
    #[inline(always)]
    pub(super) fn material(&self, triangle: u32) -> Option<u32> {
        if let Surface::Mesh { binding, .. } = &self.form {
            Some(binding.material(triangle))
        } else {
            None
        }
    }

    /// The number of an emissive triangle or face, among the object's lights.
    #[inline(always)]
    pub(super) fn light_rank(&self, triangle: u32) -> u32 {
        match &self.form {
            Surface::Mesh { binding, .. } if binding.emits_in_part() => {
                binding.emissive.partition_point(|&t| t < triangle) as u32
            }
            _ => triangle,
        }
    }

    /// Not of unit length.
    #[inline(always)]
    pub(super) fn smooth_normal(&self, triangle: u32, [u, v]: [f32; 2]) -> Option<Vec3> {
        let Surface::Mesh { binding, normal_axes: Some(axes), .. } = &self.form else {
            return None;
        };
        let [a, b, c] = binding.model.normals.of(triangle)?.map(Vec3::from);
        Some(along(axes, a * (1.0 - u - v) + b * u + c * v))
    }

    /// A triangle without texture coordinates uses its barycentrics.
    #[inline(always)]
    pub(super) fn uv(&self, triangle: u32, [u, v]: [f32; 2], position: Vec3) -> [f32; 2] {
        match &self.form {
            Surface::Mesh { binding, .. } => {
                let [a, b, c] = binding.model.uvs.of(triangle).unwrap_or(PLAIN_UVS);
                [0, 1].map(|i| a[i] + (b[i] - a[i]) * u + (c[i] - a[i]) * v)
            }
            Surface::Shape(chart) => chart.at(position).0,
        }
    }

    /// The world directions of rising u and v.
    pub(super) fn tangents(&self, triangle: u32, position: Vec3) -> [Vec3; 2] {
        match &self.form {
            Surface::Mesh { binding, axes, .. } => {
                let model = &binding.model;
                let [a, b, c] = model.triangles[triangle as usize]
                    .map(|i| Vec3::from(model.positions[i as usize]));
                let [p, q, r] = model.uvs.of(triangle).unwrap_or(PLAIN_UVS);
                let (du, dv) = ([q[0] - p[0], r[0] - p[0]], [q[1] - p[1], r[1] - p[1]]);
                let per_area = 1.0 / (du[0] * dv[1] - du[1] * dv[0]);
                [(b - a) * dv[1] - (c - a) * dv[0], (c - a) * du[0] - (b - a) * du[1]]
                    .map(|t| along(axes, t * per_area))
            }
            Surface::Shape(chart) => {
                chart.at(position).1.map(|t| narrow(chart.world_from_object.vector(t)))
            }
        }
    }
}

pub(super) const PLAIN_UVS: [[f32; 2]; 3] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];

#[inline(always)]
fn along(axes: &[Vec3; 3], v: Vec3) -> Vec3 {
    axes[0] * v.x + axes[1] * v.y + axes[2] * v.z
}

/// How a picture lies on an analytic shape.
#[derive(Debug)]
pub(super) struct Chart {
    pub shape: Shape,
    pub world_from_object: Transform,
    pub object_from_world: Transform,
}

impl Chart {
    /// The texture coordinates, and the directions in the object's space in which they rise.
    fn at(&self, position: Vec3) -> ([f32; 2], [DVec3; 2]) {
        self.shape.uv(self.object_from_world.point(widen(position)))
    }
}
