//! A batch of rays through the whole world.

use rayshoal_math::lanes::{Lanewise, Mask, Queue, Simd, UInt};

use super::World;
use crate::bvh::{Slopes, Stream};
use crate::mesh::{MeshStream, Visits};
use crate::ray::{Filter, Hits, Rays};

/// Traces batches of rays, and keeps the memory that this needs from one batch to the next.
///
/// Directions must be finite and not zero, and `min_distance` not negative.
pub struct Tracer<'a, S: Simd> {
    pub(super) world: &'a World,
    /// The walk through the tree of instances.
    pub(super) top: Option<Box<Stream<'a>>>,
    pub(super) visits: Queue<S, Visits<S>>,
    /// Made when a ray first enters a mesh.
    meshes: Option<Box<MeshStream<'a>>>,
}

impl<'a, S: Simd> Tracer<'a, S> {
    /// One for each thread.
    pub fn new(world: &'a World) -> Self {
        let top = world.index.tree.as_ref().map(|top| Stream::new(top.tree.depth()));
        Self { world, top, visits: Queue::default(), meshes: None }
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
    pub(super) fn trace<const CLOSEST: bool>(
        &mut self,
        rays: &Queue<S, Rays<S>>,
        filter: Filter<'_>,
        hits: &mut Vec<Hits<S>>,
    ) {
        hits.resize(rays.blocks().len(), Hits::zeroed());
        self.test_each_shape::<CLOSEST>(rays, filter, hits);
        for &instance in &self.world.index.meshes {
            self.enter_mesh(instance, rays.blocks(), hits);
            self.trace_visits::<CLOSEST>(filter, hits);
        }
        if let Some(top) = &self.world.index.tree {
            self.walk_instances::<CLOSEST>(&top.tree, rays.blocks(), filter, hits);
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
                            (filter, sources(block)),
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
    fn enter_mesh(&mut self, instance: u32, rays: &[Rays<S>], hits: &[Hits<S>]) {
        S::enter(
            #[inline(always)]
            || {
                let placement = self.world.placements.row::<S>(instance);
                let bounds = self.world.mesh(instance).bounds().padded();
                for (block, (rays, hits)) in rays.iter().zip(hits).enumerate() {
                    let rays = placement.localize(&Rays { max_distance: hits.distance, ..*rays });
                    let visits = Visits { rays, source: sources(block), instance: instance.into() };
                    self.visits.push(Slopes::of(&rays).reach(&rays, &bounds), &visits);
                }
            },
        );
    }

    pub(super) fn trace_visits<const CLOSEST: bool>(
        &mut self,
        filter: Filter<'_>,
        hits: &mut [Hits<S>],
    ) {
        if !self.visits.is_empty() {
            let world = self.world;
            let meshes = self.meshes.get_or_insert_with(|| MeshStream::new(world.index.mesh_depth));
            meshes.trace::<S, CLOSEST>(
                self.visits.blocks(),
                self.visits.len(),
                |instance| world.mesh(instance),
                filter,
                hits,
            );
            self.visits.clear();
        }
    }
}

impl World {
    /// Tests the shapes that are in no tree.
    #[inline(always)]
    pub(super) fn test_shapes<S: Simd, const CLOSEST: bool>(
        &self,
        rays: &Rays<S>,
        live: Mask<S>,
        filter: (Filter<'_>, UInt<S>),
        best: &mut Hits<S>,
    ) {
        for &(instance, kind) in &self.index.shapes {
            let span = self.placements.row::<S>(instance).span(kind, rays);
            best.consider::<CLOSEST>(rays, span, instance.into(), live, filter);
        }
    }
}

/// The places in the batch of one block's rays.
#[inline(always)]
pub(super) fn sources<S: Simd>(block: usize) -> UInt<S> {
    UInt::lane_numbers() + (block * S::LANES) as u32
}
