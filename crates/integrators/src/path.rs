//! Unbiased path tracing, with next event estimation and multiple importance sampling.

use rayshoal_materials::Kind;
use rayshoal_materials::bsdf::Bsdf;
use rayshoal_math::lanes::{Float, Mask, Queue, Simd, Vector};
use rayshoal_scene::description::{PathOptions, Roulette};
use rayshoal_scene::{LightSample, Scene};

use crate::vertex::{Side, Vertex};
use crate::wave::{Arrival, Arrivals, Batch, Flight, Path, Wave, Weigh};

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
        if let Some(notebook) = &mut wave.notebook {
            notebook.mark(&wave.radiance.0);
        }
        if batch.rays.is_empty() {
            break;
        }
    }
}

/// One bounce, off one kind of material.
struct Bounce<'a> {
    options: &'a PathOptions,
    depth: u32,
    kind: Kind,
}

impl Bounce<'_> {
    /// Aims at the lights, picks the way on, and plays roulette.
    #[inline(always)]
    fn scatter<S: Simd>(
        &self,
        wave: &mut Wave<'_, S>,
        arrivals: &Queue<S, Arrival<S>>,
        block: usize,
        next: &mut Batch<S>,
    ) {
        let (&Self { options, depth, kind }, Scene { lights, objects, .. }) = (self, wave.scene);
        let (arrival, live) = (&arrivals.blocks()[block], arrivals.live(block));
        let vertex = Vertex::new(wave.scene, &mut wave.media, kind, depth, arrival, live);
        let [u_bsdf, u_light, [u_lobe, u_roulette], [u_pick, u_side]] =
            wave.sequence.stage::<S>(depth + 1).draw(arrival.path.id);

        if options.light_sampling && (live & vertex.bsdf.spreads()).any() {
            let side = vertex.pick_side(u_side);
            if lights.has_local() {
                let light = lights.sample_local(objects, side.origin, side.normal, u_pick, u_light);
                add_direct_light(wave, &vertex, &arrival.path, &side, &light, live);
            }
            if let Some(light) = lights.sample_distant(side.origin, u_pick, u_light) {
                add_direct_light(wave, &vertex, &arrival.path, &side, &light, live);
            }
        }

        let is_diffuse = live & vertex.bsdf.picks_diffuse(vertex.wo, u_lobe);
        let steered = wave.steered(block, arrival, depth, is_diffuse, u_bsdf);
        let sample = vertex.bsdf.sample(vertex.wo, u_lobe, steered.u);
        let (rays, mut flight, goes_on) = vertex.follow(&arrival.path, &sample);
        flight.path.scale(refraction_gain(&vertex, sample.wi), 1.0 / steered.density);
        if !options.light_sampling {
            flight.forget_light_sampling();
        }

        let survival = survival(options.roulette, &flight.path, depth);
        flight.path.throughput *= 1.0 / survival;
        next.push(live & goes_on & u_roulette.lt(survival), &rays, &flight);
    }

    fn scatter_all<S: Simd>(
        &self,
        wave: &mut Wave<'_, S>,
        arrivals: &Queue<S, Arrival<S>>,
        next: &mut Batch<S>,
    ) {
        wave.consult_guide(self.kind, arrivals.blocks(), self.depth);
        S::enter(
            #[inline(always)]
            || {
                for block in 0..arrivals.blocks().len() {
                    self.scatter(wave, arrivals, block, next);
                }
            },
        );
    }
}

/// Next event estimation: what one light sample brings, if its shadow ray gets through.
#[inline(always)]
fn add_direct_light<S: Simd>(
    wave: &mut Wave<'_, S>,
    vertex: &Vertex<S>,
    path: &Path<S>,
    side: &Side<S>,
    light: &LightSample<S>,
    live: Mask<S>,
) {
    let (wi, faces) = vertex.towards_light(side, light.direction);
    let bsdf = vertex.bsdf.eval(vertex.wo, wi);
    let weight = power_heuristic(light.pdf, bsdf.pdf * side.rarity) * side.rarity;
    let radiance = bsdf.value * light.weight * (weight * refraction_gain(vertex, wi));
    wave.add_if_unshadowed(live & faces, path, side.origin, light, radiance);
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

/// The chance that a path goes on after this bounce.
#[inline(always)]
fn survival<S: Simd>(roulette: Roulette, path: &Path<S>, depth: u32) -> Float<S> {
    /// Paths brighter than this always go on.
    const BRIGHT: f32 = 0.25;
    /// Past this depth even those thin out, with the square of the depth, so that a room of
    /// perfect mirrors ends while weights grow only slowly.
    const DEEP: u32 = 32;
    /// Total reflection keeps light in glass for long, and then lets all of it out.
    const DEEP_IN_GLASS: u32 = 256;
    match roulette {
        Roulette::MeanBounces(mean) => (1.0 - 1.0 / mean).min(1.0 - 1e-6).into(),
        Roulette::Throughput => {
            // The guide dims a path by sending it towards light, so that counts only by half.
            let gains = path.refraction_gain * path.guide_gain.lerp(1.0, 0.5.into());
            let brightness = path.throughput.max_component() / (gains * BRIGHT);
            if depth < DEEP {
                return brightness.min(1.0);
            }
            let spared = path.refraction_gain.lt(0.99) & (depth < DEEP_IN_GLASS).into();
            let thinned = (1.0 - 2.0 / depth as f32).min(0.999);
            brightness.min(spared.select(Float::from(1.0), thinned.into()))
        }
    }
}
