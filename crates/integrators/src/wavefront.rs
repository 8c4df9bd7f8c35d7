//! The steps that the integrators are made of. Each works on a whole wave of paths.

use std::sync::Arc;

use rayshoal_geometry::Candidate;
use rayshoal_geometry::lanes::{Hits, Rays, Tracer};
use rayshoal_materials::Kind;
use rayshoal_materials::bsdf::Bsdf;
use rayshoal_math::lanes::{Float, Mask, Queue, Rgb, Simd, UInt, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::sequence::Sequence;
use rayshoal_math::warp::Square;
use rayshoal_scene::{LightSample, Media, Receiver, Scene};

use crate::Statistics;
use crate::guide::{Advice, Guide, Lookup, Notebook};
use crate::log::PathLog;
use crate::radiance::Radiance;
use crate::state::{Arrival, Arrivals, Batch, Flight, Path};
use crate::vertex::{Side, Vertex};

/// How far a path backs off an opaque surface, for each unit of its distance from the camera.
const STEP_BACK: f32 = 16.0 * f32::EPSILON;

lanewise! {
    /// Light that counts if a shadow ray gets through.
    struct Pending<S> {
        radiance: Rgb<S>,
        slot: UInt<S>,
    }
}

/// One thread's tools, and the radiance of the samples that it is working on.
pub(crate) struct Wave<'a, S: Simd> {
    pub scene: &'a Scene,
    pub sequence: Sequence,
    pub media: Media,
    pub radiance: Radiance,
    pub statistics: Statistics,
    pub log: Option<PathLog>,
    pub guide: Option<Arc<Guide>>,
    /// Of the samples in hand, counted from their first, the first that is guided.
    pub first_guided: u32,
    /// Present in the trials that a guide is learnt from.
    pub notebook: Option<Notebook>,
    lookups: Vec<Lookup<S>>,
    tracer: Tracer<'a, S>,
    pub hits: Vec<Hits<S>>,
    shadow_rays: Queue<S, Rays<S>>,
    pending: Queue<S, Pending<S>>,
}

/// How an integrator weighs the light that its rays find by themselves.
pub(crate) trait Weigh<S: Simd> {
    /// For a sky or a glowing surface that light sampling finds with density `light_pdf`.
    fn glow(flight: &Flight<S>, light_pdf: Float<S>) -> Float<S>;

    /// For the disc of a sun.
    #[inline(always)]
    fn sun(flight: &Flight<S>, light_pdf: Float<S>) -> Float<S> {
        Self::glow(flight, light_pdf)
    }
}

impl<'a, S: Simd> Wave<'a, S> {
    pub fn new(scene: &'a Scene, sequence: Sequence) -> Self {
        Self {
            scene,
            sequence,
            media: scene.media.clone(),
            radiance: Radiance::default(),
            statistics: Statistics::default(),
            log: None,
            guide: None,
            first_guided: 0,
            notebook: None,
            lookups: Vec::new(),
            tracer: Tracer::new(&scene.objects.world),
            hits: Vec::new(),
            shadow_rays: Queue::default(),
            pending: Queue::default(),
        }
    }

    /// Fills `hits` with what each ray meets first. `depth` counts the bounces behind them.
    pub fn intersect(&mut self, batch: &Batch<S>, depth: u32) {
        let objects = &self.scene.objects;
        let stops = |candidate: &Candidate| objects.stops(candidate, batch.rays.blocks());
        self.tracer.intersect(
            &batch.rays,
            if objects.has_cutouts() { Some(&stops) } else { None },
            &mut self.hits,
        );
        self.statistics.rays += batch.rays.len() as u64;
        if let Some(log) = &mut self.log {
            log.record(self.scene, batch, &self.hits, depth, self.radiance.0[0]);
        }
    }

