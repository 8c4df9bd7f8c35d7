//! Russian roulette: rays that matter little are traced seldom, and then count for more.

use rayshoal_math::lanes::{Float, Mask, Rgb, Simd};
use rayshoal_scene::description::Roulette;

use crate::guide::GuidedSample;
use crate::queues::Path;

/// Unless the guide knows better, paths brighter than this always go on.
const BRIGHT: f32 = 0.25;

/// Past this depth even those thin out, with the square of the depth, so that a room of perfect
/// mirrors ends while weights grow only slowly.
const DEEP: u32 = 32;

/// Total reflection keeps light in glass for long, and then lets all of it out.
const DEEP_IN_GLASS: u32 = 256;

/// Says where a path goes on after a bounce, and makes up there for the paths that do not.
///
/// One number serves all of a path's bounces: given that it was under the chance, it is uniform
/// again once divided by that. A pixel's numbers are evenly spread, so at each depth about the
/// right count of its paths goes on. `u` only replaces the digits that the division uses up.
#[inline(always)]
pub(crate) fn play<S: Simd>(
    roulette: Roulette,
    path: &mut Path<S>,
    guided: &GuidedSample<S>,
    u: Float<S>,
) -> Mask<S> {
    let chance = match roulette {
        Roulette::Throughput => chance_by_throughput(path, guided),
        Roulette::MeanBounces(mean) => (1.0 - 1.0 / mean).min(1.0 - 1e-6).into(),
    };
    let survives = path.throughput.is_lit() & path.roulette_sample.lt(chance);
    let (refreshed, boost) = ((u - 0.5).mul_add(f32::EPSILON, path.roulette_sample), 1.0 / chance);
    path.throughput *= boost;
    path.roulette_sample = (refreshed * boost).clamp(0.0, 1.0 - f32::EPSILON);
    survives
}

#[inline(always)]
fn chance_by_throughput<S: Simd>(path: &Path<S>, guided: &GuidedSample<S>) -> Float<S> {
    // Refraction dims a path only until it comes out again. The guide dims it by sending it towards
    // light, so that counts by half.
    let bright = path.guide_scale.lerp(1.0, 0.5.into()) * BRIGHT;
    let plain = (path.throughput.max_component() * path.eta_scale / bright).min(1.0);
    let chance = guided.bounce_chance(path.throughput.mean(), plain);
    let is_deep = !path.depth().lt(DEEP + 1);
    if !is_deep.any() {
        return chance;
    }
    let is_trapped = path.eta_scale.gt(1.01) & path.depth().lt(DEEP_IN_GLASS + 1);
    let thinned = (1.0 - 2.0 / (path.depth() - 1).to_float()).min(0.999);
    (is_deep & !is_trapped).select(chance.min(thinned), chance)
}

/// Where a shadow ray that may bring `radiance` is traced, and what that is then multiplied by.
///
/// It takes the other end of the path's number, so that most paths keep one of their two rays.
#[inline(always)]
pub(crate) fn for_shadow_ray<S: Simd>(
    path: &Path<S>,
    guided: &GuidedSample<S>,
    radiance: Rgb<S>,
) -> (Mask<S>, Float<S>) {
    if !guided.sets_odds.any() {
        return (true.into(), 1.0.into());
    }
    let chance = guided.shadow_chance((path.throughput * radiance).mean());
    (path.roulette_sample.ge(1.0 - chance), 1.0 / chance)
}
