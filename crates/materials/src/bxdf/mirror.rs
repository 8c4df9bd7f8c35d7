use rayshoal_math::lanes::{Flag, Float, Lanewise, Rgb, Simd, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::Square;

use super::contract::{Bxdf, Evaluation, Sample, WhittedBxdf, mirrored};
use crate::fresnel::schlick;
use crate::lobes::{LobeFlags, Lobes};
use crate::texture_table::{TextureLookup, TextureRef};

pub(super) const LOBES: LobeFlags = LobeFlags::DELTA_REFLECTION;

/// Perfect reflection.
#[derive(Clone, Copy, Debug)]
pub struct MirrorBxdf<S: Simd> {
    wo: Vector<S>,
    reflectance: Rgb<S>,
}

impl<S: Simd> Bxdf<S> for MirrorBxdf<S> {
    #[inline(always)]
    fn lobes(&self) -> Lobes<S> {
        LOBES.into()
    }

    #[inline(always)]
    fn eval(&self, _: Vector<S>) -> Evaluation<S> {
        Evaluation::zeroed()
    }

    #[inline(always)]
    fn sample(&self, _: Float<S>, _: Square<S>) -> Sample<S> {
        Sample {
            wi: mirrored(self.wo),
            weight: self.reflectance,
            pdf: 1.0.into(),
            lobe: LOBES.into(),
        }
    }
}

impl<S: Simd> WhittedBxdf<S> for MirrorBxdf<S> {}

lanewise! {
    pub(super) struct Row<S> {
        /// The reflectance head on.
        pub f0: TextureRef<S>,
        /// Whether that rises to 1 at grazing angles.
        pub is_metal: Flag<S>,
    }
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn bxdf(self, textures: TextureLookup<'_, S>, wo: Vector<S>, _: Float<S>) -> MirrorBxdf<S> {
        let f0 = textures.fraction(self.f0);
        MirrorBxdf { wo, reflectance: self.is_metal.is_set().select(schlick(f0, wo.z), f0) }
    }
}
