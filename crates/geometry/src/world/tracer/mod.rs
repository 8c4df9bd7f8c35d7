//! A batch of rays through the whole world.

mod tlas;

use rayshoal_math::lanes::{Lanewise, Queue, Simd, UInt};

use super::World;
use crate::bvh::{InverseDirection, Stream};
use crate::mesh::InstanceRays;
use crate::mesh::stream::MeshStream;
use crate::ray::{Filter, Hits, Rays};

/// Traces batches of rays, and keeps the memory that this needs from one batch to the next.
///
/// Directions must be finite and not zero, and `min_distance` not negative.
pub struct Tracer<'a, S: Simd> {
    world: &'a World,
    tlas_stream: Option<Box<Stream<'a>>>,
    /// Rays that have reached a mesh, and are yet to be traced through it.
    queued: Queue<S, InstanceRays<S>>,
    /// Made when a ray first enters a mesh.
    mesh_stream: Option<Box<MeshStream<'a>>>,
}

impl<'a, S: Simd> Tracer<'a, S> {
    /// One for each thread.
    pub fn new(world: &'a World) -> Self {
        let tlas_stream = world.top_level.tlas.as_ref().map(|tlas| Stream::new(tlas.depth()));
        Self { world, tlas_stream, queued: Queue::default(), mesh_stream: None }
    }

    /// Fills `hits` with the closest hit of each ray.
    #[inline(always)]
    pub fn intersect(
        &mut self,
        rays: &Queue<S, Rays<S>>,
        filter: Filter<'_>,
        hits: &mut Vec<Hits<S>>,
    ) {
        self.trace::<true>(rays, filter, hits);
    }

    /// Fills `hits` with just enough for [`Hits::found`] to say which rays hit anything.
    #[inline(always)]
    pub fn occluded(
        &mut self,
        rays: &Queue<S, Rays<S>>,
        filter: Filter<'_>,
        hits: &mut Vec<Hits<S>>,
    ) {
        self.trace::<false>(rays, filter, hits);
    }

    #[inline(always)]
    fn trace<const CLOSEST: bool>(
        &mut self,
        rays: &Queue<S, Rays<S>>,
        filter: Filter<'_>,
        hits: &mut Vec<Hits<S>>,
    ) {
        hits.resize(rays.blocks().len(), Hits::zeroed());
        self.test_each_shape::<CLOSEST>(rays, filter, hits);
        for &instance in &self.world.top_level.meshes {
            self.queue_for_mesh(instance, rays.blocks(), hits);
            self.trace_queued::<CLOSEST>(filter, hits);
        }
        if let Some(tlas) = &self.world.top_level.tlas {
            self.traverse_tlas::<CLOSEST>(tlas, rays.blocks(), filter, hits);
        }
    }

    #[inline(never)]
    fn test_each_shape<const CLOSEST: bool>(
        &self,
        rays: &Queue<S, Rays<S>>,
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        S::enter(
            #[inline(always)]
            || {
                for (block, (ray, hit)) in rays.blocks().iter().zip(hits).enumerate() {
                    // Spare lanes get an empty range, so nothing later need know of them.
                    let mut best = Hits {
                        distance: rays.live(block).or_zero(ray.max_distance),
                        ..Hits::none(ray)
                    };
                    match filter {
                        None => self.world.test_shapes::<S, CLOSEST>(
                            ray,
                            true.into(),
                            (None, 0.into()),
                            &mut best,
                        ),
                        _ => self.world.test_shapes::<S, CLOSEST>(
                            ray,
                            true.into(),
                            (filter, ray_indices(block)),
                            &mut best,
                        ),
                    }
                    *hit = best;
                }
            },
        );
    }

    /// Queues the rays that reach one mesh's box.
    #[inline(never)]
    fn queue_for_mesh(&mut self, instance: u32, rays: &[Rays<S>], hits: &[Hits<S>]) {
        S::enter(
            #[inline(always)]
            || {
                let placement = self.world.placements.row::<S>(instance);
                let bounds = self.world.mesh(instance).bounds().padded();
                for (block, (rays, hits)) in rays.iter().zip(hits).enumerate() {
                    let rays =
                        placement.rays_to_local(&Rays { max_distance: hits.distance, ..*rays });
                    let queued = InstanceRays {
                        rays,
                        ray_index: ray_indices(block),
                        instance: instance.into(),
                    };
                    self.queued.push(InverseDirection::of(&rays).hits_box(&rays, &bounds), &queued);
                }
            },
        );
    }

    fn trace_queued<const CLOSEST: bool>(&mut self, filter: Filter<'_>, hits: &mut [Hits<S>]) {
        if !self.queued.is_empty() {
            let world = self.world;
            let mesh_stream =
                self.mesh_stream.get_or_insert_with(|| MeshStream::new(world.top_level.mesh_depth));
            mesh_stream.trace::<S, CLOSEST>(
                self.queued.blocks(),
                self.queued.len(),
                |instance| world.mesh(instance),
                filter,
                hits,
            );
            self.queued.clear();
        }
    }
}

/// The places in the batch of one block's rays.
#[inline(always)]
fn ray_indices<S: Simd>(block: usize) -> UInt<S> {
    UInt::lane_numbers() + (block * S::LANES) as u32
}
