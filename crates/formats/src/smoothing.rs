//! Shading normals for triangles that have none.
//!
//! Around a vertex, the triangles that are joined by smooth edges share one normal. Each is weighted
//! by its angle there, so that it does not matter how faces were cut.

use rayon::prelude::*;
use rayshoal_math::{Vec3, narrow, widen};
use rayshoal_scene::description::{Corners, Model};

/// The crease angle in degrees, unless the user chooses one. It rounds a scan or a cylinder of ten
/// sides, and leaves an icosahedron and a chamfer of 45 degrees sharp.
pub const DEFAULT_CREASE: f32 = 40.0;

/// The smoothing group of triangles whose edges are smooth up to the crease angle.
pub const BY_ANGLE: u32 = 0;
/// The smoothing group of triangles that stay flat. In any other group, all edges are smooth.
pub const FLAT: u32 = u32::MAX;

const NONE: [u32; 3] = Corners::<()>::NONE;
/// Vertices in one task.
const CHUNK: usize = 4096;
/// Of the triangles on one edge, each is compared with this many others at most.
const MAX_SHARING: usize = 8;

/// `groups` has each triangle's smoothing group, or is empty if all are [`BY_ANGLE`].
pub fn add_normals(model: &mut Model, groups: &[u32], crease_degrees: f32) {
    let group = |triangle: usize| groups.get(triangle).copied().unwrap_or(BY_ANGLE);
    let is_wanted = |triangle: usize| {
        let is_flat =
            group(triangle) == FLAT || group(triangle) == BY_ANGLE && crease_degrees <= 0.0;
        !is_flat && model.normals.indices.get(triangle).is_none_or(|it| *it == NONE)
    };
    let triangles = 0..model.triangles.len();
    if !triangles.clone().any(is_wanted) {
        return;
    }
    let face_normal = |triangle: usize| {
        let [a, b, c] = model.corners(triangle as u32);
        let area = (b - a).cross(c - a);
        if is_wanted(triangle) && area.mag_sq() > 0.0 {
            narrow(area.normalized())
        } else {
            Vec3::zero()
        }
    };
    let (welded, face_normals) = rayon::join(
        || weld(&model.positions),
        || triangles.into_par_iter().map(face_normal).collect(),
    );
    // A margin for rounding, so that an edge of just the crease angle is smooth.
    let crease = (crease_degrees + 0.05).min(180.0).to_radians();
    let mesh =
        Mesh { model, groups, welded, face_normals, cosines: [crease.cos(), (crease / 2.0).cos()] };
    let (starts, corners) = mesh.corners_by_vertex();
    let firsts = (0..model.positions.len()).into_par_iter().step_by(CHUNK);
    let chunks: Vec<_> = firsts
        .map(|first| {
            let mut chunk = Chunk::default();
            for span in starts[first..].windows(2).take(CHUNK) {
                chunk.add_vertex(&mesh, &corners[span[0] as usize..span[1] as usize]);
            }
            chunk
        })
        .collect();
    let face_normals = mesh.face_normals;

    let Corners { values, indices } = &mut model.normals;
    let given = values.len();
    indices.resize(face_normals.len(), NONE);
    let mut corners = corners.iter();
    for chunk in chunks {
        for (slot, &corner) in chunk.slots.into_iter().zip(&mut corners) {
            indices.as_flattened_mut()[corner as usize] = values.len() as u32 + slot;
        }
        values.extend(chunk.normals.into_iter().map(<[f32; 3]>::from));
    }
    // A triangle that came out flat needs no normals, and a model that did pays for none.
    indices.par_iter_mut().zip(face_normals).for_each(|(indices, own)| {
        let is_own = |index: &u32| (Vec3::from(values[*index as usize]) - own).mag_sq() < 1e-12;
        if own != Vec3::zero() && indices.iter().all(is_own) {
            *indices = NONE;
        }
    });
    if indices.iter().all(|it| *it == NONE) {
        *indices = Vec::new();
        values.truncate(given);
    }
}

/// For each vertex, the first that is at the same place. Files repeat vertices along seams, and
/// some for every triangle.
fn weld(positions: &[[f32; 3]]) -> Vec<u32> {
    let key = |(index, position): (usize, &[f32; 3])| {
        // Adding zero makes -0 into 0.
        let words = position.map(|it| (it + 0.0).to_bits());
        words.into_iter().fold(0, |key, word| (key | u128::from(word)) << 32) | index as u128
    };
    let mut keys: Vec<_> = positions.par_iter().enumerate().map(key).collect();
    keys.par_sort_unstable();
    let mut welded = vec![0; positions.len()];
    for same in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        same.iter().for_each(|&key| welded[key as u32 as usize] = same[0] as u32);
    }
    welded
}

/// A corner's number is three times its triangle's, plus 0, 1 or 2.
struct Mesh<'a> {
    model: &'a Model,
    groups: &'a [u32],
    welded: Vec<u32>,
    /// Zero for the triangles that take no part.
    face_normals: Vec<Vec3>,
    /// Of the crease angle, and of half of it.
    cosines: [f32; 2],
}

