//! Whitted's ray tracing: direct light from points and suns, and a tree of reflected and refracted
//! rays. With gathering, diffuse surfaces also collect one bounce of light.

use rayshoal_materials::Kind;
use rayshoal_materials::bsdf::{Bsdf, Diffuse, Sample};
use rayshoal_math::lanes::{Float, Mask, Rgb, Simd};
use rayshoal_math::warp::Square;
use rayshoal_scene::description::WhittedOptions;

use crate::vertex::Vertex;
use crate::wave::{Arrival, Arrivals, Batch, Flight, Path, Wave, Weigh};

/// A batch is traced as soon as it is this long, which bounds the memory of any fan-out.
const FULL: usize = 1024;

/// Rays dimmer than this play roulette. Glass doubles its rays at each step, so without it their
/// number would grow exponentially with depth; with it, the noise is about one 8-bit level at most.
const FAINT: f32 = 1.0 / 1024.0;

/// Where in the tree a batch of rays is.
#[derive(Clone, Copy)]
struct Level {
    /// All steps from the camera, and those of them that were reflections or refractions.
    steps: u32,
    reflections: u32,
    gathers: bool,
}

/// The integrator, with spare queues for the levels of the tree.
pub(crate) struct Whitted<S: Simd> {
    batches: Vec<Batch<S>>,
    arrivals: Vec<Arrivals<S>>,
}

impl<S: Simd> Whitted<S> {
    pub fn new() -> Self {
        Self { batches: Vec::new(), arrivals: Vec::new() }
    }

    /// Follows a batch of camera rays, and all that they spawn.
    pub fn trace(
        &mut self,
        options: &WhittedOptions,
        wave: &mut Wave<'_, S>,
        batch: &mut Batch<S>,
    ) {
        self.trace_level(
            options,
            wave,
            batch,
            Level { steps: 0, reflections: 0, gathers: options.gather > 0 },
        );
    }

    #[inline(never)]
    fn trace_level(
        &mut self,
        options: &WhittedOptions,
        wave: &mut Wave<'_, S>,
        batch: &mut Batch<S>,
        level: Level,
    ) {
        if batch.rays.is_empty() {
            return;
        }
        let mut arrivals = self.arrivals.pop().unwrap_or_default();
        let mut children = [(); 2].map(|()| self.batches.pop().unwrap_or_else(Batch::new));
        let [mirrored, gathered] = &mut children;
        let deeper = Level { steps: level.steps + 1, reflections: level.reflections + 1, ..level };
        let gathering = Level { steps: level.steps + 1, gathers: false, ..level };

        wave.intersect(batch, level.steps);
        wave.land::<SeenOnly>(batch, level.steps == 0, &mut arrivals);
        batch.clear();
        S::enter(
            #[inline(always)]
            || {
                for &kind in wave.scene.objects.palette.kinds() {
                    let queue = &arrivals[kind as usize];
                    for (block, arrival) in queue.blocks().iter().enumerate() {
                        let (Arrival { path, .. }, live) = (arrival, queue.live(block));
                        let [u_branch, u_light, [_, u_roulette], u_gather] =
                            wave.sequence.stage::<S>(level.steps + 1).draw(path.id);
                        let vertex = Vertex::new(
                            wave.scene,
                            &mut wave.media,
                            kind,
                            level.steps,
                            arrival,
                            live,
                        );

                        let ambient = vertex.bsdf.ambient(vertex.wo) * Rgb::from(options.ambient);
                        wave.radiance.add(
                            live & ambient.is_lit(),
                            path.slot,
                            path.throughput * ambient,
                        );
                        add_direct_light(
                            wave,
                            &vertex,
                            path,
                            u_light,
                            live & vertex.bsdf.spreads(),
                        );

                        if level.reflections < options.depth && kind != Kind::Diffuse {
                            for branch in &vertex.bsdf.branches(vertex.wo, u_branch) {
                                spawn(&vertex, path, branch, live, Some(u_roulette), mirrored);
                            }
                        }
                        let albedo = vertex.bsdf.diffuse(vertex.wo);
                        let count =
                            if level.gathers && albedo.is_lit().any() { options.gather } else { 0 };
                        for ray in 0..count {
                            let diffuse = Diffuse { albedo: albedo * (1.0 / count as f32) };
                            let u = lattice(ray, count, u_gather);
                            let sample = diffuse.sample(vertex.wo, Float::zero(), u);
                            // Each gathered ray needs numbers of its own further on.
                            let mut path = *path;
                            path.id.pixel = (path.id.pixel + ray).hash();
                            spawn(&vertex, &path, &sample, live, None, gathered);
                            if gathered.rays.len() >= FULL {
                                self.trace_level(options, wave, gathered, gathering);
                            }
                        }
                        if mirrored.rays.len() >= FULL {
                            self.trace_level(options, wave, mirrored, deeper);
                        }
                    }
                }
            },
        );
        wave.trace_shadows();
        self.trace_level(options, wave, mirrored, deeper);
        self.trace_level(options, wave, gathered, gathering);
        self.batches.extend(children);
        self.arrivals.push(arrivals);
    }
}

