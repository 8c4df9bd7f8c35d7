//! Light that counts if its shadow ray gets through.

use rayshoal_geometry::lanes::Rays;
use rayshoal_math::lanes::{Mask, Queue, Rgb, Simd, UInt};
use rayshoal_math::lanewise;

use crate::intersector::Intersector;
use crate::queues::Path;
use crate::radiance::Radiance;

lanewise! {
    pub(crate) struct ShadowItem<S> {
        pub radiance: Rgb<S>,
        pub slot: UInt<S>,
    }
}

pub(crate) struct ShadowQueue<S: Simd> {
    pub rays: Queue<S, Rays<S>>,
    pub items: Queue<S, ShadowItem<S>>,
}

impl<S: Simd> ShadowQueue<S> {
    pub fn new() -> Self {
        Self { rays: Queue::default(), items: Queue::default() }
    }

    /// Queues `radiance` for `path`, which gets it if nothing is in the way of `ray`.
    #[inline(always)]
    pub fn push(&mut self, lanes: Mask<S>, path: &Path<S>, ray: &Rays<S>, radiance: Rgb<S>) {
        let radiance = path.throughput * radiance;
        let lanes = lanes & radiance.is_lit();
        self.rays.push(lanes, ray);
        self.items.push(lanes, &ShadowItem { radiance, slot: path.slot });
    }

    /// Empties the queue, and adds the light of the rays that get through.
    #[inline(never)]
    pub fn trace(&mut self, intersector: &mut Intersector<'_, S>, sums: &mut Radiance) {
        intersector.occluded(&self.rays);
        self.items.for_each_block(
            #[inline(always)]
            |block| {
                let ShadowItem { radiance, slot } = self.items.blocks()[block];
                sums.add(self.items.live(block) & !intersector.hits[block].found(), slot, radiance);
            },
        );
        self.rays.clear();
        self.items.clear();
    }
}
