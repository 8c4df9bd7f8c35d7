use rayshoal_math::lanes::{Float, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};

use super::{Bsdf, Evaluation, Sample};
use crate::fresnel::schlick;

/// Reflection about a halfway vector `h` drawn from `(n + 1) / 2pi * cos^n`.
///
/// Weighting such a sample by `F` alone gives a function that is not reciprocal. The factor
/// `cos_i / max(cos_i, cos_o)` repairs that, and leaves
///
/// ```text
/// f = F(h.wo) (n + 1) cos^n(h) / (8 pi (h.wo) max(cos_i, cos_o))
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RoughMetal<S: Simd> {
    /// The reflectance head on.
    pub f0: Rgb<S>,
    /// `n`: higher is smoother.
    pub exponent: Float<S>,
}

impl<S: Simd> Bsdf<S> for RoughMetal<S> {
    #[inline(always)]
    fn sample(&self, wo: Vector<S>, _: Float<S>, u: Square<S>) -> Sample<S> {
        let wi = wo.reflect(warp::cosine_power(u, self.exponent));
        Sample::spread(wi, self.eval(wo, wi))
    }

    #[inline(always)]
    fn eval(&self, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        let lobe = CosinePowerLobe::at(wo, wi, self.exponent);
        Evaluation { value: schlick(self.f0, lobe.cos_half) * lobe.value, pdf: lobe.pdf }
    }
}

/// The lobe without its Fresnel term.
pub(super) struct CosinePowerLobe<S: Simd> {
    pub value: Float<S>,
    pub pdf: Float<S>,
    /// `h.wo`.
    pub cos_half: Float<S>,
}

impl<S: Simd> CosinePowerLobe<S> {
    #[inline(always)]
    pub fn at(wo: Vector<S>, wi: Vector<S>, exponent: Float<S>) -> Self {
        let above = wi.z.gt(0.0) & wo.z.gt(0.0);
        let h = (wo + wi).normalized();
        let cos_half = above.or_zero(h.dot(wo));
        // Reflection spreads a solid angle of halfway vectors over one 4 h.wo times as large.
        let pdf = cos_half.gt(0.0).or_zero(warp::cosine_power_pdf(h, exponent) / (4.0 * cos_half));
        Self { value: above.or_zero(pdf * wi.z / wi.z.max(wo.z)), pdf, cos_half }
    }
}
