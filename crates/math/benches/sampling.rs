//! The start of every bounce: a stage's random numbers, a warp, and packing the survivors.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use rayshoal_math::lanes::{Kernel, Queue, Simd, SimdLevel, UInt};
use rayshoal_math::sequence::{SampleId, Sampler, Sequence};
use rayshoal_math::warp;

const PATHS: u32 = 2048;

struct Bounce<'a>(&'a mut Sequence);

impl Kernel for Bounce<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let mut survivors = Queue::default();
        for first in (0..PATHS).step_by(S::LANES) {
            let path = UInt::<S>::lane_numbers() + first;
            let id = SampleId { pixel: path >> 8, sample: path & 255 };
            let [u, [roulette, _], ..] = self.0.draw(id, 1.into());
            survivors.push(roulette.lt(0.7), &warp::cosine_hemisphere(u));
        }
        black_box(survivors);
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut sequence = Sequence::new(Sampler::Sobol, 0);
    sequence.prepare(0..256);
    for level in SimdLevel::available() {
        (criterion.benchmark_group("bounce").throughput(Throughput::Elements(PATHS.into())))
            .bench_function(level.name(), |it| it.iter(|| level.run(Bounce(&mut sequence))));
    }
    criterion.final_summary();
}
