use rayshoal_math::lanes::{Baseline, Flag, Float, Mask, Rgb, Simd, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::Square;

use super::contract::{Bxdf, Evaluation, Sample, WhittedBxdf, up};
use super::ggx::Ggx;
use crate::fresnel;
use crate::lobes::{LobeFlags, Lobes};
use crate::parameter::Fresnel;
use crate::substance::Glass;
use crate::texture_table::{TextureLookup, TextureRef, TextureTable};

const GLOSSY: LobeFlags = LobeFlags::GLOSSY_REFLECTION.union(LobeFlags::GLOSSY_TRANSMISSION);
pub(super) const LOBES: LobeFlags = GLOSSY.union(LobeFlags::DELTA);

/// An interface that reflects `F` and refracts `1 - F`, polished or with GGX facets.
///
/// With facets it is the model of Walter et al. (2007), for `G = G1(wo) G1(wi)`:
///
/// ```text
/// reflected:  f = F D G / (4 cos_o cos_i)
/// refracted:  f = tint (1 - F) D G |h.wo h.wi| / (|cos_o cos_i| (h.wi + h.wo / eta)^2)
/// ```
#[derive(Clone, Copy, Debug)]
pub struct DielectricBxdf<S: Simd> {
    wo: Vector<S>,
    /// The far side's index over the near side's.
    eta: Float<S>,
    is_exact: Mask<S>,
    /// For one crossing.
    tint: Rgb<S>,
    ggx: Ggx<S>,
}

impl<S: Simd> Bxdf<S> for DielectricBxdf<S> {
    #[inline(always)]
    fn lobes(&self) -> Lobes<S> {
        self.ggx.is_rough.select(GLOSSY.into(), LobeFlags::DELTA.into())
    }

    #[inline(always)]
    fn eval(&self, wi: Vector<S>) -> Evaluation<S> {
        let reflects = wi.z.gt(0.0);
        let h = wi.mul_add(reflects.select(1.0.into(), self.eta), self.wo).normalized();
        let h = h.flip_by(h.z);
        let reflectance = self.reflectance(self.wo.dot(h));
        let pdf = self.glossy_pdf([self.wo, wi], h, reflectance, self.eta);
        // From the far side, the frame is upside down.
        let reversed = [wi.flip_by(wi.z), self.wo.flip_by(wi.z)];
        let reverse_pdf = self.glossy_pdf(reversed, h, reflectance, 1.0 / self.eta);
        let value = reflects.select(Rgb::splat(1.0), self.tint) * (pdf * self.ggx.smith_g1(wi));
        self.ggx.is_rough.or_zero(Evaluation { value, pdf, reverse_pdf })
    }

    #[inline(always)]
    fn sample(&self, u_lobe: Float<S>, u: Square<S>) -> Sample<S> {
        let h = self.facet(u);
        let reflectance = self.reflectance(self.wo.dot(h));
        self.leave(h, reflectance, u_lobe.lt(reflectance))
    }
}

impl<S: Simd> WhittedBxdf<S> for DielectricBxdf<S> {
    #[inline(always)]
    fn branches(&self, u: Square<S>) -> [Sample<S>; 2] {
        let h = self.facet(u);
        let reflectance = self.reflectance(self.wo.dot(h));
        let mut reflected = self.leave(h, reflectance, true.into());
        let mut refracted = self.leave(h, reflectance, false.into());
        reflected.weight *= reflectance;
        refracted.weight *= 1.0 - reflectance;
        [reflected, refracted]
    }
}

impl<S: Simd> DielectricBxdf<S> {
    #[inline(always)]
    fn reflectance(&self, cos_theta: Float<S>) -> Float<S> {
        self.is_exact.select(
            fresnel::dielectric(cos_theta, self.eta),
            fresnel::dielectric_schlick(cos_theta, self.eta),
        )
    }

    #[inline(always)]
    fn facet(&self, u: Square<S>) -> Vector<S> {
        if self.ggx.is_rough.any() { self.ggx.visible_normal(self.wo, u) } else { up() }
    }

    /// The ray that the facet `h` reflects or refracts, if that is chosen by its `reflectance`.
    #[inline(always)]
    fn leave(&self, h: Vector<S>, reflectance: Float<S>, reflects: Mask<S>) -> Sample<S> {
        let wi = reflects.select(self.wo.reflect(h), fresnel::refract(self.wo, h, self.eta));
        let delta = Sample {
            wi,
            weight: reflects.select(Rgb::splat(1.0), self.tint),
            pdf: reflects.select(reflectance, 1.0 - reflectance),
            lobe: reflects
                .select(LobeFlags::DELTA_REFLECTION.into(), LobeFlags::DELTA_TRANSMISSION.into()),
        };
        if !self.ggx.is_rough.any() {
            return delta;
        }
        let glossy = Sample {
            wi,
            // A facet can send a ray to the wrong side of the surface, where it is lost.
            weight: delta.weight * (reflects ^ wi.z.lt(0.0)).or_zero(self.ggx.smith_g1(wi)),
            pdf: self.glossy_pdf([self.wo, wi], h, reflectance, self.eta),
            lobe: reflects
                .select(LobeFlags::GLOSSY_REFLECTION.into(), LobeFlags::GLOSSY_TRANSMISSION.into()),
        };
        self.ggx.is_rough.select(glossy, delta)
    }

    /// The density of `wi` given `wo`, by way of the facet `h`.
    #[inline(always)]
    fn glossy_pdf(
        &self,
        [wo, wi]: [Vector<S>; 2],
        h: Vector<S>,
        reflectance: Float<S>,
        eta: Float<S>,
    ) -> Float<S> {
        let (cos_o, cos_i) = (wo.dot(h), wi.dot(h));
        let reflected = reflectance / (4.0 * cos_o);
        let refracted = (1.0 - reflectance) * -cos_i / (cos_i + cos_o / eta).squared();
        let faces_both = cos_o.gt(0.0) & (cos_i * wi.z).gt(0.0) & wo.z.gt(0.0);
        faces_both.or_zero(self.ggx.visible_pdf(wo, h) * wi.z.gt(0.0).select(reflected, refracted))
    }
}

lanewise! {
    pub(super) struct Row<S> {
        tint: TextureRef<S>,
        roughness: TextureRef<S>,
        is_exact: Flag<S>,
    }
}

impl Row<Baseline> {
    /// The index comes with each hit, as it depends on what is on the other side.
    pub fn new(
        Glass { ior: _, fresnel, tint, roughness }: &Glass,
        textures: &mut TextureTable,
    ) -> Self {
        let is_exact = (*fresnel == Fresnel::Exact).into();
        Self { tint: textures.add(tint), roughness: textures.add(roughness), is_exact }
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn bxdf(
        self,
        textures: TextureLookup<'_, S>,
        wo: Vector<S>,
        eta: Float<S>,
    ) -> DielectricBxdf<S> {
        let (tint, roughness) = (textures.fraction(self.tint), textures.fraction(self.roughness));
        DielectricBxdf {
            wo,
            eta,
            is_exact: self.is_exact.is_set(),
            tint: Rgb::new(tint.r.sqrt(), tint.g.sqrt(), tint.b.sqrt()),
            // Between nearly equal indices, the halfway vector is lost in rounding.
            ggx: Ggx::new((eta - 1.0).abs().gt(1e-3).or_zero(roughness.mean())),
        }
    }
}
