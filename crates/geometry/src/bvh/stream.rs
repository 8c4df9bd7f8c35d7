//! Stream traversal: many incoherent rays take one step each, in turn.
//!
//! ```text
//! give each ray an empty stack, and list it in at_nodes, at the root
//! while either list holds a ray:
//!     while at_nodes is longer than at_leaves:                             advance
//!         for each ray in at_nodes: test its node's eight boxes            test_nodes
//!         for each ray in at_nodes: push the children hit, nearest last    push_children
//!         for each ray in at_nodes: pop                                    pop_and_partition
//!     for each ray in at_leaves: test its leaf's primitives                visit_leaves
//!     for each ray that hit: shorten it, and unstack what lies beyond      cull_stack
//!     for each ray in at_leaves: pop                                       pop_and_partition
//! pop: the top of the ray's stack puts it in at_nodes or at_leaves; with none, it is done
//! ```
//!
//! One ray alone waits on mispredicted branches and cache misses. These loops do not branch on what
//! a ray finds, and the rays are independent, so the processor overlaps their steps. It can only
//! look so far ahead, which is why a step is several short loops. For any-hit queries, children are
//! pushed in no order, and a hit empties the stack.
#![allow(unsafe_code)]

use std::ops::Range;

use bytemuck::Pod;
use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt};

use super::compaction::set_bits;
use super::layout::{Bvh, Node, NodeRef, RawBvh};
use super::traversal_ray::{InverseDirection, SLACK, TraversalRay};
use crate::ray::Rays;

/// How many rays are traversed together. Their state should stay in the first-level cache.
pub(crate) const STREAM_RAYS: usize = 256;

/// Each stack starts with this many [`NodeRef::END`]s, so that a vector can always be read below
/// its top.
const SENTINELS: usize = 8;

/// Rays and where each is. A vector may be written past the end.
struct List {
    rays: [u32; STREAM_RAYS + 16],
    node_refs: [u32; STREAM_RAYS + 16],
    len: usize,
}

impl List {
    const EMPTY: Self =
        Self { rays: [0; STREAM_RAYS + 16], node_refs: [0; STREAM_RAYS + 16], len: 0 };

    /// Writes the lanes in `keep` from place `at` on, and says how many they are.
    #[inline(always)]
    fn put<E: Simd>(&mut self, at: usize, keep: u8, rays: UInt<E>, node_refs: UInt<E>) -> usize {
        let (picks, at) = (set_bits(keep), at.min(STREAM_RAYS));
        rays.permute(picks).store(&mut self.rays[at..]);
        node_refs.permute(picks).store(&mut self.node_refs[at..]);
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

/// The traversal of up to [`STREAM_RAYS`] rays, each through its own BVH.
///
/// The unchecked reads rest on this: a listed ray is on one list once, its `NodeRef` and those on
/// its stack come from its own BVH, and its stack has room for that BVH's depth.
pub(crate) struct Stream<'a> {
    inverse: [[f32; STREAM_RAYS]; 6],
    pub min_distance: [f32; STREAM_RAYS],
    pub max_distance: [f32; STREAM_RAYS],
    octants: [u32; STREAM_RAYS],
    bvhs: [RawBvh<'a>; STREAM_RAYS],
    /// Indices into `stacks`.
    tops: [u32; STREAM_RAYS],
    /// For each ray, `stack_size` `NodeRef`s and then the distances at which it enters them.
    stacks: Vec<u32>,
    stack_size: usize,
    max_depth: usize,
    at_nodes: List,
    at_leaves: List,
    tested: Tested,
    ray_count: usize,
}

impl<'a> Stream<'a> {
    /// A stream for BVHs of up to this depth.
    pub fn new(max_depth: usize) -> Box<Self> {
        // An odd number of cache lines for each ray spreads the stacks over the cache's sets.
        let stack_size = (SENTINELS + 7 * max_depth + 8).next_multiple_of(16) + 8;
        let mut stacks = vec![0; 2 * stack_size * STREAM_RAYS];
        for stack in stacks.chunks_exact_mut(2 * stack_size) {
            stack[..SENTINELS].fill(NodeRef::END.0);
        }
        Box::new(Self {
            inverse: [[0.0; STREAM_RAYS]; 6],
            min_distance: [0.0; STREAM_RAYS],
            max_distance: [0.0; STREAM_RAYS],
            octants: [0; STREAM_RAYS],
            bvhs: [RawBvh::new(&[]); STREAM_RAYS],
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
            ray_count: 0,
        })
    }

    /// Forgets all rays.
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.ray_count, self.at_nodes.len, self.at_leaves.len) = (0, 0, 0);
    }

