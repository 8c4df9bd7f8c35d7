//! The light from infinitely far away: a plain or gradient sky, or an environment map.

use std::f32::consts::{PI, TAU};
use std::fmt::{self, Display};
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::{Bitmap, Channel, MAX_RADIANCE};
use rayshoal_math::Color;
use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Float, Lanewise, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};

use super::sample::{Emission, LightSample};
use crate::check::{self, At, Checked, color, finite, within};

/// The radiance that comes from infinitely far away.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Sky {
    /// The same in every direction.
    Color(Color),
    /// Linear in the direction's y.
    Gradient {
        /// At the horizon and below it.
        horizon: Color,
        /// Straight up.
        zenith: Color,
    },
    /// An environment map (an HDRI) in latitude and longitude: top row +y, left edge -z, a quarter across +x.
    Map {
        /// The picture.
        bitmap: Arc<Bitmap>,
        /// Multiplies it.
        scale: f32,
        /// Turns it about +y.
        degrees: f64,
    },
}

impl Default for Sky {
    fn default() -> Self {
        Self::Color(Color::BLACK)
    }
}

impl Sky {
    /// An environment map, as it is.
    pub fn map(bitmap: impl Into<Arc<Bitmap>>) -> Self {
        Self::Map { bitmap: bitmap.into(), scale: 1.0, degrees: 0.0 }
    }

    /// Finds the first field that cannot be rendered.
    pub fn check(&self) -> Checked {
        match *self {
            Self::Color(radiance) => color(radiance, MAX_RADIANCE),
            Self::Gradient { horizon, zenith } => {
                color(horizon, MAX_RADIANCE).at("horizon")?;
                color(zenith, MAX_RADIANCE).at("zenith")
            }
            Self::Map { ref bitmap, scale, degrees } => {
                check::bitmap(bitmap).at("file")?;
                within(scale, 0.0..=MAX_RADIANCE).at("scale")?;
                finite(degrees).at("degrees")
            }
        }
    }

    pub(crate) fn is_black(&self) -> bool {
        match *self {
            Self::Color(color) => color == Color::BLACK,
            Self::Gradient { horizon, zenith } => [horizon, zenith] == [Color::BLACK; 2],
            Self::Map { scale, .. } => scale == 0.0,
        }
    }
}

/// Its kind, in a few words.
impl Display for Sky {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Color(Color::BLACK) => "a black sky",
            Self::Color(_) => "a plain sky",
            Self::Gradient { .. } => "a gradient sky",
            Self::Map { .. } => "an environment map",
        })
    }
}

/// A [`Sky`], ready to render.
#[derive(Debug)]
pub(super) enum Environment {
    Gradient { horizon: Color, zenith: Color },
    Map(EnvironmentMap),
}

impl Environment {
    /// Takes over the tables of the `previous` one, if that has the same picture.
    pub fn new(sky: &Sky, previous: Option<&Self>) -> Self {
        match *sky {
            Sky::Color(color) => Self::Gradient { horizon: color, zenith: color },
            Sky::Gradient { horizon, zenith } => Self::Gradient { horizon, zenith },
            Sky::Map { ref bitmap, scale, degrees } => Self::Map(EnvironmentMap {
                tables: match previous {
                    Some(Self::Map(old)) if Arc::ptr_eq(&old.bitmap, bitmap) => old.tables.clone(),
                    _ => Arc::new(Tables::new(bitmap)),
                },
                bitmap: Arc::clone(bitmap),
                scale,
                turn: (degrees / 360.0).rem_euclid(1.0) as f32,
            }),
        }
    }

    /// About the irradiance from the part that light sampling aims at, and from all of it.
    pub fn irradiances(&self) -> [f32; 2] {
        match self {
            Self::Gradient { horizon, zenith } => [0.0, 0.5 * PI * (*horizon + *zenith).mean()],
            Self::Map(map) => map.tables.integrals.map(|integral| 0.5 * map.scale * integral),
        }
    }

    #[inline(always)]
    pub fn emission<S: Simd>(&self, direction: Vector<S>) -> Emission<S> {
        match self {
            Self::Gradient { horizon, zenith } => Emission {
                radiance: Rgb::from(*horizon).lerp((*zenith).into(), direction.y.max(0.0)),
                pdf: Float::zero(),
            },
            Self::Map(map) => map.emission(direction),
        }
    }

