//! Russian roulette: rays that matter little are traced seldom, and then count for more.

use rayshoal_math::lanes::{Float, Mask, Rgb, Simd};
use rayshoal_scene::description::Roulette;

use crate::guide::Advice;
use crate::state::Path;

/// Unless the guide knows better, paths brighter than this always go on.
const BRIGHT: f32 = 0.25;

/// Past this depth even those thin out, with the square of the depth, so that a room of perfect
/// mirrors ends while weights grow only slowly.
const DEEP: u32 = 32;

/// Total reflection keeps light in glass for long, and then lets all of it out.
const DEEP_IN_GLASS: u32 = 256;

/// The chance that a path goes on after this bounce.
#[inline(always)]
pub(crate) fn survival<S: Simd>(
    roulette: Roulette,
    path: &Path<S>,
    advice: &Advice<S>,
    depth: u32,
) -> Float<S> {
    if let Roulette::MeanBounces(mean) = roulette {
        return (1.0 - 1.0 / mean).min(1.0 - 1e-6).into();
    }
    // The guide dims a path by sending it towards light, so that counts only by half.
    let gains = path.refraction_gain * path.guide_gain.lerp(1.0, 0.5.into());
    let plain = (path.throughput.max_component() / (gains * BRIGHT)).min(1.0);
    let survival = advice.survival(path.throughput.mean(), plain);
    if depth < DEEP {
        return survival;
    }
    let spared = path.refraction_gain.lt(0.99) & (depth < DEEP_IN_GLASS).into();
    let thinned = (1.0 - 2.0 / depth as f32).min(0.999);
    survival.min(spared.select(Float::from(1.0), thinned.into()))
}

/// Says where a path survives, and makes up there for the paths that do not.
///
/// One number serves all of a path's bounces: given that it was under `survival`, it is uniform
/// again once divided by that. A pixel's numbers are evenly spread, so at each depth about the
/// right count of its paths goes on. `u` only replaces the digits that the division uses up.
#[inline(always)]
pub(crate) fn play<S: Simd>(path: &mut Path<S>, survival: Float<S>, u: Float<S>) -> Mask<S> {
    let (luck, boost) = (path.luck, 1.0 / survival);
    path.throughput *= boost;
    path.luck = ((u - 0.5).mul_add(f32::EPSILON, luck) * boost).clamp(0.0, 1.0 - f32::EPSILON);
    luck.lt(survival)
}

/// Where a shadow ray that may bring `radiance` is traced, and what that is then multiplied by.
///
/// It takes the other end of the path's luck, so that most paths keep one of their two rays.
#[inline(always)]
pub(crate) fn for_shadow_ray<S: Simd>(
    path: &Path<S>,
    advice: &Advice<S>,
    radiance: Rgb<S>,
) -> (Mask<S>, Float<S>) {
    let chance = advice.shadow_chance((path.throughput * radiance).mean());
    (path.luck.ge(1.0 - chance), 1.0 / chance)
}
