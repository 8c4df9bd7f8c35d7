//! Whitted's ray tracing: direct light from points and suns, and a tree of reflected and refracted
//! rays. With gathering, diffuse surfaces also collect one bounce of light.

mod filters;

use rayshoal_geometry::lanes::Rays;
use rayshoal_materials::LobeFlags;
use rayshoal_materials::bxdf::{Bxdf, DiffuseBxdf, Sample, WhittedBxdf};
use rayshoal_math::lanes::{Float, Mask, Rgb, Simd, UInt, Vector};
use rayshoal_math::warp::Square;
use rayshoal_scene::Objects;
use rayshoal_scene::description::WhittedOptions;

use crate::queues::{HitQueue, PathFlags, RayItem, RayQueue};
use crate::sampler::BounceSamples;
use crate::shadows::ShadowQueue;
use crate::vertex::Vertex;
use crate::wavefront::{LightHit, Wavefront};

/// A queue is traced as soon as it is this long, which bounds the memory of any fan-out.
const FULL: usize = 1024;

/// Rays dimmer than this play roulette. Glass doubles its rays at each step, so without it their
/// number would grow exponentially with depth; with it, the noise is about one 8-bit level at most.
const FAINT: f32 = 1.0 / 1024.0;

/// Where in the tree a queue of rays is.
#[derive(Clone, Copy)]
struct Level<'a> {
    options: &'a WhittedOptions,
    /// The reflections and refractions since the camera.
    reflections: u32,
    /// How many rays a diffuse surface sends out from here.
    gather: u32,
}

/// The rays that one queue has spawned and not yet traced.
struct Children<S: Simd> {
    mirrored: RayQueue<S>,
    gathered: RayQueue<S>,
    /// Those that went straight through a filter, which is no deeper in the tree.
    continued: RayQueue<S>,
}

impl Level<'_> {
    fn mirrored(self) -> Self {
        Self { reflections: self.reflections + 1, ..self }
    }

    fn gathered(self) -> Self {
        Self { gather: 0, ..self }
    }
}

/// The integrator, with spare queues for the levels of the tree.
pub(crate) struct Whitted<S: Simd> {
    spare: Vec<(Vec<HitQueue<S>>, Children<S>)>,
    spare_shadows: ShadowQueue<S>,
}

impl<S: Simd> Whitted<S> {
    pub fn new() -> Self {
        Self { spare: Vec::new(), spare_shadows: ShadowQueue::new() }
    }

    /// Follows camera rays, and all that they spawn.
    pub fn trace(
        &mut self,
        options: &WhittedOptions,
        wavefront: &mut Wavefront<'_, S>,
        rays: &mut RayQueue<S>,
    ) {
        self.follow(wavefront, rays, Level { options, reflections: 0, gather: options.gather });
    }

    #[inline(never)]
    fn follow(
        &mut self,
        wavefront: &mut Wavefront<'_, S>,
        rays: &mut RayQueue<S>,
        level: Level<'_>,
    ) {
        if rays.is_empty() {
            return;
        }
        let (mut queues, mut children) = self.spare.pop().unwrap_or_else(|| {
            let queues = HitQueue::one_for_each(wavefront.scene.objects().materials.kinds());
            (
                queues,
                Children {
                    mirrored: RayQueue::new(),
                    gathered: RayQueue::new(),
                    continued: RayQueue::new(),
                },
            )
        });
        while !rays.is_empty() {
            wavefront.intersect(rays);
            wavefront.process_hits(
                rays,
                &mut queues,
                None,
                #[inline(always)]
                |ray, light| emission_weight(ray, light),
            );
            for queue in &mut queues {
                filters::orient(wavefront, queue);
                let queue = &*queue;
                queue.for_each_block(
                    wavefront.scene.objects(),
                    #[inline(always)]
                    |shading, block| {
                        let vertex = wavefront.vertex(queue, shading, block);
                        let material = queue.items.blocks()[block].surface.context.material;
                        self.shade(wavefront, &vertex, material, level, &mut children);
                    },
                );
            }
            std::mem::swap(rays, &mut children.continued);
        }
        filters::trace_shadows(wavefront, &mut self.spare_shadows);
        self.follow(wavefront, &mut children.mirrored, level.mirrored());
        self.follow(wavefront, &mut children.gathered, level.gathered());
        self.spare.push((queues, children));
    }

