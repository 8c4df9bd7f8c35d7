//! Walks for one thing at a time: a ray, a packet, a point or a box.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use rayshoal_math::lanes::{Float, Simd, UInt};

use super::packing::set_bits;
use super::probe::{Probe, SLACK};
use super::tree::{Link, Node, Tree};
use crate::Aabb;

/// Returned in place of a distance, ends a walk.
pub(crate) const STOP: f32 = -1.0;

/// Each node on the way down leaves at most seven children behind, and a push writes eight.
const STACK: usize = 7 * Tree::MAX_DEPTH + 8;

/// Writes all eight lanes from `top` on.
#[inline(always)]
fn write<E: Simd>(words: &mut [MaybeUninit<u32>; STACK], top: usize, lanes: UInt<E>) {
    for (lane, word) in words[top..top + 8].iter_mut().enumerate() {
        word.write(lanes[lane]);
    }
}

impl Tree {
    /// Calls `visit(leaf, max_distance)` for the leaves that `probe` meets: with `ORDERED`, about
    /// nearest first. `visit` gives the distance beyond which nothing matters any more, or [`STOP`].
    ///
    /// Returns the number of nodes visited, and gives up at `node_budget`.
    #[inline(always)]
    pub fn descend<E: Simd, const ORDERED: bool>(
        &self,
        probe: &Probe<E>,
        mut max_distance: f32,
        node_budget: u32,
        mut visit: impl FnMut(usize, f32) -> f32,
    ) -> u32 {
        let mut links = [MaybeUninit::<u32>::uninit(); STACK];
        let mut entries = [MaybeUninit::<u32>::uninit(); STACK];
        let octant = probe.octant();
        let (mut link, mut top, mut nodes) = (Link::ROOT, 0, 0);
        loop {
            while link.is_node() {
                nodes += 1;
                // SAFETY: the link is the root, or a node link from this tree.
                let node = unsafe {
                    &*self.lines.as_ptr().cast::<u64>().add(link.0 as usize).cast::<Node>()
                };
                let (enter, margin) = probe.test(&node.boxes, max_distance.into());
                let hit = margin.ge(0.0).bits() as u8;
                if hit == 0 {
                    link = Link::END;
                    break;
                }
                let children = UInt::<E>::load(bytemuck::cast_slice(&node.children));
                let (first, rest) =
                    (node.children[hit.trailing_zeros() as usize % 8], hit & (hit - 1));
                if !ORDERED {
                    write(&mut links, top, children.permute(set_bits(rest)));
                    top += rest.count_ones() as usize;
                    link = first;
                } else if rest == 0 {
                    // Most nodes have one child hit, and a branch lets the processor run ahead.
                    link = first;
                } else {
                    let order = node.far_to_near(octant);
                    let hit =
                        Float::from_bits(margin.to_bits().permute(order)).ge(0.0).bits() as u8;
                    let picks = order.permute(set_bits(hit));
                    write(&mut links, top, children.permute(picks));
                    write(&mut entries, top, enter.to_bits().permute(picks));
                    top += rest.count_ones() as usize;
                    // SAFETY: the nearest child was just written there.
                    link = Link(unsafe { links[top].assume_init() });
                }
            }
            if nodes >= node_budget {
                return node_budget;
            }
            if link != Link::END {
                max_distance = visit(link.number(), max_distance);
                if max_distance < 0.0 {
                    return nodes;
                }
            }
            link = loop {
                let Some(below) = top.checked_sub(1) else { return nodes };
                top = below;
                // SAFETY: with `ORDERED`, every entry below the old top was written.
                let enter = ORDERED.then(|| f32::from_bits(unsafe { entries[top].assume_init() }));
                if enter.is_none_or(|enter| enter <= max_distance * SLACK) {
                    // SAFETY: so was every link.
                    break Link(unsafe { links[top].assume_init() });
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
        self.search_below(Link::ROOT, measure, limit, visit)
    }

    fn search_below(
        &self,
        link: Link,
        measure: &impl Fn(&Aabb) -> f64,
        mut limit: f64,
        visit: &mut impl FnMut(usize, f64) -> f64,
    ) -> f64 {
        let (mut children, mut count) = ([(0.0, Link::END); 8], 0);
        for (child, bounds) in self.node(link).used() {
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
