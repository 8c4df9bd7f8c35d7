use rayshoal_math::lanes::{Float, Simd, UInt};
use rayshoal_math::lanewise;

use crate::ray::{Hits, NONE, Rays};

lanewise! {
    /// Rays, each with the mesh instance that it is to be traced through.
    pub(crate) struct InstanceRays<S> {
        /// In the mesh's own space.
        pub rays: Rays<S>,
        /// Each ray's place in the batch.
        pub ray_index: UInt<S>,
        pub instance: UInt<S>,
    }
}

impl<S: Simd> AsRef<Rays<S>> for InstanceRays<S> {
    #[inline(always)]
    fn as_ref(&self) -> &Rays<S> {
        &self.rays
    }
}

impl<S: Simd> InstanceRays<S> {
    /// Copies hits to their rays' places in the batch. A miss has the primitive [`NONE`].
    #[inline(always)]
    pub(super) fn report(&self, distance: Float<S>, primitive: UInt<S>, hits: &mut [Hits<S>]) {
        for lane in (!primitive.eq(NONE)).lanes() {
            let ray_index = self.ray_index[lane] as usize;
            hits[ray_index / S::LANES].set_lane(
                ray_index % S::LANES,
                distance[lane],
                self.instance[lane],
                primitive[lane],
            );
        }
    }
}
