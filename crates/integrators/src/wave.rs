//! The steps that the integrators are made of. Each works on a whole wave of paths.

use std::sync::Arc;

use rayshoal_geometry::Candidate;
use rayshoal_geometry::lanes::{Hits, Rays, Tracer};
use rayshoal_materials::Kind;
use rayshoal_math::lanes::{Float, Lanewise, Mask, Queue, Rgb, Simd, UInt, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::sequence::{SampleId, Sequence};
use rayshoal_math::warp::Square;
use rayshoal_scene::{LightSample, Media, Point, Receiver, Scene};

use crate::Statistics;
use crate::guide::{Advice, Guide, Lookup, Notebook};
use crate::log::PathLog;

lanewise! {
    /// What a path carries from the camera.
    pub(crate) struct Path<S> {
        /// The share of the light found here that reaches the camera.
        pub throughput: Rgb<S>,
        /// The part of `throughput` that comes from crossing into other media.
        pub refraction_gain: Float<S>,
        /// The part that comes from the guide.
        pub guide_gain: Float<S>,
        /// One over the guide's estimate of its pixel's brightness, or zero before there is one.
        pub exposure: Float<S>,
        /// The uniform number that its roulettes are played with.
        pub luck: Float<S>,
        pub medium: UInt<S>,
        pub id: SampleId<S>,
        /// Where in the wave its radiance is summed.
        pub slot: UInt<S>,
    }

    /// A path between two surfaces.
    pub(crate) struct Flight<S> {
        pub path: Path<S>,
        /// The density with which its ray was picked, over the chance that lights were sampled on
        /// that side. Zero if no light sample could have taken the same way.
        pub pdf: Float<S>,
        /// The normal that light was sampled with, where the ray left.
        pub normal: Vector<S>,
    }

    /// A path at a surface that scatters.
    pub(crate) struct Arrival<S> {
        pub path: Path<S>,
        pub point: Point<S>,
        /// Of the ray that came.
        pub direction: Vector<S>,
    }

    /// Light that counts if a shadow ray gets through.
    struct Pending<S> {
        radiance: Rgb<S>,
        slot: UInt<S>,
    }
}

/// Paths in flight, and their rays.
pub(crate) struct Batch<S: Simd> {
    pub rays: Queue<S, Rays<S>>,
    pub flights: Queue<S, Flight<S>>,
}

impl<S: Simd> Batch<S> {
    pub fn new() -> Self {
        Self { rays: Queue::default(), flights: Queue::default() }
    }

    #[inline(always)]
    pub fn push(&mut self, keep: Mask<S>, rays: &Rays<S>, flights: &Flight<S>) {
        self.rays.push(keep, rays);
        self.flights.push(keep, flights);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.rays.clear();
        self.flights.clear();
    }
}

/// Paths at surfaces, in one queue for each [`Kind`] of BSDF, so that shading has full lanes.
pub(crate) type Arrivals<S> = [Queue<S, Arrival<S>>; Kind::ALL.len()];

/// One thread's tools, and the radiance of the samples that it is working on.
pub(crate) struct Wave<'a, S: Simd> {
    pub scene: &'a Scene,
    pub sequence: Sequence,
    pub media: Media,
    /// RGB and alpha, by slot.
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

#[derive(Default)]
pub(crate) struct Radiance(pub Vec<[f32; 4]>);

impl Radiance {
    /// The mean of one slot's colour channels.
    #[inline(always)]
    pub fn brightness(&self, slot: usize) -> f32 {
        let [r, g, b, _] = self.0[slot];
        (r + g + b) * (1.0 / 3.0)
    }

    #[inline(always)]
    pub fn clear_alpha<S: Simd>(&mut self, lanes: Mask<S>, slot: UInt<S>) {
        for lane in lanes.lanes() {
            self.0[slot[lane] as usize][3] = 0.0;
        }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, lanes: Mask<S>, slot: UInt<S>, radiance: Rgb<S>) {
        if lanes.any() {
            // Adding zeros is quicker than a branch for each lane.
            let (slot, radiance) = (lanes.or_zero(slot), lanes.or_zero(radiance));
            for lane in 0..S::LANES {
                let sum = &mut self.0[slot[lane] as usize];
                (sum[0], sum[1], sum[2]) = (
                    sum[0] + radiance.r[lane],
                    sum[1] + radiance.g[lane],
                    sum[2] + radiance.b[lane],
                );
            }
        }
    }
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
            if objects.has_holes() { Some(&stops) } else { None },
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
        S::enter(
            #[inline(always)]
            || {
                let Scene { objects, lights, image, .. } = self.scene;
                arrivals.iter_mut().for_each(Queue::clear);
                for (block, hits) in self.hits.iter().enumerate() {
                    let (rays, flight) =
                        (&batch.rays.blocks()[block], &batch.flights.blocks()[block]);
                    let (found, path) = (hits.found(), flight.path);
                    let escaped = batch.rays.live(block) & !found;
                    if from_camera && image.transparent {
                        self.radiance.clear_alpha(escaped, path.slot);
                    } else if escaped.any() {
                        let sky = lights.sky(rays.direction);
                        let mut radiance = sky.radiance * W::glow(flight, sky.pdf);
                        for disc in 0..lights.disc_count() {
                            let sun = lights.disc(disc, rays.direction);
                            radiance += sun.radiance * W::sun(flight, sun.pdf);
                        }
                        self.radiance.add(
                            escaped & radiance.is_lit(),
                            path.slot,
                            path.throughput * radiance,
                        );
                    }
                    if !found.any() {
                        continue;
                    }

                    let (point, light) = objects.points(rays, hits);
                    let traits = objects.palette.traits(point.spot.material);
                    let glows = found & traits.glows(point.normal.dot(rays.direction).lt(0.0));
                    if glows.any() {
                        let light = (glows & flight.has_rival()).select(light, u32::MAX.into());
                        let pdf = lights.local_pdf(
                            objects,
                            light,
                            &Receiver { position: rays.origin, normal: flight.normal },
                            rays.direction,
                            hits.distance,
                        );
                        let radiance = objects.palette.emission(&point.spot) * W::glow(flight, pdf);
                        self.radiance.add(glows, path.slot, path.throughput * radiance);
                    }
                    let arrival = Arrival { path, point, direction: rays.direction };
                    for &kind in objects.palette.kinds() {
                        arrivals[kind as usize].push(found & traits.is(kind), &arrival);
                    }
                }
            },
        );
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

    /// For the paths of one `block` of those arrivals, whose own numbers for the bounce are `u`.
    /// `albedo` is zero where that is not diffuse.
    #[inline(always)]
    pub fn advice(
        &self,
        block: usize,
        path: &mut Path<S>,
        albedo: Rgb<S>,
        u: Square<S>,
    ) -> Advice<S> {
        let plain = Advice::none(u, (path.throughput * albedo).mean());
        match (&self.guide, self.lookups.get(block)) {
            (Some(guide), Some(lookup)) => {
                guide.advise(plain, lookup, !path.id.sample.lt(self.first_guided), path)
            }
            _ => plain,
        }
    }

    /// Queues `radiance` for `path`, if nothing lies between `origin` and the light.
    #[inline(always)]
    pub fn add_if_unshadowed(
        &mut self,
        lanes: Mask<S>,
        path: &Path<S>,
        origin: Vector<S>,
        light: &LightSample<S>,
        radiance: Rgb<S>,
    ) {
        let radiance = path.throughput * radiance;
        let lanes = lanes & radiance.is_lit();
        if let Some(notebook) = &mut self.notebook {
            notebook.note_light(lanes, path.slot, radiance.mean());
        }
        self.shadow_rays.push(lanes, &Rays::new(origin, light.direction, light.distance));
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
            if objects.has_holes() { Some(&stops) } else { None },
            &mut self.hits,
        );
        self.statistics.shadow_rays += self.shadow_rays.len() as u64;
        S::enter(
            #[inline(always)]
            || {
                for (block, (hits, pending)) in
                    self.hits.iter().zip(self.pending.blocks()).enumerate()
                {
                    self.radiance.add(
                        self.pending.live(block) & !hits.found(),
                        pending.slot,
                        pending.radiance,
                    );
                }
            },
        );
        self.shadow_rays.clear();
        self.pending.clear();
        if let Some(notebook) = &mut self.notebook {
            notebook.add_direct_light(&self.radiance);
        }
    }
}

