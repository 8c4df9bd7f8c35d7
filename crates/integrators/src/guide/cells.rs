//! A k-d tree that cuts the scene's surfaces into cells, small where many paths pass.

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Simd, Table, UInt, Vector};
use rayshoal_math::{Vec3, lanewise, largest_axis};

/// The ways that a surface can face: up or down each axis. Each has a tree of its own, so the two
/// sides of a wall never share a cell.
pub(super) const FACINGS: usize = 6;

lanewise! {
    /// A leaf leads to itself.
    struct Node<S> {
        axis: UInt<S>,
        place: Float<S>,
        /// The child below `place`; the other follows it.
        next: UInt<S>,
    }
}

/// Every node is a cell. The roots come first, by [`facing`], and children after their parents.
#[derive(Debug, Default)]
pub(super) struct Cells {
    nodes: Table<Node<Baseline>>,
    /// This many calls of [`Self::step`] lead from any root to a leaf.
    pub depth: u32,
}

impl Cells {
    /// With no more than `most` of the points in any leaf.
    pub fn new(mut by_facing: [Vec<Vec3>; FACINGS], most: usize) -> Self {
        let mut cells = Self { nodes: [Node::zeroed(); FACINGS].into_iter().collect(), depth: 0 };
        for (root, points) in (0..).zip(&mut by_facing) {
            cells.split(root, 0, points, most);
        }
        cells
    }

    fn split(&mut self, cell: u32, depth: u32, points: &mut [Vec3], most: usize) {
        let node = |axis: usize, place: f32, next: u32| Node {
            axis: (axis as u32).into(),
            place: place.into(),
            next: next.into(),
        };
        self.depth = self.depth.max(depth);
        if points.len() <= most {
            return self.nodes.set(cell, node(0, f32::INFINITY, cell));
        }
        let (axis, middle) = (widest_axis(points), points.len() / 2);
        points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]));
        let [below, above] = [(); 2].map(|()| self.nodes.push(Node::zeroed()));
        self.nodes.set(cell, node(axis, points[middle][axis], below));
        self.split(below, depth + 1, &mut points[..middle], most);
        self.split(above, depth + 1, &mut points[middle..], most);
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The two halves of a cell, unless it is a leaf.
    pub fn halves(&self, cell: usize) -> Option<[usize; 2]> {
        let next = self.nodes.row::<Baseline>(cell as u32).next[0] as usize;
        (next != cell).then_some([next, next + 1])
    }

    /// The half of `cell` that holds `position`.
    #[inline(always)]
    pub fn step<S: Simd>(&self, cell: UInt<S>, position: Vector<S>) -> UInt<S> {
        let Node { axis, place, next } = self.nodes.rows(cell);
        let coordinate = axis.eq(0).select(position.x, axis.eq(1).select(position.y, position.z));
        next + coordinate.gt(place).or_zero(UInt::from(1))
    }
}

/// Judged without the outermost points, since a few on an endless floor lie very far out.
fn widest_axis(points: &[Vec3]) -> usize {
    let width = |axis: usize| {
        let mut places: [f32; 32] = std::array::from_fn(|i| points[i * points.len() / 32][axis]);
        places.sort_unstable_by(f32::total_cmp);
        places[28] - places[3]
    };
    largest_axis(&[0, 1, 2].map(width))
}

/// The root for a surface on the side of `normal`.
#[inline(always)]
pub(super) fn facing<S: Simd>(normal: Vector<S>) -> UInt<S> {
    let [is_x, is_y] = normal.main_axis();
    let along = is_x.select(normal.x, is_y.select(normal.y, normal.z));
    is_x.select(UInt::from(0), is_y.select(2.into(), 4.into())) + (along.to_bits() >> 31)
}
