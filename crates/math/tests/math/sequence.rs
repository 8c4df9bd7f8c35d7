use std::ops::Range;

use rayshoal_math::lanes::{Simd, UInt};
use rayshoal_math::sequence::{SampleId, Sampler, Sequence};
use rayshoal_math::test_every_level;

use crate::chi_square::{SIGNIFICANCE, p_value_of_counts};

test_every_level!(
    sobol_points_fill_every_stratum_once,
    the_pixel_and_the_first_bounce_are_stratified_together,
    numbers_do_not_depend_on_the_range_or_the_level,
    any_two_dimensions_are_unrelated,
    each_lane_may_be_at_its_own_stage,
);

type Point = [f32; 8];

/// The points of one stage, for each of `pixels` in turn.
fn points<S: Simd>(
    sampler: Sampler,
    stage: u32,
    pixels: Range<u32>,
    samples: Range<u32>,
) -> Vec<Point> {
    let (mut sequence, count) = (Sequence::new(sampler, 5), samples.len());
    sequence.prepare(samples);
    let mut points = Vec::new();
    for first in (0..pixels.len() * count).step_by(S::LANES) {
        let pixel = UInt::<S>::from_fn(|lane| pixels.start + ((first + lane) / count) as u32);
        let sample = UInt::from_fn(|lane| ((first + lane) % count) as u32);
        let id = SampleId { pixel: sequence.pixel_key(pixel), sample };
        let pairs = sequence.draw(id, stage.into());
        points.extend((0..S::LANES).map(|lane| std::array::from_fn(|i| pairs[i / 2][i % 2][lane])));
    }
    assert!(points.as_flattened().iter().all(|&number: &f32| 0.0 < number && number < 1.0));
    points
}

fn counts(pairs: impl Iterator<Item = [f32; 2]>, [columns, rows]: [usize; 2]) -> Vec<u32> {
    let mut counts = vec![0; columns * rows];
    for [x, y] in pairs {
        counts[(y * rows as f32) as usize * columns + (x * columns as f32) as usize] += 1;
    }
    counts
}

fn sobol_points_fill_every_stratum_once<S: Simd>() {
    for (stage, samples) in
        [(0, 0..16), (1, 0..1024), (7, 768..1024), (100, 1 << 29..(1 << 29) + 64)]
    {
        let points = points::<S>(Sampler::Sobol, stage, 9..10, samples);
        for dimension in 0..8 {
            let counts =
                counts(points.iter().map(|point| [point[dimension], 0.0]), [points.len(), 1]);
            assert!(counts.iter().all(|&count| count == 1), "stage {stage}, dimension {dimension}");
        }
        // A bounce's direction is also stratified in every way to cut up the square.
        for bits in (0..=points.len().ilog2()).filter(|_| stage > 0) {
            let counts = counts(
                points.iter().map(|point| [point[0], point[1]]),
                [1 << bits, points.len() >> bits],
            );
            assert!(counts.iter().all(|&count| count == 1), "stage {stage}");
        }
    }
}

/// Sobol's first four dimensions are a net with 2^3 points in each box.
fn the_pixel_and_the_first_bounce_are_stratified_together<S: Simd>() {
    let [pixel, bounce] = [0, 1].map(|stage| points::<S>(Sampler::Sobol, stage, 9..10, 0..2048));
    let cell = |point: &Point| ((4.0 * point[0]).floor() + (4.0 * point[1]).floor() / 4.0) / 4.0;
    let counts = counts(pixel.iter().zip(&bounce).map(|(p, b)| [cell(p), cell(b)]), [16, 16]);
    assert!(counts.iter().all(|&count| count == 8));
}

fn numbers_do_not_depend_on_the_range_or_the_level<S: Simd>() {
    for (sampler, stage) in [(Sampler::Sobol, 2), (Sampler::Sobol, 60), (Sampler::Independent, 2)] {
        let all = points::<rayshoal_math::lanes::Baseline>(sampler, stage, 3..4, 0..64);
        assert_eq!(points::<S>(sampler, stage, 3..4, 21..53), all[21..53]);
    }
}

/// Within a stage and between two, over the samples of one pixel and over the pixels of one sample.
fn any_two_dimensions_are_unrelated<S: Simd>() {
    for sampler in [Sampler::Sobol, Sampler::Independent] {
        for (pixels, samples) in [(0..1, 0..1 << 14), (0..1 << 14, 0..1)] {
            let stages =
                [1, 2].map(|stage| points::<S>(sampler, stage, pixels.clone(), samples.clone()));
            for (a, b) in (0..8).flat_map(|a| (a + 1..16).map(move |b| (a, b))) {
                let pairs = stages[0].iter().zip(&stages[b / 8]).map(|(p, q)| [p[a], q[b % 8]]);
                let cells: Vec<_> =
                    counts(pairs, [16, 16]).iter().map(|&it| (it.into(), 64.0)).collect();
                let p = p_value_of_counts(&cells);
                assert!(p > SIGNIFICANCE, "{sampler:?}, {pixels:?}, dimensions {a} and {b}: {p}");
            }
        }
    }
}

fn each_lane_may_be_at_its_own_stage<S: Simd>() {
    let mut sequence = Sequence::new(Sampler::Sobol, 5);
    sequence.prepare(0..16);
    let stages = UInt::<S>::from_fn(|lane| [70, 0, 38, 1 << 24][lane % 4] + lane as u32 / 4);
    let id = SampleId { pixel: sequence.pixel_key(3.into()), sample: 7.into() };
    let pairs = sequence.draw(id, stages);
    for lane in 0..S::LANES {
        let alone = points::<S>(Sampler::Sobol, stages[lane], 3..4, 0..16)[7];
        assert_eq!(std::array::from_fn(|i| pairs[i / 2][i % 2][lane]), alone);
    }
    assert_ne!(pairs[0][0][0], pairs[0][0][2], "stages that share a table must differ");
}