    /// Aims at what stands out of it, which for a gradient is nothing.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, u: Square<S>) -> LightSample<S> {
        match self {
            Self::Gradient { .. } => LightSample::zeroed(),
            Self::Map(map) => map.sample(u),
        }
    }

    /// A mix of [`Self::sample`] and uniform directions, which leaves no part of it out.
    #[inline(always)]
    pub fn sample_whole<S: Simd>(&self, u_choice: Float<S>, u: Square<S>) -> LightSample<S> {
        let [aimed, whole] = self.irradiances();
        let share = if aimed > 0.0 { (aimed / whole).min(0.9) } else { 0.0 };
        let direction =
            u_choice.lt(share).select(self.sample(u).direction, warp::cap(u, 2.0.into()));
        let Emission { radiance, pdf } = self.emission(direction);
        let pdf = warp::cap_pdf::<S>(2.0.into()).lerp(pdf, share.into());
        LightSample::new(direction, f32::INFINITY.into(), Emission { radiance, pdf })
    }
}

#[derive(Debug)]
pub(super) struct EnvironmentMap {
    bitmap: Arc<Bitmap>,
    scale: f32,
    /// The map's turn, as a share of a whole one.
    turn: f32,
    tables: Arc<Tables>,
}

/// For picking a texel.
#[derive(Debug)]
struct Tables {
    rows: Distributions,
    columns: Distributions,
    /// Over the sphere: of the part that is aimed at, and of the whole picture.
    integrals: [f32; 2],
}

impl Tables {
    fn new(bitmap: &Bitmap) -> Self {
        let (width, height) = (bitmap.width as usize, bitmap.height as usize);
        let sine = |y: usize| ((y as f32 + 0.5) / height as f32 * PI).sin();
        let mut weights = vec![0.0; width * height];
        weights
            .par_chunks_mut(width)
            .enumerate()
            .for_each(|(y, row)| texel_means(bitmap, y as u32, row));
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
        let whole = sums(&weights).iter().sum::<f32>() * texel_angle;
        let even = 0.5 * whole / (2.0 * TAU);
        weights.par_iter_mut().for_each(|weight| *weight = (*weight - even).max(0.0));
        let rows = sums(&weights);
        Self {
            integrals: [rows.iter().sum::<f32>() * texel_angle, whole],
            rows: Distributions::new(&rows, height),
            columns: Distributions::new(&weights, width),
        }
    }
}

impl EnvironmentMap {
    #[inline(never)]
    fn emission<S: Simd>(&self, direction: Vector<S>) -> Emission<S> {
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
                    self.tables.rows.chance(0.into(), row)
                        * self.tables.columns.chance(row, column),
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
                let row = self.tables.rows.sample(0.into(), v);
                let column = self.tables.columns.sample(row.index, u);
                let (x, y) =
                    (column.index.to_float() + column.rest, row.index.to_float() + row.rest);
                let (sin_phi, cos_phi) =
                    ((x / self.bitmap.width as f32 - self.turn) * TAU).sin_cos();
                let (sin_theta, cos_theta) = (y * (PI / self.bitmap.height as f32)).sin_cos();
                let emission = self.at([x, y], row.chance * column.chance, sin_theta);
                let direction = Vector::new(sin_theta * sin_phi, cos_theta, -sin_theta * cos_phi);
                LightSample::new(direction, f32::INFINITY.into(), emission)
            },
        )
    }

    /// At a place in the picture, in a texel that is picked with `chance`.
    #[inline(always)]
    fn at<S: Simd>(
        &self,
        [x, y]: [Float<S>; 2],
        chance: Float<S>,
        sin_theta: Float<S>,
    ) -> Emission<S> {
        let (width, height) = (self.bitmap.width as f32, self.bitmap.height as f32);
        // The poles do not wrap around.
        let (y, mut radiance) = (y.clamp(0.5, height - 0.5), Rgb::zeroed());
        for lane in 0..S::LANES {
            radiance.set_lane(lane, self.bitmap.bilinear(x[lane], y[lane], Channel::Color));
        }
        Emission {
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
