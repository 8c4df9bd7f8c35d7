//! A batch of rays through meshes: in packets where they run together, else as a stream.
#![allow(unsafe_code)]

use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt};

use super::Mesh;
use super::instance_rays::InstanceRays;
use super::single::{LeafRay, nearest};
use super::triangle::{Axes, Leaf, Shear};
use crate::bvh::{Backoff, InverseDirection, PACKET_RAYS, STREAM_RAYS, Stream};
use crate::ray::{Filter, Hits, NONE};

/// A [`Stream`] whose trees are meshes, with what their leaves need to know of each ray.
pub(crate) struct MeshStream<'a> {
    stream: Box<Stream<'a>>,
    shears: [[f32; STREAM_RAYS]; 6],
    axes: [Axes; STREAM_RAYS],
    found: [u32; STREAM_RAYS],
    /// Whether each ray is in a vast mesh.
    is_vast: [bool; STREAM_RAYS],
    /// For each vector of rays in the stream, its block of visits.
    blocks: Vec<usize>,
}

impl<'a> MeshStream<'a> {
    pub fn new(max_depth: usize) -> Box<Self> {
        Box::new(Self {
            stream: Stream::new(max_depth),
            shears: [[0.0; STREAM_RAYS]; 6],
            axes: [Axes::ending_in(0); STREAM_RAYS],
            found: [NONE; STREAM_RAYS],
            is_vast: [false; STREAM_RAYS],
            blocks: Vec::new(),
        })
    }

    /// Traces the first `count` visits, and records what they hit in `hits`.
    #[inline(never)]
    pub fn trace<S: Simd, const CLOSEST: bool>(
        &mut self,
        queued: &[InstanceRays<S>],
        count: usize,
        mesh_of: impl Fn(u32) -> &'a Mesh,
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        S::enter(
            #[inline(always)]
            || {
                let packet_blocks = PACKET_RAYS / S::LANES;
                let mut backoff = Backoff::default();
                for (number, packet) in queued.chunks(packet_blocks).enumerate() {
                    if (number + 1) * PACKET_RAYS <= count && backoff.should_try() {
                        let mesh = mesh_of(packet[0].instance[0]);
                        if backoff.record(mesh.trace_packet::<S, CLOSEST>(packet, filter, hits)) {
                            continue;
                        }
                    }
                    for block in (number * packet_blocks..).take(packet.len()) {
                        self.add_rays(
                            &queued[block],
                            Mask::first(count - block * S::LANES),
                            &mesh_of,
                        );
                        self.blocks.push(block);
                    }
                    if self.stream.ray_count() + PACKET_RAYS > STREAM_RAYS {
                        self.run::<S, CLOSEST>(queued, filter, hits);
                    }
                }
                self.run::<S, CLOSEST>(queued, filter, hits);
            },
        );
    }

    #[inline(always)]
    fn add_rays<S: Simd>(
        &mut self,
        queued: &InstanceRays<S>,
        live: Mask<S>,
        mesh_of: &impl Fn(u32) -> &'a Mesh,
    ) {
        let first = self.stream.ray_count();
        let instances = live.select(queued.instance, queued.instance[0].into());
        self.stream.add_rays(&queued.rays, &InverseDirection::of(&queued.rays), live, |lane| {
            &mesh_of(instances[lane]).bvh
        });
        let (shear, main_axis) = Shear::of(&queued.rays);
        for (column, &word) in self.shears.iter_mut().zip(shear.words()) {
            Float::from_bits(word).store(&mut column[first..]);
        }
        for lane in 0..S::LANES {
            self.axes[first + lane] = Axes::ending_in(main_axis[lane]);
            self.is_vast[first + lane] = mesh_of(instances[lane]).is_vast;
        }
        self.found[first..][..S::LANES].fill(NONE);
    }

    /// Walks the admitted rays to their ends.
    #[inline(never)]
    fn run<S: Simd, const CLOSEST: bool>(
        &mut self,
        queued: &[InstanceRays<S>],
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        S::enter(
            #[inline(always)]
            || {
                let vast = &self.is_vast[..self.stream.ray_count()];
                let is_plain = filter.is_none() && !vast.iter().fold(false, |any, &own| any | own);
                while self.stream.advance::<S::Eight, CLOSEST>() {
                    // Two copies, so that the usual one has no call in its loop.
                    match is_plain {
                        true => self.test_leaves::<S, CLOSEST, true>(queued, None),
                        false => self.test_leaves::<S, CLOSEST, false>(queued, filter),
                    }
                }
                for (first, block) in (0..).step_by(S::LANES).zip(self.blocks.drain(..)) {
                    let distance = Float::load(&self.stream.max_distance[first..]);
                    queued[block].report(distance, UInt::load(&self.found[first..]), hits);
                }
                self.stream.clear();
            },
        );
    }

    #[inline(always)]
    fn test_leaves<S: Simd, const CLOSEST: bool, const PLAIN: bool>(
        &mut self,
        queued: &[InstanceRays<S>],
        filter: Filter<'_>,
    ) {
        self.stream.visit_leaves::<S::Eight, CLOSEST>(
            Leaf::LINES,
            #[inline(always)]
            |ray, leaf, min_distance, max_distance| {
                let mut shear = Shear::zeroed();
                for (word, column) in shear.words_mut().iter_mut().zip(&self.shears) {
                    *word = Float::from(column[ray]).to_bits();
                }
                let owner = filter.map_or((0, 0), |_| {
                    let (queued, lane) = (&queued[self.blocks[ray / S::LANES]], ray % S::LANES);
                    (queued.ray_index[lane] as usize, queued.instance[lane])
                });
                let (axes, is_vast) = (&self.axes[ray], !PLAIN && self.is_vast[ray]);
                let leaf_ray = LeafRay { shear, axes, min_distance, is_vast, filter, owner };
                // SAFETY: `add_rays` gives the stream only the trees of meshes.
                leaf_ray.test(unsafe { leaf.read() }, leaf.number(), max_distance)
            },
            #[inline(always)]
            |ray, leaf, distances| {
                let (distance, primitive) = nearest::<S::Eight, CLOSEST>(distances, leaf.number());
                self.found[ray] = primitive;
                distance
            },
        );
    }
}
