use rayshoal_math::lanes::{Float, Lanewise, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};

use super::ggx::Ggx;
use super::{Bsdf, Evaluation, Sample, coat};
use crate::fresnel::whitening;

/// A GGX coat over a Lambertian base that gets only what the coat lets through.
///
/// With `E` the coat's albedo, the base is scaled by `(1 - E(wi)) (1 - E(wo)) / (1 - mean E)`, after
/// Kelemen and Szirmay-Kalos (2001). That is reciprocal, and a white base loses nothing.
#[derive(Clone, Copy, Debug)]
pub struct Principled<S: Simd> {
    ggx: Ggx<S>,
    roughness: Float<S>,
    /// The reflectance head on and at grazing angles, with the metal and the plastic mixed.
    f0: Rgb<S>,
    f90: Float<S>,
    /// The same two for the plastic alone.
    coat: [Float<S>; 2],
    base: Rgb<S>,
}

impl<S: Simd> Principled<S> {
    /// See [`crate::Principled`] for what the parameters mean.
    #[inline(always)]
    pub fn new(color: Rgb<S>, metallic: Float<S>, roughness: Float<S>, specular: Float<S>) -> Self {
        // A coat that fades away head on must fade at grazing angles too.
        let coat = [0.08 * specular, (4.0 * specular).min(1.0)];
        Self {
            ggx: Ggx::new(roughness),
            roughness,
            f0: Rgb::splat(coat[0]).lerp(color, metallic),
            f90: coat[1].lerp(1.0, metallic),
            coat,
            base: color * (1.0 - metallic),
        }
    }

    #[inline(always)]
    fn fresnel(&self, cos_theta: Float<S>) -> Rgb<S> {
        self.f0.lerp(Rgb::splat(self.f90), whitening(cos_theta))
    }

    #[inline(always)]
    fn let_through(&self, [plain, whitened]: coat::Albedos<S>) -> Float<S> {
        1.0 - self.coat[0] * plain - (self.coat[1] - self.coat[0]) * whitened
    }

    /// The base's albedo as `wo` sees it, and the chance of sampling the coat instead.
    #[inline(always)]
    fn shares(&self, wo: Vector<S>) -> (Rgb<S>, Float<S>) {
        if !self.base.is_lit().any() {
            return (self.base, 1.0.into());
        }
        let albedos = coat::albedos(self.roughness, wo.z);
        let base = self.base * self.let_through(albedos);
        let coat = self.f0.mean() * (albedos[0] - albedos[1]) + self.f90 * albedos[1];
        (base, base.is_lit().select(coat / (coat + base.mean()), 1.0.into()))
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
    fn eval_with(
        &self,
        (base, coat_chance): (Rgb<S>, Float<S>),
        wo: Vector<S>,
        wi: Vector<S>,
    ) -> Evaluation<S> {
        let h = (wo + wi).normalized();
        let coat_pdf = self.coat_pdf(wo, h);
        let base_pdf = warp::cosine_pdf(wi.z);
        let mut value = self.reflected(wo, wi, h) * coat_pdf;
        if base.is_lit().any() {
            let entering = self.let_through(coat::albedos(self.roughness, wi.z));
            value +=
                base * (base_pdf * entering / self.let_through(coat::mean_albedos(self.roughness)));
        }
        let above = wi.z.gt(0.0) & wo.z.gt(0.0) & wo.dot(h).gt(0.0);
        above.or_zero(Evaluation {
            value,
            pdf: base_pdf * (1.0 - coat_chance) + coat_pdf * coat_chance,
        })
    }
}

impl<S: Simd> Bsdf<S> for Principled<S> {
    #[inline(always)]
    fn sample(&self, wo: Vector<S>, choice: Float<S>, u: Square<S>) -> Sample<S> {
        let shares = self.shares(wo);
        let (on_coat, h) = (choice.lt(shares.1), self.ggx.visible_normal(wo, u));
        let wi = on_coat.select(wo.reflect(h), warp::cosine_hemisphere(u));
        let sharp = Sample::sharp(wi, self.fresnel(wo.z) * (1.0 / shares.1));
        (on_coat & !self.ggx.is_rough)
            .select(sharp, Sample::spread(wi, self.eval_with(shares, wo, wi)))
    }

    #[inline(always)]
    fn eval(&self, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        self.eval_with(self.shares(wo), wo, wi)
    }

    #[inline(always)]
    fn picks_diffuse(&self, wo: Vector<S>, choice: Float<S>) -> Mask<S> {
        choice.ge(self.shares(wo).1)
    }

    #[inline(always)]
    fn diffuse(&self, wo: Vector<S>) -> Rgb<S> {
        self.shares(wo).0
    }

    #[inline(always)]
    fn branches(&self, wo: Vector<S>, u: Square<S>) -> [Sample<S>; 2] {
        let h = self.ggx.visible_normal(wo, u);
        let wi = wo.reflect(h);
        let pdf = self.coat_pdf(wo, h);
        [
            Sample { wi, weight: wi.z.gt(0.0).or_zero(self.reflected(wo, wi, h)), pdf },
            Sample::zeroed(),
        ]
    }
}