    /// Adds the light that rays found, in the sky or on a surface, and sorts those that can go on
    /// into `arrivals`. Only `from_camera` can they see through a transparent sky.
    #[inline(never)]
    pub fn land<W: Weigh<S>>(
        &mut self,
        batch: &Batch<S>,
        from_camera: bool,
        arrivals: &mut Arrivals<S>,
    ) {
        arrivals.iter_mut().for_each(Queue::clear);
        let is_see_through = from_camera && self.scene.image.transparent;
        S::enter(
            #[inline(always)]
            || {
                for (block, (rays, flight)) in batch.blocks().enumerate() {
                    let found = self.hits[block].found();
                    let escaped = batch.rays.live(block) & !found;
                    if is_see_through {
                        self.radiance.clear_alpha(escaped, flight.path.slot);
                    } else if escaped.any() {
                        self.add_sky::<W>(escaped, rays.direction, flight);
                    }
                    if found.any() {
                        self.arrive::<W>(block, rays, flight, arrivals);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_sky<W: Weigh<S>>(&mut self, lanes: Mask<S>, direction: Vector<S>, flight: &Flight<S>) {
        let (lights, path) = (&self.scene.lights, &flight.path);
        let sky = lights.sky(direction);
        let mut radiance = sky.radiance * W::glow(flight, sky.pdf);
        for disc in 0..lights.disc_count() {
            let sun = lights.disc(disc, direction);
            radiance += sun.radiance * W::sun(flight, sun.pdf);
        }
        self.radiance.add(lanes & radiance.is_lit(), path.slot, path.throughput * radiance);
    }

    /// Adds the glow of the surfaces that one block of rays hit, and queues the paths there.
    #[inline(always)]
    fn arrive<W: Weigh<S>>(
        &mut self,
        block: usize,
        rays: &Rays<S>,
        flight: &Flight<S>,
        arrivals: &mut Arrivals<S>,
    ) {
        let (Scene { objects, lights, .. }, hits) = (self.scene, &self.hits[block]);
        let (path, direction) = (flight.path, rays.direction);
        let (mut point, light) = objects.points(rays, hits);
        let traits = objects.palette.traits(point.spot.material);

        let glows = hits.found() & traits.glows(point.normal.dot(direction).lt(0.0));
        if glows.any() {
            let light = (glows & flight.has_rival()).select(light, u32::MAX.into());
            let from = Receiver { position: rays.origin, normal: flight.normal };
            let pdf = lights.local_pdf(objects, light, &from, direction, hits.distance);
            let radiance = objects.palette.emission(&point.spot) * W::glow(flight, pdf);
            self.radiance.add(glows, path.slot, path.throughput * radiance);
        }

        // At an inside edge, rounding can put the point behind the neighbouring wall. The ray came
        // through open space, so paths that stay on this side go back along it a little.
        let back = (point.position.abs().max_component() * STEP_BACK).min(0.5 * hits.distance);
        point.position = direction.mul_add((!traits.is_medium()).or_zero(-back), point.position);
        let arrival = Arrival { path, point, direction };
        for &kind in objects.palette.kinds() {
            arrivals[kind as usize].push(hits.found() & traits.is(kind), &arrival);
        }
    }

    /// Has the guide, if there is one, prepare [`Self::advice`] for arrivals of one `kind`.
    #[inline(always)]
    pub fn consult_guide(&mut self, kind: Kind, arrivals: &[Arrival<S>], depth: u32) {
        match &self.guide {
            Some(guide) if matches!(kind, Kind::Diffuse | Kind::Phong | Kind::Principled) => {
                guide.look_up(arrivals, self.sequence.stage::<S>(depth + 1), &mut self.lookups)
            }
            _ => self.lookups.clear(),
        }
    }

    /// For the `vertex` of one `block` of those arrivals, and its own numbers for the bounce.
    #[inline(always)]
    pub fn advice(
        &self,
        block: usize,
        vertex: &mut Vertex<S>,
        u_lobe: Float<S>,
        u: Square<S>,
    ) -> Advice<S> {
        let (bsdf, wo, path) = (&vertex.bsdf, vertex.wo, &mut vertex.path);
        let albedo = (vertex.live & bsdf.picks_diffuse(wo, u_lobe)).or_zero(bsdf.diffuse(wo));
        let plain = Advice::none(u, (path.throughput * albedo).mean());
        match (&self.guide, self.lookups.get(block)) {
            (Some(guide), Some(lookup)) => {
                guide.advise(plain, lookup, !path.id.sample.lt(self.first_guided), path)
            }
            _ => plain,
        }
    }

    /// In a trial, notes bounces. `onwards` is the throughput along each one's ray, if it has one.
    #[inline(always)]
    pub fn note_bounce(
        &mut self,
        arrival: &Arrival<S>,
        advice: &Advice<S>,
        onwards: Rgb<S>,
        depth: u32,
    ) {
        if let Some(notebook) = &mut self.notebook {
            notebook.note(arrival, advice, onwards.mean(), depth, &self.radiance);
        }
    }

    /// Queues `radiance` for `path`, if nothing lies between `side` and the light.
    #[inline(always)]
    pub fn add_if_unshadowed(
        &mut self,
        lanes: Mask<S>,
        path: &Path<S>,
        side: &Side<S>,
        light: &LightSample<S>,
        radiance: Rgb<S>,
    ) {
        let radiance = path.throughput * radiance;
        let lanes = lanes & radiance.is_lit();
        if let Some(notebook) = &mut self.notebook {
            notebook.note_light(lanes, path.slot, radiance.mean());
        }
        let rays = Rays::new(side.receiver.position, light.direction, light.distance);
        self.shadow_rays.push(lanes, &rays);
        self.pending.push(lanes, &Pending { radiance, slot: path.slot });
    }

    #[inline(always)]
    pub fn shadows_queued(&self) -> usize {
        self.pending.len()
    }

    /// Traces the queued shadow rays, and adds the light of those that get through.
    #[inline(never)]
    pub fn trace_shadows(&mut self) {
        let objects = &self.scene.objects;
        let stops = |candidate: &Candidate| objects.stops(candidate, self.shadow_rays.blocks());
        self.tracer.occluded(
            &self.shadow_rays,
            if objects.has_cutouts() { Some(&stops) } else { None },
            &mut self.hits,
        );
        self.statistics.shadow_rays += self.shadow_rays.len() as u64;
        self.pending.for_each_block(
            #[inline(always)]
            |block| {
                let Pending { radiance, slot } = self.pending.blocks()[block];
                let is_lit = self.pending.live(block) & !self.hits[block].found();
                self.radiance.add(is_lit, slot, radiance);
            },
        );
        self.shadow_rays.clear();
        self.pending.clear();
        if let Some(notebook) = &mut self.notebook {
            notebook.add_direct_light(&self.radiance);
        }
    }
}
