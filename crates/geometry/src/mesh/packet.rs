//! A packet through a mesh. At a leaf, the test of the packet's bounds picks out the triangles that
//! its rays might hit, and each of those is tested against a vector of rays at a time.

use rayshoal_math::lanes::{Float, Lanewise, Simd, UInt};

use super::instance_rays::InstanceRays;
use super::triangle::{Axes, Leaf, Shear};
use super::{Mesh, primitive};
use crate::bvh::{Boxes, NODE_BUDGET, PACKET_RAYS, STOP};
use crate::ray::{Filter, Hits, NONE};

/// Enough for the narrowest vectors.
const MAX_BLOCKS: usize = PACKET_RAYS / 4;

/// A packet that tests more triangles than this is slower than a stream.
const TRIANGLE_BUDGET: u32 = 64;

impl Mesh {
    /// Traces full blocks of rays together. False, with `hits` untouched, if they diverge too
    /// much for that to pay.
    #[inline(never)]
    pub(crate) fn trace_packet<S: Simd, const CLOSEST: bool>(
        &self,
        packet: &[InstanceRays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) -> bool {
        S::enter(
            #[inline(always)]
            || {
                let packet = &packet[..PACKET_RAYS / S::LANES];
                let Some(traversal_ray) = self.bvh.bound_packet(packet) else { return false };
                let mut shears = [Shear::<S>::zeroed(); MAX_BLOCKS];
                let mut distances = [Float::<S>::zero(); MAX_BLOCKS];
                let mut primitives = [UInt::<S>::from(NONE); MAX_BLOCKS];
                let main_axis = Shear::of(&packet[0].rays).1[0];
                for (block, queued) in packet.iter().enumerate() {
                    let (shear, axis) = Shear::of(&queued.rays);
                    if !(axis.eq(main_axis) & queued.instance.eq(packet[0].instance[0])).all() {
                        return false;
                    }
                    (shears[block], distances[block]) = (shear, queued.rays.max_distance);
                }
                let (axes, mut tested) = (&Axes::ending_in(main_axis), 0);
                let nodes = self.bvh.traverse::<S::Eight, true>(
                    &traversal_ray,
                    furthest(&distances),
                    NODE_BUDGET,
                    #[inline(always)]
                    |line, max_distance| {
                        let leaf = self.leaf(line);
                        let (_, margin) = traversal_ray
                            .test(&triangle_boxes::<S::Eight>(leaf), max_distance.into());
                        for slot in (margin.ge(0.0) & !UInt::load(&leaf.ids).eq(NONE)).lanes() {
                            tested += 1;
                            let (triangle, primitive) =
                                (leaf.one(slot % 8, axes), primitive(line, slot));
                            for (block, queued) in packet.iter().enumerate() {
                                let candidates = shears[block].intersect(triangle, self.is_vast);
                                let mut hit =
                                    candidates.within(queued.rays.min_distance, distances[block]);
                                if let Some(filter) = filter {
                                    let owner = |lane| {
                                        (
                                            queued.ray_index[lane] as usize,
                                            queued.instance[lane],
                                            primitive,
                                        )
                                    };
                                    hit = candidates.filtered(
                                        hit,
                                        filter,
                                        leaf.ids[slot].into(),
                                        owner,
                                    );
                                }
                                let distance =
                                    if CLOSEST { candidates.distance } else { Float::zero() };
                                distances[block] = hit.select(distance, distances[block]);
                                primitives[block] = hit.select(primitive.into(), primitives[block]);
                            }
                        }
                        let furthest = furthest(&distances);
                        if tested < TRIANGLE_BUDGET && furthest > 0.0 { furthest } else { STOP }
                    },
                );
                if nodes >= NODE_BUDGET || tested >= TRIANGLE_BUDGET {
                    return false;
                }
                for (block, queued) in packet.iter().enumerate() {
                    queued.report(distances[block], primitives[block], hits);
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
