//! The memory layout that rays traverse.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use rayshoal_math::lanes::{Simd, UInt, prefetch};

use crate::aabb::Aabb;

/// One cache line. Nodes and leaves are whole numbers of them, in one allocation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine([u32; 16]);

/// Eight boxes, indexed by axis, then by min or max.
pub(crate) type Boxes = [[[f32; 8]; 2]; 3];

/// Eight children.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    /// An unused child's box is [`Node::NO_BOX`].
    pub boxes: Boxes,
    pub children: [NodeRef; 8],
    /// Nibble `octant` of word `i` is the child that rays of that octant push `i`th: furthest
    /// first. After Fuetterling et al., "Accelerated Single Ray Tracing for Wide Vector Units".
    pub order: [u32; 8],
}

impl Node {
    pub const LINES: usize = size_of::<Self>() / size_of::<CacheLine>();

    /// A point that no ray reaches.
    pub const NO_BOX: Aabb = Aabb { min: [f32::INFINITY; 3], max: [f32::INFINITY; 3] };

    /// The children, furthest first for rays of one [octant](super::InverseDirection::octant).
    #[inline(always)]
    pub fn far_to_near<E: Simd>(&self, octant: UInt<E>) -> UInt<E> {
        UInt::load(&self.order) >> octant
    }

    #[inline]
    pub fn child_box(&self, child: usize) -> Aabb {
        let side = |side: usize| [0, 1, 2].map(|axis| self.boxes[axis][side][child]);
        Aabb { min: side(0), max: side(1) }
    }

    #[inline]
    pub fn set_child_box(&mut self, child: usize, bounds: &Aabb) {
        for (axis, [min, max]) in self.boxes.iter_mut().enumerate() {
            (min[child], max[child]) = (bounds.min[axis], bounds.max[axis]);
        }
    }

    /// The children that are in use, with their boxes.
    pub fn used(&self) -> impl Iterator<Item = (NodeRef, Aabb)> {
        (0..8)
            .map(|i| (self.children[i], self.child_box(i)))
            .filter(|(node_ref, _)| *node_ref != NodeRef::END)
    }
}

/// A reference to a node or a leaf: a number, above bits that say which of the two it is.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct NodeRef(pub u32);

impl NodeRef {
    /// Makes the reference to a node its offset in 8-byte words, which addressing scales for free.
    pub const SHIFT: u32 = 3;
    pub const KIND: u32 = 3;
    pub const NODE: u32 = 0;
    pub const LEAF: u32 = 1;

    pub const ROOT: Self = Self::node(0);
    /// Nowhere: an unused child, or the bottom of a stack.
    pub const END: Self = Self(2);

    /// To the node that starts at a line.
    pub const fn node(line: usize) -> Self {
        Self((line as u32) << Self::SHIFT | Self::NODE)
    }

    /// To a leaf. What the number means is up to the tree's [`LeafFormat`](super::LeafFormat).
    pub const fn leaf(number: usize) -> Self {
        Self((number as u32) << Self::SHIFT | Self::LEAF)
    }

    #[inline(always)]
    pub fn is_node(self) -> bool {
        self.0 & Self::KIND == Self::NODE
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        self.0 as usize >> Self::SHIFT
    }
}

/// A finished BVH. Unchecked traversal relies on three things, which only [`super::collapse`] sets
/// up: a node starts at line 0, every reference to a child leads to a whole node or leaf in
/// `lines`, and no chain of nodes is longer than `depth`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bvh {
    pub(super) lines: Vec<CacheLine>,
    pub(super) depth: usize,
    pub(super) bounds: Aabb,
}

impl Bvh {
    /// No tree is deeper than this.
    pub const MAX_DEPTH: usize = 72;

    /// The box around everything, not padded.
    #[inline(always)]
    pub fn bounds(&self) -> &Aabb {
        &self.bounds
    }

    /// The node or leaf that starts at a line.
    #[inline(always)]
    pub fn at<T: Pod>(&self, line: usize) -> &T {
        &bytemuck::cast_slice(&self.lines[line..line + size_of::<T>() / size_of::<CacheLine>()])[0]
    }

    #[inline(always)]
    pub(super) fn node(&self, node_ref: NodeRef) -> &Node {
        self.at(node_ref.number())
    }

    /// Boxes that together hold everything, more tightly than [`Self::bounds`].
    pub fn top_boxes(&self) -> impl Iterator<Item = Aabb> {
        self.node(NodeRef::ROOT).used().map(|(_, bounds)| bounds)
    }

    /// Keeps the shape of the tree, and fits its boxes to leaves of type `T` that `refit` rewrites.
    pub fn refit<T: Pod>(&mut self, refit: &(impl Fn(&mut T) -> Aabb + Sync)) {
        self.bounds = Self::refit_below(&mut self.lines, refit);
    }

