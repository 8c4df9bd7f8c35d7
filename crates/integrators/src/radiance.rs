//! The light that each sample of a wavefront has collected.

use rayshoal_math::lanes::{Mask, Rgb, Simd, UInt};

/// RGB and alpha, by slot.
#[derive(Default)]
pub(crate) struct Radiance(pub Vec<[f32; 4]>);

impl Radiance {
    /// Starts this many samples, black and opaque.
    pub fn reset(&mut self, samples: usize) {
        self.0.clear();
        self.0.resize(samples, [0.0, 0.0, 0.0, 1.0]);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, lanes: Mask<S>, slot: UInt<S>, radiance: Rgb<S>) {
        if lanes.any() {
            // Adding zeros is quicker than a branch for each lane.
            let (slot, radiance) = (lanes.or_zero(slot), lanes.or_zero(radiance));
            for lane in 0..S::LANES {
                let [r, g, b, _] = &mut self.0[slot[lane] as usize];
                *r += radiance.r[lane];
                *g += radiance.g[lane];
                *b += radiance.b[lane];
            }
        }
    }

    #[inline(always)]
    pub fn clear_alpha<S: Simd>(&mut self, lanes: Mask<S>, slot: UInt<S>) {
        for lane in lanes.lanes() {
            self.0[slot[lane] as usize][3] = 0.0;
        }
    }

    /// The mean of one slot's colour channels.
    #[inline(always)]
    pub fn brightness(&self, slot: usize) -> f32 {
        let [r, g, b, _] = self.0[slot];
        (r + g + b) * (1.0 / 3.0)
    }

    /// The sum of each run of `samples`. One that overflowed is counted in `invalid` and left out,
    /// so that it cannot ruin its pixel.
    pub fn pixel_sums(&self, samples: usize, invalid: &mut u64) -> impl Iterator<Item = [f64; 4]> {
        let add = |sum: [f64; 4], sample: &[f32; 4]| {
            std::array::from_fn(|i| sum[i] + f64::from(sample[i]))
        };
        let is_valid = |sample: &&[f32; 4]| sample.iter().all(|channel| channel.is_finite());
        self.0.chunks(samples).map(move |samples| {
            let sum = samples.iter().fold([0.0; 4], add);
            if sum.iter().all(|channel| channel.is_finite()) {
                return sum;
            }
            *invalid += samples.iter().filter(|sample| !is_valid(sample)).count() as u64;
            let [r, g, b, _] = samples.iter().filter(is_valid).fold([0.0; 4], add);
            [r, g, b, sum[3]]
        })
    }
}
