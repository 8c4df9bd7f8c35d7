//! Many rays, walked in turns.
//!
//! One ray alone waits on mispredicted branches and cache misses. Here each ray has its own stack
//! and sits on one of two lists: at a node, or at a leaf. A pass moves every ray on a list one
//! step without a branch, and as the rays are independent, the processor overlaps their steps.
//! It can only look so far ahead, so each step is cut into short loops.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt, prefetch};

use super::packing::set_bits;
use super::probe::{Probe, SLACK, Slopes};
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

    /// Writes the lanes in `keep` from place `at` on, and says how many they are.
    #[inline(always)]
    fn put<E: Simd>(&mut self, at: usize, keep: u8, rays: UInt<E>, links: UInt<E>) -> usize {
        let (picks, at) = (set_bits(keep), at.min(STREAM_RAYS));
        rays.permute(picks).store(&mut self.rays[at..]);
        links.permute(picks).store(&mut self.links[at..]);
        keep.count_ones() as usize
    }
}

/// What the first half of a step hands to the second, for a group of rays.
#[repr(C, align(64))]
struct Tested {
    order: [[u32; 8]; GROUP],
    enter: [[u32; 8]; GROUP],
    distances: [[f32; 8]; STREAM_RAYS],
    hit: [u8; GROUP],
}

/// Nodes are tested for this many rays before their children are pushed.
const GROUP: usize = 32;

/// How many places down a list to fetch ahead.
const AHEAD: usize = 8;

/// The walk of up to [`STREAM_RAYS`] rays, each through its own tree.
///
/// The unchecked reads rest on this: a listed ray is on one list once, its link and the links on
/// its stack come from its own tree, and its stack has room for that tree's depth.
pub(crate) struct Stream<'a> {
    slopes: [[f32; STREAM_RAYS]; 6],
    pub min_distance: [f32; STREAM_RAYS],
    pub max_distance: [f32; STREAM_RAYS],
    octants: [u32; STREAM_RAYS],
    trees: [*const Line; STREAM_RAYS],
    /// Indices into `stacks`.
    tops: [u32; STREAM_RAYS],
    /// For each ray, `stack_size` links and then the distances at which it enters them.
    stacks: Vec<u32>,
    stack_size: usize,
    max_depth: usize,
    at_nodes: List,
    at_leaves: List,
    tested: Tested,
    admitted: usize,
    borrow: PhantomData<&'a Tree>,
}

// SAFETY: the pointers stand for shared borrows of trees, which are `Sync`.
unsafe impl Send for Stream<'_> {}

impl<'a> Stream<'a> {
    /// A stream for trees of up to this depth.
    pub fn new(max_depth: usize) -> Box<Self> {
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
            octants: [0; STREAM_RAYS],
            trees: [std::ptr::null(); STREAM_RAYS],
            tops: [0; STREAM_RAYS],
            stacks,
            stack_size,
            max_depth,
            at_nodes: List::EMPTY,
            at_leaves: List::EMPTY,
            tested: Tested {
                order: [[0; 8]; GROUP],
                enter: [[0; 8]; GROUP],
                hit: [0; GROUP],
                distances: [[0.0; 8]; STREAM_RAYS],
            },
            admitted: 0,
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
        slopes.octant().store(&mut self.octants[first..]);
        for lane in 0..S::LANES {
            let tree = tree_of_lane(lane);
            assert!(tree.depth <= self.max_depth, "the stacks are too short for this tree");
            self.trees[first + lane] = tree.lines.as_ptr();
        }
        let list = &mut self.at_nodes;
        numbers.compress(live).store(&mut list.rays[list.len..]);
        UInt::<S>::from(Link::ROOT.0).store(&mut list.links[list.len..]);
        list.len += live.count();
    }

    /// Moves rays down until a good share of them are at leaves. False once all have finished.
    ///
    /// With `ORDERED`, each ray meets its leaves about nearest first; without, steps are cheaper.
    #[inline(always)]
    pub fn advance<E: Simd, const ORDERED: bool>(&mut self) -> bool {
        while self.at_nodes.len > self.at_leaves.len {
            let count = self.at_nodes.len.min(STREAM_RAYS);
            for first in (0..count).step_by(GROUP) {
                let group = first..count.min(first + GROUP);
                self.test_nodes::<E, ORDERED>(group.clone());
                self.push_children::<E, ORDERED>(group);
            }
            self.pop_and_file::<E, true>();
        }
        self.at_leaves.len > 0
    }

