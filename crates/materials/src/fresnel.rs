//! How much light an interface reflects, and where the rest goes.
//!
//! `eta` is always the index on the far side over the index on the near side.

use rayshoal_math::lanes::{Float, Rgb, Simd, Vector};

/// Schlick's approximation of Fresnel reflectance.
#[inline(always)]
pub fn schlick<S: Simd>(f0: Rgb<S>, cos_theta: Float<S>) -> Rgb<S> {
    f0.lerp(Rgb::splat(1.0), schlick_weight(cos_theta))
}

/// How far Schlick's reflectance has gone from its head-on value to its grazing one.
#[inline(always)]
pub fn schlick_weight<S: Simd>(cos_theta: Float<S>) -> Float<S> {
    (1.0 - cos_theta).max(0.0).pow5()
}

/// The cosine of the refracted ray, by Snell's law. Zero past the critical angle.
#[inline(always)]
pub fn refracted_cosine<S: Simd>(cos_near: Float<S>, eta: Float<S>) -> Float<S> {
    let cos_far = (1.0 - (1.0 - cos_near.squared()) / eta.squared()).safe_sqrt();
    eta.eq(1.0).select(cos_near, cos_far)
}

/// The direction on the far side of an interface with normal `axis`, for `near` on its near side.
#[inline(always)]
pub fn refract<S: Simd>(near: Vector<S>, axis: Vector<S>, eta: Float<S>) -> Vector<S> {
    let cos_near = near.dot(axis);
    axis.mul_add(cos_near / eta - refracted_cosine(cos_near, eta), near * (-1.0 / eta))
}

/// Fresnel's equations for unpolarised light.
#[inline(always)]
pub fn dielectric<S: Simd>(cos_near: Float<S>, eta: Float<S>) -> Float<S> {
    let cos_far = refracted_cosine(cos_near, eta);
    let across = (cos_near - eta * cos_far) / (cos_near + eta * cos_far);
    let along = (eta * cos_near - cos_far) / (eta * cos_near + cos_far);
    cos_far.gt(0.0).select(0.5 * (across.squared() + along.squared()), 1.0.into())
}

/// Schlick's approximation at the larger of the two angles, so that it is the same both ways.
#[inline(always)]
pub fn dielectric_schlick<S: Simd>(cos_near: Float<S>, eta: Float<S>) -> Float<S> {
    let f0 = ((eta - 1.0) / (eta + 1.0)).squared();
    let reflectance = f0.lerp(1.0, schlick_weight(cos_near.min(refracted_cosine(cos_near, eta))));
    (!eta.eq(1.0)).or_zero(reflectance)
}
