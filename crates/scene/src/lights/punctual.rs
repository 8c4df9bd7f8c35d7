//! Point lights and suns.

use std::f32::consts::PI;

use rayshoal_math::lanes::{Baseline, Float, Frame, Mask, Rgb, Simd, UInt, Vector};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{DVec3, lanewise};

use super::{Glow, LightSample};
use crate::description::Light;

const POINT: u32 = 0;
const POINT_WITHOUT_FALLOFF: u32 = 1;
const SUN: u32 = 2;

/// A sun narrower than this many degrees is finer than `f32` directions, and has no size.
const LEAST_DEGREES: f64 = 0.005;

lanewise! {
    pub(super) struct Beacon<S> {
        kind: UInt<S>,
        /// A point's position, or the unit vector towards a sun.
        place: Vector<S>,
        /// A point's intensity, or a sun's irradiance.
        color: Rgb<S>,
        /// The height of a sun's cap on the unit sphere.
        height: Float<S>,
    }
}

impl Beacon<Baseline> {
    pub fn new(light: &Light, eye: DVec3) -> Self {
        let (kind, place, color, degrees) = match *light {
            Light::Point { position, intensity, falloff } => (
                if falloff { POINT } else { POINT_WITHOUT_FALLOFF },
                position - eye,
                intensity,
                0.0,
            ),
            Light::Sun { direction, irradiance, degrees } => {
                (SUN, -direction.normalized(), irradiance, degrees)
            }
        };
        let height =
            if degrees < LEAST_DEGREES { 0.0 } else { 1.0 - (degrees / 2.0).to_radians().cos() };
        Self {
            kind: kind.into(),
            place: place.into(),
            color: color.into(),
            height: (height as f32).into(),
        }
    }
}

impl<S: Simd> Beacon<S> {
    #[inline(always)]
    pub fn is_disc(&self) -> Mask<S> {
        self.height.gt(0.0)
    }

    #[inline(always)]
    pub fn sample(&self, from: Vector<S>, u: Square<S>) -> LightSample<S> {
        let infinity = f32::INFINITY.into();
        let mut sample = LightSample {
            direction: self.place,
            distance: infinity,
            weight: self.color,
            pdf: infinity,
        };
        if self.is_disc().any() {
            let direction = Frame::around(self.place).to_world(warp::cap(u, self.height));
            let Glow { radiance, pdf } = self.within_disc();
            sample = self.is_disc().select(
                LightSample { direction, weight: radiance * (1.0 / pdf), pdf, ..sample },
                sample,
            );
        }
        let is_point = !self.kind.eq(SUN);
        if is_point.any() {
            sample = is_point
                .select(point_light(self.place, self.color, self.kind.eq(POINT), from), sample);
        }
        sample
    }

    #[inline(always)]
    pub fn glow(&self, direction: Vector<S>) -> Glow<S> {
        (direction - self.place).length_squared().le(2.0 * self.height).or_zero(self.within_disc())
    }

    /// A disc of radiance L and angular radius t gives an irradiance of `L pi sin^2 t`.
    #[inline(always)]
    fn within_disc(&self) -> Glow<S> {
        Glow {
            radiance: self.color * (1.0 / (PI * self.height * (2.0 - self.height))),
            pdf: warp::cap_pdf(self.height),
        }
    }
}

#[inline(always)]
pub(super) fn point_light<S: Simd>(
    position: Vector<S>,
    intensity: Rgb<S>,
    falloff: Mask<S>,
    from: Vector<S>,
) -> LightSample<S> {
    let offset = position - from;
    let distance = offset.length();
    let per_distance = 1.0 / distance;
    LightSample {
        direction: offset * per_distance,
        // A light that lies in a wall still shines.
        distance: distance * (1.0 - 1e-5),
        weight: distance
            .gt(0.0)
            .or_zero(falloff.select(intensity * per_distance.squared(), intensity)),
        pdf: f32::INFINITY.into(),
    }
}
