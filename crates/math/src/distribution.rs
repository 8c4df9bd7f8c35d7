//! Picking from weighted lists.

use crate::lanes::{Float, Lanewise, Simd, UInt};

/// Several lists of weights, all of one length.
///
/// Each is kept as its running sums from 0 to 1, under coarser levels that hold every fourth sum of
/// the next. One lookup then decides among four ways.
#[derive(Debug)]
pub struct Distributions {
    sums: Vec<u32>,
    /// Where each level starts within a list, coarsest first, and the room that a list takes.
    levels: Vec<u32>,
    stride: u32,
}

/// An entry of a list.
#[derive(Clone, Copy, Debug)]
pub struct Pick<S: Simd> {
    /// Its place in the list.
    pub index: UInt<S>,
    /// Its share of the list's weight.
    pub chance: Float<S>,
    /// Where the random number fell within the entry: uniform again.
    pub rest: Float<S>,
}

impl Distributions {
    /// Cuts `weights` into lists of `length`. One that is all zeros becomes uniform.
    pub fn new(weights: &[f32], length: usize) -> Self {
        let depth = length.max(2).next_power_of_two().ilog2().div_ceil(2);
        let steps = || (0..depth).rev().map(|level| 4_usize.pow(level));
        // The finest level ends with the sum of all, and a lookup may read past that.
        let room = |step: usize| length.div_ceil(4 * step) * 4 + if step == 1 { 4 } else { 0 };
        let (mut levels, mut stride) = (Vec::new(), 0);
        for step in steps() {
            levels.push(stride);
            stride += room(step) as u32;
        }
        let mut sums = Vec::with_capacity(weights.len() / length * stride as usize);
        let mut running = Vec::with_capacity(length);
        for list in weights.chunks(length) {
            running_sums(list, &mut running);
            for step in steps() {
                let sum = |entry: usize| running.get(entry * step).unwrap_or(&1.0).to_bits();
                sums.extend((0..room(step)).map(sum));
            }
        }
        Self { sums, levels, stride }
    }

    /// Picks from each lane's list, by a number `u` between 0 and 1.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, list: UInt<S>, u: Float<S>) -> Pick<S> {
        let (start, mut index) = (list * self.stride, UInt::from(0));
        let (mut low, mut high) = (Float::zero(), Float::from(1.0));
        for &level in &self.levels {
            index = index << 2;
            let sums: [Float<S>; 4] = Lanewise::gather(&self.sums, start + level + index);
            for &sum in &sums[1..] {
                let passed = sum.le(u);
                index = index + passed.or_zero(UInt::from(1));
                low = low.max(passed.or_zero(sum));
                high = high.min(passed.select(1.0.into(), sum));
            }
        }
        Pick { index, chance: high - low, rest: (u - low) / (high - low) }
    }

    /// The chance that [`Self::sample`] gives `index`.
    #[inline(always)]
    pub fn chance<S: Simd>(&self, list: UInt<S>, index: UInt<S>) -> Float<S> {
        let finest = self.levels[self.levels.len() - 1];
        let [low, high]: [Float<S>; 2] =
            Lanewise::gather(&self.sums, list * self.stride + finest + index);
        high - low
    }
}

/// The share of the weight that comes before each entry.
fn running_sums(weights: &[f32], sums: &mut Vec<f32>) {
    let total: f64 = weights.iter().copied().map(f64::from).sum();
    let mut sum = 0.0;
    sums.clear();
    sums.extend(weights.iter().enumerate().map(|(index, &weight)| {
        let share = if total > 0.0 { sum / total } else { index as f64 / weights.len() as f64 };
        sum += f64::from(weight);
        share as f32
    }));
}
