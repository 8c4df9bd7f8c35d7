//! The numbers behind the report's proof about rough metal, taken from the renderer's own BSDF.

#[cfg(test)]
mod tests;

use rayshoal_materials::bxdf::{Bxdf, RoughMetalBxdf, Sample};
use rayshoal_math::lanes::{Baseline, Float, Rgb, Vector};

use crate::typeset::{self, Block};

const EXPONENTS: [f32; 5] = [1.0, 10.0, 100.0, 1000.0, 10000.0];
/// Angles of the viewer from the normal, in degrees.
const VIEWS: [f32; 3] = [0.0, 45.0, 80.0];

/// The share of light that a white metal reflects, before the repair and after it.
pub fn albedo_table() -> Block {
    let head = VIEWS.map(|degrees| format!("$θ_o = {degrees}°$, before and after"));
    let mut rows = vec![[&["Exponent".into()], &head[..]].concat()];
    for exponent in EXPONENTS {
        let cells = VIEWS.map(|degrees| {
            let [before, after] = albedos(exponent, degrees);
            format!(r"${before:.3} \quad {after:.3}$")
        });
        rows.push([&[exponent.to_string()], &cells[..]].concat());
    }
    typeset::table(&rows)
}

/// With `F = 1`, the unrepaired weight is 1 for a ray above the surface and 0 for any other.
fn albedos(exponent: f32, degrees: f32) -> [f64; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let metal = metal(1.0, exponent, Vector::new(sin, 0.0, cos));
    [
        mean_over_samples(&metal, |sample| f64::from(sample.wi.z[0] > 0.0)),
        mean_over_samples(&metal, |sample| sample.weight.r[0].into()),
    ]
}

fn metal(f0: f32, exponent: f32, wo: Vector<Baseline>) -> RoughMetalBxdf<Baseline> {
    RoughMetalBxdf { wo, f0: Rgb::splat(f0), exponent: exponent.into() }
}

/// Over a lattice that covers the sampler's unit square evenly.
fn mean_over_samples(
    metal: &RoughMetalBxdf<Baseline>,
    value: impl Fn(Sample<Baseline>) -> f64,
) -> f64 {
    // Two Fibonacci numbers in a row.
    const STRIDE: u64 = 28657;
    const COUNT: u64 = 46368;
    let point =
        |index: u64| [index, index * STRIDE % COUNT].map(|k| (k as f32 + 0.5) / COUNT as f32);
    let sample = |index| metal.sample(Float::zero(), point(index).map(Float::from));
    (0..COUNT).map(sample).map(value).sum::<f64>() / COUNT as f64
}
