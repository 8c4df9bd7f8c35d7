use rayshoal_math::lanes::{Float, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::Square;

use super::{Bsdf, Sample, mirrored};
use crate::fresnel::schlick;

/// Perfect reflection.
#[derive(Clone, Copy, Debug)]
pub struct Mirror<S: Simd> {
    /// The reflectance head on.
    pub f0: Rgb<S>,
    /// Where it whitens towards grazing angles, as a metal does.
    pub is_metal: Mask<S>,
}

impl<S: Simd> Bsdf<S> for Mirror<S> {
    #[inline(always)]
    fn sample(&self, wo: Vector<S>, _: Float<S>, _: Square<S>) -> Sample<S> {
        Sample::sharp(mirrored(wo), self.is_metal.select(schlick(self.f0, wo.z), self.f0))
    }

    #[inline(always)]
    fn spreads(&self) -> Mask<S> {
        false.into()
    }
}
