//! Rays that run together, as those of a camera do, share one walk: the bounds of their origins and
//! directions are tested against eight boxes at a time.

use rayshoal_math::lanes::{Lanewise, Simd, UInt, Vector};

use super::probe::Probe;
use super::tree::Tree;
use crate::Aabb;
use crate::ray::Rays;

pub(crate) const PACKET_RAYS: usize = 32;

/// A walk that needs more nodes than this is slower than a stream's.
pub(crate) const NODE_BUDGET: u32 = 128;

/// How wide a packet may grow within a tree, as a share of the tree's size.
const MAX_WIDTH: f32 = 1.0 / 16.0;

impl Tree {
    /// The bounds of full blocks of rays, if they are narrow and in one octant.
    #[inline(always)]
    pub fn probe_around<S: Simd>(&self, packet: &[impl AsRef<Rays<S>>]) -> Option<Probe<S::Eight>> {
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
            largest(origins.size()) + length * largest(directions.size()) / directions.reach();
        // The boxes of single triangles are not padded, so the origins are.
        let pad = self.bounds.rounding();
        let origins = Aabb { min: origins.min.map(|c| c - pad), max: origins.max.map(|c| c + pad) };
        if width < MAX_WIDTH * largest(self.bounds.size()) {
            Some(Probe::packet(&origins, &directions))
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

/// After each packet in a row that fails, lets twice as many go by untried.
#[derive(Default)]
pub(crate) struct Patience {
    wait: u32,
    last_wait: u32,
}

impl Patience {
    #[inline(always)]
    pub fn is_left(&mut self) -> bool {
        let waited = self.wait == 0;
        self.wait = self.wait.saturating_sub(1);
        waited
    }

    /// Passes `success` on.
    #[inline(always)]
    pub fn note(&mut self, success: bool) -> bool {
        self.wait = if success { 0 } else { self.last_wait };
        self.last_wait = if success { 0 } else { (2 * self.last_wait + 1).min(15) };
        success
    }
}