    /// The number that the next ray will get.
    #[inline(always)]
    pub fn ray_count(&self) -> usize {
        self.ray_count
    }

    /// Gives the next `S::LANES` numbers to `rays`, and starts the `live` ones at their roots.
    #[inline(always)]
    pub fn add_rays<S: Simd>(
        &mut self,
        rays: &Rays<S>,
        inverse: &InverseDirection<S>,
        live: Mask<S>,
        bvh_of_lane: impl Fn(usize) -> &'a Bvh,
    ) {
        let first = self.ray_count;
        self.ray_count += S::LANES;
        for (column, &word) in self.inverse.iter_mut().zip(inverse.words()) {
            Float::from_bits(word).store(&mut column[first..]);
        }
        rays.min_distance.store(&mut self.min_distance[first..]);
        rays.max_distance.store(&mut self.max_distance[first..]);
        let numbers = UInt::<S>::lane_numbers() + first as u32;
        (numbers * (2 * self.stack_size as u32) + SENTINELS as u32).store(&mut self.tops[first..]);
        inverse.octant().store(&mut self.octants[first..]);
        for lane in 0..S::LANES {
            let bvh = bvh_of_lane(lane);
            assert!(bvh.depth <= self.max_depth, "the stacks are too short for this BVH");
            self.bvhs[first + lane] = RawBvh::new(&bvh.lines);
        }
        let list = &mut self.at_nodes;
        numbers.compress(live).store(&mut list.rays[list.len..]);
        UInt::<S>::from(NodeRef::ROOT.0).store(&mut list.node_refs[list.len..]);
        list.len += live.count();
    }

    /// Moves rays down until a good share of them are at leaves. False once all have finished.
    ///
    /// With `ORDERED`, each ray visits its leaves about nearest first; without, steps are cheaper.
    #[inline(always)]
    pub fn advance<E: Simd, const ORDERED: bool>(&mut self) -> bool {
        while self.at_nodes.len > self.at_leaves.len {
            let count = self.at_nodes.len.min(STREAM_RAYS);
            for first in (0..count).step_by(GROUP) {
                let group = first..count.min(first + GROUP);
                self.test_nodes::<E, ORDERED>(group.clone());
                self.push_children::<E, ORDERED>(group);
            }
            self.pop_and_partition::<E, true>();
        }
        self.at_leaves.len > 0
    }

