//! Triangle meshes, and the three ways that rays go through them.

mod input;
mod instance_rays;
mod packet;
mod single;
pub(crate) mod stream;
mod triangle;

use std::sync::Arc;

use input::{Input, has_area};
pub(crate) use instance_rays::InstanceRays;
use triangle::Leaf;
pub(crate) use triangle::distances_to_planes;

use crate::aabb::Aabb;
use crate::bvh::{Bvh, Preset, Statistics};
use crate::error::Error;
use crate::ray::NONE;
use crate::{limits, parallel};

/// Triangles in a BVH. Put it in a [`World`](crate::World) to query it.
///
/// It keeps its own copy of the corners, so the slices that it was made from can be dropped.
/// Cloning it is cheap: clones share one BVH until one of them is [refitted](Mesh::refit).
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub(crate) bvh: Arc<Bvh>,
    is_vast: bool,
    preset: Preset,
    /// How many triangles it was given, and which of them were left out for having no area.
    triangle_count: usize,
    degenerate: Arc<[u32]>,
}

impl Mesh {
    /// The largest coordinate of a vertex. The triangle test multiplies three of them.
    pub const MAX_COORDINATE: f32 = limits::MAX_VERTEX_COORDINATE;

    /// Builds a mesh that is quick to trace. Triangles that are points or lines are ignored.
    ///
    /// The same input gives the same tree on any number of threads.
    ///
    /// # Errors
    ///
    /// If an index is out of range, a vertex in use is NaN or too large, or there are more than
    /// [`BoxTree::MAX_ITEMS`](crate::BoxTree::MAX_ITEMS) triangles.
    pub fn new(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Self::with_preset(positions, triangles, Preset::default())
    }

    /// As [`Mesh::new`], with a choice of what to be quick at.
    pub fn with_preset(
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
        preset: Preset,
    ) -> Result<Self, Error> {
        let input = Input { positions, triangles };
        let (refs, degenerate) = input.refs()?;
        Ok(Self {
            bvh: Arc::new(Bvh::build(refs, &input, preset)),
            is_vast: false,
            preset,
            triangle_count: triangles.len(),
            degenerate: degenerate.into(),
        })
    }

    /// Marks a mesh whose triangles dwarf the things near them, as those of a ground plane do.
    ///
    /// A distance in `f32` is off by up to 4e-7 of its triangle's size, and rays that leave a hit
    /// start that far away. A vast mesh finds distances in `f64`, which can halve the speed of
    /// rays.
    #[must_use]
    pub fn vast(self) -> Self {
        Self { is_vast: true, ..self }
    }

    /// Whether it was marked by [`Mesh::vast`].
    #[inline(always)]
    pub fn is_vast(&self) -> bool {
        self.is_vast
    }

    /// Whether the two hold one BVH between them, as a mesh and its clone do, vast or not.
    pub fn shares_tree_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bvh, &other.bvh)
    }

    /// Follows vertices that have moved, several times faster than building anew.
    ///
    /// The tree keeps its shape, so queries slow down as triangles stray from their old
    /// neighbours. It is built anew if the number of triangles changed or one gained an area.
    /// A tree that is shared is copied first, so clones keep their form.
    ///
    /// # Errors
    ///
    /// As [`Mesh::new`]. The mesh is then unchanged.
    pub fn refit(&mut self, positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<(), Error> {
        let input = Input { positions, triangles };
        let check =
            |first, chunk: &mut [()]| (first..first + chunk.len()).try_for_each(|i| input.check(i));
        parallel::map_reduce(&mut vec![(); triangles.len()], 0, &check, &Result::and)?;
        if triangles.len() != self.triangle_count
            || self.degenerate.iter().any(|&id| has_area(input.corners(id)))
        {
            let rebuilt = Self::with_preset(positions, triangles, self.preset)?;
            *self = Self { is_vast: self.is_vast, ..rebuilt };
            return Ok(());
        }
        Arc::make_mut(&mut self.bvh).refit(&|leaf: &mut Leaf| {
            let mut bounds = Aabb::EMPTY;
            for slot in (0..8).take(leaf.ids.iter().take_while(|&&id| id != NONE).count()) {
                let corners = input.corners(leaf.ids[slot]);
                bounds = bounds.union(&Aabb::around(corners));
                leaf.set_triangle(
                    slot,
                    if has_area(corners) { corners } else { [[f32::NAN; 3]; 3] },
                );
            }
            bounds
        });
        Ok(())
    }

    /// How many triangles it was made from.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// The box around its triangles.
    pub fn bounds(&self) -> Aabb {
        *self.bvh.bounds()
    }

    /// The shape and size of its tree.
    pub fn statistics(&self) -> Statistics {
        let mut statistics = self.bvh.statistics();
        statistics.bytes += size_of::<Self>() + size_of::<Bvh>() + size_of_val(&*self.degenerate);
        statistics
    }

    /// Checks that every triangle is in the tree, that boxes nest, and that each leaf's box holds
    /// its triangles or, where a spatial split clipped them, a part of each.
    ///
    /// # Errors
    ///
    /// Only through a bug in this crate.
    pub fn validate(&self) -> Result<(), Error> {
        self.bvh.validate(|line, bounds| {
            self.triangles_in(line).map(|(_, corners)| Aabb::around(corners)).all(|own| {
                bounds.contains(&own) || self.has_spatial_splits() && bounds.overlaps(&own)
            })
        })?;
        let mut ids = self.degenerate.to_vec();
        self.bvh
            .for_each_leaf(|line| ids.extend(self.leaf(line).ids.iter().filter(|&&id| id != NONE)));
        ids.sort_unstable();
        ids.dedup();
        match ids.into_iter().eq(0..self.triangle_count as u32) {
            true => Ok(()),
            false => Err(Error::Damaged("a triangle is missing".to_owned())),
        }
    }

    /// Whether a triangle may be in several leaves.
    pub(crate) fn has_spatial_splits(&self) -> bool {
        self.preset == Preset::QuickToTrace
    }

    #[inline(always)]
    fn leaf(&self, line: usize) -> &Leaf {
        self.bvh.at(line)
    }

    /// The number and corners of the triangle that a hit's `primitive` stands for.
    #[inline(always)]
    pub(crate) fn triangle_at(&self, primitive: u32) -> (u32, [[f32; 3]; 3]) {
        let (leaf, slot) = (self.leaf(primitive as usize / 8), primitive as usize % 8);
        (leaf.ids[slot], leaf.triangle(slot))
    }

    /// By triangle, a `primitive` that stands for it, unless it has no area.
    pub(crate) fn primitives(&self) -> Vec<Option<u32>> {
        let mut primitives = vec![None; self.triangle_count];
        self.bvh.for_each_leaf(|line| {
            let leaf = self.leaf(line);
            for slot in leaf.slots() {
                primitives[leaf.ids[slot] as usize] = Some(primitive(line, slot));
            }
        });
        primitives
    }

    /// The number and corners of each triangle in a leaf.
    pub(crate) fn triangles_in(&self, line: usize) -> impl Iterator<Item = (u32, [[f32; 3]; 3])> {
        self.leaf(line).slots().map(move |slot| self.triangle_at(primitive(line, slot)))
    }
}

/// A hit's `primitive`: one slot of the leaf that starts at `line`.
#[inline(always)]
fn primitive(line: usize, slot: usize) -> u32 {
    (line * 8 + slot) as u32
}
