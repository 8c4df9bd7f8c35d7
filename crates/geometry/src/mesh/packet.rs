//! Rays that run together, as those of a camera do, share one walk.
//!
//! The bounds of their origins and directions are tested against eight boxes at a time. At a leaf
//! the same test picks out the triangles that the rays might hit, and each meets them a vector at
//! a time.

use rayshoal_math::lanes::{Float, Lanewise, Simd, UInt, Vector};

use super::stream::Visits;
use super::triangle::{Axes, Leaf, Shear};
use super::{Mesh, part};
use crate::Aabb;
use crate::bvh::{Boxes, Probe, STOP};
use crate::ray::{Filter, Hits, NONE};

pub(crate) const PACKET_RAYS: usize = 32;

/// Enough for the narrowest vectors.
const MAX_BLOCKS: usize = PACKET_RAYS / 4;

/// A walk that needs more nodes, or more triangles, than this is slower than a stream's.
const BUDGET: u32 = 4 * PACKET_RAYS as u32;

/// How wide a packet may grow within the mesh, as a share of the mesh's size.
const MAX_WIDTH: f32 = 1.0 / 16.0;

impl Mesh {
    /// Traces full blocks of rays together. False, with `hits` untouched, if they stray too far
    /// from one another for that to pay.
    #[inline(never)]
    pub(super) fn trace_packet<S: Simd, const CLOSEST: bool>(
        &self,
        packet: &[Visits<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) -> bool {
        S::enter(
            #[inline(always)]
            || {
                let packet = &packet[..PACKET_RAYS / S::LANES];
                let Some(probe) = self.probe_for(packet) else { return false };
                let mut shears = [Shear::<S>::zeroed(); MAX_BLOCKS];
                let mut distances = [Float::<S>::zero(); MAX_BLOCKS];
                let mut parts = [UInt::<S>::from(NONE); MAX_BLOCKS];
                let main_axis = Shear::of(&packet[0].rays).1[0];
                for (block, visits) in packet.iter().enumerate() {
                    let (shear, axis) = Shear::of(&visits.rays);
                    if !axis.eq(main_axis).all() {
                        return false;
                    }
                    (shears[block], distances[block]) = (shear, visits.rays.max_distance);
                }
                let (axes, mut tested) = (&Axes::ending_in(main_axis), 0);
                let nodes = self.tree.descend::<S::Eight>(
                    &probe,
                    furthest(&distances),
                    BUDGET,
                    #[inline(always)]
                    |line, max_distance| {
                        let leaf = self.leaf(line);
                        let (_, margin) =
                            probe.test(&triangle_boxes::<S::Eight>(leaf), max_distance.into());
                        for slot in (margin.ge(0.0) & !UInt::load(&leaf.ids).eq(NONE)).lanes() {
                            tested += 1;
                            let (triangle, part) = (leaf.one(slot % 8, axes), part(line, slot));
                            for (block, visits) in packet.iter().enumerate() {
                                let crossing = shears[block].cross(triangle);
                                let mut hit =
                                    crossing.within(visits.rays.min_distance, distances[block]);
                                if let Some(filter) = filter {
                                    let source = |lane| {
                                        (visits.source[lane] as usize, visits.instance[lane], part)
                                    };
                                    hit = crossing.filtered(
                                        hit,
                                        filter,
                                        leaf.ids[slot].into(),
                                        source,
                                    );
                                }
                                let distance =
                                    if CLOSEST { crossing.distance } else { Float::zero() };
                                distances[block] = hit.select(distance, distances[block]);
                                parts[block] = hit.select(part.into(), parts[block]);
                            }
                        }
                        let furthest = furthest(&distances);
                        if tested < BUDGET && furthest > 0.0 { furthest } else { STOP }
                    },
                );
                if nodes.max(tested) >= BUDGET {
                    return false;
                }
                for (block, visits) in packet.iter().enumerate() {
                    visits.report(distances[block], parts[block], hits);
                }
                true
            },
        )
    }

    /// The bounds of a packet, if it is narrow, in one octant and in one instance.
    #[inline(always)]
    fn probe_for<S: Simd>(&self, packet: &[Visits<S>]) -> Option<Probe<'static, S::Eight>> {
        let first = packet[0].broadcast::<S>(0);
        let mut low = [first.rays.origin, first.rays.direction];
        let (mut high, mut differences) = (low, UInt::from(0));
        for Visits { rays, instance, .. } in packet {
            low = [low[0].min(rays.origin), low[1].min(rays.direction)];
            high = [high[0].max(rays.origin), high[1].max(rays.direction)];
            differences = differences | (*instance ^ first.instance);
            for (own, first) in rays.direction.words().iter().zip(first.rays.direction.words()) {
                differences = differences | ((*own ^ *first) >> 31);
            }
        }
        if !differences.eq(0).all() {
            return None;
        }
        let (origins, directions) = (across_lanes(low[0], high[0]), across_lanes(low[1], high[1]));
        let largest = |v: [f32; 3]| v[0].max(v[1]).max(v[2]);
        let bounds = self.tree.bounds();
        let length = largest(bounds.union(&origins).size());
        let width =
            largest(origins.size()) + length * largest(directions.size()) / directions.reach();
        // The triangles' own boxes are not padded, so the origins are.
        let pad = bounds.rounding();
        let origins = Aabb { min: origins.min.map(|c| c - pad), max: origins.max.map(|c| c + pad) };
        if width < MAX_WIDTH * largest(bounds.size()) {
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

#[inline(always)]
fn furthest<S: Simd>(distances: &[Float<S>; MAX_BLOCKS]) -> f32 {
    let mut furthest = distances[0];
    for &distance in &distances[1..PACKET_RAYS / S::LANES] {
        furthest = furthest.max(distance);
    }
    furthest.max_lane()
}

#[inline(always)]
fn triangle_boxes<E: Simd>(leaf: &Leaf) -> Boxes {
    let mut boxes = [[[0.0; 8]; 2]; 3];
    for ([min, max], [a, b, c]) in boxes.iter_mut().zip(&leaf.corners) {
        let (a, b, c) = (Float::<E>::load(a), Float::load(b), Float::load(c));
        a.min(b).min(c).store(min);
        a.max(b).max(c).store(max);
    }
    boxes
}
