//! Path guiding: diffuse bounces lean towards where a trial render found light.
//!
//! Space is cut into cells, and each holds a histogram over the square of random numbers that the
//! cosine warp takes. Drawing the numbers from the histogram, and dividing by its density, is
//! unbiased whatever was learnt, and nothing after it need know. It matters in rooms that are lit
//! through an opening, and for caustics.

mod histogram;
mod learn;
mod notebook;

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Simd, Table, UInt, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::sequence::Stage;
use rayshoal_math::warp::Square;

use crate::wave::Arrival;
use histogram::SIDE;
pub(crate) use learn::{first_guided_sample, learn};
pub(crate) use notebook::Notebook;

lanewise! {
    /// A node of a k-d tree. A leaf leads to itself.
    struct Node<S> {
        axis: UInt<S>,
        place: Float<S>,
        /// The child below `place`; the other follows it.
        next: UInt<S>,
        cell: UInt<S>,
    }

    /// Two random numbers, drawn to suit the light that reaches a point.
    pub(crate) struct Steered<S> {
        pub u: Square<S>,
        pub density: Float<S>,
        /// A place in a table, on the way there.
        at: UInt<S>,
    }
}

impl<S: Simd> Node<S> {
    #[inline(always)]
    fn child(&self, position: Vector<S>) -> UInt<S> {
        let coordinate =
            self.axis.eq(0).select(position.x, self.axis.eq(1).select(position.y, position.z));
        self.next + coordinate.gt(self.place).or_zero(UInt::from(1))
    }
}

impl<S: Simd> Steered<S> {
    /// Uniform numbers, as they are.
    #[inline(always)]
    pub fn plain(u: Square<S>) -> Self {
        Self { u, density: 1.0.into(), at: 0.into() }
    }
}

/// What was learnt of a scene.
#[derive(Debug, Default)]
pub(crate) struct Guide {
    /// The first six are the roots, one for each way that a surface can face.
    nodes: Table<Node<Baseline>>,
    depth: u32,
    /// For each cell, its histogram as running sums: first over its rows, then within each.
    sums: Table<[Float<Baseline>; SIDE]>,
}

impl Guide {
    /// Draws the numbers for each arrival's bounce from its cell's histogram.
    ///
    /// Every step waits on a lookup, so each is a loop of its own, whose turns can overlap.
    #[inline(never)]
    pub fn steer<S: Simd>(
        &self,
        arrivals: &[Arrival<S>],
        stage: Stage<'_>,
        steered: &mut Vec<Steered<S>>,
    ) {
        steered.resize(arrivals.len(), Steered::zeroed());
        S::enter(
            #[inline(always)]
            || {
                for (steered, arrival) in steered.iter_mut().zip(arrivals) {
                    (steered.at, steered.u) = (facing(arrival), stage.draw(arrival.path.id)[0]);
                }
                for _ in 0..self.depth {
                    for (steered, arrival) in steered.iter_mut().zip(arrivals) {
                        steered.at = self.nodes.rows(steered.at).child(arrival.point.position);
                    }
                }
                for steered in steered.iter_mut() {
                    let first = self.nodes.rows(steered.at).cell * (SIDE as u32 + 1);
                    let (row, y, density) = invert(self.sums.rows(first), steered.u[1]);
                    (steered.at, steered.u[1], steered.density) = (first + row + 1, y, density);
                }
                for steered in steered.iter_mut() {
                    let (_, x, density) = invert(self.sums.rows(steered.at), steered.u[0]);
                    (steered.u[0], steered.density) = (x, steered.density * density);
                }
            },
        );
    }
}

/// Which of the six directions along the axes the viewer's side of a surface is nearest to.
#[inline(always)]
fn facing<S: Simd>(arrival: &Arrival<S>) -> UInt<S> {
    let normal = arrival.point.normal.flip_by(-arrival.point.normal.dot(arrival.direction));
    let size = normal.abs();
    let (is_x, is_y) = (size.x.gt(size.y.max(size.z)), size.y.gt(size.z));
    let along = is_x.select(normal.x, is_y.select(normal.y, normal.z));
    is_x.select(UInt::from(0), is_y.select(2.into(), 4.into())) + (along.to_bits() >> 31)
}

/// The bin that `u` falls in, the point in `[0, 1)` that it maps to, and the density there.
#[inline(always)]
fn invert<S: Simd>(sums: [Float<S>; SIDE], u: Float<S>) -> (UInt<S>, Float<S>, Float<S>) {
    let (mut bin, mut low, mut high) = (Float::zeroed(), Float::zeroed(), Float::from(1.0));
    for &sum in &sums[..SIDE - 1] {
        let passed = sum.le(u);
        bin += passed.or_zero(Float::from(1.0));
        (low, high) = (passed.select(sum, low), high.min(passed.select(high, sum)));
    }
    (
        bin.truncate(),
        (bin + (u - low) / (high - low)) * (1.0 / SIDE as f32),
        (high - low) * SIDE as f32,
    )
}
