//! The random numbers of a render.
//!
//! A path's numbers depend on the seed, its pixel, its sample's index and the stage (the camera,
//! then each bounce) alone, so threads, resumed renders and split renders all give one picture.
//!
//! All pixels share one table of points, and each flips its own random choice of their bits. That
//! keeps the points as evenly spread as they were, and costs a tenth of scrambling them anew.

use std::ops::Range;

use crate::lanes::{Float, Lanewise, Simd, UInt};
use crate::sobol::{self, DIMENSIONS};
use crate::warp::Square;
use crate::{Random, lanewise};

/// A source of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sampler {
    /// An Owen-scrambled Sobol sequence, which spreads a pixel's samples evenly.
    Sobol,
    /// Unrelated numbers.
    Independent,
}

/// Few paths get further than this. Later stages take turns with the second half of these tables,
/// and flip other bits of them.
const TABLES: u32 = 64;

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
    /// By stage, then by sample, then by dimension.
    points: Vec<u32>,
    /// How many stages that holds.
    tables: u32,
}

impl Sequence {
    /// A sequence with no samples prepared.
    pub fn new(sampler: Sampler, seed: u64) -> Self {
        let seed = Random::new(seed).bits().into();
        Self { sampler, seed, samples: 0..0, points: Vec::new(), tables: 0 }
    }

    /// Chooses the samples that stages will serve. A few hundred fit the cache.
    pub fn prepare(&mut self, samples: Range<u32>) {
        if samples != self.samples {
            self.points.clear();
            self.tables = 0;
            self.samples = samples;
        }
    }

    /// What sets a pixel's numbers apart from the others'.
    #[inline(always)]
    pub fn pixel_key<S: Simd>(&self, pixel: UInt<S>) -> UInt<S> {
        (pixel.hash() ^ self.seed as u32).hash()
    }

    /// Four pairs of numbers for each lane's `stage`, each strictly between 0 and 1.
    ///
    /// Earlier pairs and stages are spread better. Any `u32` is a stage, so a step that needs more
    /// than eight numbers takes them from a second one, such as `stage + (1 << 24)`.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, id: SampleId<S>, stage: UInt<S>) -> [Square<S>; 4] {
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
        let table = stage.min((stage & (TABLES / 2 - 1)) | (TABLES / 2));
        while !table.lt(self.tables).all() {
            self.add_table::<S::Eight>();
        }
        let row = table * self.samples.len() as u32 + id.sample;
        let point: [UInt<S>; DIMENSIONS] = Lanewise::gather(&self.points, row << 3);
        let key = (id.pixel + stage * 0x9e37_79b9).hash();
        let mut pairs = [[Float::zero(); 2]; 4];
        for dimension in 0..DIMENSIONS {
            let flips = key * SPREAD[dimension];
            pairs[dimension / 2][dimension % 2] = (point[dimension] ^ flips).to_unit();
        }
        pairs
    }

    #[cold]
    #[inline(never)]
    fn add_table<E: Simd>(&mut self) {
        let (stage, start) = (self.tables, self.points.len());
        self.tables += 1;
        self.points.resize(start + self.samples.len() * DIMENSIONS, 0);
        let rows = self.points[start..].chunks_exact_mut(DIMENSIONS).zip(self.samples.clone());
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
