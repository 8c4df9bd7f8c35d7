use rayshoal_math::lanes::{Baseline, Float, Lanewise, Rgb, Simd, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::{self, Square};

use super::contract::{Bxdf, Evaluation, Sample, WhittedBxdf};
use super::ggx::Ggx;
use super::specular_albedo::{Albedos, albedos, mean_albedos};
use crate::fresnel::schlick_weight;
use crate::lobes::{LobeFlags, Lobes};
use crate::substance::Principled;
use crate::texture_table::{TextureLookup, TextureRef, TextureTable};

pub(super) const LOBES: LobeFlags = LobeFlags::DIFFUSE_REFLECTION
    .union(LobeFlags::GLOSSY_REFLECTION)
    .union(LobeFlags::DELTA_REFLECTION);

/// A GGX specular lobe over a Lambertian base, which gets only what that lobe lets through.
///
/// ```text
/// f = F D G1(wo) G1(wi) / (4 cos_o cos_i) + base / pi (1 - E(wi)) (1 - E(wo)) / (1 - mean E)
/// ```
///
/// `E` is the specular lobe's albedo. The base's term is that of Kelemen and Szirmay-Kalos (2001):
/// it is reciprocal, and a white base loses nothing.
#[derive(Clone, Copy, Debug)]
pub struct PrincipledBxdf<S: Simd> {
    wo: Vector<S>,
    ggx: Ggx<S>,
    roughness: Float<S>,
    /// The reflectance head on and at grazing angles, with the metal and the dielectric mixed.
    f0: Rgb<S>,
    f90: Float<S>,
    /// The same two for the dielectric alone.
    dielectric_f0: Float<S>,
    dielectric_f90: Float<S>,
    base: Rgb<S>,
    /// For `wo`.
    split: Split<S>,
}

/// How the light that goes one way is split between the lobes.
#[derive(Clone, Copy, Debug)]
struct Split<S: Simd> {
    diffuse_albedo: Rgb<S>,
    specular_chance: Float<S>,
}

impl<S: Simd> Bxdf<S> for PrincipledBxdf<S> {
    #[inline(always)]
    fn lobes(&self) -> Lobes<S> {
        self.specular_lobe() | Lobes::when(self.base.is_lit(), LobeFlags::DIFFUSE_REFLECTION)
    }

    #[inline(always)]
    fn eval(&self, wi: Vector<S>) -> Evaluation<S> {
        let (wo, h) = (self.wo, (self.wo + wi).normalized());
        let mut value = self.specular_weight(wi, h) * self.specular_pdf(wo, h);
        let mut reverse_split = self.split;
        if self.base.is_lit().any() {
            let albedos = albedos(self.roughness, wi.z);
            let on_average = self.let_through(mean_albedos(self.roughness));
            let entering = warp::cosine_pdf(wi.z) * self.let_through(albedos) / on_average;
            value += self.split.diffuse_albedo * entering;
            reverse_split = self.split_by(albedos);
        }
        let pdf = self.pdf(self.split, wo, wi, h);
        let reverse_pdf = self.pdf(reverse_split, wi, wo, h);
        (wi.z.gt(0.0) & wo.dot(h).gt(0.0)).or_zero(Evaluation { value, pdf, reverse_pdf })
    }

    #[inline(always)]
    fn sample(&self, u_lobe: Float<S>, u: Square<S>) -> Sample<S> {
        let chance = self.split.specular_chance;
        let is_specular = u_lobe.lt(chance);
        let h = self.ggx.visible_normal(self.wo, u);
        let wi = is_specular.select(self.wo.reflect(h), warp::cosine_hemisphere(u));
        let lobe = is_specular.select(self.specular_lobe(), LobeFlags::DIFFUSE_REFLECTION.into());
        let delta =
            Sample { wi, weight: self.fresnel(self.wo.z) * (1.0 / chance), pdf: chance, lobe };
        lobe.has(LobeFlags::DELTA).select(delta, Sample::new(wi, lobe, self.eval(wi)))
    }

    #[inline(always)]
    fn sampled_diffuse_albedo(&self, u_lobe: Float<S>) -> Rgb<S> {
        u_lobe.ge(self.split.specular_chance).or_zero(self.split.diffuse_albedo)
    }
}

impl<S: Simd> WhittedBxdf<S> for PrincipledBxdf<S> {
    #[inline(always)]
    fn diffuse_albedo(&self) -> Rgb<S> {
        self.split.diffuse_albedo
    }

    #[inline(always)]
    fn branches(&self, u: Square<S>) -> [Sample<S>; 2] {
        let h = self.ggx.visible_normal(self.wo, u);
        let wi = self.wo.reflect(h);
        let weight = wi.z.gt(0.0).or_zero(self.specular_weight(wi, h));
        let pdf = self.ggx.is_rough.select(self.specular_pdf(self.wo, h), 1.0.into());
        [Sample { wi, weight, pdf, lobe: self.specular_lobe() }, Sample::zeroed()]
    }
}

impl<S: Simd> PrincipledBxdf<S> {
    #[inline(always)]
    fn specular_lobe(&self) -> Lobes<S> {
        self.ggx
            .is_rough
            .select(LobeFlags::GLOSSY_REFLECTION.into(), LobeFlags::DELTA_REFLECTION.into())
    }

    #[inline(always)]
    fn fresnel(&self, cos_theta: Float<S>) -> Rgb<S> {
        self.f0.lerp(Rgb::splat(self.f90), schlick_weight(cos_theta))
    }

    /// `1 - E`.
    #[inline(always)]
    fn let_through(&self, [plain, grazing]: Albedos<S>) -> Float<S> {
        1.0 - self.dielectric_f0 * plain - (self.dielectric_f90 - self.dielectric_f0) * grazing
    }

    #[inline(always)]
    fn split_by(&self, [plain, grazing]: Albedos<S>) -> Split<S> {
        let diffuse = self.base * self.let_through([plain, grazing]);
        let specular = self.f0.mean() * (plain - grazing) + self.f90 * grazing;
        let chance = diffuse.is_lit().select(specular / (specular + diffuse.mean()), 1.0.into());
        Split { diffuse_albedo: diffuse, specular_chance: chance }
    }

    /// The weight of a ray that was reflected about a visible normal `h`.
    #[inline(always)]
    fn specular_weight(&self, wi: Vector<S>, h: Vector<S>) -> Rgb<S> {
        self.fresnel(self.wo.dot(h)) * self.ggx.smith_g1(wi)
    }

    /// The density of that ray. A delta lobe has none.
    #[inline(always)]
    fn specular_pdf(&self, wo: Vector<S>, h: Vector<S>) -> Float<S> {
        self.ggx.is_rough.or_zero(self.ggx.visible_pdf(wo, h) / (4.0 * wo.dot(h)))
    }

    #[inline(always)]
    fn pdf(&self, split: Split<S>, wo: Vector<S>, wi: Vector<S>, h: Vector<S>) -> Float<S> {
        let chance = split.specular_chance;
        warp::cosine_pdf(wi.z) * (1.0 - chance) + self.specular_pdf(wo, h) * chance
    }
}

lanewise! {
    pub(super) struct Row<S> {
        color: TextureRef<S>,
        metallic: TextureRef<S>,
        roughness: TextureRef<S>,
        specular: Float<S>,
    }
}

impl Row<Baseline> {
    pub fn new(principled: &Principled, textures: &mut TextureTable) -> Self {
        let Principled { color, metallic, roughness, specular, emission: _, one_sided: _ } =
            principled;
        Self {
            color: textures.add(color),
            metallic: textures.add(metallic),
            roughness: textures.add(roughness),
            specular: (*specular).into(),
        }
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn bxdf(
        self,
        textures: TextureLookup<'_, S>,
        wo: Vector<S>,
        _: Float<S>,
    ) -> PrincipledBxdf<S> {
        let color = textures.fraction(self.color);
        // A true division, so that a metal is left with no base at all.
        let metallic = (textures.fraction(self.metallic).sum() / 3.0).min(1.0);
        let roughness = textures.fraction(self.roughness).mean();
        let dielectric_f0 = 0.08 * self.specular;
        // A lobe that fades away head on must fade at grazing angles too.
        let dielectric_f90 = (4.0 * self.specular).min(1.0);
        let base = color * (1.0 - metallic);
        let mut bxdf = PrincipledBxdf {
            wo,
            ggx: Ggx::new(roughness),
            roughness,
            f0: Rgb::splat(dielectric_f0).lerp(color, metallic),
            f90: dielectric_f90.lerp(1.0, metallic),
            dielectric_f0,
            dielectric_f90,
            base,
            split: Split { diffuse_albedo: base, specular_chance: 1.0.into() },
        };
        if base.is_lit().any() {
            bxdf.split = bxdf.split_by(albedos(roughness, wo.z));
        }
        bxdf
    }
}
