//! Stack traversal, for one thing at a time: a ray, a packet, a point or a box.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use rayshoal_math::lanes::{Float, Simd, UInt};

use super::compaction::set_bits;
use super::layout::{Bvh, NodeRef, RawBvh};
use super::traversal_ray::{SLACK, TraversalRay};
use crate::aabb::Aabb;

/// Returned in place of a distance, ends a traversal.
pub(crate) const STOP: f32 = -1.0;

/// Each node on the way down leaves at most seven children behind, and a push writes eight.
const STACK: usize = 7 * Bvh::MAX_DEPTH + 8;

/// Writes all eight lanes from `top` on.
#[inline(always)]
fn write<E: Simd>(words: &mut [MaybeUninit<u32>; STACK], top: usize, lanes: UInt<E>) {
    for (lane, word) in words[top..top + 8].iter_mut().enumerate() {
        word.write(lanes[lane]);
    }
}

impl Bvh {
    /// Calls `visit(leaf, max_distance)` for the leaves that `ray` hits: with `ORDERED`, about
    /// nearest first. `visit` gives the new `max_distance`, or [`STOP`].
    ///
    /// Returns the number of nodes visited, and gives up at `node_budget`.
    #[inline(always)]
    pub fn traverse<E: Simd, const ORDERED: bool>(
        &self,
        ray: &TraversalRay<E>,
        mut max_distance: f32,
        node_budget: u32,
        mut visit: impl FnMut(usize, f32) -> f32,
    ) -> u32 {
        let mut node_refs = [MaybeUninit::<u32>::uninit(); STACK];
        let mut entries = [MaybeUninit::<u32>::uninit(); STACK];
        let octant = ray.octant();
        let (mut node_ref, mut top, mut nodes) = (NodeRef::ROOT, 0, 0);
        loop {
            while node_ref.is_node() {
                nodes += 1;
                // SAFETY: it is the root or a child from this BVH, and it is a node.
                let node = unsafe { RawBvh::new(&self.lines).node(node_ref) };
                let (enter, margin) = ray.test(&node.boxes, max_distance.into());
                let hit = margin.ge(0.0).bits() as u8;
                if hit == 0 {
                    node_ref = NodeRef::END;
                    break;
                }
                let children = UInt::<E>::load(bytemuck::cast_slice(&node.children));
                let (first, rest) =
                    (node.children[hit.trailing_zeros() as usize % 8], hit & (hit - 1));
                if !ORDERED {
                    write(&mut node_refs, top, children.permute(set_bits(rest)));
                    top += rest.count_ones() as usize;
                    node_ref = first;
                } else if rest == 0 {
                    // Most nodes have one child hit, and a branch lets the processor run ahead.
                    node_ref = first;
                } else {
                    let order = node.far_to_near(octant);
                    let hit =
                        Float::from_bits(margin.to_bits().permute(order)).ge(0.0).bits() as u8;
                    // The pops below read only what is pushed here.
                    debug_assert_eq!(hit.count_ones(), rest.count_ones() + 1);
                    let picks = order.permute(set_bits(hit));
                    write(&mut node_refs, top, children.permute(picks));
                    write(&mut entries, top, enter.to_bits().permute(picks));
                    top += rest.count_ones() as usize;
                    // SAFETY: the nearest child was just written there.
                    node_ref = NodeRef(unsafe { node_refs[top].assume_init() });
                }
            }
            if nodes >= node_budget {
                return node_budget;
            }
            if node_ref != NodeRef::END {
                max_distance = visit(node_ref.number(), max_distance);
                if max_distance < 0.0 {
                    return nodes;
                }
            }
            node_ref = loop {
                let Some(below) = top.checked_sub(1) else { return nodes };
                top = below;
                // SAFETY: with `ORDERED`, every entry below the old top was written.
                let enter = ORDERED.then(|| f32::from_bits(unsafe { entries[top].assume_init() }));
                if enter.is_none_or(|enter| enter <= max_distance * SLACK) {
                    // SAFETY: so was every `NodeRef`.
                    break NodeRef(unsafe { node_refs[top].assume_init() });
                }
            };
        }
    }

    /// Calls `visit(leaf, limit)` for the leaves whose boxes `measure` puts within the limit,
    /// least first. `visit` gives the new limit.
    pub fn search(
        &self,
        measure: &impl Fn(&Aabb) -> f64,
        limit: f64,
        visit: &mut impl FnMut(usize, f64) -> f64,
    ) -> f64 {
        self.search_below(NodeRef::ROOT, measure, limit, visit)
    }

    fn search_below(
        &self,
        node_ref: NodeRef,
        measure: &impl Fn(&Aabb) -> f64,
        mut limit: f64,
        visit: &mut impl FnMut(usize, f64) -> f64,
    ) -> f64 {
        let (mut children, mut count) = ([(0.0, NodeRef::END); 8], 0);
        for (child, bounds) in self.node(node_ref).used() {
            children[count] = (measure(&bounds), child);
            count += usize::from(children[count].0 <= limit);
        }
        children[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(measured, child) in &children[..count] {
            if measured <= limit {
                limit = match child.is_node() {
                    true => self.search_below(child, measure, limit, visit),
                    false => visit(child.number(), limit),
                };
            }
        }
        limit
    }
}
