use rayshoal_math::lanes::{Float, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::Square;

use super::ggx::Ggx;
use super::{Bsdf, Evaluation, Sample, up};
use crate::fresnel;

/// An interface that reflects `F` and refracts `1 - F`, polished or with GGX facets.
///
/// With facets it is the model of Walter et al. (2007), for `G = G1(wo) G1(wi)`:
///
/// ```text
/// reflected:  f = F D G / (4 cos_o cos_i)
/// refracted:  f = tint (1 - F) D G |h.wo h.wi| / (|cos_o cos_i| (h.wi + h.wo / eta)^2)
/// ```
///
/// Weights leave out the factor `1 / eta^2` by which radiance changes on crossing: the path
/// tracer keeps that apart, so that it does not sway the roulette.
#[derive(Clone, Copy, Debug)]
pub struct Glass<S: Simd> {
    eta: Float<S>,
    is_exact: Mask<S>,
    /// For one crossing.
    tint: Rgb<S>,
    ggx: Ggx<S>,
}

impl<S: Simd> Glass<S> {
    /// `eta` is the far side's index over the near side's, and `tint` is for two crossings.
    #[inline(always)]
    pub fn new(eta: Float<S>, is_exact: Mask<S>, tint: Rgb<S>, roughness: Float<S>) -> Self {
        let tint = Rgb::new(tint.r.sqrt(), tint.g.sqrt(), tint.b.sqrt());
        // Between nearly equal indices facets bend nothing, and the halfway vector is lost in rounding.
        Self { eta, is_exact, tint, ggx: Ggx::new((eta - 1.0).abs().gt(1e-3).or_zero(roughness)) }
    }

    #[inline(always)]
    fn reflectance(&self, cos_theta: Float<S>) -> Float<S> {
        self.is_exact.select(
            fresnel::dielectric(cos_theta, self.eta),
            fresnel::dielectric_schlick(cos_theta, self.eta),
        )
    }

    #[inline(always)]
    fn facet(&self, wo: Vector<S>, u: Square<S>) -> Vector<S> {
        if self.ggx.is_rough.any() { self.ggx.visible_normal(wo, u) } else { up() }
    }

    /// The ray that the facet `h` reflects or refracts, weighed as if that had been certain.
    #[inline(always)]
    fn leave(&self, wo: Vector<S>, h: Vector<S>, reflects: Mask<S>) -> Sample<S> {
        let wi = reflects.select(wo.reflect(h), fresnel::refract(wo, h, self.eta));
        let sharp = Sample::sharp(wi, reflects.select(Rgb::splat(1.0), self.tint));
        if !self.ggx.is_rough.any() {
            return sharp;
        }
        // A facet can send a ray to the wrong side of the surface, where it is lost.
        let unmasked = (reflects ^ wi.z.lt(0.0)).or_zero(self.ggx.unmasked(wi));
        let rough = Sample { wi, weight: sharp.weight * unmasked, pdf: self.pdf(wo, wi, h) };
        self.ggx.is_rough.select(rough, sharp)
    }

    #[inline(always)]
    fn pdf(&self, wo: Vector<S>, wi: Vector<S>, h: Vector<S>) -> Float<S> {
        let (cos_o, cos_i) = (wo.dot(h), wi.dot(h));
        let reflectance = self.reflectance(cos_o);
        let reflected = reflectance / (4.0 * cos_o);
        let refracted = (1.0 - reflectance) * -cos_i / (cos_i + cos_o / self.eta).squared();
        let faces_both = cos_o.gt(0.0) & (cos_i * wi.z).gt(0.0) & wo.z.gt(0.0);
        faces_both.or_zero(self.ggx.visible_pdf(wo, h) * wi.z.gt(0.0).select(reflected, refracted))
    }
}

impl<S: Simd> Bsdf<S> for Glass<S> {
    #[inline(always)]
    fn sample(&self, wo: Vector<S>, choice: Float<S>, u: Square<S>) -> Sample<S> {
        let h = self.facet(wo, u);
        self.leave(wo, h, choice.lt(self.reflectance(wo.dot(h))))
    }

    #[inline(always)]
    fn eval(&self, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        let reflects = wi.z.gt(0.0);
        let h = wi.mul_add(reflects.select(1.0.into(), self.eta), wo).normalized();
        let pdf = self.ggx.is_rough.or_zero(self.pdf(wo, wi, h.flip_by(h.z)));
        Evaluation {
            value: reflects.select(Rgb::splat(1.0), self.tint) * (pdf * self.ggx.unmasked(wi)),
            pdf,
        }
    }

    #[inline(always)]
    fn spreads(&self) -> Mask<S> {
        self.ggx.is_rough
    }

    #[inline(always)]
    fn branches(&self, wo: Vector<S>, u: Square<S>) -> [Sample<S>; 2] {
        let h = self.facet(wo, u);
        let reflectance = self.reflectance(wo.dot(h));
        let mut rays = [self.leave(wo, h, true.into()), self.leave(wo, h, false.into())];
        rays[0].weight *= reflectance;
        rays[1].weight *= 1.0 - reflectance;
        rays
    }
}
