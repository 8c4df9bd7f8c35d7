//! Walks for one thing at a time: a ray, a packet, a point or a box.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use rayshoal_math::lanes::{Float, Simd, UInt};

use super::probe::{Probe, SLACK};
use super::tree::{Link, Node, Tree};
use crate::Aabb;

/// Returned in place of a distance, ends a walk.
pub(crate) const STOP: f32 = -1.0;

/// Each node on the way down leaves at most seven children behind, and a push writes eight.
const STACK: usize = 7 * Tree::MAX_DEPTH + 8;

impl Tree {
    /// Calls `visit(leaf, max_distance)` for the leaves that `probe` meets, about nearest first.
    /// `visit` gives the distance beyond which nothing matters any more, or [`STOP`].
    ///
    /// Returns the number of nodes visited, and gives up at `node_budget`.
    #[inline(always)]
    pub fn descend<E: Simd>(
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
            if link.is_node() {
                nodes += 1;
                // SAFETY: the link is the root, or a node link from this tree.
                let node = unsafe {
                    &*self.lines.as_ptr().cast::<u64>().add(link.0 as usize).cast::<Node>()
                };
                let (enter, margin) = probe.test(&node.boxes, max_distance.into());
                let hit = margin.ge(0.0).bits();
                if hit != 0 {
                    // Most nodes have one child hit, and a branch lets the processor run ahead.
                    link = node.children[hit.trailing_zeros() as usize % 8];
                    let rest = hit & (hit - 1);
                    if rest == 0 {
                        continue;
                    }
                    if rest & (rest - 1) == 0 {
                        let (a, b) =
                            (hit.trailing_zeros() as usize % 8, rest.trailing_zeros() as usize % 8);
                        let (near, far) = if enter[a] < enter[b] { (a, b) } else { (b, a) };
                        links[top].write(node.children[far].0);
                        entries[top].write(enter[far].to_bits());
                        (link, top) = (node.children[near], top + 1);
                        continue;
                    }
                    let order = node.far_to_near(octant);
                    let (order, count) = (
                        order.compress(Float::from_bits(margin.to_bits().permute(order)).ge(0.0)),
                        hit.count_ones() as usize,
                    );
                    let children =
                        UInt::<E>::load(bytemuck::cast_slice(&node.children)).permute(order);
                    let enter = enter.to_bits().permute(order);
                    let (links, entries) = (&mut links[top..top + 8], &mut entries[top..top + 8]);
                    for lane in 0..8 {
                        links[lane].write(children[lane]);
                        entries[lane].write(enter[lane]);
                    }
                    top += count;
                }
                if nodes >= node_budget {
                    return node_budget;
                }
            } else if link != Link::END {
                max_distance = visit(link.number(), max_distance);
                if max_distance < 0.0 {
                    return nodes;
                }
            }
            link = loop {
                let Some(below) = top.checked_sub(1) else { return nodes };
                top = below;
                // SAFETY: every entry below the old top was written.
                let (link, enter) =
                    unsafe { (links[top].assume_init(), entries[top].assume_init()) };
                if f32::from_bits(enter) <= max_distance * SLACK {
                    break Link(link);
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
