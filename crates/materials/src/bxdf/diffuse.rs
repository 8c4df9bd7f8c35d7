use rayshoal_math::lanes::{Float, Lanewise, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::{self, Square};

use super::{Bsdf, Evaluation, Sample};

/// Lambert's surface: `albedo / pi`, whatever the directions.
#[derive(Clone, Copy, Debug)]
pub struct Diffuse<S: Simd> {
    /// The share of light that is reflected.
    pub albedo: Rgb<S>,
}

impl<S: Simd> Bsdf<S> for Diffuse<S> {
    #[inline(always)]
    fn sample(&self, _: Vector<S>, _: Float<S>, u: Square<S>) -> Sample<S> {
        let wi = warp::cosine_hemisphere(u);
        Sample { wi, weight: self.albedo, pdf: warp::cosine_pdf(wi.z) }
    }

    #[inline(always)]
    fn eval(&self, _: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        let pdf = warp::cosine_pdf(wi.z);
        Evaluation { value: self.albedo * pdf, pdf }
    }

    #[inline(always)]
    fn picks_diffuse(&self, _: Vector<S>, _: Float<S>) -> Mask<S> {
        true.into()
    }

    #[inline(always)]
    fn diffuse(&self, _: Vector<S>) -> Rgb<S> {
        self.albedo
    }

    #[inline(always)]
    fn branches(&self, _: Vector<S>, _: Square<S>) -> [Sample<S>; 2] {
        Lanewise::zeroed()
    }
}
