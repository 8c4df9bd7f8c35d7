//! Ray queries on a scene, with its alpha cut-outs and flush lamps.

use rayshoal_geometry::Candidate;
use rayshoal_geometry::lanes::{Hits, Rays, Tracer};
use rayshoal_math::lanes::{Lanewise, Mask, Queue, Simd};
use rayshoal_scene::{FlushLamps, Objects, Scene};

pub(crate) struct Intersector<'a, S: Simd> {
    objects: &'a Objects,
    flush_lamps: &'a FlushLamps,
    tracer: Tracer<'a, S>,
    /// The answers to the last query, block by block.
    pub hits: Vec<Hits<S>>,
    /// How many rays each query has been given.
    pub rays: u64,
    pub shadow_rays: u64,
}

impl<'a, S: Simd> Intersector<'a, S> {
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            objects: scene.objects(),
            flush_lamps: scene.lights().flush_lamps(),
            tracer: Tracer::new(&scene.objects().world),
            hits: Vec::new(),
            rays: 0,
            shadow_rays: 0,
        }
    }

    /// Finds each ray's closest hit.
    pub fn intersect(&mut self, rays: &Queue<S, Rays<S>>) {
        let stops = |candidate: &Candidate| self.objects.stops(candidate, rays.blocks());
        closest(
            &mut self.tracer,
            rays,
            self.objects.has_cutouts().then_some(&stops),
            &mut self.hits,
        );
        self.rays += rays.len() as u64;
        if !self.flush_lamps.is_empty() {
            self.prefer_flush_lamps(rays);
        }
    }

    /// Finds whether each ray has any hit.
    #[inline(never)]
    pub fn occluded(&mut self, rays: &Queue<S, Rays<S>>) {
        let stops = |candidate: &Candidate| self.objects.stops(candidate, rays.blocks());
        self.tracer.occluded(rays, self.objects.has_cutouts().then_some(&stops), &mut self.hits);
        self.shadow_rays += rays.len() as u64;
    }

    /// Replaces each hit with the lamp that lies in its surface there, if one does.
    #[inline(never)]
    fn prefer_flush_lamps(&mut self, rays: &Queue<S, Rays<S>>) {
        let Self { objects, flush_lamps, tracer, hits, .. } = self;
        let (mut again, mut places, mut lamps) = (Queue::default(), Vec::new(), Vec::new());
        rays.for_each_block(
            #[inline(always)]
            |block| {
                let (ray, hits) = (&rays.blocks()[block], &hits[block]);
                let point = ray.direction.mul_add(hits.distance, ray.origin);
                let lanes = hits.found() & flush_lamps.may_hold(point, hits.distance);
                if lanes.any() {
                    let cos = objects.world.surfaces(ray, hits).normal.dot(ray.direction).abs();
                    let max_distance = hits.distance + flush_lamps.tolerance() / cos.max(1e-3);
                    again.push(lanes, &Rays { max_distance, ..*ray });
                    places.extend(lanes.lanes().map(|lane| (block, lane)));
                }
            },
        );
        let is_lamp = |it: &Candidate| objects.is_emissive(it) && objects.stops(it, again.blocks());
        closest(tracer, &again, Some(&is_lamp), &mut lamps);
        S::enter(
            #[inline(always)]
            || {
                for (ray, &(block, lane)) in places.iter().enumerate() {
                    let lamp = lamps[ray / S::LANES].broadcast::<S>(ray % S::LANES);
                    hits[block] =
                        (Mask::from_bits(1 << lane) & lamp.found()).select(lamp, hits[block]);
                }
            },
        );
    }
}

/// Out of line, as the traversals are much code.
#[inline(never)]
fn closest<S: Simd>(
    tracer: &mut Tracer<'_, S>,
    rays: &Queue<S, Rays<S>>,
    filter: Option<&dyn Fn(&Candidate) -> bool>,
    hits: &mut Vec<Hits<S>>,
) {
    tracer.intersect(rays, filter, hits);
}
