//! A batch of rays through the tree of instances.

use std::ops::Range;

use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt};

use super::{Tracer, ray_indices};
use crate::bvh::{
    Backoff, Bvh, InverseDirection, NODE_BUDGET, NodeRef, PACKET_RAYS, STOP, STREAM_RAYS, Stream,
};
use crate::mesh::InstanceRays;
use crate::placement::kind;
use crate::ray::{Filter, Hits, Rays};

/// A packet that meets more instances than this is slower than a stream.
const INSTANCE_BUDGET: u32 = 24;

impl<'a, S: Simd> Tracer<'a, S> {
    /// In packets where the rays run together, else as a stream.
    #[inline(never)]
    pub(super) fn traverse_tlas<const CLOSEST: bool>(
        &mut self,
        bvh: &'a Bvh,
        rays: &[Rays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let mut tlas = self.tlas.take().expect("a tracer has a stream if its world has a tree");
        S::enter(
            #[inline(always)]
            || {
                let (bounds, packet_blocks) = (bvh.bounds().padded(), PACKET_RAYS / S::LANES);
                // For each vector of rays in the stream, its block of the batch.
                let (mut ray_count, mut backoff) = ([0; STREAM_RAYS / 4], Backoff::default());
                for first in (0..rays.len()).step_by(packet_blocks) {
                    let blocks = first..rays.len().min(first + packet_blocks);
                    let is_tried = blocks.len() == packet_blocks && backoff.should_try();
                    if !(is_tried
                        && backoff.record(self.walk_packet::<CLOSEST>(
                            bvh,
                            blocks.clone(),
                            rays,
                            filter,
                            hits,
                        )))
                    {
                        for block in blocks.clone() {
                            let rays = Rays { max_distance: hits[block].distance, ..rays[block] };
                            let inverse = InverseDirection::of(&rays);
                            ray_count[tlas.ray_count() / S::LANES] = block;
                            tlas.add_rays(
                                &rays,
                                &inverse,
                                inverse.hits_box(&rays, &bounds),
                                |_| bvh,
                            );
                        }
                    }
                    if tlas.ray_count() + PACKET_RAYS > STREAM_RAYS || blocks.end == rays.len() {
                        self.walk_stream::<CLOSEST>(&mut tlas, &ray_count, rays, filter, hits);
                    }
                }
            },
        );
        self.tlas = Some(tlas);
    }

    /// False if the rays stray too far from one another for a packet to pay. Hits found so far stay.
    #[inline(always)]
    fn walk_packet<const CLOSEST: bool>(
        &mut self,
        bvh: &Bvh,
        blocks: Range<usize>,
        rays: &[Rays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) -> bool {
        let Some(traversal_ray) = bvh.bound_packet(&rays[blocks.clone()]) else { return false };
        let mut met = 0;
        let nodes = bvh.traverse::<S::Eight, true>(
            &traversal_ray,
            furthest(&hits[blocks.clone()]),
            NODE_BUDGET,
            #[inline(always)]
            |instance, _| {
                let (instance, placement) =
                    (instance as u32, self.world.placements.row::<S>(instance as u32));
                if placement.kind[0] == kind::MESH {
                    let mut queued = [InstanceRays::zeroed(); PACKET_RAYS / 4];
                    for (queued, block) in queued.iter_mut().zip(blocks.clone()) {
                        let rays = placement.rays_to_local(&Rays {
                            max_distance: hits[block].distance,
                            ..rays[block]
                        });
                        *queued = InstanceRays {
                            rays,
                            ray_index: ray_indices(block),
                            instance: instance.into(),
                        };
                    }
                    let traced =
                        self.world.mesh(instance).trace_packet::<S, CLOSEST>(&queued, filter, hits);
                    met += if traced { 1 } else { INSTANCE_BUDGET };
                } else {
                    met += 1;
                    for block in blocks.clone() {
                        let span = placement.span(placement.kind[0], &rays[block]);
                        hits[block].record_span::<CLOSEST>(
                            &rays[block],
                            span,
                            instance.into(),
                            true.into(),
                            (filter, ray_indices(block)),
                        );
                    }
                }
                let furthest = furthest(&hits[blocks.clone()]);
                if met < INSTANCE_BUDGET && furthest > 0.0 { furthest } else { STOP }
            },
        );
        nodes < NODE_BUDGET && met < INSTANCE_BUDGET
    }

    /// Walks the admitted rays down to instances, tests those, and repeats with the rays that go on.
    #[inline(always)]
    fn walk_stream<const CLOSEST: bool>(
        &mut self,
        tlas: &mut Stream<'a>,
        ray_count: &[usize],
        rays: &[Rays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let place = |ray: usize| (ray_count[ray % STREAM_RAYS / S::LANES], ray % S::LANES);
        while tlas.advance::<S::Eight, CLOSEST>() {
            let (waiting, links, count) = tlas.waiting();
            for first in (0..count).step_by(S::LANES) {
                let (mut met, mut ray_index) = (Rays::zeroed(), UInt::from(0));
                for lane in 0..S::LANES {
                    let (block, from) = place(waiting[(first + lane).min(count - 1)] as usize);
                    met.copy_lane(lane, &rays[block], from);
                    (met.max_distance[lane], ray_index[lane]) =
                        (hits[block].distance[from], (block * S::LANES + from) as u32);
                }
                let instance = UInt::load(&links[first..]) >> NodeRef::SHIFT;
                self.intersect_instances::<CLOSEST>(
                    &met,
                    ray_index,
                    instance,
                    Mask::first(count - first),
                    filter,
                    hits,
                );
            }
            self.trace_queued::<CLOSEST>(filter, hits);
            tlas.visit_leaves::<S::Eight, CLOSEST>(
                0,
                #[inline(always)]
                |ray, _, _, before| {
                    let (block, lane) = place(ray);
                    let after = Float::from(hits[block].distance[lane]);
                    after.lt(before).select(after, f32::INFINITY.into())
                },
                #[inline(always)]
                |_, _, distances| distances[0],
            );
        }
        tlas.clear();
    }

    /// Each lane's ray meets that lane's instance: a shape is tested, and a mesh is queued.
    #[inline(always)]
    fn intersect_instances<const CLOSEST: bool>(
        &mut self,
        rays: &Rays<S>,
        ray_index: UInt<S>,
        instance: UInt<S>,
        live: Mask<S>,
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let placement = self.world.placements(instance);
        let kinds = live.or_zero(placement.kind);
        let is_mesh = kinds.eq(kind::MESH);
        if is_mesh.any() {
            self.queued.push(
                is_mesh,
                &InstanceRays { rays: placement.rays_to_local(rays), ray_index, instance },
            );
        }
        let mut best = Hits::none(rays);
        for kind in [kind::SPHERE, kind::ELLIPSOID, kind::PARALLELOGRAM, kind::BOX] {
            let lanes = kinds.eq(kind);
            if lanes.any() {
                best.record_span::<CLOSEST>(
                    rays,
                    placement.span(kind, rays),
                    instance,
                    lanes,
                    (filter, ray_index),
                );
            }
        }
        for lane in best.found().lanes() {
            let ray_index = ray_index[lane] as usize;
            hits[ray_index / S::LANES].copy_lane(ray_index % S::LANES, &best, lane);
        }
    }
}

#[inline(always)]
fn furthest<S: Simd>(hits: &[Hits<S>]) -> f32 {
    let mut furthest = Float::zero();
    for hits in hits {
        furthest = furthest.max(hits.distance);
    }
    furthest.max_lane()
}
