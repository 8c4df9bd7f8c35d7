//! From two children to eight, by the dynamic programme of Ylitie, Karras and Laine, "Efficient
//! Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017).

use rayshoal_math::largest_axis;

use super::layout::{Bvh, CacheLine, Node, NodeRef, on_huge_pages};
use super::leaf_format::LeafFormat;
use super::prim_ref::PrimRef;
use crate::aabb::Aabb;
use crate::parallel;

/// A binary subtree, with its cheapest wide forms worked out.
pub(super) struct BinaryNode {
    bounds: Aabb,
    children: Option<Box<[BinaryNode; 2]>>,
    /// A leaf's primitives.
    ids: [u32; 8],
    count: u8,
    /// At `i`: the least area of wide nodes that this subtree needs, given `i + 1` slots in its
    /// parent. Every form has the same leaves, so they are left out.
    costs: [f32; 8],
    /// At `i`: how many of `i + 1` slots go to the left child, or 0 to keep this subtree in one.
    left_slots: [u8; 8],
    /// The size and depth of this subtree as one wide node or leaf.
    lines: usize,
    depth: usize,
}

impl BinaryNode {
    #[inline]
    pub fn leaf<L: LeafFormat>(bounds: Aabb, refs: &[PrimRef]) -> Self {
        let (costs, left_slots, mut ids) = ([0.0; 8], [0; 8], [0; 8]);
        ids.iter_mut().zip(refs).for_each(|(id, prim_ref)| *id = prim_ref.id());
        Self {
            bounds,
            children: None,
            ids,
            count: refs.len() as u8,
            costs,
            left_slots,
            lines: L::LINES,
            depth: 0,
        }
    }

    #[inline]
    pub fn join(children: [Self; 2]) -> Self {
        let [left, right] = &children;
        let bounds = left.bounds.union(&right.bounds);
        let (mut costs, mut left_slots) = ([f32::INFINITY; 8], [1; 8]);
        for i in 1..8 {
            for given in 1..=i {
                let cost = left.costs[given - 1] + right.costs[i - given];
                if cost < costs[i] {
                    (costs[i], left_slots[i]) = (cost, given as u8);
                }
            }
        }
        let whole = costs[7] + bounds.half_area();
        (costs[0], left_slots[0]) = (whole, 0);
        for i in 1..7 {
            if whole < costs[i] {
                (costs[i], left_slots[i]) = (whole, 0);
            }
        }
        let children = Some(Box::new(children));
        let mut joined =
            Self { bounds, children, ids: [0; 8], count: 0, costs, left_slots, lines: 0, depth: 0 };
        (joined.lines, joined.depth) = joined.size_as_node();
        joined
    }

    fn size_as_node(&self) -> (usize, usize) {
        let (mut lines, mut depth) = (Node::LINES, 0);
        self.spread(8, &mut |child| (lines, depth) = (lines + child.lines, depth.max(child.depth)));
        (lines, depth + 1)
    }

    /// The two halves with their shares of `slots`, unless this subtree stays in one.
    #[inline]
    fn halves(&self, slots: usize) -> Option<[(&Self, usize); 2]> {
        match (self.children.as_deref(), usize::from(self.left_slots[slots - 1])) {
            (Some([left, right]), given @ 1..) => Some([(left, given), (right, slots - given)]),
            _ => None,
        }
    }

    /// Visits the subtrees that fill `slots`, from left to right.
    fn spread<'a>(&'a self, slots: usize, visit: &mut impl FnMut(&'a Self)) {
        match self.halves(slots) {
            Some(halves) => halves.into_iter().for_each(|(half, slots)| half.spread(slots, visit)),
            None => visit(self),
        }
    }

    /// For each subtree that fills `slots`, how many of the others lie beyond it: a nibble for
    /// each octant of ray directions. Returns how many subtrees there are.
    fn rank(&self, slots: usize, ranks: &mut [u32]) -> usize {
        let Some([(left, left_slots), (right, right_slots)]) = self.halves(slots) else { return 1 };
        let lefts = left.rank(left_slots, ranks);
        let rights = right.rank(right_slots, &mut ranks[lefts..]);
        let (from, to) = (left.bounds.center(), right.bounds.center());
        let gap = |axis: usize| (to[axis] - from[axis]).abs();
        let axis = largest_axis(&[0, 1, 2].map(gap));
        let going_up = [0x0101_0101, 0x0011_0011, 0x0000_1111][axis];
        let left_first = if from[axis] <= to[axis] { going_up } else { 0x1111_1111 ^ going_up };
        ranks[..lefts].iter_mut().for_each(|rank| *rank += left_first * rights as u32);
        let right_first = 0x1111_1111 ^ left_first;
        ranks[lefts..][..rights].iter_mut().for_each(|rank| *rank += right_first * lefts as u32);
        lefts + rights
    }
}

/// Writes the binary tree below `root` as an 8-wide BVH.
pub(super) fn collapse<L: LeafFormat>(root: &BinaryNode, leaves: &L) -> Bvh {
    let (size, depth) = root.size_as_node();
    assert!(depth <= Bvh::MAX_DEPTH && size < 1 << 29, "the limit on primitives bounds both");
    let mut lines = on_huge_pages(size, bytemuck::Zeroable::zeroed());
    write_node(root, &mut lines, 0, leaves);
    Bvh { lines, depth, bounds: root.bounds }
}

/// Writes `subtree` as a node at the start of `lines`, which is line `first`, and its children
/// after it.
fn write_node<L: LeafFormat>(
    subtree: &BinaryNode,
    lines: &mut [CacheLine],
    first: usize,
    leaves: &L,
) {
    let (mut children, mut count) = ([subtree; 8], 0);
    if !subtree.bounds.is_empty() {
        subtree.spread(8, &mut |child| (children[count], count) = (child, count + 1));
    }
    let (node, below) = lines.split_at_mut(Node::LINES);
    let node: &mut Node = &mut bytemuck::cast_slice_mut(node)[0];
    let mut ranks = [0; 8];
    subtree.rank(8, &mut ranks);
    for slot in 0..8 {
        let bounds = if slot < count { children[slot].bounds.padded() } else { Node::NO_BOX };
        node.set_child_box(slot, &bounds);
        for shift in (0..32).step_by(4) {
            let place = if slot < count { (ranks[slot] >> shift & 7) as usize } else { slot };
            node.order[place] |= (slot as u32) << shift;
        }
    }
    node.children = [NodeRef::END; 8];
    write_each(&children[..count], below, first + Node::LINES, &mut node.children, leaves);
}

fn write_each<L: LeafFormat>(
    subtrees: &[&BinaryNode],
    lines: &mut [CacheLine],
    first: usize,
    node_refs: &mut [NodeRef],
    leaves: &L,
) {
    match subtrees {
        [] => {}
        [leaf] if leaf.children.is_none() => {
            node_refs[0] = NodeRef::leaf(leaves.write(&leaf.ids[..leaf.count.into()], lines, first))
        }
        [node] => {
            write_node(node, lines, first, leaves);
            node_refs[0] = NodeRef::node(first);
        }
        _ => {
            let (left, right) = subtrees.split_at(subtrees.len() / 2);
            let size = left.iter().map(|subtree| subtree.lines).sum();
            let (lines, node_refs) = (lines.split_at_mut(size), node_refs.split_at_mut(left.len()));
            parallel::join(
                size,
                || write_each(left, lines.0, first, node_refs.0, leaves),
                || write_each(right, lines.1, first + size, node_refs.1, leaves),
            );
        }
    }
}
