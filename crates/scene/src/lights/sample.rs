//! What lights are asked, and what they answer.

use std::f32::consts::PI;

use rayshoal_math::lanes::{Flag, Float, Frame, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{Vec3, lanewise};

lanewise! {
    /// A point that looks for lights.
    pub struct LightContext<S> {
        /// Where shadow rays start.
        pub position: Vector<S>,
        /// The unit normal of the side that light must come from.
        pub normal: Vector<S>,
    }

    /// A way to a light, for next event estimation.
    pub struct LightSample<S> {
        /// Of unit length.
        pub direction: Vector<S>,
        /// Where a shadow ray must stop, just short of the light.
        pub distance: Float<S>,
        /// The radiance over the pdf. For a delta light, the irradiance head on over the pdf.
        pub weight: Rgb<S>,
        /// Over solid angle. For a delta light, the chance of picking it.
        pub pdf: Float<S>,
        /// Whether the light has no size, so that no other ray can find it.
        pub is_delta: Flag<S>,
    }

    /// Light that a ray has found by itself.
    pub struct Emission<S> {
        /// What it brings.
        pub radiance: Rgb<S>,
        /// The density with which light sampling would have found it too.
        pub pdf: Float<S>,
    }

    /// The start of a path from a light.
    pub struct EmissionSample<S> {
        /// Clear of the light's own surface.
        pub origin: Vector<S>,
        /// Of unit length.
        pub direction: Vector<S>,
        /// Its mean over all samples is the power that is emitted.
        pub weight: Rgb<S>,
    }
}

impl<S: Simd> LightSample<S> {
    /// Of a light that has a size.
    #[inline(always)]
    pub(super) fn new(direction: Vector<S>, distance: Float<S>, emission: Emission<S>) -> Self {
        let Emission { radiance, pdf } = emission;
        let weight = pdf.gt(0.0).or_zero(radiance * (1.0 / pdf));
        Self { direction, distance, weight, pdf, is_delta: false.into() }
    }

    #[inline(always)]
    pub(super) fn delta(direction: Vector<S>, distance: Float<S>, irradiance: Rgb<S>) -> Self {
        Self { direction, distance, weight: irradiance, pdf: 1.0.into(), is_delta: true.into() }
    }

    #[inline(always)]
    pub(super) fn picked_with(self, chance: Float<S>) -> Self {
        Self {
            weight: chance.gt(0.0).or_zero(self.weight * (1.0 / chance)),
            pdf: self.pdf * chance,
            ..self
        }
    }

    /// The same light from infinitely far away, as it enters the ball of `radius` around `center`.
    #[inline(always)]
    pub(super) fn entering(self, (center, radius): (Vec3, f32), u: Square<S>) -> EmissionSample<S> {
        let [x, y] = warp::disc(u);
        let offset = Frame::around(self.direction).to_world(Vector::new(x, y, 1.0));
        EmissionSample {
            origin: offset.mul_add(radius.into(), center.into()),
            direction: -self.direction,
            weight: self.weight * (PI * radius * radius),
        }
    }
}

impl<S: Simd> EmissionSample<S> {
    #[inline(always)]
    pub(super) fn picked_with(self, chance: Float<S>) -> Self {
        Self { weight: self.weight * (1.0 / chance), ..self }
    }
}