impl Mesh<'_> {
    fn group(&self, corner: u32) -> u32 {
        self.groups.get(corner as usize / 3).copied().unwrap_or(BY_ANGLE)
    }

    fn normal(&self, corner: u32) -> Vec3 {
        self.face_normals[corner as usize / 3]
    }

    /// The vertex that is some corners `ahead`. Smoothing groups go by the file's own vertices.
    fn vertex(&self, corner: u32, ahead: u32) -> u32 {
        let vertex = self.model.triangles[corner as usize / 3][((corner % 3 + ahead) % 3) as usize];
        if self.group(corner) == BY_ANGLE { self.welded[vertex as usize] } else { vertex }
    }

    fn weighted_normal(&self, corner: u32) -> Vec3 {
        let triangle = self.model.triangles[corner as usize / 3];
        let [at, next, last] = [0, 1, 2].map(|ahead| {
            widen(self.model.positions[triangle[(corner as usize + ahead) % 3] as usize])
        });
        let (u, v) = (next - at, last - at);
        let cosine = u.dot(v) / (u.mag_sq() * v.mag_sq()).sqrt();
        self.normal(corner) * (cosine as f32).clamp(-1.0, 1.0).acos()
    }

    fn is_smooth_between(&self, a: u32, b: u32) -> bool {
        self.group(a) == self.group(b)
            && (self.group(a) != BY_ANGLE || self.normal(a).dot(self.normal(b)) >= self.cosines[0])
    }

    /// Where each vertex's corners start, with one more for the end, and those corners.
    fn corners_by_vertex(&self) -> (Vec<u32>, Vec<u32>) {
        let all = 0..3 * self.face_normals.len() as u32;
        let wanted = all.filter(|&corner| self.normal(corner) != Vec3::zero());
        let (mut starts, mut total) = (vec![0; self.welded.len() + 1], 0);
        wanted.clone().for_each(|corner| starts[self.vertex(corner, 0) as usize] += 1);
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut corners = vec![0; total as usize];
        for corner in wanted {
            let start = &mut starts[self.vertex(corner, 0) as usize];
            *start -= 1;
            corners[*start as usize] = corner;
        }
        (starts, corners)
    }
}

/// The normals of a run of vertices.
#[derive(Default)]
struct Chunk {
    normals: Vec<Vec3>,
    /// For each of their corners, an index into `normals`.
    slots: Vec<u32>,
    /// The far vertex of each edge at the current vertex, with a corner that has that edge.
    edges: Vec<(u32, usize)>,
    /// A union-find forest over the current vertex's corners. A parent comes before its child.
    parents: Vec<usize>,
}

impl Chunk {
    fn add_vertex(&mut self, mesh: &Mesh, corners: &[u32]) {
        self.join_corners(mesh, corners);
        let (first_normal, first_slot) = (self.normals.len(), self.slots.len());
        for (index, (&corner, &parent)) in corners.iter().zip(&self.parents).enumerate() {
            let slot = if parent == index {
                self.normals.push(Vec3::zero());
                self.normals.len() as u32 - 1
            } else {
                self.slots[first_slot + parent]
            };
            self.slots.push(slot);
            self.normals[slot as usize] += mesh.weighted_normal(corner);
        }
        for sum in &mut self.normals[first_normal..] {
            // The two sides of a sheet cancel, but for rounding.
            *sum = if sum.mag() > 1e-5 { sum.normalized() } else { Vec3::zero() };
        }
    }

    fn join_corners(&mut self, mesh: &Mesh, corners: &[u32]) {
        self.parents.clear();
        // At most vertices of a curved surface, no two triangles can be a crease angle apart.
        let mean = corners.iter().map(|&corner| mesh.normal(corner)).sum::<Vec3>().normalized();
        let is_near_mean = |&corner: &u32| {
            mesh.group(corner) == mesh.group(corners[0])
                && (mesh.group(corner) != BY_ANGLE
                    || mesh.normal(corner).dot(mean) >= mesh.cosines[1])
        };
        if corners.iter().all(is_near_mean) {
            return self.parents.resize(corners.len(), 0);
        }
        self.parents.extend(0..corners.len());
        self.edges.clear();
        for (index, &corner) in corners.iter().enumerate() {
            self.edges.extend([1, 2].map(|ahead| (mesh.vertex(corner, ahead), index)));
        }
        self.edges.sort_unstable();
        for (place, &(far, a)) in self.edges.iter().enumerate() {
            let sharing = self.edges[place + 1..].iter().take(MAX_SHARING);
            for &(_, b) in sharing.take_while(|edge| edge.0 == far) {
                if mesh.is_smooth_between(corners[a], corners[b]) {
                    let [a, b] = [a, b].map(|index| root(&mut self.parents, index));
                    self.parents[a.max(b)] = a.min(b);
                }
            }
        }
    }
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
