//! Many rays, walked in turns.
//!
//! One ray alone waits on mispredicted branches and cache misses. Here each ray has its own stack
//! and sits on one of two lists: at a node, or at a leaf. A pass moves every ray on a list one
//! step without a branch, and as the rays are independent, the processor overlaps their steps.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use bytemuck::Pod;
use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt, prefetch};

use super::probe::{Octant, Probe, SLACK, Slopes};
use super::tree::{Line, Link, Node, Tree};
use crate::ray::Rays;

/// How many rays walk together. Their state should stay in the first-level cache.
pub(crate) const STREAM_RAYS: usize = 256;

/// Each stack starts with this many ends, so that a vector can always be read below its top.
const FLOOR: usize = 8;

/// Rays and where each is. A vector may be written past the end.
struct List {
    rays: [u32; STREAM_RAYS + 16],
    links: [u32; STREAM_RAYS + 16],
    len: usize,
}

impl List {
    const EMPTY: Self = Self { rays: [0; STREAM_RAYS + 16], links: [0; STREAM_RAYS + 16], len: 0 };

    #[inline(always)]
    fn push<S: Simd>(&mut self, keep: Mask<S>, rays: UInt<S>, links: UInt<S>) {
        rays.compress(keep).store(&mut self.rays[self.len..]);
        links.compress(keep).store(&mut self.links[self.len..]);
        self.len += keep.count();
    }
}

/// The walk of up to [`STREAM_RAYS`] rays, each through its own tree.
///
/// The unchecked reads rest on this: a listed ray is on one list once, its link and the links on
/// its stack come from its own tree, and its stack has room for that tree's depth.
pub(crate) struct Stream<'a> {
    slopes: [[f32; STREAM_RAYS]; 6],
    pub min_distance: [f32; STREAM_RAYS],
    pub max_distance: [f32; STREAM_RAYS],
    octants: [Octant; STREAM_RAYS],
    trees: [*const Line; STREAM_RAYS],
    /// Indices into `stacks`.
    tops: [u32; STREAM_RAYS],
    /// For each ray, `stack_size` links and then the distances at which it enters them.
    stacks: Vec<u32>,
    stack_size: usize,
    max_depth: usize,
    at_nodes: List,
    at_leaves: List,
    admitted: usize,
    prefetches: bool,
    borrow: PhantomData<&'a Tree>,
}

// SAFETY: the pointers stand for shared borrows of trees, which are `Sync`.
unsafe impl Send for Stream<'_> {}

impl<'a> Stream<'a> {
    /// A stream for trees of up to this depth, which together hold this many bytes.
    pub fn new(max_depth: usize, bytes: usize) -> Box<Self> {
        // An odd number of cache lines for each ray spreads the stacks over the cache's sets.
        let stack_size = (FLOOR + 7 * max_depth + 8).next_multiple_of(16) + 8;
        let mut stacks = vec![0; 2 * stack_size * STREAM_RAYS];
        for stack in stacks.chunks_exact_mut(2 * stack_size) {
            stack[..FLOOR].fill(Link::END.0);
        }
        Box::new(Self {
            slopes: [[0.0; STREAM_RAYS]; 6],
            min_distance: [0.0; STREAM_RAYS],
            max_distance: [0.0; STREAM_RAYS],
            octants: [Octant::new(0); STREAM_RAYS],
            trees: [std::ptr::null(); STREAM_RAYS],
            tops: [0; STREAM_RAYS],
            stacks,
            stack_size,
            max_depth,
            at_nodes: List::EMPTY,
            at_leaves: List::EMPTY,
            admitted: 0,
            prefetches: bytes > 1 << 19,
            borrow: PhantomData,
        })
    }

