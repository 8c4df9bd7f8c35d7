//! Ray queries on a scene, with its alpha cut-outs.

use rayshoal_geometry::Candidate;
use rayshoal_geometry::lanes::{Hits, Rays, Tracer};
use rayshoal_math::lanes::{Queue, Simd};
use rayshoal_scene::Objects;

pub(crate) struct Intersector<'a, S: Simd> {
    objects: &'a Objects,
    tracer: Tracer<'a, S>,
    /// The answers to the last query, block by block.
    pub hits: Vec<Hits<S>>,
    /// How many rays each query has been given.
    pub rays: u64,
    pub shadow_rays: u64,
}

impl<'a, S: Simd> Intersector<'a, S> {
    pub fn new(objects: &'a Objects) -> Self {
        Self {
            objects,
            tracer: Tracer::new(&objects.world),
            hits: Vec::new(),
            rays: 0,
            shadow_rays: 0,
        }
    }

    /// Finds each ray's closest hit.
    #[inline(never)]
    pub fn intersect(&mut self, rays: &Queue<S, Rays<S>>) {
        let stops = |candidate: &Candidate| self.objects.stops(candidate, rays.blocks());
        self.tracer.intersect(rays, self.objects.has_cutouts().then_some(&stops), &mut self.hits);
        self.rays += rays.len() as u64;
    }

    /// Finds whether each ray has any hit.
    #[inline(never)]
    pub fn occluded(&mut self, rays: &Queue<S, Rays<S>>) {
        let stops = |candidate: &Candidate| self.objects.stops(candidate, rays.blocks());
        self.tracer.occluded(rays, self.objects.has_cutouts().then_some(&stops), &mut self.hits);
        self.shadow_rays += rays.len() as u64;
    }
}
