//! A batch of rays through the tree of instances.

use std::ops::Range;

use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt};

use super::tracer::{Tracer, sources};
use crate::bvh::{
    Link, NODE_BUDGET, PACKET_RAYS, Patience, STOP, STREAM_RAYS, Slopes, Stream, Tree,
};
use crate::mesh::Visits;
use crate::placement::kind;
use crate::ray::{Filter, Hits, Rays};

/// A packet that meets more instances than this is slower than a stream.
const INSTANCE_BUDGET: u32 = 24;

impl<'a, S: Simd> Tracer<'a, S> {
    /// In packets where the rays run together, else as a stream.
    #[inline(never)]
    pub(super) fn walk_instances<const CLOSEST: bool>(
        &mut self,
        tree: &'a Tree,
        rays: &[Rays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let mut top = self.top.take().expect("a tracer has a stream if its world has a tree");
        S::enter(
            #[inline(always)]
            || {
                let (bounds, packet_blocks) = (tree.bounds().padded(), PACKET_RAYS / S::LANES);
                // For each vector of rays in the stream, its block of the batch.
                let (mut admitted, mut patience) = ([0; STREAM_RAYS / 4], Patience::default());
                for first in (0..rays.len()).step_by(packet_blocks) {
                    let blocks = first..rays.len().min(first + packet_blocks);
                    let is_tried = blocks.len() == packet_blocks && patience.is_left();
                    if !(is_tried
                        && patience.note(self.walk_packet::<CLOSEST>(
                            tree,
                            blocks.clone(),
                            rays,
                            filter,
                            hits,
                        )))
                    {
                        for block in blocks.clone() {
                            let rays = Rays { max_distance: hits[block].distance, ..rays[block] };
                            let slopes = Slopes::of(&rays);
                            admitted[top.admitted() / S::LANES] = block;
                            top.admit(&rays, &slopes, slopes.reach(&rays, &bounds), |_| tree);
                        }
                    }
                    if top.admitted() + PACKET_RAYS > STREAM_RAYS || blocks.end == rays.len() {
                        self.walk_stream::<CLOSEST>(&mut top, &admitted, rays, filter, hits);
                    }
                }
            },
        );
        self.top = Some(top);
    }

    /// False if the rays stray too far from one another for a packet to pay. Hits found so far stay.
    #[inline(always)]
    fn walk_packet<const CLOSEST: bool>(
        &mut self,
        tree: &Tree,
        blocks: Range<usize>,
        rays: &[Rays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) -> bool {
        let Some(probe) = tree.probe_around(&rays[blocks.clone()]) else { return false };
        let mut met = 0;
        let nodes = tree.descend::<S::Eight, true>(
            &probe,
            furthest(&hits[blocks.clone()]),
            NODE_BUDGET,
            #[inline(always)]
            |instance, _| {
                let (instance, placement) =
                    (instance as u32, self.world.placements.row::<S>(instance as u32));
                if placement.kind[0] == kind::MESH {
                    let mut visits = [Visits::zeroed(); PACKET_RAYS / 4];
                    for (visits, block) in visits.iter_mut().zip(blocks.clone()) {
                        let rays = placement
                            .localize(&Rays { max_distance: hits[block].distance, ..rays[block] });
                        *visits =
                            Visits { rays, source: sources(block), instance: instance.into() };
                    }
                    let traced =
                        self.world.mesh(instance).trace_packet::<S, CLOSEST>(&visits, filter, hits);
                    met += if traced { 1 } else { INSTANCE_BUDGET };
                } else {
                    met += 1;
                    for block in blocks.clone() {
                        let span = placement.span(placement.kind[0], &rays[block]);
                        hits[block].consider::<CLOSEST>(
                            &rays[block],
                            span,
                            instance.into(),
                            true.into(),
                            (filter, sources(block)),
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
        top: &mut Stream<'a>,
        admitted: &[usize],
        rays: &[Rays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let place = |ray: usize| (admitted[ray % STREAM_RAYS / S::LANES], ray % S::LANES);
        while top.advance::<S::Eight, CLOSEST>() {
            let (waiting, links, count) = top.waiting();
            for first in (0..count).step_by(S::LANES) {
                let (mut met, mut source) = (Rays::zeroed(), UInt::from(0));
                for lane in 0..S::LANES {
                    let (block, from) = place(waiting[(first + lane).min(count - 1)] as usize);
                    met.copy_lane(lane, &rays[block], from);
                    (met.max_distance[lane], source[lane]) =
                        (hits[block].distance[from], (block * S::LANES + from) as u32);
                }
                let instance = UInt::load(&links[first..]) >> Link::SHIFT;
                self.meet::<CLOSEST>(
                    &met,
                    source,
                    instance,
                    Mask::first(count - first),
                    filter,
                    hits,
                );
            }
            self.trace_visits::<CLOSEST>(filter, hits);
            top.visit_leaves::<S::Eight, CLOSEST>(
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
        top.clear();
    }

    /// Each lane's ray meets that lane's instance: a shape is tested, and a mesh is queued.
    #[inline(always)]
    fn meet<const CLOSEST: bool>(
        &mut self,
        rays: &Rays<S>,
        source: UInt<S>,
        instance: UInt<S>,
        live: Mask<S>,
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let placement = self.world.placements(instance);
        let kinds = live.or_zero(placement.kind);
        let is_mesh = kinds.eq(kind::MESH);
        if is_mesh.any() {
            self.visits.push(is_mesh, &Visits { rays: placement.localize(rays), source, instance });
        }
        let mut best = Hits::none(rays);
        for kind in [kind::SPHERE, kind::ELLIPSOID, kind::PARALLELOGRAM, kind::BOX] {
            let lanes = kinds.eq(kind);
            if lanes.any() {
                best.consider::<CLOSEST>(
                    rays,
                    placement.span(kind, rays),
                    instance,
                    lanes,
                    (filter, source),
                );
            }
        }
        for lane in best.found().lanes() {
            let source = source[lane] as usize;
            hits[source / S::LANES].copy_lane(source % S::LANES, &best, lane);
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
