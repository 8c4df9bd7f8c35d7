//! From the caller's arrays to the builder's references and leaves.

use rayshoal_math::widen;

use super::triangle::Leaf;
use crate::aabb::Aabb;
use crate::bvh::{CacheLine, LeafFormat, PrimRef, on_huge_pages};
use crate::error::Error;
use crate::limits::{MAX_PRIMITIVES, MAX_VERTEX_COORDINATE};
use crate::parallel;

/// The caller's triangles.
pub(super) struct Input<'a> {
    pub positions: &'a [[f32; 3]],
    pub triangles: &'a [[u32; 3]],
}

impl Input<'_> {
    /// The corners of a triangle whose indices have been checked.
    #[inline]
    pub fn corners(&self, triangle: u32) -> [[f32; 3]; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    #[inline]
    pub fn check(&self, triangle: usize) -> Result<(), Error> {
        for index in self.triangles[triangle] {
            let vertices = self.positions.len();
            let Some(position) = self.positions.get(index as usize) else {
                return Err(Error::Index { triangle, index, vertices });
            };
            if !position.iter().all(|c| c.abs() <= MAX_VERTEX_COORDINATE) {
                return Err(Error::Vertex(index, *position));
            }
        }
        Ok(())
    }

    /// The box of each triangle that has an area, and the numbers of the others.
    pub fn refs(&self) -> Result<(Vec<PrimRef>, Vec<u32>), Error> {
        if self.triangles.len() > MAX_PRIMITIVES {
            return Err(Error::TooMany(self.triangles.len()));
        }
        let mut refs = on_huge_pages(self.triangles.len(), PrimRef::new(&Aabb::EMPTY, 0));
        let fill = |first: usize, refs: &mut [PrimRef]| {
            let mut degenerate = Vec::new();
            for (triangle, prim_ref) in (first as u32..).zip(refs) {
                self.check(triangle as usize)?;
                match self.corners(triangle) {
                    corners if has_area(corners) => {
                        *prim_ref = PrimRef::new(&Aabb::around(corners), triangle)
                    }
                    _ => degenerate.push(triangle),
                }
            }
            Ok(degenerate)
        };
        let degenerate = parallel::map_reduce(&mut refs, 0, &fill, &|a, b| Ok([a?, b?].concat()))?;
        if !degenerate.is_empty() {
            refs.retain(|prim_ref| !prim_ref.bounds().is_empty());
        }
        Ok((refs, degenerate))
    }
}

#[inline]
pub(super) fn has_area([a, b, c]: [[f32; 3]; 3]) -> bool {
    (widen(b) - widen(a)).cross(widen(c) - widen(a)).mag_sq() > 0.0
}

impl LeafFormat for Input<'_> {
    const CAPACITY: usize = 8;
    const LINES: usize = Leaf::LINES;

    fn triangle(&self, id: u32) -> Option<[[f32; 3]; 3]> {
        Some(self.corners(id))
    }

    fn write(&self, ids: &[u32], lines: &mut [CacheLine], first: usize) -> usize {
        let leaf: &mut Leaf = &mut bytemuck::cast_slice_mut(lines)[0];
        *leaf = Leaf::EMPTY;
        for (slot, &id) in ids.iter().enumerate() {
            leaf.ids[slot] = id;
            leaf.set_triangle(slot, self.corners(id));
        }
        first
    }
}