    #[inline(always)]
    fn test_nodes<E: Simd, const ORDERED: bool>(&mut self, group: Range<usize>) {
        for i in group {
            self.prefetch(&self.at_nodes, i + AHEAD, Node::LINES);
            let (ray, node) = self.node_of(i);
            let mut slopes = Slopes::<E>::zeroed();
            for (word, column) in slopes.words_mut().iter_mut().zip(&self.slopes) {
                *word = Float::from(column[ray]).to_bits();
            }
            let probe = Probe::ray(slopes, self.min_distance[ray].into());
            let (enter, mut margin) = probe.test(&node.boxes, self.max_distance[ray].into());
            if ORDERED {
                let order = node.far_to_near::<E>(self.octants[ray].into());
                margin = Float::from_bits(margin.to_bits().permute(order));
                order.store(&mut self.tested.order[i % GROUP]);
                enter.to_bits().store(&mut self.tested.enter[i % GROUP]);
            }
            self.tested.hit[i % GROUP] = margin.ge(0.0).bits() as u8;
        }
    }

    #[inline(always)]
    fn push_children<E: Simd, const ORDERED: bool>(&mut self, group: Range<usize>) {
        let (stacks, stack_size) = (self.stacks.as_mut_ptr(), self.stack_size);
        for i in group {
            let ((ray, node), hit) = (self.node_of(i), self.tested.hit[i % GROUP]);
            let (top, mut picks) = (self.tops[ray] as usize, set_bits::<E>(hit));
            // SAFETY: each node above this one left at most seven entries, so eight more fit.
            unsafe {
                if ORDERED {
                    picks = UInt::load(&self.tested.order[i % GROUP]).permute(picks);
                    write(
                        stacks.add(top + stack_size),
                        UInt::load(&self.tested.enter[i % GROUP]).permute(picks),
                    );
                }
                write(
                    stacks.add(top),
                    UInt::load(bytemuck::cast_slice(&node.children)).permute(picks),
                );
            }
            self.tops[ray] += hit.count_ones();
        }
    }

    #[inline(always)]
    fn prefetch(&self, list: &List, i: usize, lines: usize) {
        let start = self.trees[list.rays[i] as usize % STREAM_RAYS]
            .wrapping_add(Link(list.links[i]).number());
        for line in 0..lines {
            prefetch(start.wrapping_add(line));
        }
    }

    /// The ray at a place in the list of those at nodes, and its node.
    #[inline(always)]
    fn node_of(&self, i: usize) -> (usize, &'a Node) {
        let ray = self.at_nodes.rays[i] as usize % STREAM_RAYS;
        // SAFETY: the link is a node link of this ray's tree, which is the node's offset in words.
        (ray, unsafe {
            &*self.trees[ray].cast::<u64>().add(self.at_nodes.links[i] as usize).cast()
        })
    }

    /// The rays that are at leaves, and the links to those leaves. A vector may be read past `len`.
    #[inline(always)]
    pub fn waiting(&self) -> (&[u32], &[u32], usize) {
        (&self.at_leaves.rays, &self.at_leaves.links, self.at_leaves.len)
    }

