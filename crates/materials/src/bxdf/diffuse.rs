use rayshoal_math::lanes::{Float, Lanewise, Rgb, Simd, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::{self, Square};

use super::contract::{Bxdf, Evaluation, Sample, WhittedBxdf};
use crate::lobes::{LobeFlags, Lobes};
use crate::texture_table::{TextureLookup, TextureRef};

pub(super) const LOBES: LobeFlags = LobeFlags::DIFFUSE_REFLECTION;

/// Lambert's surface: `albedo / pi`, whatever the directions.
#[derive(Clone, Copy, Debug)]
pub struct DiffuseBxdf<S: Simd> {
    /// Back along the ray.
    pub wo: Vector<S>,
    /// The share of light that is reflected.
    pub albedo: Rgb<S>,
}

impl<S: Simd> Bxdf<S> for DiffuseBxdf<S> {
    #[inline(always)]
    fn lobes(&self) -> Lobes<S> {
        LOBES.into()
    }

    #[inline(always)]
    fn eval(&self, wi: Vector<S>) -> Evaluation<S> {
        let pdf = warp::cosine_pdf(wi.z);
        let reverse_pdf = wi.z.gt(0.0).or_zero(warp::cosine_pdf(self.wo.z));
        Evaluation { value: self.albedo * pdf, pdf, reverse_pdf }
    }

    #[inline(always)]
    fn sample(&self, _: Float<S>, u: Square<S>) -> Sample<S> {
        let wi = warp::cosine_hemisphere(u);
        Sample { wi, weight: self.albedo, pdf: warp::cosine_pdf(wi.z), lobe: LOBES.into() }
    }

    #[inline(always)]
    fn sampled_diffuse_albedo(&self, _: Float<S>) -> Rgb<S> {
        self.albedo
    }
}

impl<S: Simd> WhittedBxdf<S> for DiffuseBxdf<S> {
    #[inline(always)]
    fn diffuse_albedo(&self) -> Rgb<S> {
        self.albedo
    }

    #[inline(always)]
    fn branches(&self, _: Square<S>) -> [Sample<S>; 2] {
        Lanewise::zeroed()
    }
}

lanewise! {
    pub(super) struct Row<S> {
        pub albedo: TextureRef<S>,
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn bxdf(
        self,
        textures: TextureLookup<'_, S>,
        wo: Vector<S>,
        _: Float<S>,
    ) -> DiffuseBxdf<S> {
        DiffuseBxdf { wo, albedo: textures.fraction(self.albedo) }
    }
}
