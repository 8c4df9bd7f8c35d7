//! Figures about a tree, and a check of its invariants.

use super::layout::{Bvh, CacheLine, NodeRef};
use crate::aabb::Aabb;
use crate::error::Error;

/// The shape and size of a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// Inner nodes, of up to eight children each.
    pub nodes: usize,
    /// Leaves: up to eight triangles, or one box or instance.
    pub leaves: usize,
    /// The most nodes on the way from the root to a leaf.
    pub depth: usize,
    /// All the memory that it holds.
    pub bytes: usize,
    /// The nodes and leaves that a random line through the bounds hits: the SAH cost.
    pub expected_steps: f64,
}

impl Bvh {
    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.lines.capacity() * size_of::<CacheLine>()
    }

    /// Visits every node and leaf below `node_ref`, with its box, its parent's box and its depth.
    fn for_each_child(
        &self,
        node_ref: NodeRef,
        bounds: &Aabb,
        depth: usize,
        visit: &mut impl FnMut(NodeRef, &Aabb, &Aabb, usize),
    ) {
        for (child, child_box) in self.node(node_ref).used() {
            visit(child, &child_box, bounds, depth);
            if child.is_node() {
                self.for_each_child(child, &child_box, depth + 1, visit);
            }
        }
    }

    pub fn for_each_leaf(&self, mut visit: impl FnMut(usize)) {
        self.for_each_child(NodeRef::ROOT, &self.bounds, 1, &mut |node_ref, _, _, _| {
            if !node_ref.is_node() {
                visit(node_ref.number());
            }
        });
    }

    pub fn statistics(&self) -> Statistics {
        let (depth, bytes) = (self.depth, self.bytes());
        let mut all = Statistics { nodes: 1, leaves: 0, depth, bytes, expected_steps: 1.0 };
        let whole = f64::from(self.bounds.padded().half_area());
        self.for_each_child(NodeRef::ROOT, &self.bounds, 1, &mut |node_ref, bounds, _, _| {
            *(if node_ref.is_node() { &mut all.nodes } else { &mut all.leaves }) += 1;
            all.expected_steps +=
                if whole > 0.0 { f64::from(bounds.half_area()) / whole } else { 1.0 };
        });
        all
    }

    /// Checks that boxes nest, that each node's orders are permutations and that the depth is as
    /// recorded. `holds(leaf, box)` says whether a leaf's contents are within its box.
    pub fn validate(&self, mut holds: impl FnMut(usize, &Aabb) -> bool) -> Result<(), Error> {
        let is_ordered = |node_ref: NodeRef| {
            let order = &self.node(node_ref).order;
            (0..8).all(|octant| {
                order.iter().fold(0, |seen, word| seen | 1 << (word >> (4 * octant) & 7)) == 0xff
            })
        };
        let mut fault =
            (!is_ordered(NodeRef::ROOT)).then(|| "the root's order loses a child".to_owned());
        self.for_each_child(
            NodeRef::ROOT,
            &self.bounds.padded(),
            1,
            &mut |node_ref, bounds, parent, depth| {
                let cause = match node_ref.is_node() {
                    _ if !parent.contains(bounds) => "sticks out of its parent",
                    _ if depth > self.depth => "is deeper than the tree",
                    true if !is_ordered(node_ref) => "has an order that loses a child",
                    false if !holds(node_ref.number(), bounds) => "does not hold its contents",
                    _ => return,
                };
                fault.get_or_insert_with(|| format!("the box of {node_ref:?} {cause}"));
            },
        );
        fault.map_or(Ok(()), |fault| Err(Error::Damaged(fault)))
    }
}
