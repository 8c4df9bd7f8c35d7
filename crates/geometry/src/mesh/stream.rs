//! A batch of rays through meshes: in packets where they are coherent, else as a stream.
#![allow(unsafe_code)]

use std::ops::Range;

use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt};

use super::Mesh;
use super::instance_rays::InstanceRays;
use super::single::{LeafRay, nearest};
use super::triangle::{Axes, Leaf, Shear};
use crate::bvh::{BatchTraversal, InverseDirection, STREAM_RAYS, Stream, StreamBlocks};
use crate::ray::{Filter, Hits, NONE};

/// A [`Stream`] through the BVHs of meshes (BLASes), with what triangle tests need of each ray.
pub(crate) struct MeshStream<'a> {
    stream: Box<Stream<'a>>,
    shears: [[f32; STREAM_RAYS]; 6],
    axes: [Axes; STREAM_RAYS],
    /// The primitive that each ray has hit.
    found: [u32; STREAM_RAYS],
    /// Whether each ray is in a vast mesh.
    is_vast: [bool; STREAM_RAYS],
}

impl<'a> MeshStream<'a> {
    pub fn new(max_depth: usize) -> Box<Self> {
        Box::new(Self {
            stream: Stream::new(max_depth),
            shears: [[0.0; STREAM_RAYS]; 6],
            axes: [Axes::ending_in(0); STREAM_RAYS],
            found: [NONE; STREAM_RAYS],
            is_vast: [false; STREAM_RAYS],
        })
    }

    /// Traces the first `count` queued rays, and records what they hit in `hits`.
    #[inline(never)]
    pub fn trace<S: Simd, const CLOSEST: bool>(
        &mut self,
        queued: &[InstanceRays<S>],
        count: usize,
        mesh_of: impl Fn(u32) -> &'a Mesh,
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        let mut batch =
            Batch::<S, _, CLOSEST> { stream: self, queued, count, mesh_of, filter, hits };
        S::enter(
            #[inline(always)]
            || batch.trace(count),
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

    /// Traces the rays in the stream to their ends.
    #[inline(never)]
    fn run<S: Simd, const CLOSEST: bool>(
        &mut self,
        queued: &[InstanceRays<S>],
        blocks: &StreamBlocks,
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
                        true => self.test_leaves::<S, CLOSEST, true>(queued, blocks, None),
                        false => self.test_leaves::<S, CLOSEST, false>(queued, blocks, filter),
                    }
                }
                for (first, &block) in (0..self.stream.ray_count()).step_by(S::LANES).zip(blocks) {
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
        blocks: &StreamBlocks,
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
                    let (queued, lane) = (&queued[blocks[ray / S::LANES]], ray % S::LANES);
                    (queued.ray_index[lane] as usize, queued.instance[lane])
                });
                let (axes, is_vast) = (&self.axes[ray], !PLAIN && self.is_vast[ray]);
                let leaf_ray = LeafRay { shear, axes, min_distance, is_vast, filter, owner };
                // SAFETY: `add_rays` gives the stream only the BVHs of meshes.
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

/// The arguments of one [`MeshStream::trace`].
struct Batch<'a, 'b, S: Simd, M, const CLOSEST: bool> {
    stream: &'b mut MeshStream<'a>,
    queued: &'b [InstanceRays<S>],
    count: usize,
    mesh_of: M,
    filter: Filter<'b>,
    hits: &'b mut [Hits<S>],
}

impl<'a, S: Simd, M: Fn(u32) -> &'a Mesh, const CLOSEST: bool> BatchTraversal<S>
    for Batch<'a, '_, S, M, CLOSEST>
{
    #[inline(always)]
    fn try_packet(&mut self, blocks: Range<usize>) -> bool {
        let packet = &self.queued[blocks];
        let mesh = (self.mesh_of)(packet[0].instance[0]);
        mesh.trace_packet::<S, CLOSEST>(packet, self.filter, self.hits)
    }

    #[inline(always)]
    fn add_to_stream(&mut self, block: usize) {
        let live = Mask::first(self.count - block * S::LANES);
        self.stream.add_rays(&self.queued[block], live, &self.mesh_of);
    }

    #[inline(always)]
    fn run_stream(&mut self, blocks: &StreamBlocks) {
        self.stream.run::<S, CLOSEST>(self.queued, blocks, self.filter, self.hits);
    }
}