/// The light of every point and sun that is not shadowed.
#[inline(always)]
fn add_direct_light<S: Simd>(
    wave: &mut Wave<'_, S>,
    vertex: &Vertex<S>,
    path: &Path<S>,
    u: Square<S>,
    lanes: Mask<S>,
) {
    let lights = &wave.scene.lights;
    for beacon in 0..if lanes.any() { lights.beacon_count() } else { 0 } {
        let light = lights.sample_beacon(beacon, vertex.position, u);
        let side = vertex.side_towards(light.direction);
        let (wi, faces) = vertex.towards_light(&side, light.direction);
        wave.add_if_unshadowed(
            lanes & faces,
            path,
            side.receiver.position,
            &light,
            vertex.bsdf.direct(vertex.wo, wi) * light.weight,
        );
        if wave.shadows_queued() >= FULL {
            wave.trace_shadows();
        }
    }
}

#[inline(always)]
fn spawn<S: Simd>(
    vertex: &Vertex<S>,
    path: &Path<S>,
    sample: &Sample<S>,
    live: Mask<S>,
    u_roulette: Option<Float<S>>,
    next: &mut Batch<S>,
) {
    let (rays, mut flight, mut goes_on) = vertex.follow(path, sample);
    let path = &mut flight.path;
    if let Some(u) = u_roulette {
        let survival = (path.throughput.max_component() / FAINT).min(1.0);
        goes_on = goes_on & u.lt(survival);
        path.throughput *= 1.0 / survival;
        // Branches that shared their numbers would live and die together.
        path.id.pixel = sample.wi.z.lt(0.0).select(path.id.pixel.hash(), path.id.pixel);
    }
    next.push(live & goes_on, &rays, &flight);
}

/// Point `index` of a Fibonacci lattice of `count` points, shifted at random.
#[inline(always)]
fn lattice<S: Simd>(index: u32, count: u32, [u, v]: Square<S>) -> Square<S> {
    const GOLDEN: u32 = 0x9e37_79b9;
    [
        (u + index as f32) / count as f32,
        (v + index.wrapping_mul(GOLDEN) as f32 / 2f32.powi(32)).fract(),
    ]
}

/// Skies and glowing shapes are seen and never sampled. Suns are sampled, so only the camera and
/// sharp rays may see them too.
struct SeenOnly;

impl<S: Simd> Weigh<S> for SeenOnly {
    #[inline(always)]
    fn glow(_: &Flight<S>, _: Float<S>) -> Float<S> {
        1.0.into()
    }

    #[inline(always)]
    fn sun(flight: &Flight<S>, _: Float<S>) -> Float<S> {
        (!flight.has_rival()).or_zero(Float::from(1.0))
    }
}
