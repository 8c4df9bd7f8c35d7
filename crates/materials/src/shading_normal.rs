//! The two corrections that keep a shading normal from losing light.

use rayshoal_math::lanes::{Float, Simd, Vector};

/// Bends a shading normal just enough that the mirror ray clears the true surface. Otherwise the
/// rim of a smooth mesh would reflect its own inside, and be black.
#[inline(always)]
pub(crate) fn reflecting_outwards<S: Simd>(
    shading_normal: Vector<S>,
    normal: Vector<S>,
    wo: Vector<S>,
) -> Vector<S> {
    let reflected = wo.reflect(shading_normal);
    let lacking = (0.9 * normal.dot(wo)).min(0.02) - reflected.dot(normal);
    let bends = lacking.gt(0.0) | shading_normal.dot(wo).lt(0.0);
    if !bends.any() {
        return shading_normal;
    }
    let bent = (normal.mul_add(lacking.max(0.0), reflected).normalized() + wo).normalized();
    bends.select(bent.dot(normal).gt(0.0).select(bent, normal), shading_normal)
}

/// Moves a direction to the other side of the plane of `normal`: from a depth of `z` to a height of
/// `sqrt(z)`. A mirror image would keep the light too, but would double it at the horizon.
#[inline(always)]
pub(crate) fn fold<S: Simd>(w: Vector<S>, normal: Vector<S>) -> Vector<S> {
    let z = w.dot(normal);
    let along = normal.mul_add(-z, w) * (1.0 / (1.0 + z.abs()).sqrt());
    normal.mul_add(-z.abs().sqrt().copysign(z), along)
}

/// The direction that [`fold`] takes to `w`, and what it multiplies densities by.
#[inline(always)]
pub(crate) fn unfold<S: Simd>(w: Vector<S>, normal: Vector<S>) -> (Vector<S>, Float<S>) {
    let z = w.dot(normal);
    let along = normal.mul_add(-z, w) * (1.0 + z.squared()).sqrt();
    (normal.mul_add(-z * z.abs(), along), 2.0 * z.abs())
}
