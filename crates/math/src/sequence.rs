//! The random numbers of a render.
//!
//! A path's numbers depend on the seed, its pixel, its sample's index and the stage (the camera,
//! then each bounce) alone, so threads, resumed renders and split renders all give one picture.
//!
//! All pixels share one table of points, and each flips its own random choice of their bits. That
//! keeps the points as evenly spread as they were, and costs a tenth of scrambling them anew.

use std::ops::Range;

use crate::lanes::{Float, Lanewise, Simd, UInt};
use crate::warp::Square;
use crate::{Random, lanewise, sobol};

/// A source of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampler {
    /// An Owen-scrambled Sobol sequence, which spreads a pixel's samples evenly.
    Sobol,
    /// Unrelated numbers.
    Independent,
}

/// The numbers that one stage draws.
pub(crate) const DIMENSIONS: usize = 8;

/// Few paths get further than this, so later stages share one table.
const KEPT_STAGES: usize = 48;

lanewise! {
    /// Which sample of which pixel a lane follows.
    pub struct SampleId<S> {
        /// From [`Sequence::pixel_key`].
        pub pixel: UInt<S>,
        /// Counted from the start of the range given to [`Sequence::prepare`].
        pub sample: UInt<S>,
    }
}

/// The points for a range of sample indices, made stage by stage as they are asked for.
#[derive(Debug)]
pub struct Sequence {
    sampler: Sampler,
    seed: u64,
    samples: Range<u32>,
    /// Each with its number.
    stages: Vec<(u32, Vec<u32>)>,
}

impl Sequence {
    /// A sequence with no samples prepared.
    pub fn new(sampler: Sampler, seed: u64) -> Self {
        let seed = Random::new(seed).bits().into();
        Self { sampler, seed, samples: 0..0, stages: vec![(0, Vec::new()); KEPT_STAGES + 1] }
    }

    /// Chooses the samples that stages will serve. A few hundred fit the cache.
    pub fn prepare(&mut self, samples: Range<u32>) {
        if samples != self.samples {
            self.stages.iter_mut().for_each(|(_, points)| points.clear());
            self.samples = samples;
        }
    }

    /// What sets a pixel's numbers apart from the others'.
    #[inline(always)]
    pub fn pixel_key<S: Simd>(&self, pixel: UInt<S>) -> UInt<S> {
        (pixel.hash() ^ self.seed as u32).hash()
    }

    /// The points of one stage.
    #[inline(always)]
    pub fn stage<S: Simd>(&mut self, number: u32) -> Stage<'_> {
        let slot = KEPT_STAGES.min(number as usize);
        if self.stages[slot].0 != number || self.stages[slot].1.is_empty() {
            self.fill::<S::Eight>(slot, number);
        }
        Stage { points: &self.stages[slot].1, salt: number.wrapping_mul(0x9e37_79b9) }
    }

    #[inline(never)]
    fn fill<E: Simd>(&mut self, slot: usize, stage: u32) {
        let (number, points) = &mut self.stages[slot];
        *number = stage;
        points.resize(self.samples.len() * DIMENSIONS, 0);
        let rows = points.chunks_exact_mut(DIMENSIONS).zip(self.samples.clone());
        let mut random = Random::new(self.seed << 32 | u64::from(stage));
        let keys = [(); DIMENSIONS + 1].map(|()| random.bits());
        match self.sampler {
            Sampler::Independent => rows.for_each(|(row, index)| {
                let key = u64::from(keys[0]) << 32 | u64::from(keys[1]);
                let mut random = Random::new(key ^ u64::from(index));
                row.fill_with(|| random.bits());
            }),
            Sampler::Sobol => E::enter(
                #[inline(always)]
                || sobol::fill::<E>(rows, stage, keys[DIMENSIONS], UInt::load(&keys)),
            ),
        }
    }
}

/// The points of one stage of a [`Sequence`].
#[derive(Clone, Copy, Debug)]
pub struct Stage<'a> {
    points: &'a [u32],
    salt: u32,
}

impl Stage<'_> {
    /// Four pairs of numbers, each strictly between 0 and 1. Earlier pairs are spread better.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, id: SampleId<S>) -> [Square<S>; 4] {
        const SPREAD: [u32; DIMENSIONS] = [
            0x9e37_79b1,
            0x85eb_ca6b,
            0xc2b2_ae35,
            0x27d4_eb2f,
            0x1656_67b1,
            0xd3a2_646d,
            0xfd70_46c5,
            0xb55a_4f09,
        ];
        let point: [UInt<S>; DIMENSIONS] = Lanewise::gather(self.points, id.sample << 3);
        let key = (id.pixel + self.salt).hash();
        let mut pairs = [[Float::zero(); 2]; 4];
        for dimension in 0..DIMENSIONS {
            let flips = key * SPREAD[dimension];
            pairs[dimension / 2][dimension % 2] = (point[dimension] ^ flips).to_unit();
        }
        pairs
    }
}
