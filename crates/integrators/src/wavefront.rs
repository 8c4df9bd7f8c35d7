//! The parts that every integrator works with, and the steps that they share.

use rayshoal_geometry::lanes::{Hits, Rays};
use rayshoal_math::lanes::{Float, Mask, Simd, Vector};
use rayshoal_math::sequence::Sequence;
use rayshoal_scene::{IorStack, LightContext, Scene};

use crate::intersector::Intersector;
use crate::log::PathLog;
use crate::queues::{HitItem, HitQueue, PathFlags, RayItem, RayQueue, Shading};
use crate::radiance::Radiance;
use crate::shadows::ShadowQueue;
use crate::vertex::Vertex;

/// How far a path backs off an opaque surface, for each unit of its distance from the origin.
const STEP_BACK: f32 = 16.0 * f32::EPSILON;

/// Some thousands of paths that take each bounce together, on one thread.
pub(crate) struct Wavefront<'a, S: Simd> {
    pub scene: &'a Scene,
    pub sequence: Sequence,
    pub ior_stack: IorStack,
    pub intersector: Intersector<'a, S>,
    pub shadows: ShadowQueue<S>,
    pub radiance: Radiance,
    /// Present while one sample is replayed.
    pub log: Option<PathLog>,
}

/// A light that a ray has hit.
#[derive(Clone, Copy)]
pub(crate) struct LightHit<S: Simd> {
    /// The density with which next event estimation would have found it too.
    pub pdf: Float<S>,
    /// Whether it is a sun, and not the environment or a surface.
    pub is_punctual: bool,
}

impl<'a, S: Simd> Wavefront<'a, S> {
    pub fn new(scene: &'a Scene, seed: u64) -> Self {
        Self {
            scene,
            sequence: Sequence::new(scene.image.sampler, seed),
            ior_stack: scene.ior_stack().clone(),
            intersector: Intersector::new(scene),
            shadows: ShadowQueue::new(),
            radiance: Radiance::default(),
            log: None,
        }
    }

    /// Finds each ray's closest hit.
    pub fn intersect(&mut self, rays: &RayQueue<S>) {
        self.intersector.intersect(&rays.rays);
        if let Some(log) = &mut self.log {
            log.record(self.scene, rays, &self.intersector.hits, self.radiance.0[0]);
        }
    }

    /// Empties `rays`, which have just been intersected. Adds the emission that they found, times
    /// `weight`, and sorts those that have bounced less than `max_depth` times into `queues`.
    #[inline(never)]
    pub fn process_hits(
        &mut self,
        rays: &mut RayQueue<S>,
        queues: &mut [HitQueue<S>],
        max_depth: Option<u32>,
        weight: impl Fn(&RayItem<S>, LightHit<S>) -> Float<S>,
    ) {
        queues.iter_mut().for_each(|queue| queue.items.clear());
        rays.rays.for_each_block(
            #[inline(always)]
            |block| {
                let ((ray, item, live), hits) = (rays.block(block), self.intersector.hits[block]);
                let mut escaped = live & !hits.found();
                if self.scene.image.transparent {
                    self.radiance.clear_alpha(escaped & item.path.depth().eq(0), item.path.slot);
                    escaped = escaped & !item.path.depth().eq(0);
                }
                if escaped.any() {
                    self.process_misses(escaped, ray.direction, item, &weight);
                }
                if hits.found().any() {
                    let scatters =
                        hits.found() & item.path.depth().lt(max_depth.unwrap_or(u32::MAX));
                    self.process_surfaces(ray, item, &hits, scatters, queues, &weight);
                }
            },
        );
        rays.clear();
    }

    #[inline(always)]
    fn process_misses(
        &mut self,
        lanes: Mask<S>,
        direction: Vector<S>,
        item: &RayItem<S>,
        weight: &impl Fn(&RayItem<S>, LightHit<S>) -> Float<S>,
    ) {
        let (lights, path) = (self.scene.lights(), &item.path);
        let sky = lights.environment(direction);
        let mut radiance =
            sky.radiance * weight(item, LightHit { pdf: sky.pdf, is_punctual: false });
        lights.for_each_visible(
            direction,
            #[inline(always)]
            |sun| {
                radiance +=
                    sun.radiance * weight(item, LightHit { pdf: sun.pdf, is_punctual: true })
            },
        );
        self.radiance.add(lanes & radiance.is_lit(), path.slot, path.throughput * radiance);
    }

    #[inline(always)]
    fn process_surfaces(
        &mut self,
        rays: &Rays<S>,
        item: &RayItem<S>,
        hits: &Hits<S>,
        scatters: Mask<S>,
        queues: &mut [HitQueue<S>],
        weight: &impl Fn(&RayItem<S>, LightHit<S>) -> Float<S>,
    ) {
        let (objects, path, direction) = (self.scene.objects(), item.path, rays.direction);
        let (mut surface, light) = objects.interactions(rays, hits);
        let material = objects.materials.info(surface.context.material);

        let emits = hits.found() & material.emits(surface.normal.dot(direction).lt(0.0));
        if emits.any() {
            let from = LightContext { position: rays.origin, normal: item.normal };
            let light = (light, emits & !path.is(PathFlags::DELTA));
            let pdf = self.scene.lights().area_pdf(objects, light, &from, direction, hits.distance);
            let radiance = objects.materials.emission(&surface.context)
                * weight(item, LightHit { pdf, is_punctual: false });
            self.radiance.add(emits, path.slot, path.throughput * radiance);
        }

        // At an inside edge, rounding can put the point behind the neighbouring wall. The ray came
        // through open space, so paths that stay on this side go back along it a little.
        let back = (surface.position.abs().max_component() * STEP_BACK).min(0.5 * hits.distance);
        surface.position =
            direction.mul_add((!material.refracts()).or_zero(-back), surface.position);
        let hit = HitItem { path, surface, direction };
        for queue in queues {
            queue.push(objects, scatters & material.is(queue.kind), &hit);
        }
    }

    /// The vertices of one block of a queue.
    #[inline(always)]
    pub fn vertex(&mut self, queue: &HitQueue<S>, shading: Shading, block: usize) -> Vertex<S> {
        let (hit, live) = (&queue.items.blocks()[block], queue.items.live(block));
        Vertex::new(self.scene.objects(), &mut self.ior_stack, shading, hit, live)
    }

    /// Adds the light of the queued shadow rays that get through.
    pub fn trace_shadows(&mut self) {
        self.shadows.trace(&mut self.intersector, &mut self.radiance);
    }
}
