//! A batch of rays through the top-level BVH (TLAS), whose leaves are instances.

use std::ops::Range;

use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt};

use super::{Tracer, ray_indices};
use crate::aabb::Aabb;
use crate::bvh::{
    BatchTraversal, Bvh, InverseDirection, NODE_BUDGET, NodeRef, PACKET_RAYS, STOP, STREAM_RAYS,
    Stream, StreamBlocks,
};
use crate::mesh::InstanceRays;
use crate::placement::MESH_TAG;
use crate::ray::{Filter, Hits, Rays};
use crate::shapes::Kind;

/// A packet that reaches more instances than this is slower than a stream.
const INSTANCE_BUDGET: u32 = 24;

impl<'a, S: Simd> Tracer<'a, S> {
    /// Spare lanes of the last block must have no distance left in `hits`.
    #[inline(never)]
    pub(super) fn traverse_tlas<const CLOSEST: bool>(
        &mut self,
        tlas: &'a Bvh,
        rays: &[Rays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let mut stream = self.tlas_stream.take().expect("a world with a TLAS gives its tracer one");
        S::enter(
            #[inline(always)]
            || {
                let (stream, bounds) = (&mut *stream, tlas.bounds().padded());
                Batch::<S, CLOSEST> { tracer: self, stream, tlas, bounds, rays, filter, hits }
                    .trace(rays.len() * S::LANES);
            },
        );
        self.tlas_stream = Some(stream);
    }
}

/// The state of one [`Tracer::traverse_tlas`].
struct Batch<'a, 'b, S: Simd, const CLOSEST: bool> {
    tracer: &'b mut Tracer<'a, S>,
    stream: &'b mut Stream<'a>,
    tlas: &'a Bvh,
    bounds: Aabb,
    rays: &'b [Rays<S>],
    filter: Filter<'b>,
    hits: &'b mut [Hits<S>],
}

impl<S: Simd, const CLOSEST: bool> BatchTraversal<S> for Batch<'_, '_, S, CLOSEST> {
    /// If it gives up, the hits found so far stay.
    #[inline(always)]
    fn try_packet(&mut self, blocks: Range<usize>) -> bool {
        let Some(packet) = self.tlas.bound_packet(&self.rays[blocks.clone()]) else { return false };
        let mut cost = 0;
        let nodes = self.tlas.traverse::<S::Eight, true>(
            &packet,
            furthest(&self.hits[blocks.clone()]),
            NODE_BUDGET,
            #[inline(always)]
            |instance, _| {
                let is_done = self.intersect_packet(instance as u32, blocks.clone());
                cost += if is_done { 1 } else { INSTANCE_BUDGET };
                let furthest = furthest(&self.hits[blocks.clone()]);
                if cost < INSTANCE_BUDGET && furthest > 0.0 { furthest } else { STOP }
            },
        );
        nodes < NODE_BUDGET && cost < INSTANCE_BUDGET
    }

    #[inline(always)]
    fn add_to_stream(&mut self, block: usize) {
        let rays = self.clipped(block);
        let inverse = InverseDirection::of(&rays);
        self.stream.add_rays(&rays, &inverse, inverse.hits_box(&rays, &self.bounds), |_| self.tlas);
    }

    /// Takes the rays down to instances, tests those, and repeats with the rays that go on.
    #[inline(always)]
    fn run_stream(&mut self, blocks: &StreamBlocks) {
        let place = |ray: usize| (blocks[ray % STREAM_RAYS / S::LANES], ray % S::LANES);
        while self.stream.advance::<S::Eight, CLOSEST>() {
            let count = self.stream.waiting().2;
            for first in (0..count).step_by(S::LANES) {
                let (waiting, leaves, _) = self.stream.waiting();
                let (mut rays, mut ray_index) = (Rays::zeroed(), UInt::from(0));
                for lane in 0..S::LANES {
                    let (block, from) = place(waiting[(first + lane).min(count - 1)] as usize);
                    rays.copy_lane(lane, &self.rays[block], from);
                    rays.max_distance[lane] = self.hits[block].distance[from];
                    ray_index[lane] = (block * S::LANES + from) as u32;
                }
                let instance = UInt::load(&leaves[first..]) >> NodeRef::SHIFT;
                self.intersect_lanes(&rays, ray_index, instance, Mask::first(count - first));
            }
            self.tracer.trace_queued::<CLOSEST>(self.filter, self.hits);
            self.stream.visit_leaves::<S::Eight, CLOSEST>(
                0,
                #[inline(always)]
                |ray, _, _, before| {
                    let (block, lane) = place(ray);
                    let after = Float::from(self.hits[block].distance[lane]);
                    after.lt(before).select(after, f32::INFINITY.into())
                },
                #[inline(always)]
                |_, _, distances| distances[0],
            );
        }
        self.stream.clear();
    }
}

impl<S: Simd, const CLOSEST: bool> Batch<'_, '_, S, CLOSEST> {
    /// A block's rays, ending at their closest hits so far.
    #[inline(always)]
    fn clipped(&self, block: usize) -> Rays<S> {
        Rays { max_distance: self.hits[block].distance, ..self.rays[block] }
    }

    /// Tests a packet against one instance. False if it diverges too much within a mesh.
    #[inline(always)]
    fn intersect_packet(&mut self, id: u32, blocks: Range<usize>) -> bool {
        let world = self.tracer.world;
        let (placement, instance) = (world.placements.row::<S>(id), id.into());
        if placement.tag[0] == MESH_TAG {
            let mut packet = [InstanceRays::zeroed(); PACKET_RAYS / 4];
            for (local, block) in packet.iter_mut().zip(blocks) {
                let rays = placement.rays_to_local(&self.clipped(block));
                *local = InstanceRays { rays, ray_index: ray_indices(block), instance };
            }
            return world.mesh(id).trace_packet::<S, CLOSEST>(&packet, self.filter, self.hits);
        }
        let kind = Kind::from_tag(placement.tag[0]);
        for block in blocks {
            let (rays, filter) = (&self.rays[block], (self.filter, ray_indices(block)));
            let span = kind.span(&placement, rays);
            self.hits[block].record_span::<CLOSEST>(rays, span, instance, true.into(), filter);
        }
        true
    }

    /// Each lane's ray against that lane's instance: a shape is tested, and a mesh is queued.
    #[inline(always)]
    fn intersect_lanes(
        &mut self,
        rays: &Rays<S>,
        ray_index: UInt<S>,
        instance: UInt<S>,
        live: Mask<S>,
    ) {
        let placement = self.tracer.world.placements(instance);
        let tags = live.or_zero(placement.tag);
        let is_mesh = tags.eq(MESH_TAG);
        if is_mesh.any() {
            let rays = placement.rays_to_local(rays);
            self.tracer.queued.push(is_mesh, &InstanceRays { rays, ray_index, instance });
        }
        let (mut best, filter) = (Hits::none(rays), (self.filter, ray_index));
        Kind::for_each(
            #[inline(always)]
            |kind| {
                let lanes = tags.eq(kind.tag());
                if lanes.any() {
                    let span = kind.span(&placement, rays);
                    best.record_span::<CLOSEST>(rays, span, instance, lanes, filter);
                }
            },
        );
        for lane in best.found().lanes() {
            let index = ray_index[lane] as usize;
            self.hits[index / S::LANES].copy_lane(index % S::LANES, &best, lane);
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
