//! Whitted's ray tracing: direct light from points and suns, and a tree of reflected and refracted
//! rays. With gathering, diffuse surfaces also collect one bounce of light.

use rayshoal_materials::Kind;
use rayshoal_materials::bsdf::{Bsdf, Diffuse, Sample};
use rayshoal_math::lanes::{Float, Rgb, Simd};
use rayshoal_math::warp::Square;
use rayshoal_scene::description::WhittedOptions;

use crate::state::{Arrivals, Batch, Flight};
use crate::vertex::Vertex;
use crate::wave::{Wave, Weigh};

/// A batch is traced as soon as it is this long, which bounds the memory of any fan-out.
const FULL: usize = 1024;

/// Rays dimmer than this play roulette. Glass doubles its rays at each step, so without it their
/// number would grow exponentially with depth; with it, the noise is about one 8-bit level at most.
const FAINT: f32 = 1.0 / 1024.0;

/// Where in the tree a batch of rays is.
#[derive(Clone, Copy)]
struct Level<'a> {
    options: &'a WhittedOptions,
    /// All steps from the camera, and those of them that were reflections or refractions.
    steps: u32,
    reflections: u32,
    /// How many rays a diffuse surface sends out from here.
    gather: u32,
}

/// The rays that one batch has spawned and not yet traced.
struct Children<S: Simd> {
    mirrored: Batch<S>,
    gathered: Batch<S>,
}

impl Level<'_> {
    fn mirrored(self) -> Self {
        Self { steps: self.steps + 1, reflections: self.reflections + 1, ..self }
    }

    fn gathered(self) -> Self {
        Self { steps: self.steps + 1, gather: 0, ..self }
    }
}

/// The integrator, with spare queues for the levels of the tree.
pub(crate) struct Whitted<S: Simd> {
    spare: Vec<(Arrivals<S>, Children<S>)>,
}

impl<S: Simd> Whitted<S> {
    pub fn new() -> Self {
        Self { spare: Vec::new() }
    }

    /// Follows a batch of camera rays, and all that they spawn.
    pub fn trace(
        &mut self,
        options: &WhittedOptions,
        wave: &mut Wave<'_, S>,
        batch: &mut Batch<S>,
    ) {
        self.follow(
            wave,
            batch,
            Level { options, steps: 0, reflections: 0, gather: options.gather },
        );
    }

    #[inline(never)]
    fn follow(&mut self, wave: &mut Wave<'_, S>, batch: &mut Batch<S>, level: Level<'_>) {
        if batch.rays.is_empty() {
            return;
        }
        let (mut arrivals, mut children) = self.spare.pop().unwrap_or_else(|| {
            (Arrivals::default(), Children { mirrored: Batch::new(), gathered: Batch::new() })
        });
        wave.intersect(batch, level.steps);
        wave.land::<SeenOnly>(batch, level.steps == 0, &mut arrivals);
        batch.clear();
        for &kind in wave.scene.objects.palette.kinds() {
            let queue = &arrivals[kind as usize];
            queue.for_each_block(
                #[inline(always)]
                |block| {
                    let (arrival, live) = (&queue.blocks()[block], queue.live(block));
                    let vertex =
                        Vertex::new(wave.scene, &mut wave.media, kind, level.steps, arrival, live);
                    self.shade(wave, &vertex, kind, level, &mut children);
                },
            );
        }
        wave.trace_shadows();
        self.follow(wave, &mut children.mirrored, level.mirrored());
        self.follow(wave, &mut children.gathered, level.gathered());
        self.spare.push((arrivals, children));
    }

    /// Adds ambient and direct light, and spawns the reflected, refracted and gathering rays.
    #[inline(always)]
    fn shade(
        &mut self,
        wave: &mut Wave<'_, S>,
        vertex: &Vertex<S>,
        kind: Kind,
        level: Level<'_>,
        Children { mirrored, gathered }: &mut Children<S>,
    ) {
        let Vertex { path, bsdf, wo, live, .. } = vertex;
        let [u_branch, u_light, [_, u_roulette], u_gather] =
            wave.sequence.stage::<S>(level.steps + 1).draw(path.id);

        let ambient = bsdf.ambient(*wo) * Rgb::from(level.options.ambient);
        wave.radiance.add(*live & ambient.is_lit(), path.slot, path.throughput * ambient);
        if (*live & bsdf.spreads()).any() {
            add_direct_light(wave, vertex, u_light);
        }

        if level.reflections < level.options.depth && kind != Kind::Diffuse {
            for branch in &bsdf.branches(*wo, u_branch) {
                spawn_branch(vertex, branch, u_roulette, mirrored);
            }
            if mirrored.rays.len() >= FULL {
                self.follow(wave, mirrored, level.mirrored());
            }
        }

        if level.gather > 0 && bsdf.diffuse(*wo).is_lit().any() {
            let diffuse = Diffuse { albedo: bsdf.diffuse(*wo) * (1.0 / level.gather as f32) };
            for ray in 0..level.gather {
                let sample =
                    diffuse.sample(*wo, Float::zero(), lattice(ray, level.gather, u_gather));
                let (rays, mut flight, leaves) = vertex.follow(&sample);
                // Each gathered ray needs numbers of its own further on.
                flight.path.id.pixel = (path.id.pixel + ray).hash();
                gathered.push(leaves, &rays, &flight);
                if gathered.rays.len() >= FULL {
                    self.follow(wave, gathered, level.gathered());
                }
            }
        }
    }
}

/// The light of every point and sun that is not shadowed.
#[inline(always)]
fn add_direct_light<S: Simd>(wave: &mut Wave<'_, S>, vertex: &Vertex<S>, u: Square<S>) {
    let lights = &wave.scene.lights;
    for beacon in 0..lights.beacon_count() {
        let light = lights.sample_beacon(beacon, vertex.position, u);
        let side = vertex.side_towards(light.direction);
        let (wi, faces) = vertex.towards_light(&side, light.direction);
        let radiance = vertex.bsdf.direct(vertex.wo, wi) * light.weight;
        wave.add_if_unshadowed(
            faces & vertex.bsdf.spreads(),
            &vertex.path,
            &side,
            &light,
            radiance,
        );
        if wave.shadows_queued() >= FULL {
            wave.trace_shadows();
        }
    }
}

#[inline(always)]
fn spawn_branch<S: Simd>(vertex: &Vertex<S>, sample: &Sample<S>, u: Float<S>, next: &mut Batch<S>) {
    let (rays, mut flight, leaves) = vertex.follow(sample);
    let path = &mut flight.path;
    let survival = (path.throughput.max_component() / FAINT).min(1.0);
    path.throughput *= 1.0 / survival;
    // Branches that shared their numbers would live and die together.
    path.id.pixel = sample.wi.z.lt(0.0).select(path.id.pixel.hash(), path.id.pixel);
    next.push(leaves & u.lt(survival), &rays, &flight);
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