    /// Sends the rays at leaves, which each take `leaf_lines`, on their way.
    ///
    /// `test(ray, leaf, min_distance, max_distance)` gives a distance for each slot, infinite for a
    /// miss. Where one is not, `hit(ray, leaf, distances)` gives the ray's new
    /// `max_distance`; without `ORDERED`, zero ends the ray.
    #[inline(always)]
    pub fn visit_leaves<E: Simd, const ORDERED: bool>(
        &mut self,
        leaf_lines: usize,
        test: impl Fn(usize, LeafAt<'a>, f32, f32) -> Float<E>,
        mut hit: impl FnMut(usize, LeafAt<'a>, Float<E>) -> f32,
    ) {
        let waiting = self.at_leaves.len.min(STREAM_RAYS);
        for i in 0..waiting {
            self.prefetch(&self.at_leaves, i + AHEAD, leaf_lines);
            let (ray, leaf) = self.leaf_of(i);
            test(ray, leaf, self.min_distance[ray], self.max_distance[ray])
                .store(&mut self.tested.distances[i]);
        }
        let (mut passed, mut count) = ([0u8; STREAM_RAYS], 0);
        for i in 0..waiting {
            passed[count % STREAM_RAYS] = i as u8;
            count +=
                usize::from(Float::<E>::load(&self.tested.distances[i]).lt(f32::INFINITY).any());
        }
        let passed = &passed[..count];
        for &i in passed {
            let (ray, leaf) = self.leaf_of(i.into());
            self.max_distance[ray] =
                hit(ray, leaf, Float::load(&self.tested.distances[usize::from(i)]));
        }
        for &i in passed {
            let (ray, _) = self.leaf_of(i.into());
            self.drop_beyond::<E, ORDERED>(ray);
        }
        self.pop_and_file::<E, false>();
    }

    #[inline(always)]
    fn leaf_of(&self, i: usize) -> (usize, LeafAt<'a>) {
        let ray = self.at_leaves.rays[i] as usize % STREAM_RAYS;
        (
            ray,
            LeafAt {
                tree: self.trees[ray],
                link: Link(self.at_leaves.links[i]),
                borrow: PhantomData,
            },
        )
    }

    /// Takes what lies past a ray's end off its stack.
    #[inline(always)]
    fn drop_beyond<E: Simd, const ORDERED: bool>(&mut self, ray: usize) {
        let (top, end) = (self.tops[ray], self.max_distance[ray]);
        if !ORDERED {
            let floor = (ray * 2 * self.stack_size + FLOOR) as u32;
            self.tops[ray] = std::hint::select_unpredictable(end > 0.0, top, floor);
            return;
        }
        // SAFETY: a ray that has not finished has the whole floor below its top. The floor's
        // distances are zero, so it is always kept. Entries further down are rare, and harmless.
        unsafe {
            let links = self.stacks.as_mut_ptr().add(top as usize - 8);
            let entries = links.add(self.stack_size);
            let keep = (!Float::from_bits(read::<E>(entries)).gt(end.abs() * SLACK)).bits() as u8;
            let picks = set_bits::<E>(keep);
            write(links, read::<E>(links).permute(picks));
            write(entries, read::<E>(entries).permute(picks));
            self.tops[ray] = top - keep.count_zeros();
        }
    }

    /// Pops the next link of each ray on one list, and then the ray stays, moves over, or is done.
    #[inline(always)]
    fn pop_and_file<E: Simd, const AT_NODES: bool>(&mut self) {
        let (list, stays, other, moves) = match AT_NODES {
            true => (&mut self.at_nodes, Link::NODE, &mut self.at_leaves, Link::LEAF),
            false => (&mut self.at_leaves, Link::LEAF, &mut self.at_nodes, Link::NODE),
        };
        let (count, stacks) = (list.len.min(STREAM_RAYS), &self.stacks[..]);
        for i in 0..count {
            let ray = list.rays[i] as usize % STREAM_RAYS;
            self.tops[ray] -= 1;
            // SAFETY: a ray that has not finished has the whole floor below its top.
            list.links[i] = unsafe { *stacks.get_unchecked(self.tops[ray] as usize) };
        }
        let (mut stayed, mut moved) = (0, other.len);
        for first in (0..count).step_by(8) {
            let (rays, links) =
                (UInt::<E>::load(&list.rays[first..]), UInt::load(&list.links[first..]));
            let live = ((1u32 << (count - first).min(8)) - 1) as u8;
            stayed +=
                list.put(stayed, (links & Link::KIND).eq(stays).bits() as u8 & live, rays, links);
            moved +=
                other.put(moved, (links & Link::KIND).eq(moves).bits() as u8 & live, rays, links);
        }
        (list.len, other.len) = (stayed, moved);
    }
}

/// # Safety
///
/// Eight words from `start` must lie within the stacks.
#[inline(always)]
unsafe fn read<E: Simd>(start: *const u32) -> UInt<E> {
    // SAFETY: the caller vouches for the range.
    UInt::load(unsafe { &*start.cast::<[u32; 8]>() })
}

/// # Safety
///
/// As for [`read`].
#[inline(always)]
unsafe fn write<E: Simd>(start: *mut u32, words: UInt<E>) {
    // SAFETY: the caller vouches for the range.
    words.store(unsafe { &mut *start.cast::<[u32; 8]>() });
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
