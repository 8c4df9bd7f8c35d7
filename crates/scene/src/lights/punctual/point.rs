//! The point light.

use std::f32::consts::PI;

use rayshoal_materials::MAX_RADIANCE;
use rayshoal_math::lanes::{Baseline, Flag, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{Color, DVec3, lanewise};

use crate::check::{At, Checked, color, point};
use crate::lights::bounds::{LightBounds, Reach};
use crate::lights::sample::{EmissionSample, LightSample};

/// Shines equally every way from one point. No ray sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointLight {
    /// Where it is.
    pub position: DVec3,
    /// The irradiance head on, at a distance of 1.
    pub intensity: Color,
    /// Whether irradiance falls with the square of distance, or not at all.
    pub falloff: bool,
}

impl PointLight {
    /// One that falls off with distance.
    pub fn new(position: impl Into<DVec3>, intensity: impl Into<Color>) -> Self {
        Self { position: position.into(), intensity: intensity.into(), falloff: true }
    }

    pub(super) fn check(&self) -> Checked {
        let Self { position, intensity, falloff: _ } = *self;
        point(position).at("position")?;
        color(intensity, MAX_RADIANCE).at("intensity")
    }

    pub(super) fn reach(&self, origin: DVec3) -> Reach {
        let intensity = self.intensity.mean();
        match self.falloff {
            true => Reach::Local(LightBounds::ball(self.position - origin, 0.0, intensity.into())),
            false => Reach::Distant { irradiance: intensity, is_visible: false },
        }
    }

    pub(super) fn row(&self, origin: DVec3) -> Row<Baseline> {
        let Self { position, intensity, falloff } = *self;
        Row {
            position: (position - origin).into(),
            intensity: intensity.into(),
            falloff: falloff.into(),
        }
    }
}

lanewise! {
    pub(super) struct Row<S> {
        position: Vector<S>,
        intensity: Rgb<S>,
        falloff: Flag<S>,
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn sample(self, from: Vector<S>) -> LightSample<S> {
        let offset = self.position - from;
        let distance = offset.length();
        let per_distance = 1.0 / distance;
        let irradiance =
            self.falloff.is_set().select(self.intensity * per_distance.squared(), self.intensity);
        // The shadow ray stops short, so a light that lies in a wall still shines.
        LightSample::delta(
            offset * per_distance,
            distance * (1.0 - 1e-5),
            distance.gt(0.0).or_zero(irradiance),
        )
    }

    /// Without falloff it has no definite power, and starts no path.
    #[inline(always)]
    pub fn sample_emission(self, u_direction: Square<S>) -> EmissionSample<S> {
        EmissionSample {
            origin: self.position,
            direction: warp::cap(u_direction, 2.0.into()),
            weight: self.falloff.is_set().or_zero(self.intensity * (4.0 * PI)),
        }
    }
}
