use std::f32::consts::FRAC_1_PI;

use rayshoal_math::lanes::{Baseline, Flag, Float, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{Color, lanewise};

use super::contract::{Bxdf, Evaluation, MAX_EXPONENT, Sample, WhittedBxdf, mirrored, up};
use super::rough_metal::CosinePowerLobe;
use crate::fresnel;
use crate::lobes::{LobeFlags, Lobes};
use crate::substance::Phong;
use crate::texture_table::{TextureLookup, TextureRef, TextureTable};

pub(super) const LOBES: LobeFlags =
    LobeFlags::DIFFUSE_REFLECTION.union(LobeFlags::GLOSSY_REFLECTION).union(LobeFlags::DELTA);

/// The material of the classic tracers. See [`Phong`] for the parameters.
///
/// Whitted adds the mirror image and the refracted image, as they are, to
///
/// ```text
/// f cos_i = (diffuse cos_i + specular cos^shininess(h)) / pi
/// ```
///
/// For a path tracer the highlight is [`RoughMetalBxdf`](super::RoughMetalBxdf)'s lobe, and all
/// four terms are scaled down if their sum is above 1.
#[derive(Clone, Copy, Debug)]
pub struct PhongBxdf<S: Simd> {
    wo: Vector<S>,
    diffuse: Rgb<S>,
    specular: Rgb<S>,
    shininess: Float<S>,
    reflection: Rgb<S>,
    transmission: Rgb<S>,
    /// The far side's index over the near side's.
    eta: Float<S>,
    ambient: Rgb<S>,
    /// The weight of Whitted's mirror image past the critical angle.
    total_reflection: Rgb<S>,
}

impl<S: Simd> PhongBxdf<S> {
    /// The reflected ray, which has the weight `total_reflection` where there is no refracted one.
    #[inline(always)]
    fn delta_lobes(&self, total_reflection: Rgb<S>) -> [Sample<S>; 2] {
        let crosses = fresnel::refracted_cosine(self.wo.z, self.eta).gt(0.0);
        let reflected = Sample {
            wi: mirrored(self.wo),
            weight: crosses.select(self.reflection, total_reflection),
            pdf: 1.0.into(),
            lobe: LobeFlags::DELTA_REFLECTION.into(),
        };
        let refracted = Sample {
            wi: fresnel::refract(self.wo, up(), self.eta),
            weight: crosses.or_zero(self.transmission),
            pdf: 1.0.into(),
            lobe: LobeFlags::DELTA_TRANSMISSION.into(),
        };
        [reflected, refracted]
    }

    /// The scale that keeps it from gaining energy, and the sum that chances are shares of.
    #[inline(always)]
    fn totals(&self) -> (Float<S>, Float<S>) {
        let sum = self.diffuse + self.specular + self.reflection + self.transmission;
        (1.0 / sum.max_component().max(1.0), sum.sum().max(f32::MIN_POSITIVE))
    }
}

impl<S: Simd> Bxdf<S> for PhongBxdf<S> {
    #[inline(always)]
    fn lobes(&self) -> Lobes<S> {
        // Past the critical angle, the transmitted term is reflected.
        Lobes::when(self.diffuse.is_lit(), LobeFlags::DIFFUSE_REFLECTION)
            | Lobes::when(self.specular.is_lit(), LobeFlags::GLOSSY_REFLECTION)
            | Lobes::when(self.reflection.is_lit(), LobeFlags::DELTA_REFLECTION)
            | Lobes::when(self.transmission.is_lit(), LobeFlags::DELTA)
    }

    #[inline(always)]
    fn eval(&self, wi: Vector<S>) -> Evaluation<S> {
        let (scale, total) = self.totals();
        let lambert = warp::cosine_pdf(wi.z);
        let reverse_lambert = wi.z.gt(0.0).or_zero(warp::cosine_pdf(self.wo.z));
        let lobe = CosinePowerLobe::at(self.wo, wi, self.shininess);
        let glossy = self.specular.sum() * lobe.pdf;
        Evaluation {
            value: (self.diffuse * lambert + self.specular * lobe.value) * scale,
            pdf: (self.diffuse.sum() * lambert + glossy) / total,
            reverse_pdf: (self.diffuse.sum() * reverse_lambert + glossy) / total,
        }
    }

    #[inline(always)]
    fn sample(&self, u_lobe: Float<S>, u: Square<S>) -> Sample<S> {
        let (scale, total) = self.totals();
        // From 0 to `total` lie the diffuse, glossy, reflected and refracted terms, in that order.
        let choice = u_lobe * total;
        let is_diffuse = choice.lt(self.diffuse.sum());
        let glossy = self.wo.reflect(warp::cosine_power(u, self.shininess));
        let wi = is_diffuse.select(warp::cosine_hemisphere(u), glossy);
        let lobe = is_diffuse
            .select(LobeFlags::DIFFUSE_REFLECTION.into(), LobeFlags::GLOSSY_REFLECTION.into());

        let [reflected, refracted] = self.delta_lobes(self.reflection + self.transmission);
        let mut delta = (total - choice).lt(refracted.weight.sum()).select(refracted, reflected);
        let share = delta.weight.sum();
        delta.weight = share.gt(0.0).or_zero(delta.weight * (scale * total / share));
        delta.pdf = share / total;
        choice
            .lt((self.diffuse + self.specular).sum())
            .select(Sample::new(wi, lobe, self.eval(wi)), delta)
    }

    #[inline(always)]
    fn sampled_diffuse_albedo(&self, u_lobe: Float<S>) -> Rgb<S> {
        (u_lobe * self.totals().1).lt(self.diffuse.sum()).or_zero(self.diffuse)
    }
}

impl<S: Simd> WhittedBxdf<S> for PhongBxdf<S> {
    #[inline(always)]
    fn diffuse_albedo(&self) -> Rgb<S> {
        self.diffuse
    }

    #[inline(always)]
    fn ambient(&self) -> Rgb<S> {
        self.ambient
    }

    #[inline(always)]
    fn direct(&self, wi: Vector<S>) -> Rgb<S> {
        let highlight = warp::cosine_to_the((self.wo + wi).normalized(), self.shininess);
        wi.z.gt(0.0).or_zero((self.diffuse * wi.z + self.specular * highlight) * FRAC_1_PI)
    }

    #[inline(always)]
    fn branches(&self, _: Square<S>) -> [Sample<S>; 2] {
        self.delta_lobes(self.total_reflection)
    }
}

lanewise! {
    pub(super) struct Row<S> {
        diffuse: TextureRef<S>,
        specular: TextureRef<S>,
        reflection: TextureRef<S>,
        transmission: Rgb<S>,
        shininess: Float<S>,
        ambient: Rgb<S>,
        has_ambient: Flag<S>,
        /// Black if it has no filter.
        unfiltered: Rgb<S>,
    }
}

impl Row<Baseline> {
    /// The index comes with each hit, as it depends on what is on the other side.
    pub fn new(phong: &Phong, textures: &mut TextureTable) -> Self {
        let Phong {
            diffuse,
            specular,
            shininess,
            reflection,
            ambient,
            transmission,
            filter,
            ior: _,
        } = phong;
        Self {
            diffuse: textures.add(diffuse),
            specular: textures.add(specular),
            reflection: textures.add(reflection),
            transmission: (*transmission * filter.unwrap_or(Color::WHITE)).into(),
            unfiltered: filter.map_or(Color::BLACK, |_| *transmission).into(),
            shininess: shininess.min(MAX_EXPONENT).into(),
            ambient: ambient.unwrap_or_default().into(),
            has_ambient: ambient.is_some().into(),
        }
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn bxdf(
        self,
        textures: TextureLookup<'_, S>,
        wo: Vector<S>,
        eta: Float<S>,
    ) -> PhongBxdf<S> {
        let (diffuse, reflection) = (textures.color(self.diffuse), textures.color(self.reflection));
        PhongBxdf {
            wo,
            diffuse,
            specular: textures.color(self.specular),
            shininess: self.shininess,
            reflection,
            total_reflection: self
                .unfiltered
                .is_lit()
                .select(self.unfiltered, reflection + self.transmission),
            transmission: self.transmission,
            eta,
            ambient: self.has_ambient.is_set().select(self.ambient, diffuse),
        }
    }
}
