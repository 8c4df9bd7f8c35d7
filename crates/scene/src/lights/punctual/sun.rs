//! The sun: a distant light, with or without an angular size.

use std::f32::consts::PI;

use rayshoal_materials::MAX_RADIANCE;
use rayshoal_math::lanes::{Baseline, Float, Frame, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{Color, DVec3, lanewise};

use crate::check::{self, At, Checked, color, require};
use crate::lights::bounds::Reach;
use crate::lights::sample::{Emission, LightSample};

/// A sun narrower than this many degrees is finer than `f32` directions, and has no size.
const LEAST_DEGREES: f64 = 0.005;

/// A directional light, infinitely far away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SunLight {
    /// The way the light travels.
    pub direction: DVec3,
    /// On a surface that faces it.
    pub irradiance: Color,
    /// Its angular diameter, under 180. At 0 no ray sees it.
    pub degrees: f64,
}

impl SunLight {
    /// One of no size, which casts sharp shadows.
    pub fn new(direction: impl Into<DVec3>, irradiance: impl Into<Color>) -> Self {
        Self { direction: direction.into(), irradiance: irradiance.into(), degrees: 0.0 }
    }

    pub(super) fn check(&self) -> Checked {
        let Self { direction, irradiance, degrees } = *self;
        check::direction(direction).at("direction")?;
        color(irradiance, MAX_RADIANCE).at("irradiance")?;
        require((0.0..180.0).contains(&degrees), "must be at least 0 and below 180").at("degrees")
    }

    pub(super) fn reach(&self) -> Reach {
        Reach::Distant {
            irradiance: self.irradiance.mean(),
            is_visible: self.degrees >= LEAST_DEGREES,
        }
    }

    pub(super) fn row(&self) -> Row<Baseline> {
        let Self { direction, irradiance, degrees } = *self;
        let height =
            if degrees < LEAST_DEGREES { 0.0 } else { 1.0 - (degrees / 2.0).to_radians().cos() };
        Row {
            towards: (-direction.normalized()).into(),
            irradiance: irradiance.into(),
            height: (height as f32).into(),
        }
    }
}

lanewise! {
    pub(super) struct Row<S> {
        towards: Vector<S>,
        irradiance: Rgb<S>,
        /// Of its cap on the unit sphere.
        height: Float<S>,
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn sample(self, u: Square<S>) -> LightSample<S> {
        let (has_size, infinity) = (self.height.gt(0.0), f32::INFINITY.into());
        let delta = LightSample::delta(self.towards, infinity, self.irradiance);
        if !has_size.any() {
            return delta;
        }
        let direction = Frame::around(self.towards).to_world(warp::cap(u, self.height));
        has_size.select(LightSample::new(direction, infinity, self.within_disc()), delta)
    }

    /// What a ray that leaves the scene sees of one that has a size.
    #[inline(always)]
    pub fn emission(self, direction: Vector<S>) -> Emission<S> {
        (direction - self.towards)
            .length_squared()
            .le(2.0 * self.height)
            .or_zero(self.within_disc())
    }

    /// A disc of radiance L and angular radius t gives an irradiance of `L pi sin^2 t`.
    #[inline(always)]
    fn within_disc(self) -> Emission<S> {
        Emission {
            radiance: self.irradiance * (1.0 / (PI * self.height * (2.0 - self.height))),
            pdf: warp::cap_pdf(self.height),
        }
    }
}