/// The `pdf` of a spread ray that skimmed off a face. Light samples leave such ways out, so it must
/// too, or it would make fireflies of small lights; this gives it no weight where they could look.
pub(crate) const SKIMMED: f32 = -1e-30;

impl<S: Simd> Path<S> {
    /// Multiplies the throughput by two factors that the roulette must know of.
    #[inline(always)]
    pub fn scale(&mut self, refraction_gain: Float<S>, guide_gain: Float<S>) {
        self.refraction_gain *= refraction_gain;
        self.guide_gain *= guide_gain;
        self.throughput *= refraction_gain * guide_gain;
    }
}

impl<S: Simd> Flight<S> {
    /// Where the light that it finds must be weighed against light samples.
    #[inline(always)]
    pub fn has_rival(&self) -> Mask<S> {
        !self.pdf.eq(0.0)
    }

    /// Lets it keep all the light that it would have shared with light samples.
    #[inline(always)]
    pub fn forget_light_sampling(&mut self) {
        self.pdf = self.pdf.min(0.0);
    }

    /// A path as it leaves the camera.
    #[inline(always)]
    pub fn from_camera(id: SampleId<S>, slot: UInt<S>, luck: Float<S>, medium: u32) -> Self {
        let path = Path {
            throughput: Rgb::splat(1.0),
            refraction_gain: 1.0.into(),
            guide_gain: 1.0.into(),
            exposure: Float::zero(),
            luck,
            medium: medium.into(),
            id,
            slot,
        };
        Self { path, ..Self::zeroed() }
    }
}
