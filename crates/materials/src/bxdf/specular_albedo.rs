//! How much light a GGX specular lobe reflects in all, which has no closed form.

use std::sync::LazyLock;

use rayshoal_math::lanes::{Float, Kernel, Lanewise, Simd, SimdLevel, UInt, Vector};

use super::ggx::Ggx;
use crate::fresnel::schlick_weight;

/// Rows by roughness, and columns by the root of the cosine, as grazing angles vary most.
const SIDE: usize = 32;
const SAMPLES: u32 = 256;

/// Below this roughness, masking acts within too narrow an angle for the table. Leaving it out
/// overrates the lobe there, so that the base cannot gain energy.
const NEARLY_POLISHED: f32 = 0.1;

/// For a Fresnel term of 1, and for one of `(1 - cos)^5`. Schlick's is a mix of the two.
pub(super) type Albedos<S> = [Float<S>; 2];

/// Pairs of [`Albedos`], as the bits that lanes gather.
struct Tables {
    by_angle: Vec<u32>,
    /// Averaged over a hemisphere of light.
    mean: Vec<u32>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| SimdLevel::best().run(Integrate));

/// The share of light from one direction that is reflected.
#[inline(always)]
pub(super) fn albedos<S: Simd>(roughness: Float<S>, cos_theta: Float<S>) -> Albedos<S> {
    let (row, down) = cell(roughness);
    let (column, across) = cell(cos_theta.safe_sqrt());
    let first = row * SIDE as u32 + column;
    let [a, b] = between(&TABLES.by_angle, first, across);
    let [c, d] = between(&TABLES.by_angle, first + SIDE as u32, across);
    [a.lerp(c, down), b.lerp(d, down)]
}

/// The share of light from all directions that is reflected.
#[inline(always)]
pub(super) fn mean_albedos<S: Simd>(roughness: Float<S>) -> Albedos<S> {
    let (row, down) = cell(roughness);
    between(&TABLES.mean, row, down)
}

/// The entry at or before `value`, and the share of the way to the next.
#[inline(always)]
fn cell<S: Simd>(value: Float<S>) -> (UInt<S>, Float<S>) {
    let place = value.clamp(0.0, 0.999_999) * (SIDE - 1) as f32;
    (place.truncate(), place.fract())
}

/// The blend of an entry and the next.
#[inline(always)]
fn between<S: Simd>(table: &[u32], entry: UInt<S>, t: Float<S>) -> Albedos<S> {
    let [a, b, c, d]: [Float<S>; 4] = Lanewise::gather(table, entry << 1);
    [a.lerp(c, t), b.lerp(d, t)]
}

struct Integrate;

impl Kernel for Integrate {
    type Output = Tables;

    #[inline(always)]
    fn run<S: Simd>(self) -> Tables {
        let step = 1.0 / (SIDE - 1) as f32;
        let mut tables = Tables { by_angle: Vec::new(), mean: Vec::new() };
        for row in 0..SIDE {
            let (mut mean, roughness) = ([0.0; 2], row as f32 * step);
            let ggx = Ggx::new(if roughness < NEARLY_POLISHED { 0.0 } else { roughness }.into());
            for first in (0..SIDE).step_by(S::LANES) {
                let root = (UInt::<S>::lane_numbers() + first as u32).to_float() * step;
                let sums = integrate(ggx, root.squared().max(1e-4));
                for (lane, which) in (0..S::LANES).flat_map(|lane| [(lane, 0), (lane, 1)]) {
                    tables.by_angle.push(sums[which][lane].to_bits());
                    // The trapezoid rule for 2 cos d(cos), which is 4 root^3 d(root).
                    let width = if first + lane == SIDE - 1 { step / 2.0 } else { step };
                    mean[which] += sums[which][lane] * 4.0 * root[lane].powi(3) * width;
                }
            }
            tables.mean.extend(mean.map(f32::to_bits));
        }
        tables
    }
}

#[inline(always)]
fn integrate<S: Simd>(ggx: Ggx<S>, cos_theta: Float<S>) -> Albedos<S> {
    let wo = Vector::new((1.0 - cos_theta.squared()).safe_sqrt(), 0.0, cos_theta);
    let mut sums = [Float::zero(); 2];
    for i in 0..SAMPLES {
        // A golden-ratio lattice.
        let u = [(i as f32 + 0.5) / SAMPLES as f32, (i as f32 * 0.618_034 + 0.5).fract()];
        let h = ggx.visible_normal(wo, [u[0].into(), u[1].into()]);
        let wi = wo.reflect(h);
        let weight = wi.z.gt(0.0).or_zero(ggx.smith_g1(wi)) / SAMPLES as f32;
        sums = [sums[0] + weight, sums[1] + weight * schlick_weight(wo.dot(h))];
    }
    sums
}