    /// Forgets all rays.
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.admitted, self.at_nodes.len, self.at_leaves.len) = (0, 0, 0);
    }

    /// The number that the next ray will get.
    #[inline(always)]
    pub fn admitted(&self) -> usize {
        self.admitted
    }

    /// Gives the next `S::LANES` numbers to `rays`, and starts the `live` ones at their roots.
    #[inline(always)]
    pub fn admit<S: Simd>(
        &mut self,
        rays: &Rays<S>,
        slopes: &Slopes<S>,
        live: Mask<S>,
        tree_of_lane: impl Fn(usize) -> &'a Tree,
    ) {
        let first = self.admitted;
        self.admitted += S::LANES;
        for (column, &word) in self.slopes.iter_mut().zip(slopes.words()) {
            Float::from_bits(word).store(&mut column[first..]);
        }
        rays.min_distance.store(&mut self.min_distance[first..]);
        rays.max_distance.store(&mut self.max_distance[first..]);
        let numbers = UInt::<S>::lane_numbers() + first as u32;
        (numbers * (2 * self.stack_size as u32) + FLOOR as u32).store(&mut self.tops[first..]);
        let octants = slopes.octant();
        for lane in 0..S::LANES {
            let tree = tree_of_lane(lane);
            assert!(tree.depth <= self.max_depth, "the stacks are too short for this tree");
            self.trees[first + lane] = tree.lines.as_ptr();
            self.octants[first + lane] = Octant::new(octants[lane]);
        }
        self.at_nodes.push(live, numbers, Link::ROOT.0.into());
    }

    /// Moves rays down until a good share of them are at leaves. False once all have finished.
    ///
    /// With `ORDERED`, each ray meets its leaves about nearest first; without, steps are cheaper.
    #[inline(always)]
    pub fn advance<E: Simd, const ORDERED: bool>(&mut self) -> bool {
        while self.at_nodes.len > self.at_leaves.len {
            let count = self.at_nodes.len.min(STREAM_RAYS);
            for i in 0..count {
                let ray = self.at_nodes.rays[i] as usize % STREAM_RAYS;
                self.at_nodes.links[i] =
                    self.node_step::<E, ORDERED>(ray, Link(self.at_nodes.links[i])).0;
            }
            Self::file::<E>(&mut self.at_nodes, Link::NODE, &mut self.at_leaves, Link::LEAF);
        }
        self.at_leaves.len > 0
    }

    /// Tests a node's children, pushes those that are hit, and pops.
    #[inline(always)]
    fn node_step<E: Simd, const ORDERED: bool>(&mut self, ray: usize, link: Link) -> Link {
        let mut slopes = Slopes::<E>::zeroed();
        for (word, column) in slopes.words_mut().iter_mut().zip(&self.slopes) {
            *word = Float::from(column[ray]).to_bits();
        }
        let probe = Probe::prepared(slopes, self.octants[ray], self.min_distance[ray].into());
        // SAFETY: the link is a node link of this ray's tree.
        let node = unsafe { &*self.trees[ray].add(link.number()).cast::<Node>() };
        let (enter, margin) = probe.test(&node.boxes, self.max_distance[ray].into());
        let children = UInt::load(bytemuck::cast_slice(&node.children));
        let top = self.tops[ray] as usize;
        // SAFETY: each node above this one left at most seven entries, so eight more fit.
        unsafe {
            if ORDERED {
                let (order, count) = probe.far_to_near(node, margin);
                self.write(top, children.permute(order));
                self.write(top + self.stack_size, enter.to_bits().permute(order));
                self.pop(ray, top + count)
            } else {
                let hit = margin.ge(0.0);
                self.write(top, children.compress(hit));
                self.pop(ray, top + hit.count())
            }
        }
    }

    /// The rays that are at leaves, and the links to those leaves. A vector may be read past `len`.
    #[inline(always)]
    pub fn waiting(&self) -> (&[u32], &[u32], usize) {
        (&self.at_leaves.rays, &self.at_leaves.links, self.at_leaves.len)
    }

    /// Calls `visit(ray, leaf, min_distance, max_distance)` for each ray at a leaf, and sends it
    /// on. `visit` gives the ray's new `max_distance`; without `ORDERED`, a lower one ends the ray.
    #[inline(always)]
    pub fn visit_leaves<E: Simd, const ORDERED: bool>(
        &mut self,
        mut visit: impl FnMut(usize, LeafAt<'a>, f32, f32) -> f32,
    ) {
        for i in 0..self.at_leaves.len.min(STREAM_RAYS) {
            let ray = self.at_leaves.rays[i] as usize % STREAM_RAYS;
            let leaf = LeafAt {
                tree: self.trees[ray],
                link: Link(self.at_leaves.links[i]),
                borrow: PhantomData,
            };
            let before = self.max_distance[ray];
            let after = visit(ray, leaf, self.min_distance[ray], before);
            self.max_distance[ray] = after;
            let mut top = self.tops[ray] as usize;
            // SAFETY: a ray that has not finished has the whole floor below its top. The floor's
            // distances are zero, so it is always kept.
            let next = unsafe {
                if ORDERED {
                    // Drop what lies beyond the hit. Entries further down are rare, and harmless.
                    top -= 8;
                    let (links, entries) =
                        (self.read::<E>(top), self.read::<E>(top + self.stack_size));
                    let keep = !Float::from_bits(entries).gt(after.abs() * SLACK);
                    self.write(top, links.compress(keep));
                    self.write(top + self.stack_size, entries.compress(keep));
                    top += keep.count();
                }
                self.pop(ray, top)
            };
            let ended = !ORDERED && after < before;
            self.at_leaves.links[i] = std::hint::select_unpredictable(ended, Link::END, next).0;
        }
        Self::file::<E>(&mut self.at_leaves, Link::LEAF, &mut self.at_nodes, Link::NODE);
    }

    /// Sorts the rays of a list that has taken a step: they stay, move over, or have finished.
    #[inline(always)]
    fn file<E: Simd>(list: &mut List, stays: u32, other: &mut List, moves: u32) {
        let count = std::mem::take(&mut list.len);
        for first in (0..count).step_by(8) {
            let (rays, links) =
                (UInt::<E>::load(&list.rays[first..]), UInt::load(&list.links[first..]));
            let (live, kind) = (Mask::first(count - first), links & Link::KIND);
            list.push(live & kind.eq(stays), rays, links);
            other.push(live & kind.eq(moves), rays, links);
        }
    }

    /// # Safety
    ///
    /// `top` must be within the ray's stack and not below its floor.
    #[inline(always)]
    unsafe fn pop(&mut self, ray: usize, top: usize) -> Link {
        self.tops[ray] = top as u32 - 1;
        // SAFETY: the caller vouches for `top`.
        let link = Link(unsafe { *self.stacks.get_unchecked(top - 1) });
        if self.prefetches {
            let start = self.trees[ray].wrapping_add(link.number());
            for line in 0..5 {
                prefetch(start.wrapping_add(line));
            }
        }
        link
    }

    /// # Safety
    ///
    /// Eight words from `index` must lie within the stacks.
    #[inline(always)]
    unsafe fn read<E: Simd>(&self, index: usize) -> UInt<E> {
        // SAFETY: the caller vouches for the range.
        UInt::load(unsafe { self.stacks.get_unchecked(index..index + 8) })
    }

    /// # Safety
    ///
    /// As for [`Self::read`].
    #[inline(always)]
    unsafe fn write<E: Simd>(&mut self, index: usize, words: UInt<E>) {
        // SAFETY: the caller vouches for the range.
        words.store(unsafe { self.stacks.get_unchecked_mut(index..index + 8) });
    }
}

/// The leaf that a ray has come to.
#[derive(Clone, Copy)]
pub(crate) struct LeafAt<'a> {
    tree: *const Line,
    link: Link,
    borrow: PhantomData<&'a Tree>,
}

impl<'a> LeafAt<'a> {
    #[inline(always)]
    pub fn number(self) -> usize {
        self.link.number()
    }

    /// # Safety
    ///
    /// The tree's leaves must be `T`s, numbered by their first lines.
    #[inline(always)]
    pub unsafe fn read<T: Pod>(self) -> &'a T {
        // SAFETY: the link is from this tree, and the caller vouches for what it leads to.
        unsafe { &*self.tree.add(self.number()).cast() }
    }
}
