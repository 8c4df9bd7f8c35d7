//! Pearson's test of whether a sampler has the density that it claims. The BSDF tests use it too.

use std::f32::consts::{PI, TAU};

use rayshoal_math::Random;
use rayshoal_math::lanes::{Float, Simd, Vector};
use rayshoal_math::warp::Square;
use statrs::distribution::{ChiSquared, ContinuousCDF};

const SAMPLES: usize = 200_000;
const COLUMNS: usize = 32;
const ROWS: usize = 16;
/// A cell's density is integrated on a grid of this side.
const STEPS: usize = 32;

/// A right sampler does as badly as this for one seed in 100,000.
pub const SIGNIFICANCE: f64 = 1e-5;

/// The chance that `density` would give counts as far from it as those of `draw`, which makes a
/// point of the unit square from three random numbers. A point outside counts as no sample.
pub fn p_value<S: Simd>(
    draw: &dyn Fn([Float<S>; 3]) -> Square<S>,
    density: &dyn Fn(Square<S>) -> Float<S>,
) -> f64 {
    let (mut random, mut cells) = (Random::new(1), [(0.0, 0.0); COLUMNS * ROWS]);
    let cell =
        |x: f32, y: f32| (y * ROWS as f32) as usize * COLUMNS + (x * COLUMNS as f32) as usize;
    for _ in 0..SAMPLES / S::LANES {
        let [x, y] = draw([(); 3].map(|()| Float::from_fn(|_| random.unit())));
        for lane in 0..S::LANES {
            if [x[lane], y[lane]].iter().all(|it| (0.0..1.0).contains(it)) {
                cells[cell(x[lane], y[lane])].0 += 1.0;
            }
        }
    }
    let (width, height) = (COLUMNS * STEPS, ROWS * STEPS);
    for first in (0..width * height).step_by(S::LANES) {
        let x = Float::from_fn(|lane| ((first % width + lane) as f32 + 0.5) / width as f32);
        let y = ((first / width) as f32 + 0.5) / height as f32;
        let values = density([x, y.into()]);
        let sum = (0..S::LANES).map(|lane| f64::from(values[lane])).sum::<f64>();
        cells[cell(x[0], y)].1 += sum * SAMPLES as f64 / (width * height) as f64;
    }
    p_value_of_counts(&cells)
}

/// [`p_value`] for unit vectors and a density over solid angle. A zero vector is no sample.
pub fn p_value_of_directions<S: Simd>(
    draw: &dyn Fn([Float<S>; 3]) -> Vector<S>,
    density: &dyn Fn(Vector<S>) -> Float<S>,
) -> f64 {
    p_value(&|u| to_angles(draw(u)), &|[x, y]| {
        S::enter(
            #[inline(always)]
            || {
                let ((sin_phi, cos_phi), (sin, cos)) =
                    (((x - 0.5) * TAU).sin_cos(), (y * PI).sin_cos());
                density(Vector::new(sin * cos_phi, sin * sin_phi, cos)) * sin * (TAU * PI)
            },
        )
    })
}

fn to_angles<S: Simd>(w: Vector<S>) -> Square<S> {
    S::enter(
        #[inline(always)]
        || {
            let is_sample = w.length().gt(0.0);
            assert!((!is_sample | (w.length() - 1.0).abs().lt(1e-4)).all(), "{w:?} is not unit");
            let polar = (w.x.squared() + w.y.squared()).sqrt().atan2(w.z);
            [w.y.atan2(w.x) / TAU + 0.5, is_sample.select(polar / PI, (-1.0).into())]
        },
    )
}

/// For pairs of an observed and an expected count. Cells that expect few are pooled.
pub fn p_value_of_counts(cells: &[(f64, f64)]) -> f64 {
    let (mut cells, few): (Vec<(f64, f64)>, Vec<_>) = cells.iter().partition(|cell| cell.1 >= 10.0);
    cells.push(few.iter().fold((0.0, 0.0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1)));
    let deviation =
        |&(found, expected): &(f64, f64)| (found - expected).powi(2) / expected.max(1.0);
    ChiSquared::new(cells.len() as f64).unwrap().sf(cells.iter().map(deviation).sum())
}
