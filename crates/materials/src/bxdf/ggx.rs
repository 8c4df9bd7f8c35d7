//! The GGX distribution of microfacet normals (Walter et al., 2007).

use std::f32::consts::PI;

use rayshoal_math::lanes::{Float, Mask, Simd, Vector};
use rayshoal_math::warp::{self, Square};

use super::contract::up;

/// A lobe narrower than this is finer than `f32` directions can sample, and counts as a delta lobe.
const LEAST_ALPHA: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ggx<S: Simd> {
    alpha: Float<S>,
    pub is_rough: Mask<S>,
}

impl<S: Simd> Ggx<S> {
    #[inline(always)]
    pub fn new(roughness: Float<S>) -> Self {
        let alpha = roughness.squared();
        Self { alpha: alpha.clamp(LEAST_ALPHA, 1.0), is_rough: alpha.ge(LEAST_ALPHA) }
    }

    /// `D(h) = alpha^2 / (pi (sin^2 + alpha^2 cos^2)^2)`: the area of facets with normal `h`.
    #[inline(always)]
    fn density(&self, h: Vector<S>) -> Float<S> {
        let alpha_squared = self.alpha.squared();
        let stretched = h.x.mul_add(h.x, h.y.mul_add(h.y, alpha_squared * h.z.squared()));
        alpha_squared / (PI * stretched.squared())
    }

    /// `G1(w) = 2 cos / (cos + sqrt(cos^2 + alpha^2 sin^2))`: Smith's masking function, the share of
    /// facets that others do not hide from `w`. It is 1 for a polished surface.
    #[inline(always)]
    pub fn smith_g1(&self, w: Vector<S>) -> Float<S> {
        let cos = w.z.abs();
        let share = 2.0 * cos / (cos + cos.squared().lerp(1.0, self.alpha.squared()).sqrt());
        self.is_rough.select(share, 1.0.into())
    }

    /// The density of normal `h` among the facets that `wo` sees.
    #[inline(always)]
    pub fn visible_pdf(&self, wo: Vector<S>, h: Vector<S>) -> Float<S> {
        self.density(h) * self.smith_g1(wo) * wo.dot(h).max(0.0) / wo.z
    }

    /// A normal with density [`Self::visible_pdf`], or straight up where the surface is polished.
    /// After Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
    #[inline(always)]
    pub fn visible_normal(&self, wo: Vector<S>, u: Square<S>) -> Vector<S> {
        let stretch = Vector::new(self.alpha, self.alpha, 1.0);
        let seen = (wo * stretch).normalized();
        self.is_rough.select(((warp::cap(u, 1.0 + seen.z) + seen) * stretch).normalized(), up())
    }
}