    /// `lines` holds a node and then, in order, the subtree of each child.
    fn refit_below<T: Pod>(
        lines: &mut [CacheLine],
        refit: &(impl Fn(&mut T) -> Aabb + Sync),
    ) -> Aabb {
        fn refit_each<T: Pod>(
            node_refs: &[NodeRef],
            lines: &mut [CacheLine],
            boxes: &mut [Aabb],
            refit: &(impl Fn(&mut T) -> Aabb + Sync),
        ) {
            match node_refs {
                [] => {}
                [node_ref] if node_ref.is_node() => boxes[0] = Bvh::refit_below(lines, refit),
                [_] => boxes[0] = refit(&mut bytemuck::cast_slice_mut(lines)[0]),
                _ => {
                    let (half, size) = (node_refs.len() / 2, lines.len());
                    let lines =
                        lines.split_at_mut(node_refs[half].number() - node_refs[0].number());
                    let boxes = boxes.split_at_mut(half);
                    crate::parallel::join(
                        size,
                        || refit_each(&node_refs[..half], lines.0, boxes.0, refit),
                        || refit_each(&node_refs[half..], lines.1, boxes.1, refit),
                    );
                }
            }
        }
        let (node, below) = lines.split_at_mut(Node::LINES);
        let node: &mut Node = &mut bytemuck::cast_slice_mut(node)[0];
        let used = node.used().count();
        let mut boxes = [Aabb::EMPTY; 8];
        refit_each(&node.children[..used], below, &mut boxes, refit);
        for (child, bounds) in boxes[..used].iter().enumerate() {
            node.set_child_box(child, &bounds.padded());
        }
        boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds))
    }
}

/// A borrow of a [`Bvh`]'s lines that is one word wide. Only debug builds check reads through it.
#[derive(Clone, Copy)]
pub(super) struct RawBvh<'a> {
    start: *const CacheLine,
    #[cfg(debug_assertions)]
    len: usize,
    borrow: PhantomData<&'a Bvh>,
}

// SAFETY: it stands for a shared borrow of lines, which are `Sync`.
unsafe impl Send for RawBvh<'_> {}

impl<'a> RawBvh<'a> {
    #[inline(always)]
    pub fn new(lines: &'a [CacheLine]) -> Self {
        Self {
            start: lines.as_ptr(),
            #[cfg(debug_assertions)]
            len: lines.len(),
            borrow: PhantomData,
        }
    }

    /// Asks for the first `lines` of a node or leaf. The reference need not be valid.
    #[inline(always)]
    pub fn prefetch(self, node_ref: NodeRef, lines: usize) {
        let start = self.start.wrapping_add(node_ref.number());
        for line in 0..lines {
            prefetch(start.wrapping_add(line));
        }
    }

    /// # Safety
    ///
    /// `node_ref` must refer to a node of this BVH.
    #[inline(always)]
    pub unsafe fn node(self, node_ref: NodeRef) -> &'a Node {
        #[cfg(debug_assertions)]
        self.check::<Node>(node_ref, NodeRef::node);
        // SAFETY: the caller vouches for the reference, which is the node's offset in words.
        unsafe { &*self.start.cast::<u64>().add(node_ref.0 as usize).cast() }
    }

    /// # Safety
    ///
    /// `node_ref` must refer to a leaf of this BVH, whose leaves must be `T`s that are numbered by
    /// their first lines.
    #[inline(always)]
    pub unsafe fn leaf<T: Pod>(self, node_ref: NodeRef) -> &'a T {
        #[cfg(debug_assertions)]
        self.check::<T>(node_ref, NodeRef::leaf);
        // SAFETY: the caller vouches for the reference and for what it leads to.
        unsafe { &*self.start.add(node_ref.number()).cast() }
    }

    #[cfg(debug_assertions)]
    fn check<T>(self, node_ref: NodeRef, of_kind: fn(usize) -> NodeRef) {
        let line = node_ref.number();
        assert_eq!(node_ref, of_kind(line), "the reference is of the wrong kind");
        assert!(line + size_of::<T>() / size_of::<CacheLine>() <= self.len, "it leaves the BVH");
    }
}

/// `count` copies of `value`, on huge pages where the system has them: rays jump all over a tree,
/// and with small pages most jumps would also miss the TLB.
pub(crate) fn on_huge_pages<T: Copy>(count: usize, value: T) -> Vec<T> {
    let mut values = Vec::<T>::with_capacity(count);
    #[cfg(target_os = "linux")]
    {
        const HUGE: usize = 2 << 20;
        let skip = values.as_ptr().cast::<u8>().align_offset(HUGE);
        if let Some(rest @ HUGE..) = (count * size_of::<T>()).checked_sub(skip) {
            // SAFETY: the range lies within the allocation, and the advice changes no contents.
            unsafe {
                let start = values.as_mut_ptr().byte_add(skip).cast();
                libc::madvise(start, rest / HUGE * HUGE, libc::MADV_HUGEPAGE);
            }
        }
    }
    values.resize(count, value);
    values
}
