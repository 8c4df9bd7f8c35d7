//! Maps from uniform numbers to points and directions. Directions cluster about +z.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_4, TAU};

use crate::lanes::{Float, Simd, Vector};

/// Two uniform numbers between 0 and 1.
pub type Square<S> = [Float<S>; 2];

/// Uniform on the unit disc, by Shirley and Chiu's concentric map, which keeps strata compact.
#[inline(always)]
pub fn disc<S: Simd>([u, v]: Square<S>) -> [Float<S>; 2] {
    let (x, y) = (u.mul_add(2.0, -1.0), v.mul_add(2.0, -1.0));
    let wide = x.abs().gt(y.abs());
    let (radius, across) = (wide.select(x, y), wide.select(y, x));
    let (sin, cos) = radius.abs().gt(0.0).or_zero(across / radius * FRAC_PI_4).small_sin_cos();
    [radius * wide.select(cos, sin), radius * wide.select(sin, cos)]
}

/// With density [`cosine_pdf`].
#[inline(always)]
pub fn cosine_hemisphere<S: Simd>(u: Square<S>) -> Vector<S> {
    let [x, y] = disc(u);
    Vector::new(x, y, (1.0 - x.mul_add(x, y * y)).safe_sqrt())
}

/// `cos / pi`, and zero below the horizon.
#[inline(always)]
pub fn cosine_pdf<S: Simd>(cos_theta: Float<S>) -> Float<S> {
    cos_theta.max(0.0) * FRAC_1_PI
}

/// Uniform on the cap of the unit sphere with `z >= 1 - height`: a height of 2 is all of it.
#[inline(always)]
pub fn cap<S: Simd>(u: Square<S>, height: Float<S>) -> Vector<S> {
    let [x, y] = disc(u);
    let drop = x.mul_add(x, y * y) * height;
    let spread = (height * (2.0 - drop)).safe_sqrt();
    Vector::new(x * spread, y * spread, 1.0 - drop)
}

/// The density of [`cap`] within it.
#[inline(always)]
pub fn cap_pdf<S: Simd>(height: Float<S>) -> Float<S> {
    (1.0 / TAU) / height
}

/// With density [`cosine_power_pdf`].
#[inline(always)]
pub fn cosine_power<S: Simd>(u: Square<S>, exponent: Float<S>) -> Vector<S> {
    // 1 - cos^(n + 1) is uniform, as the squared radius on a disc is.
    let [x, y] = disc(u);
    let radius_squared = x.mul_add(x, y * y).max(1e-20);
    let ln_cos = (-radius_squared).ln_1p() / (exponent + 1.0);
    let spread = (-(2.0 * ln_cos).exp_m1() / radius_squared).safe_sqrt();
    Vector::new(x * spread, y * spread, ln_cos.exp())
}

/// `(n + 1) / 2pi * cos^n`.
#[inline(always)]
pub fn cosine_power_pdf<S: Simd>(direction: Vector<S>, exponent: Float<S>) -> Float<S> {
    (exponent + 1.0) * (1.0 / TAU) * cosine_to_the(direction, exponent)
}

/// `max(z, 0)^n` for a unit vector. It goes through the sine, which keeps its digits near the pole.
#[inline(always)]
pub fn cosine_to_the<S: Simd>(direction: Vector<S>, exponent: Float<S>) -> Float<S> {
    let sin_squared = direction.x.mul_add(direction.x, direction.y.squared());
    direction.z.gt(0.0).or_zero((0.5 * exponent * (-sin_squared).ln_1p()).exp())
}

/// Uniform on a triangle, as the weights of its second and third corners. After Heitz, "A
/// Low-Distortion Map Between Triangle and Square" (2019).
#[inline(always)]
pub fn triangle<S: Simd>([u, v]: Square<S>) -> [Float<S>; 2] {
    let shift = 0.5 * u.min(v);
    [u - shift, v - shift]
}
