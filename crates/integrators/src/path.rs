//! Unbiased path tracing, with next event estimation and multiple importance sampling.

use rayshoal_materials::Kind;
use rayshoal_materials::bsdf::Bsdf;
use rayshoal_math::lanes::{Float, Queue, Simd, Vector};
use rayshoal_scene::LightSample;
use rayshoal_scene::description::PathOptions;

use crate::guide::Advice;
use crate::roulette;
use crate::state::{Arrival, Arrivals, Batch, Flight};
use crate::vertex::{Side, Vertex};
use crate::wave::{Wave, Weigh};

/// Follows a batch of camera rays until every path has ended.
pub(crate) fn trace<S: Simd>(
    options: &PathOptions,
    wave: &mut Wave<'_, S>,
    batch: &mut Batch<S>,
    arrivals: &mut Arrivals<S>,
) {
    for depth in 0.. {
        wave.intersect(batch, depth);
        wave.land::<PowerHeuristic>(batch, depth == 0, arrivals);
        batch.clear();
        if options.max_bounces == Some(depth) {
            break;
        }
        for &kind in wave.scene.objects.palette.kinds() {
            Bounce { options, depth, kind }.scatter_all(wave, &arrivals[kind as usize], batch);
        }
        wave.trace_shadows();
        if batch.rays.is_empty() {
            break;
        }
    }
}

/// One bounce, off one kind of material.
#[derive(Clone, Copy)]
struct Bounce<'a> {
    options: &'a PathOptions,
    depth: u32,
    kind: Kind,
}

impl Bounce<'_> {
    /// Aims at the lights, picks the way on, and plays roulette.
    #[inline(always)]
    fn scatter<S: Simd>(
        self,
        wave: &mut Wave<'_, S>,
        arrivals: &Queue<S, Arrival<S>>,
        block: usize,
        next: &mut Batch<S>,
    ) {
        let (Self { options, depth, kind }, scene) = (self, wave.scene);
        let arrival = &arrivals.blocks()[block];
        let mut vertex =
            Vertex::new(scene, &mut wave.media, kind, depth, arrival, arrivals.live(block));
        let [u_bsdf, u_light, [u_lobe, u_luck], [u_pick, u_side]] =
            wave.sequence.stage::<S>(depth + 1).draw(vertex.path.id);
        let advice = wave.advice(block, &mut vertex, u_lobe, u_bsdf);

        if options.light_sampling && (vertex.live & vertex.bsdf.spreads()).any() {
            let (lights, side) = (&scene.lights, vertex.pick_side(u_side));
            if lights.has_local() {
                let light = lights.sample_local(&scene.objects, &side.receiver, u_pick, u_light);
                add_direct_light(wave, &vertex, &side, &light, &advice);
            }
            if let Some(light) = lights.sample_distant(side.receiver.position, u_pick, u_light) {
                add_direct_light(wave, &vertex, &side, &light, &advice);
            }
        }

        let sample = vertex.bsdf.sample(vertex.wo, u_lobe, advice.u);
        let (rays, mut flight, leaves) = vertex.follow(&sample);
        flight.path.scale(refraction_gain(&vertex, sample.wi), 1.0 / advice.density);
        if !options.light_sampling {
            flight.forget_light_sampling();
        }

        let survival = roulette::survival(options.roulette, &flight.path, &advice, depth);
        let goes_on = leaves & roulette::play(&mut flight.path, survival, u_luck);
        wave.note_bounce(arrival, &advice, goes_on.or_zero(flight.path.throughput), depth);
        next.push(goes_on, &rays, &flight);
    }

    fn scatter_all<S: Simd>(
        self,
        wave: &mut Wave<'_, S>,
        arrivals: &Queue<S, Arrival<S>>,
        next: &mut Batch<S>,
    ) {
        wave.consult_guide(self.kind, arrivals.blocks(), self.depth);
        match self.kind {
            // The commonest kind gets a copy of the loop in which the others are compiled out.
            Kind::Diffuse => arrivals.for_each_block(
                #[inline(always)]
                |block| Self { kind: Kind::Diffuse, ..self }.scatter(wave, arrivals, block, next),
            ),
            _ => arrivals.for_each_block(
                #[inline(always)]
                |block| self.scatter(wave, arrivals, block, next),
            ),
        }
    }
}

/// Next event estimation: what one light sample brings, if its shadow ray gets through.
#[inline(always)]
fn add_direct_light<S: Simd>(
    wave: &mut Wave<'_, S>,
    vertex: &Vertex<S>,
    side: &Side<S>,
    light: &LightSample<S>,
    advice: &Advice<S>,
) {
    let (wi, faces) = vertex.towards_light(side, light.direction);
    let bsdf = vertex.bsdf.eval(vertex.wo, wi);
    let weight = power_heuristic(light.pdf, bsdf.pdf * side.rarity) * side.rarity;
    let radiance = bsdf.value * light.weight * (weight * refraction_gain(vertex, wi));
    let (is_traced, boost) = roulette::for_shadow_ray(&vertex.path, advice, radiance);
    wave.add_if_unshadowed(faces & is_traced, &vertex.path, side, light, radiance * boost);
}

/// Veach's weight for a sample that one technique drew with `pdf`, and another could with `rival`.
#[inline(always)]
fn power_heuristic<S: Simd>(pdf: Float<S>, rival: Float<S>) -> Float<S> {
    1.0 / (1.0 + (rival / pdf).squared())
}

struct PowerHeuristic;

impl<S: Simd> Weigh<S> for PowerHeuristic {
    #[inline(always)]
    fn glow(flight: &Flight<S>, light_pdf: Float<S>) -> Float<S> {
        flight.has_rival().select(power_heuristic(flight.pdf, light_pdf), 1.0.into())
    }
}

/// Radiance that comes out of a denser medium spreads over a wider solid angle.
#[inline(always)]
fn refraction_gain<S: Simd>(vertex: &Vertex<S>, wi: Vector<S>) -> Float<S> {
    wi.z.lt(0.0).select(1.0 / vertex.eta.squared(), 1.0.into())
}
