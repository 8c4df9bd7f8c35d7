//! The list of punctual lights: those that are not objects.

mod point;
mod sun;

pub use point::PointLight;
pub use sun::SunLight;

use rayshoal_math::lanes::{Baseline, Lanewise, Mask, Simd, Table, UInt, UnionTable, Vector};
use rayshoal_math::warp::Square;
use rayshoal_math::{Color, DVec3, Vec3};
use strum::{EnumCount, EnumDiscriminants};

use super::bounds::Reach;
use super::sample::{Emission, EmissionSample, LightSample};
use crate::check::Checked;

/// A light that is not an object.
#[derive(Clone, Copy, Debug, PartialEq, EnumCount, EnumDiscriminants)]
#[strum_discriminants(name(Kind), vis(pub(super)))]
#[non_exhaustive]
pub enum Light {
    /// At one point.
    Point(PointLight),
    /// Infinitely far away.
    Sun(SunLight),
}

impl Light {
    /// A point light that falls off with distance.
    pub fn point(position: impl Into<DVec3>, intensity: impl Into<Color>) -> Self {
        Self::Point(PointLight::new(position, intensity))
    }

    /// A sun of no size, which casts sharp shadows.
    pub fn sun(direction: impl Into<DVec3>, irradiance: impl Into<Color>) -> Self {
        Self::Sun(SunLight::new(direction, irradiance))
    }

    /// Finds the first field that cannot be rendered.
    pub fn check(&self) -> Checked {
        match self {
            Self::Point(point) => point.check(),
            Self::Sun(sun) => sun.check(),
        }
    }

    /// For render space, whose origin is at `origin`.
    pub(super) fn reach(&self, origin: DVec3) -> Reach {
        match self {
            Self::Point(point) => point.reach(origin),
            Self::Sun(sun) => sun.reach(),
        }
    }

    /// About the irradiance head on, at a distance of 1.
    pub(crate) fn brightness(&self) -> f64 {
        match self.reach(DVec3::zero()) {
            Reach::Local(bounds) => bounds.intensity,
            Reach::Distant { irradiance, .. } => irradiance.into(),
        }
    }
}

/// A scene's punctual lights, in the order of its description.
#[derive(Debug, Default)]
pub(super) struct PunctualLights {
    kinds: Table<UInt<Baseline>>,
    kinds_in_use: Vec<Kind>,
    rows: UnionTable,
}

impl PunctualLights {
    pub fn new(lights: &[Light], origin: DVec3) -> Self {
        let mut all = Self::default();
        for light in lights {
            match light {
                Light::Point(point) => all.rows.push(point.row(origin)),
                Light::Sun(sun) => all.rows.push(sun.row()),
            }
            let kind = Kind::from(light);
            all.kinds.push((kind as u32).into());
            if !all.kinds_in_use.contains(&kind) {
                all.kinds_in_use.push(kind);
            }
        }
        all
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.kinds.len() as u32
    }

    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        light: UInt<S>,
        live: Mask<S>,
        from: Vector<S>,
        u: Square<S>,
    ) -> LightSample<S> {
        self.by_kind(
            light,
            live,
            #[inline(always)]
            |kind| match kind {
                Kind::Point => self.rows.rows::<S, point::Row<S>>(light).sample(from),
                Kind::Sun => self.rows.rows::<S, sun::Row<S>>(light).sample(u),
            },
        )
    }

    /// What a ray that leaves the scene sees of one light.
    #[inline(always)]
    pub fn emission<S: Simd>(&self, light: u32, direction: Vector<S>) -> Emission<S> {
        self.by_kind(
            light.into(),
            true.into(),
            #[inline(always)]
            |kind| match kind {
                Kind::Point => Emission::zeroed(),
                Kind::Sun => self.rows.rows::<S, sun::Row<S>>(light.into()).emission(direction),
            },
        )
    }

    /// A distant light shines on the ball `target`.
    #[inline(always)]
    pub fn sample_emission<S: Simd>(
        &self,
        light: UInt<S>,
        live: Mask<S>,
        target: (Vec3, f32),
        [u_position, u_direction]: [Square<S>; 2],
    ) -> EmissionSample<S> {
        self.by_kind(
            light,
            live,
            #[inline(always)]
            |kind| match kind {
                Kind::Point => {
                    self.rows.rows::<S, point::Row<S>>(light).sample_emission(u_direction)
                }
                Kind::Sun => self
                    .rows
                    .rows::<S, sun::Row<S>>(light)
                    .sample(u_direction)
                    .entering(target, u_position),
            },
        )
    }

    /// For each of the `live` lanes, the `answer` for its own light's kind.
    #[inline(always)]
    fn by_kind<S: Simd, T: Lanewise<S>>(
        &self,
        light: UInt<S>,
        live: Mask<S>,
        answer: impl Fn(Kind) -> T,
    ) -> T {
        let (kinds, mut answers): (UInt<S>, _) = (self.kinds.rows(light), T::zeroed());
        for &kind in &self.kinds_in_use {
            let lanes = live & kinds.eq(kind as u32);
            if lanes.any() {
                answers = lanes.select(answer(kind), answers);
            }
        }
        answers
    }
}
