//! Picking from weighted lists.

use rayshoal_math::lanes::{Float, Lanewise, Simd, UInt};

/// Several lists of one length, as running sums from 0 to 1.
#[derive(Debug)]
pub(super) struct Distributions {
    sums: Vec<u32>,
    length: u32,
}

pub(super) struct Pick<S: Simd> {
    pub index: UInt<S>,
    pub chance: Float<S>,
    /// Where the random number fell within the entry: uniform again.
    pub rest: Float<S>,
}

impl Distributions {
    /// Cuts `weights` into lists of `length`. One that is all zeros becomes uniform.
    pub fn new(weights: &[f32], length: usize) -> Self {
        let mut sums = Vec::with_capacity(weights.len() / length * (length + 1) + 3);
        for list in weights.chunks(length) {
            let (total, mut sum) = (list.iter().map(|&w| f64::from(w)).sum::<f64>(), 0.0);
            sums.push(0);
            sums.extend(list.iter().zip(1..).map(|(&weight, count)| {
                sum += f64::from(weight);
                (if total > 0.0 { sum / total } else { f64::from(count) / length as f64 } as f32)
                    .to_bits()
            }));
        }
        // Gathers read four words.
        sums.extend([0; 3]);
        Self { sums, length: length as u32 }
    }

    /// Picks from each lane's list, by bisection.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, list: UInt<S>, u: Float<S>) -> Pick<S> {
        let start = list * (self.length + 1);
        let (mut index, mut left) = (UInt::from(0), self.length);
        while left > 1 {
            let middle = index + left / 2;
            index = Float::gather(&self.sums, start + middle).le(u).select(middle, index);
            left -= left / 2;
        }
        let [low, high]: [Float<S>; 2] = Lanewise::gather(&self.sums, start + index);
        Pick { index, chance: high - low, rest: (u - low) / (high - low) }
    }

    #[inline(always)]
    pub fn chance<S: Simd>(&self, list: UInt<S>, index: UInt<S>) -> Float<S> {
        let [low, high]: [Float<S>; 2] =
            Lanewise::gather(&self.sums, list * (self.length + 1) + index);
        high - low
    }

    /// The chance of an entry of the first list.
    #[inline(always)]
    pub fn chance_of_one(&self, index: u32) -> f32 {
        f32::from_bits(self.sums[index as usize + 1]) - f32::from_bits(self.sums[index as usize])
    }
}
