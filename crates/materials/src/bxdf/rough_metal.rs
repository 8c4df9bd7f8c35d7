use rayshoal_math::lanes::{Float, Rgb, Simd, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::{self, Square};

use super::contract::{Bxdf, Evaluation, Sample, WhittedBxdf};
use crate::fresnel::schlick;
use crate::lobes::{LobeFlags, Lobes};
use crate::texture_table::{TextureLookup, TextureRef};

pub(super) const LOBES: LobeFlags = LobeFlags::GLOSSY_REFLECTION;

/// Reflection about a halfway vector `h` drawn from `(n + 1) / 2pi * cos^n`.
///
/// Weighting such a sample by `F` alone gives a function that is not reciprocal. The factor
/// `cos_i / max(cos_i, cos_o)` repairs that, and leaves
///
/// ```text
/// f = F(h.wo) (n + 1) cos^n(h) / (8 pi (h.wo) max(cos_i, cos_o))
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RoughMetalBxdf<S: Simd> {
    /// Back along the ray.
    pub wo: Vector<S>,
    /// The reflectance head on.
    pub f0: Rgb<S>,
    /// `n`: higher is smoother.
    pub exponent: Float<S>,
}

impl<S: Simd> Bxdf<S> for RoughMetalBxdf<S> {
    #[inline(always)]
    fn lobes(&self) -> Lobes<S> {
        LOBES.into()
    }

    #[inline(always)]
    fn eval(&self, wi: Vector<S>) -> Evaluation<S> {
        let CosinePowerLobe { value, pdf, cos_half } =
            CosinePowerLobe::at(self.wo, wi, self.exponent);
        Evaluation { value: schlick(self.f0, cos_half) * value, pdf, reverse_pdf: pdf }
    }

    #[inline(always)]
    fn sample(&self, _: Float<S>, u: Square<S>) -> Sample<S> {
        let wi = self.wo.reflect(warp::cosine_power(u, self.exponent));
        Sample::new(wi, LOBES.into(), self.eval(wi))
    }
}

impl<S: Simd> WhittedBxdf<S> for RoughMetalBxdf<S> {}

/// The lobe without its Fresnel term.
pub(super) struct CosinePowerLobe<S: Simd> {
    pub value: Float<S>,
    /// The same in both directions.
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

lanewise! {
    pub(super) struct Row<S> {
        pub f0: TextureRef<S>,
        pub exponent: Float<S>,
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn bxdf(
        self,
        textures: TextureLookup<'_, S>,
        wo: Vector<S>,
        _: Float<S>,
    ) -> RoughMetalBxdf<S> {
        RoughMetalBxdf { wo, f0: textures.fraction(self.f0), exponent: self.exponent }
    }
}
