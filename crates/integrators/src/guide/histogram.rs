//! Densities on the unit square, learnt from noisy records.

use std::array::from_fn;

use rayshoal_math::lanes::{Simd, UInt};
use rayshoal_math::warp::Square;

/// Bins along each side of the unit square.
pub(super) const SIDE: usize = 16;

/// A number for each bin, by rows.
pub(super) type Bins = [f32; SIDE * SIDE];

/// This share of samples stays uniform, which bounds the weight of light that the trials missed.
const UNIFORM: f32 = 0.1;

/// A density on the unit square. Its mean is 1.
#[derive(Clone)]
pub(super) struct Histogram(pub Bins);

impl Histogram {
    pub const EVEN: Self = Self([1.0; _]);

    /// Moves towards the [`best_weights`] for two halves of the records. How far the two agree on
    /// the change shows how much of it is real, and only that share is made.
    pub fn refined(&self, weights: &[Bins; 2]) -> Self {
        let [a, b] = weights.each_ref().map(|half| self.change_to(half));
        let change: Bins = from_fn(|bin| 0.5 * (a[bin] + b[bin]));
        let trust = (dot(&a, &b) / dot(&change, &change).max(1e-9)).clamp(0.0, 1.0);
        Self(from_fn(|bin| self.0[bin] + trust * change[bin]))
    }

    fn change_to(&self, weights: &Bins) -> Bins {
        let mean = dot(weights, &Self::EVEN.0) / weights.len() as f32;
        if mean.is_normal() { from_fn(|bin| weights[bin] / mean - self.0[bin]) } else { [0.0; _] }
    }

    /// With no bin too rare.
    pub fn made_safe(&self) -> Self {
        Self(self.0.map(|density| UNIFORM + (1.0 - UNIFORM) * density))
    }

    /// What the sum of squares of uniform samples becomes when they are drawn from this.
    pub fn sum_of_squares(&self, squares: &[Bins; 2]) -> f32 {
        let inverse_pdf = self.0.map(f32::recip);
        dot(&squares[0], &inverse_pdf) + dot(&squares[1], &inverse_pdf)
    }
}

/// Variance is least when the density follows the root of each bin's sum of squares.
pub(super) fn best_weights(squares: &Bins) -> Bins {
    blurred(&blurred(squares).map(f32::sqrt))
}

/// Column by column, which lets the compiler use vectors.
fn dot(a: &Bins, b: &Bins) -> f32 {
    let rows = a.as_chunks::<SIDE>().0.iter().zip(b.as_chunks::<SIDE>().0);
    rows.fold([0.0; SIDE], |sums, (a, b)| from_fn(|i| sums[i] + a[i] * b[i])).iter().sum()
}

/// Light that the middle of a cell sees in one bin, its corners see in the next.
fn blurred(bins: &Bins) -> Bins {
    let along = |bins: &Bins, step: usize| -> Bins {
        from_fn(|bin| {
            let place = bin / step % SIDE;
            let before = if place > 0 { bin - step } else { bin };
            let after = if place < SIDE - 1 { bin + step } else { bin };
            0.5 * bins[bin] + 0.25 * (bins[before] + bins[after])
        })
    };
    along(&along(bins, 1), SIDE)
}

/// The bin that a point of the square lies in.
#[inline(always)]
pub(super) fn bin<S: Simd>([x, y]: Square<S>) -> UInt<S> {
    let last = SIDE as u32 - 1;
    (y * SIDE as f32).truncate().min(last) * SIDE as u32 + (x * SIDE as f32).truncate().min(last)
}
