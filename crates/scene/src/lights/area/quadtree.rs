//! Sampling the unit square by a function, with quadtrees that are deep only where it is uneven.

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, Table, UInt};
use rayshoal_math::lanewise;
use rayshoal_math::warp::Square;

/// A child that is sampled evenly.
const LEAF: u32 = u32::MAX;

/// A cell is split if sampling it evenly would add this much to the relative variance.
const TOLERANCE: f64 = 0.002;

lanewise! {
    /// Its quadrants are numbered `x + 2 y`.
    struct Node<S> {
        chances: [Float<S>; 4],
        children: [UInt<S>; 4],
    }
}

/// One tree, before it is laid out.
pub(super) enum Quadtree {
    Leaf,
    Node(Box<[(f32, Self); 4]>),
}

/// A function's values in the cells of a square grid, row by row. The side is a power of two.
pub(super) struct Grid {
    pub side: usize,
    pub values: Vec<f32>,
}

impl Grid {
    pub fn mean(&self) -> f64 {
        self.values.iter().copied().map(f64::from).sum::<f64>() / self.values.len() as f64
    }

    /// The tree for positive values, and the relative variance of sampling without it.
    pub fn quadtree(&self) -> (Quadtree, f64) {
        let total = self.mean() * self.values.len() as f64;
        let (tree, [_, squares]) = self.cell([0, 0], self.side, total);
        (tree, squares * self.values.len() as f64 / (total * total) - 1.0)
    }

    /// Also gives the sum of its values, and of their squares.
    fn cell(&self, [x, y]: [usize; 2], side: usize, total: f64) -> (Quadtree, [f64; 2]) {
        if side == 1 {
            let value = f64::from(self.values[y * self.side + x]);
            return (Quadtree::Leaf, [value, value * value]);
        }
        let half = side / 2;
        let children =
            [0, 1, 2, 3].map(|i| self.cell([x + i % 2 * half, y + i / 2 * half], half, total));
        let [sum, squares] = [0, 1].map(|power| children.iter().map(|it| it.1[power]).sum::<f64>());
        let is_even = (side * side) as f64 * squares / sum - sum < TOLERANCE * total;
        let node = || Box::new(children.map(|(tree, [own, _])| ((own / sum) as f32, tree)));
        (if is_even { Quadtree::Leaf } else { Quadtree::Node(node()) }, [sum, squares])
    }
}

#[derive(Debug, Default)]
pub(in crate::lights) struct Quadtrees(Table<Node<Baseline>>);

impl Quadtrees {
    /// Gives its root, unless it is a mere leaf.
    pub(super) fn add(&mut self, tree: &Quadtree) -> Option<u32> {
        let Quadtree::Node(children) = tree else { return None };
        let node = Node {
            chances: children.each_ref().map(|(chance, _)| (*chance).into()),
            children: children.each_ref().map(|(_, child)| self.add(child).unwrap_or(LEAF).into()),
        };
        Some(self.0.push(node))
    }

    /// Warps `u` in some `lanes`, and gives its density.
    #[inline(never)]
    pub(super) fn sample<S: Simd>(
        &self,
        root: UInt<S>,
        lanes: Mask<S>,
        u: Square<S>,
    ) -> (Square<S>, Float<S>) {
        S::enter(
            #[inline(always)]
            || {
                let (mut node, mut u) = (lanes.select(root, LEAF.into()), u);
                let (mut corner, mut side, mut density) =
                    (Square::zeroed(), Float::from(1.0), Float::from(1.0));
                while !node.eq(LEAF).all() {
                    let (moving, Node { chances: [a, b, c, d], children }) =
                        (!node.eq(LEAF), self.0.rows(node));
                    let (right, x) = pick(a + c, b + d, u[0]);
                    let (upper, y) = pick(right.select(b, a), right.select(d, c), u[1]);
                    side = moving.select(0.5 * side, side);
                    corner[0] += (moving & right).or_zero(side);
                    corner[1] += (moving & upper).or_zero(side);
                    u = moving.select([x, y], u);
                    density = moving
                        .select(density * 4.0 * quadrant([a, b, c, d], right, upper), density);
                    node = moving.select(quadrant(children, right, upper), node);
                }
                ([u[0].mul_add(side, corner[0]), u[1].mul_add(side, corner[1])], density)
            },
        )
    }

    /// The density with which [`Self::sample`] gives `u`. It is 1 in the other lanes.
    #[inline(never)]
    pub(super) fn density<S: Simd>(&self, root: UInt<S>, lanes: Mask<S>, u: Square<S>) -> Float<S> {
        S::enter(
            #[inline(always)]
            || {
                let (mut node, [mut x, mut y], mut density) =
                    (lanes.select(root, LEAF.into()), u, Float::from(1.0));
                while !node.eq(LEAF).all() {
                    let (moving, Node { chances, children }) = (!node.eq(LEAF), self.0.rows(node));
                    let (right, upper) = (x.ge(0.5), y.ge(0.5));
                    (x, y) = (x + right.select(x - 1.0, x), y + upper.select(y - 1.0, y));
                    density =
                        moving.select(density * 4.0 * quadrant(chances, right, upper), density);
                    node = moving.select(quadrant(children, right, upper), node);
                }
                density
            },
        )
    }
}

/// Whether `u` picks the second of two weights, and where it falls within the one that it picks.
#[inline(always)]
fn pick<S: Simd>(first: Float<S>, second: Float<S>, u: Float<S>) -> (Mask<S>, Float<S>) {
    let goal = u * (first + second);
    let is_second = goal.ge(first);
    (is_second, (is_second.select(goal - first, goal) / is_second.select(second, first)).min(1.0))
}

#[inline(always)]
fn quadrant<S: Simd, T: Lanewise<S>>([a, b, c, d]: [T; 4], right: Mask<S>, upper: Mask<S>) -> T {
    upper.select(right.select(d, c), right.select(b, a))
}
