use rayshoal_math::lanes::{Float, Lanewise, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};

use super::ggx::Ggx;
use super::{Bsdf, Evaluation, Sample, coat};
use crate::fresnel::schlick_weight;

/// A GGX coat over a Lambertian base that gets only what the coat lets through.
///
/// ```text
/// f = F D G1(wo) G1(wi) / (4 cos_o cos_i) + base / pi (1 - E(wi)) (1 - E(wo)) / (1 - mean E)
/// ```
///
/// `E` is the coat's albedo. The base's term is that of Kelemen and Szirmay-Kalos (2001): it is
/// reciprocal, and a white base loses nothing.
#[derive(Clone, Copy, Debug)]
pub struct Principled<S: Simd> {
    ggx: Ggx<S>,
    roughness: Float<S>,
    /// The reflectance head on and at grazing angles, with the metal and the plastic mixed.
    f0: Rgb<S>,
    f90: Float<S>,
    /// The same two for the plastic alone.
    coat_f0: Float<S>,
    coat_f90: Float<S>,
    base: Rgb<S>,
}

/// How the light that goes to one `wo` is split between the layers.
#[derive(Clone, Copy)]
struct Shares<S: Simd> {
    base_albedo: Rgb<S>,
    /// Of sampling the coat and not the base.
    coat_chance: Float<S>,
}

impl<S: Simd> Principled<S> {
    /// See [`crate::Principled`] for what the parameters mean.
    #[inline(always)]
    pub fn new(color: Rgb<S>, metallic: Float<S>, roughness: Float<S>, specular: Float<S>) -> Self {
        let coat_f0 = 0.08 * specular;
        // A coat that fades away head on must fade at grazing angles too.
        let coat_f90 = (4.0 * specular).min(1.0);
        Self {
            ggx: Ggx::new(roughness),
            roughness,
            f0: Rgb::splat(coat_f0).lerp(color, metallic),
            f90: coat_f90.lerp(1.0, metallic),
            coat_f0,
            coat_f90,
            base: color * (1.0 - metallic),
        }
    }

    #[inline(always)]
    fn fresnel(&self, cos_theta: Float<S>) -> Rgb<S> {
        self.f0.lerp(Rgb::splat(self.f90), schlick_weight(cos_theta))
    }

    /// `1 - E`.
    #[inline(always)]
    fn let_through(&self, [plain, whitened]: coat::Albedos<S>) -> Float<S> {
        1.0 - self.coat_f0 * plain - (self.coat_f90 - self.coat_f0) * whitened
    }

    #[inline(always)]
    fn shares(&self, wo: Vector<S>) -> Shares<S> {
        if !self.base.is_lit().any() {
            return Shares { base_albedo: self.base, coat_chance: 1.0.into() };
        }
        let [plain, whitened] = coat::albedos(self.roughness, wo.z);
        let base = self.base * self.let_through([plain, whitened]);
        let coat = self.f0.mean() * (plain - whitened) + self.f90 * whitened;
        let coat_chance = base.is_lit().select(coat / (coat + base.mean()), 1.0.into());
        Shares { base_albedo: base, coat_chance }
    }

    /// The weight of a ray that was reflected about a visible normal `h`.
    #[inline(always)]
    fn reflected(&self, wo: Vector<S>, wi: Vector<S>, h: Vector<S>) -> Rgb<S> {
        self.fresnel(wo.dot(h)) * self.ggx.unmasked(wi)
    }

    /// The density of that ray, or zero where the coat is polished.
    #[inline(always)]
    fn coat_pdf(&self, wo: Vector<S>, h: Vector<S>) -> Float<S> {
        self.ggx.is_rough.or_zero(self.ggx.visible_pdf(wo, h) / (4.0 * wo.dot(h)))
    }

    #[inline(always)]
    fn eval_with(&self, shares: Shares<S>, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        let Shares { base_albedo, coat_chance } = shares;
        let h = (wo + wi).normalized();
        let coat_pdf = self.coat_pdf(wo, h);
        let base_pdf = warp::cosine_pdf(wi.z);
        let mut value = self.reflected(wo, wi, h) * coat_pdf;
        if base_albedo.is_lit().any() {
            let entering = self.let_through(coat::albedos(self.roughness, wi.z));
            let on_average = self.let_through(coat::mean_albedos(self.roughness));
            value += base_albedo * (base_pdf * entering / on_average);
        }
        let pdf = base_pdf * (1.0 - coat_chance) + coat_pdf * coat_chance;
        let above = wi.z.gt(0.0) & wo.z.gt(0.0) & wo.dot(h).gt(0.0);
        above.or_zero(Evaluation { value, pdf })
    }
}

impl<S: Simd> Bsdf<S> for Principled<S> {
    #[inline(always)]
    fn sample(&self, wo: Vector<S>, choice: Float<S>, u: Square<S>) -> Sample<S> {
        let shares = self.shares(wo);
        let on_coat = choice.lt(shares.coat_chance);
        let h = self.ggx.visible_normal(wo, u);
        let wi = on_coat.select(wo.reflect(h), warp::cosine_hemisphere(u));
        let sharp = Sample::sharp(wi, self.fresnel(wo.z) * (1.0 / shares.coat_chance));
        let spread = Sample::spread(wi, self.eval_with(shares, wo, wi));
        (on_coat & !self.ggx.is_rough).select(sharp, spread)
    }

    #[inline(always)]
    fn eval(&self, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        self.eval_with(self.shares(wo), wo, wi)
    }

    #[inline(always)]
    fn picks_diffuse(&self, wo: Vector<S>, choice: Float<S>) -> Mask<S> {
        choice.ge(self.shares(wo).coat_chance)
    }

    #[inline(always)]
    fn diffuse(&self, wo: Vector<S>) -> Rgb<S> {
        self.shares(wo).base_albedo
    }

    #[inline(always)]
    fn branches(&self, wo: Vector<S>, u: Square<S>) -> [Sample<S>; 2] {
        let h = self.ggx.visible_normal(wo, u);
        let wi = wo.reflect(h);
        let weight = wi.z.gt(0.0).or_zero(self.reflected(wo, wi, h));
        [Sample { wi, weight, pdf: self.coat_pdf(wo, h) }, Sample::zeroed()]
    }
}
