//! Unbiased path tracing, with next event estimation and multiple importance sampling (MIS).

use rayshoal_math::lanes::{Float, Simd};
use rayshoal_scene::LightSample;
use rayshoal_scene::description::PathOptions;

use crate::guide::{GuidedSample, Guiding};
use crate::queues::{HitQueue, PathFlags, RayItem, RayQueue};
use crate::roulette;
use crate::sampler::BounceSamples;
use crate::vertex::{Side, Vertex};
use crate::wavefront::{LightHit, Wavefront};

/// Takes every path one bounce further: `rays` are replaced by those that go on, and shadow rays
/// are queued for [`Wavefront::trace_shadows`].
pub(crate) fn bounce<S: Simd>(
    options: PathOptions,
    wavefront: &mut Wavefront<'_, S>,
    guiding: &mut Guiding<S>,
    rays: &mut RayQueue<S>,
    queues: &mut [HitQueue<S>],
) {
    let (objects, lights) = (wavefront.scene.objects(), wavefront.scene.lights());
    // Emission: the light that the rays find by themselves.
    wavefront.intersect(rays);
    wavefront.process_hits(rays, queues, options.max_bounces, emission_weight(options));

    for queue in &*queues {
        guiding.look_up(queue, &mut wavefront.sequence);
        queue.for_each_block(
            objects,
            #[inline(always)]
            |shading, block| {
                let mut vertex = wavefront.vertex(queue, shading, block);
                let u = BounceSamples::draw(&mut wavefront.sequence, &vertex.path);
                // Guiding: where a diffuse bounce should go, and what its rays are worth.
                let guided = guiding.sample(block, &mut vertex, &u);

                // Next event estimation: one shadow ray to a local light, one to a distant one.
                if options.light_sampling && vertex.is_non_delta().any() {
                    let side = vertex.pick_side(u.side);
                    let (from, choice) = (&side.context, u.light_choice);
                    if let Some(light) = lights.sample_local(objects, from, choice, u.light) {
                        add_direct_light(wavefront, &vertex, &side, &light, &guided);
                    }
                    if let Some(light) = lights.sample_distant(from, choice, u.light) {
                        add_direct_light(wavefront, &vertex, &side, &light, &guided);
                    }
                }

                // The BSDF sample, and the throughput along it.
                let sample = vertex.bsdf.sample(u.lobe, guided.u);
                let (ray, mut next) = vertex.spawn(objects, &sample);
                let path = &mut next.path;
                path.throughput = path.throughput * sample.weight * guided.inverse_pdf;
                path.eta_scale *= sample.eta.squared();
                path.guide_scale *= guided.inverse_pdf;

                // Russian roulette.
                let survives = roulette::play(options.roulette, path, &guided, u.roulette);
                rays.push(vertex.live & survives, &ray, &next);
            },
        );
    }
}

/// Queues what one light sample brings, weighed against the BSDF sample that could find it too.
#[inline(always)]
fn add_direct_light<S: Simd>(
    wavefront: &mut Wavefront<'_, S>,
    vertex: &Vertex<S>,
    side: &Side<S>,
    light: &LightSample<S>,
    guided: &GuidedSample<S>,
) {
    let bsdf = vertex.bsdf.eval(light.direction);
    let shared = power_heuristic(light.pdf, bsdf.pdf * side.inverse_pdf);
    let weight = light.is_delta.is_set().select(1.0.into(), shared) * side.inverse_pdf;
    let radiance = bsdf.value * light.weight * weight;
    let (is_traced, boost) = roulette::for_shadow_ray(&vertex.path, guided, radiance);
    let lanes = vertex.live & side.faces(light.direction) & is_traced;
    let ray = vertex.shadow_ray(wavefront.scene.objects(), side, light, lanes);
    wavefront.shadows.push(lanes, &vertex.path, &ray, radiance * boost);
}

/// The other half of MIS: the weight of a light that a BSDF sample has hit.
fn emission_weight<S: Simd>(options: PathOptions) -> impl Fn(&RayItem<S>, LightHit<S>) -> Float<S> {
    #[inline(always)]
    move |ray, light| {
        let shared =
            if options.light_sampling { power_heuristic(ray.pdf, light.pdf) } else { 1.0.into() };
        (ray.path.is(PathFlags::DELTA) | light.pdf.eq(0.0)).select(1.0.into(), shared)
    }
}

/// Veach's weight for a sample that one technique drew with `pdf`, and another could have.
#[inline(always)]
fn power_heuristic<S: Simd>(pdf: Float<S>, other_pdf: Float<S>) -> Float<S> {
    1.0 / (1.0 + (other_pdf / pdf).squared())
}