    /// Adds ambient and direct light, and spawns the reflected, refracted and gathering rays.
    #[inline(always)]
    fn shade(
        &mut self,
        wavefront: &mut Wavefront<'_, S>,
        vertex: &Vertex<S>,
        material: UInt<S>,
        level: Level<'_>,
        Children { mirrored, gathered, continued }: &mut Children<S>,
    ) {
        let objects = wavefront.scene.objects();
        let (path, bxdf) = (&vertex.path, vertex.bsdf.bxdf());
        let u = BounceSamples::draw(&mut wavefront.sequence, path);

        let ambient = bxdf.ambient() * Rgb::from(level.options.ambient);
        wavefront.radiance.add(
            vertex.live & ambient.is_lit(),
            path.slot,
            path.throughput * ambient,
        );
        if vertex.is_non_delta().any() {
            add_direct_light(wavefront, &mut self.spare_shadows, vertex, u.light);
        }

        let is_specular = bxdf.lobes().has(!LobeFlags::DIFFUSE_REFLECTION);
        if level.reflections < level.options.depth && is_specular.any() {
            for branch in bxdf.branches(u.direction) {
                if !(vertex.live & branch.weight.is_lit()).any() {
                    continue;
                }
                let (ray, item, survives) = spawn_branch(objects, vertex, &branch, u.roulette);
                let mut goes_straight = false.into();
                if objects.has_filters() {
                    let is_unbent =
                        branch.lobe.has(LobeFlags::TRANSMISSION) & vertex.bsdf.eta().eq(1.0);
                    goes_straight = filters::of(objects, material, survives & is_unbent).1;
                    continued.push(goes_straight, &ray, &item);
                }
                mirrored.push(survives & !goes_straight, &ray, &item);
            }
            if mirrored.len() >= FULL {
                self.follow(wavefront, mirrored, level.mirrored());
            }
        }

        if level.gather > 0 && bxdf.diffuse_albedo().is_lit().any() {
            let albedo = bxdf.diffuse_albedo() * (1.0 / level.gather as f32);
            let diffuse = DiffuseBxdf { wo: Vector::new(0.0, 0.0, 1.0), albedo };
            for index in 0..level.gather {
                let u = lattice(index, level.gather, [u.light_choice, u.side]);
                let (ray, mut item, is_lit) =
                    spawn(objects, vertex, &diffuse.sample(Float::zero(), u));
                // Each gathered ray needs numbers of its own further on.
                item.path.id.pixel = (path.id.pixel + index).hash();
                gathered.push(is_lit, &ray, &item);
                if gathered.len() >= FULL {
                    self.follow(wavefront, gathered, level.gathered());
                }
            }
        }
    }
}

/// The environment and emissive shapes are seen and never sampled. Suns are sampled, so only the
/// camera and delta lobes may see them too.
#[inline(always)]
fn emission_weight<S: Simd>(ray: &RayItem<S>, light: LightHit<S>) -> Float<S> {
    (ray.path.is(PathFlags::DELTA) | (!light.is_punctual).into()).or_zero(Float::from(1.0))
}

/// The light of every point and sun that is not shadowed.
#[inline(always)]
fn add_direct_light<S: Simd>(
    wavefront: &mut Wavefront<'_, S>,
    spare: &mut ShadowQueue<S>,
    vertex: &Vertex<S>,
    u: Square<S>,
) {
    let lights = wavefront.scene.lights();
    for light in 0..lights.punctual_count() {
        let light = lights.sample_punctual(light, vertex.position, u);
        let side = vertex.side_towards(light.direction);
        let (wi, agrees) = vertex.bsdf.to_local(light.direction);
        let lanes = vertex.is_non_delta() & side.faces(light.direction) & agrees;
        let radiance = vertex.bsdf.bxdf().direct(wi) * light.weight;
        let ray = vertex.shadow_ray(wavefront.scene.objects(), &side, &light, lanes);
        wavefront.shadows.push(lanes, &vertex.path, &ray, radiance);
        if wavefront.shadows.items.len() >= FULL {
            filters::trace_shadows(wavefront, spare);
        }
    }
}

/// The ray along a sample, the path on it, and where that carries any light. As in the classic
/// tracers, refraction does not scale radiance.
#[inline(always)]
fn spawn<S: Simd>(
    objects: &Objects,
    vertex: &Vertex<S>,
    sample: &Sample<S>,
) -> (Rays<S>, RayItem<S>, Mask<S>) {
    let sample = vertex.bsdf.to_world(sample);
    let (ray, mut item) = vertex.spawn(objects, &sample);
    item.path.throughput *= sample.weight;
    (ray, item, vertex.live & item.path.throughput.is_lit())
}

/// The same, after roulette.
#[inline(always)]
fn spawn_branch<S: Simd>(
    objects: &Objects,
    vertex: &Vertex<S>,
    sample: &Sample<S>,
    u: Float<S>,
) -> (Rays<S>, RayItem<S>, Mask<S>) {
    let (ray, mut item, is_lit) = spawn(objects, vertex, sample);
    let path = &mut item.path;
    let survival = (path.throughput.max_component() / FAINT).min(1.0);
    path.throughput *= 1.0 / survival;
    // Branches that shared their numbers would live and die together.
    path.id.pixel =
        sample.lobe.has(LobeFlags::TRANSMISSION).select(path.id.pixel.hash(), path.id.pixel);
    (ray, item, is_lit & u.lt(survival))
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
