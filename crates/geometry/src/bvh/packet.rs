//! Packet traversal. Coherent rays, such as a camera's, share one traversal: the bounds of their
//! origins and directions are tested against eight boxes at a time.

use rayshoal_math::lanes::{Lanewise, Simd, UInt, Vector};

use super::layout::Bvh;
use super::traversal_ray::TraversalRay;
use crate::aabb::Aabb;
use crate::ray::Rays;

pub(crate) const PACKET_RAYS: usize = 32;

/// A packet that visits more nodes than this is slower than a stream.
pub(crate) const NODE_BUDGET: u32 = 128;

/// How wide a packet may grow within a tree, as a share of the tree's size.
const MAX_WIDTH: f32 = 1.0 / 16.0;

impl Bvh {
    /// The bounds of full blocks of rays, if they are narrow and in one octant.
    #[inline(always)]
    pub fn bound_packet<S: Simd>(
        &self,
        packet: &[impl AsRef<Rays<S>>],
    ) -> Option<TraversalRay<S::Eight>> {
        let first = packet[0].as_ref().broadcast::<S>(0);
        let mut low = [first.origin, first.direction];
        let (mut high, mut differences) = (low, UInt::from(0));
        for rays in packet {
            let rays = rays.as_ref();
            low = [low[0].min(rays.origin), low[1].min(rays.direction)];
            high = [high[0].max(rays.origin), high[1].max(rays.direction)];
            for (own, first) in rays.direction.words().iter().zip(first.direction.words()) {
                differences = differences | (*own ^ *first);
            }
        }
        if differences.has(1 << 31).any() {
            return None;
        }
        let (origins, directions) = (across_lanes(low[0], high[0]), across_lanes(low[1], high[1]));
        let largest = |v: [f32; 3]| v[0].max(v[1]).max(v[2]);
        let length = largest(self.bounds.union(&origins).size());
        let width =
            largest(origins.size()) + length * largest(directions.size()) / directions.max_abs();
        // The boxes of single triangles are not padded, so the origins are.
        let pad = self.bounds.rounding();
        let origins = Aabb { min: origins.min.map(|c| c - pad), max: origins.max.map(|c| c + pad) };
        if width < MAX_WIDTH * largest(self.bounds.size()) {
            Some(TraversalRay::packet(&origins, &directions))
        } else {
            None
        }
    }
}

#[inline(always)]
fn across_lanes<S: Simd>(low: Vector<S>, high: Vector<S>) -> Aabb {
    Aabb {
        min: [low.x.min_lane(), low.y.min_lane(), low.z.min_lane()],
        max: [high.x.max_lane(), high.y.max_lane(), high.z.max_lane()],
    }
}