    #[inline(always)]
    fn test_nodes<E: Simd, const ORDERED: bool>(&mut self, group: Range<usize>) {
        for i in group {
            self.prefetch(&self.at_nodes, i + AHEAD, Node::LINES);
            let (ray, node) = self.node_of(i);
            let mut inverse = InverseDirection::<E>::zeroed();
            for (word, column) in inverse.words_mut().iter_mut().zip(&self.inverse) {
                *word = Float::from(column[ray]).to_bits();
            }
            let traversal_ray = TraversalRay::ray(inverse, self.min_distance[ray].into());
            let (enter, mut margin) =
                traversal_ray.test(&node.boxes, self.max_distance[ray].into());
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
            debug_assert!(is_in_stack(ray, top..top + 8, stack_size));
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
        let bvh = self.bvhs[list.rays[i] as usize % STREAM_RAYS];
        bvh.prefetch(NodeRef(list.node_refs[i]), lines);
    }

    /// The ray at a place in the list of those at nodes, and its node.
    #[inline(always)]
    fn node_of(&self, i: usize) -> (usize, &'a Node) {
        let ray = self.at_nodes.rays[i] as usize % STREAM_RAYS;
        // SAFETY: the list holds only references to nodes, each from its own ray's BVH.
        (ray, unsafe { self.bvhs[ray].node(NodeRef(self.at_nodes.node_refs[i])) })
    }

    /// The rays that are at leaves, and those leaves. A vector may be read past `len`.
    #[inline(always)]
    pub fn waiting(&self) -> (&[u32], &[u32], usize) {
        (&self.at_leaves.rays, &self.at_leaves.node_refs, self.at_leaves.len)
    }

    /// Tests each waiting ray against its leaf, of `leaf_lines` cache lines, and moves it on.
    ///
    /// `test(ray, leaf, min_distance, max_distance)` gives a distance for each slot, infinite for a
    /// miss. Where one is not, `hit(ray, leaf, distances)` gives the ray's new
    /// `max_distance`; without `ORDERED`, zero ends the ray.
    #[inline(always)]
    pub fn visit_leaves<E: Simd, const ORDERED: bool>(
        &mut self,
        leaf_lines: usize,
        test: impl Fn(usize, LeafRef<'a>, f32, f32) -> Float<E>,
        mut hit: impl FnMut(usize, LeafRef<'a>, Float<E>) -> f32,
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
            self.cull_stack::<E, ORDERED>(ray);
        }
        self.pop_and_partition::<E, false>();
    }

    #[inline(always)]
    fn leaf_of(&self, i: usize) -> (usize, LeafRef<'a>) {
        let ray = self.at_leaves.rays[i] as usize % STREAM_RAYS;
        (ray, LeafRef { bvh: self.bvhs[ray], node_ref: NodeRef(self.at_leaves.node_refs[i]) })
    }

    /// Takes what lies past a ray's end off its stack.
    #[inline(always)]
    fn cull_stack<E: Simd, const ORDERED: bool>(&mut self, ray: usize) {
        let (top, end) = (self.tops[ray], self.max_distance[ray]);
        if !ORDERED {
            let bottom = (ray * 2 * self.stack_size + SENTINELS) as u32;
            self.tops[ray] = std::hint::select_unpredictable(end > 0.0, top, bottom);
            return;
        }
        debug_assert!(is_in_stack(ray, top as usize - 8..top as usize, self.stack_size));
        // SAFETY: a ray that has not finished has all the sentinels below its top. Their
        // distances are zero, so they are always kept. Entries further down are rare, and harmless.
        unsafe {
            let node_refs = self.stacks.as_mut_ptr().add(top as usize - 8);
            let entries = node_refs.add(self.stack_size);
            let keep = (!Float::from_bits(read::<E>(entries)).gt(end.abs() * SLACK)).bits() as u8;
            let picks = set_bits::<E>(keep);
            write(node_refs, read::<E>(node_refs).permute(picks));
            write(entries, read::<E>(entries).permute(picks));
            self.tops[ray] = top - keep.count_zeros();
        }
    }

    /// Each ray on one list pops its stack, and then stays, moves to the other list, or is done.
    #[inline(always)]
    fn pop_and_partition<E: Simd, const AT_NODES: bool>(&mut self) {
        let (list, stays, other, moves) = match AT_NODES {
            true => (&mut self.at_nodes, NodeRef::NODE, &mut self.at_leaves, NodeRef::LEAF),
            false => (&mut self.at_leaves, NodeRef::LEAF, &mut self.at_nodes, NodeRef::NODE),
        };
        let (count, stacks) = (list.len.min(STREAM_RAYS), &self.stacks[..]);
        for i in 0..count {
            let ray = list.rays[i] as usize % STREAM_RAYS;
            self.tops[ray] -= 1;
            let top = self.tops[ray] as usize;
            debug_assert!(is_in_stack(ray, top..top + 1, self.stack_size));
            // SAFETY: a ray that has not finished has all the sentinels below its top.
            list.node_refs[i] = unsafe { *stacks.get_unchecked(top) };
        }
        let (mut stayed, mut moved) = (0, other.len);
        for first in (0..count).step_by(8) {
            let (rays, node_refs) =
                (UInt::<E>::load(&list.rays[first..]), UInt::load(&list.node_refs[first..]));
            let live = ((1u32 << (count - first).min(8)) - 1) as u8;
            let kinds = node_refs & NodeRef::KIND;
            stayed += list.put(stayed, kinds.eq(stays).bits() as u8 & live, rays, node_refs);
            moved += other.put(moved, kinds.eq(moves).bits() as u8 & live, rays, node_refs);
        }
        (list.len, other.len) = (stayed, moved);
    }
}

/// Whether some places in [`Stream::stacks`] are among those for one ray's `NodeRef`s.
fn is_in_stack(ray: usize, places: Range<usize>, stack_size: usize) -> bool {
    let start = ray * 2 * stack_size;
    start <= places.start && places.end <= start + stack_size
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
pub(crate) struct LeafRef<'a> {
    bvh: RawBvh<'a>,
    node_ref: NodeRef,
}

impl<'a> LeafRef<'a> {
    #[inline(always)]
    pub fn number(self) -> usize {
        self.node_ref.number()
    }

    /// # Safety
    ///
    /// The BVH's leaves must be `T`s, numbered by their first lines.
    #[inline(always)]
    pub unsafe fn read<T: Pod>(self) -> &'a T {
        // SAFETY: the reference is to a leaf of this BVH, and the caller vouches for its type.
        unsafe { self.bvh.leaf(self.node_ref) }
    }
}
