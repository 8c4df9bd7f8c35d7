//! The radiance from infinitely far away.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::{Bitmap, Channel};
use rayshoal_math::Color;
use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Float, Lanewise, Rgb, Simd, Vector};
use rayshoal_math::warp::Square;

use super::{Glow, LightSample};
use crate::description::Sky;

#[derive(Debug)]
pub(super) enum Dome {
    Gradient { horizon: Color, zenith: Color },
    Map(SkyMap),
}

impl Dome {
    pub fn new(sky: &Sky) -> Self {
        match *sky {
            Sky::Color(color) => Self::Gradient { horizon: color, zenith: color },
            Sky::Gradient { horizon, zenith } => Self::Gradient { horizon, zenith },
            Sky::Map { ref bitmap, scale, degrees } => {
                Self::Map(SkyMap::new(Arc::clone(bitmap), scale, degrees))
            }
        }
    }

    /// About the irradiance from the part that light sampling aims at.
    pub fn sampled_irradiance(&self) -> f32 {
        if let Self::Map(map) = self { map.sampled_irradiance } else { 0.0 }
    }

    #[inline(always)]
    pub fn glow<S: Simd>(&self, direction: Vector<S>) -> Glow<S> {
        match self {
            Self::Gradient { horizon, zenith } => Glow {
                radiance: Rgb::from(*horizon).lerp((*zenith).into(), direction.y.max(0.0)),
                pdf: Float::zero(),
            },
            Self::Map(map) => map.glow(direction),
        }
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, u: Square<S>) -> LightSample<S> {
        if let Self::Map(map) = self { map.sample(u) } else { LightSample::zeroed() }
    }
}

#[derive(Debug)]
pub(super) struct SkyMap {
    bitmap: Arc<Bitmap>,
    scale: f32,
    /// The map's turn, as a share of a whole one.
    turn: f32,
    rows: Distributions,
    columns: Distributions,
    sampled_irradiance: f32,
}

impl SkyMap {
    fn new(bitmap: Arc<Bitmap>, scale: f32, degrees: f64) -> Self {
        let (width, height) = (bitmap.width as usize, bitmap.height as usize);
        let sine = |y: usize| ((y as f32 + 0.5) / height as f32 * PI).sin();
        let mut weights = vec![0.0; width * height];
        weights
            .par_chunks_mut(width)
            .enumerate()
            .for_each(|(y, row)| texel_means(&bitmap, y as u32, row));
        let sums = |weights: &[f32]| -> Vec<f32> {
            weights
                .par_chunks(width)
                .enumerate()
                .map(|(y, row)| row.iter().sum::<f32>() * sine(y))
                .collect()
        };
        let texel_angle = TAU * PI / weights.len() as f32;
        // BSDF samples find the even part of a sky well, so aim only at what stands out of it.
        // See Karlik et al., "MIS Compensation" (2019).
        let even = 0.5 * sums(&weights).iter().sum::<f32>() * texel_angle / (2.0 * TAU);
        weights.par_iter_mut().for_each(|weight| *weight = (*weight - even).max(0.0));
        let rows = sums(&weights);
        Self {
            scale,
            turn: (degrees / 360.0).rem_euclid(1.0) as f32,
            sampled_irradiance: 0.5 * scale * rows.iter().sum::<f32>() * texel_angle,
            rows: Distributions::new(&rows, height),
            columns: Distributions::new(&weights, width),
            bitmap,
        }
    }

    #[inline(never)]
    fn glow<S: Simd>(&self, direction: Vector<S>) -> Glow<S> {
        S::enter(
            #[inline(always)]
            || {
                let sin_theta = direction.x.mul_add(direction.x, direction.z.squared()).sqrt();
                let x = direction.x.atan2(-direction.z).mul_add(1.0 / TAU, self.turn).fract()
                    * self.bitmap.width as f32;
                let y = sin_theta.atan2(direction.y) * (self.bitmap.height as f32 / PI);
                let (column, row) = (
                    x.truncate().min(self.bitmap.width - 1),
                    y.truncate().min(self.bitmap.height - 1),
                );
                self.at(
                    [x, y],
                    self.rows.chance(0.into(), row) * self.columns.chance(row, column),
                    sin_theta,
                )
            },
        )
    }

    #[inline(never)]
    fn sample<S: Simd>(&self, [u, v]: Square<S>) -> LightSample<S> {
        S::enter(
            #[inline(always)]
            || {
                let row = self.rows.sample(0.into(), v);
                let column = self.columns.sample(row.index, u);
                let (x, y) =
                    (column.index.to_float() + column.rest, row.index.to_float() + row.rest);
                let (sin_phi, cos_phi) =
                    ((x / self.bitmap.width as f32 - self.turn) * TAU).sin_cos();
                let (sin_theta, cos_theta) = (y * (PI / self.bitmap.height as f32)).sin_cos();
                let Glow { radiance, pdf } = self.at([x, y], row.chance * column.chance, sin_theta);
                let direction = Vector::new(sin_theta * sin_phi, cos_theta, -sin_theta * cos_phi);
                LightSample {
                    direction,
                    distance: f32::INFINITY.into(),
                    weight: radiance * (1.0 / pdf),
                    pdf,
                }
            },
        )
    }

    /// At a place in the picture, in a texel that is picked with `chance`.
    #[inline(always)]
    fn at<S: Simd>(&self, [x, y]: [Float<S>; 2], chance: Float<S>, sin_theta: Float<S>) -> Glow<S> {
        let (width, height) = (self.bitmap.width as f32, self.bitmap.height as f32);
        // The poles do not wrap around.
        let (y, mut radiance) = (y.clamp(0.5, height - 0.5), Rgb::zeroed());
        for lane in 0..S::LANES {
            radiance.set_lane(lane, self.bitmap.bilinear(x[lane], y[lane], Channel::Color));
        }
        Glow {
            radiance: radiance * self.scale,
            pdf: chance * (width * height / (TAU * PI)) / sin_theta.max(1e-9),
        }
    }
}

/// The mean over each texel of one row of the interpolated picture, into which its neighbours reach.
fn texel_means(bitmap: &Bitmap, y: u32, row: &mut [f32]) {
    let blend = |[before, own, after]: [f32; 3]| 0.75 * own + 0.125 * (before + after);
    let rows = [y.saturating_sub(1), y, (y + 1).min(bitmap.height - 1)];
    let columns: Vec<_> = (0..bitmap.width)
        .map(|x| blend(rows.map(|y| bitmap.texel(x, y, Channel::Color).mean())))
        .collect();
    for (x, mean) in row.iter_mut().enumerate() {
        *mean = blend([x + columns.len() - 1, x, x + 1].map(|x| columns[x % columns.len()]));
    }
}
