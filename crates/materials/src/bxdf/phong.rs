use std::f32::consts::FRAC_1_PI;

use rayshoal_math::lanes::{Float, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};

use super::rough_metal::CosinePowerLobe;
use super::{Bsdf, Evaluation, Sample, mirrored, up};
use crate::fresnel;

/// The material of the classic tracers. See [`crate::Phong`] for the fields.
///
/// Whitted adds the mirror image and the refracted image, as they are, to
///
/// ```text
/// f cos_i = (diffuse cos_i + specular cos^shininess(h)) / pi
/// ```
///
/// For a path tracer the highlight is [`RoughMetal`](super::RoughMetal)'s lobe, and all four terms
/// are scaled down if their sum is above 1.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Phong<S: Simd> {
    pub diffuse: Rgb<S>,
    pub specular: Rgb<S>,
    pub shininess: Float<S>,
    pub reflection: Rgb<S>,
    pub transmission: Rgb<S>,
    /// The far side's index over the near side's.
    pub eta: Float<S>,
    pub ambient: Rgb<S>,
}

impl<S: Simd> Phong<S> {
    /// The scale that keeps it from gaining energy, and the sum that chances are shares of.
    #[inline(always)]
    fn totals(&self) -> (Float<S>, Float<S>) {
        let sum = self.diffuse + self.specular + self.reflection + self.transmission;
        (1.0 / sum.max_component().max(1.0), sum.sum().max(f32::MIN_POSITIVE))
    }
}

impl<S: Simd> Bsdf<S> for Phong<S> {
    #[inline(always)]
    fn sample(&self, wo: Vector<S>, choice: Float<S>, u: Square<S>) -> Sample<S> {
        let (scale, total) = self.totals();
        // From 0 to `total` lie the diffuse, glossy, reflected and refracted terms, in that order.
        let choice = choice * total;
        let glossy = wo.reflect(warp::cosine_power(u, self.shininess));
        let wi = choice.lt(self.diffuse.sum()).select(warp::cosine_hemisphere(u), glossy);

        let [reflected, refracted] = self.branches(wo, u);
        let mut sharp = (total - choice).lt(refracted.weight.sum()).select(refracted, reflected);
        sharp.weight =
            sharp.weight.is_lit().or_zero(sharp.weight * (scale * total / sharp.weight.sum()));
        let spreads = choice.lt((self.diffuse + self.specular).sum());
        spreads.select(Sample::spread(wi, self.eval(wo, wi)), sharp)
    }

    #[inline(always)]
    fn eval(&self, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        let (scale, total) = self.totals();
        let lambert = warp::cosine_pdf(wi.z);
        let lobe = CosinePowerLobe::at(wo, wi, self.shininess);
        Evaluation {
            value: (self.diffuse * lambert + self.specular * lobe.value) * scale,
            pdf: (self.diffuse.sum() * lambert + self.specular.sum() * lobe.pdf) / total,
        }
    }

    #[inline(always)]
    fn picks_diffuse(&self, _: Vector<S>, choice: Float<S>) -> Mask<S> {
        (choice * self.totals().1).lt(self.diffuse.sum())
    }

    #[inline(always)]
    fn diffuse(&self, _: Vector<S>) -> Rgb<S> {
        self.diffuse
    }

    #[inline(always)]
    fn ambient(&self, _: Vector<S>) -> Rgb<S> {
        self.ambient
    }

    #[inline(always)]
    fn direct(&self, wo: Vector<S>, wi: Vector<S>) -> Rgb<S> {
        let highlight = warp::cosine_to_the((wo + wi).normalized(), self.shininess);
        wi.z.gt(0.0).or_zero((self.diffuse * wi.z + self.specular * highlight) * FRAC_1_PI)
    }

    #[inline(always)]
    fn branches(&self, wo: Vector<S>, _: Square<S>) -> [Sample<S>; 2] {
        let refracted = fresnel::refract(wo, up(), self.eta);
        let crosses = fresnel::refracted_cosine(wo.z, self.eta).gt(0.0);
        [
            Sample::sharp(mirrored(wo), self.reflection + (!crosses).or_zero(self.transmission)),
            Sample::sharp(refracted, crosses.or_zero(self.transmission)),
        ]
    }
}
