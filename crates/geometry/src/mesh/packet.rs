//! A packet through a mesh. At a leaf, the test of the packet's bounds picks out the triangles that
//! its rays might hit, and each of those meets them a vector at a time.

use rayshoal_math::lanes::{Float, Lanewise, Simd, UInt};

use super::stream::Visits;
use super::triangle::{Axes, Leaf, Shear};
use super::{Mesh, part};
use crate::bvh::{Boxes, NODE_BUDGET, PACKET_RAYS, STOP};
use crate::ray::{Filter, Hits, NONE};

/// Enough for the narrowest vectors.
const MAX_BLOCKS: usize = PACKET_RAYS / 4;

/// A walk that needs more triangles than this is slower than a stream's.
const TRIANGLE_BUDGET: u32 = 64;

impl Mesh {
    /// Traces full blocks of rays together. False, with `hits` untouched, if they stray too far
    /// from one another for that to pay.
    #[inline(never)]
    pub(crate) fn trace_packet<S: Simd, const CLOSEST: bool>(
        &self,
        packet: &[Visits<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) -> bool {
        S::enter(
            #[inline(always)]
            || {
                let packet = &packet[..PACKET_RAYS / S::LANES];
                let Some(probe) = self.tree.probe_around(packet) else { return false };
                let mut shears = [Shear::<S>::zeroed(); MAX_BLOCKS];
                let mut distances = [Float::<S>::zero(); MAX_BLOCKS];
                let mut parts = [UInt::<S>::from(NONE); MAX_BLOCKS];
                let main_axis = Shear::of(&packet[0].rays).1[0];
                for (block, visits) in packet.iter().enumerate() {
                    let (shear, axis) = Shear::of(&visits.rays);
                    if !(axis.eq(main_axis) & visits.instance.eq(packet[0].instance[0])).all() {
                        return false;
                    }
                    (shears[block], distances[block]) = (shear, visits.rays.max_distance);
                }
                let (axes, mut tested) = (&Axes::ending_in(main_axis), 0);
                let nodes = self.tree.descend::<S::Eight, true>(
                    &probe,
                    furthest(&distances),
                    NODE_BUDGET,
                    #[inline(always)]
                    |line, max_distance| {
                        let leaf = self.leaf(line);
                        let (_, margin) =
                            probe.test(&triangle_boxes::<S::Eight>(leaf), max_distance.into());
                        for slot in (margin.ge(0.0) & !UInt::load(&leaf.ids).eq(NONE)).lanes() {
                            tested += 1;
                            let (triangle, part) = (leaf.one(slot % 8, axes), part(line, slot));
                            for (block, visits) in packet.iter().enumerate() {
                                let crossing = shears[block].cross(triangle, self.is_vast);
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
                        if tested < TRIANGLE_BUDGET && furthest > 0.0 { furthest } else { STOP }
                    },
                );
                if nodes >= NODE_BUDGET || tested >= TRIANGLE_BUDGET {
                    return false;
                }
                for (block, visits) in packet.iter().enumerate() {
                    visits.report(distances[block], parts[block], hits);
                }
                true
            },
        )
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
