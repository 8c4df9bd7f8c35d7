//! POV-Ray's kind of glass: a material with a [filter](rayshoal_materials::Phong::filter).

use std::mem;

use rayshoal_geometry::lanes::Rays;
use rayshoal_math::lanes::{Lanewise, Mask, Rgb, Simd, UInt};
use rayshoal_scene::Objects;

use crate::queues::{HitItem, HitQueue};
use crate::shadows::{ShadowItem, ShadowQueue};
use crate::wavefront::Wavefront;

/// The filter of each of some `lanes`, and where there is one.
#[inline(always)]
pub(super) fn of<S: Simd>(
    objects: &Objects,
    material: UInt<S>,
    lanes: Mask<S>,
) -> (Rgb<S>, Mask<S>) {
    let (mut colors, mut found) = (Rgb::zeroed(), 0);
    for lane in lanes.lanes() {
        if let Some(color) =
            objects.materials.materials()[material[lane] as usize].substance.filter()
        {
            colors.set_lane(lane, color);
            found |= 1 << lane;
        }
    }
    (colors, Mask::from_bits(found))
}

/// Turns the hits on filters so that a ray which is not yet inside meets the front. A lone triangle
/// then refracts alike from either side.
#[inline(never)]
pub(super) fn orient<S: Simd>(wavefront: &Wavefront<'_, S>, queue: &mut HitQueue<S>) {
    let objects = wavefront.scene.objects();
    if !objects.has_filters() {
        return;
    }
    S::enter(
        #[inline(always)]
        || {
            for block in 0..queue.items.blocks().len() {
                let live = queue.items.live(block);
                let HitItem { path, surface, direction } = &mut queue.items.blocks_mut()[block];
                let (_, is_filter) = of(objects, surface.context.material, live);
                let mut sign = is_filter.select(-surface.normal.dot(*direction), 1.0.into());
                for lane in is_filter.lanes() {
                    if wavefront.ior_stack.holds(path.medium[lane], surface.context.material[lane])
                    {
                        sign[lane] = -sign[lane];
                    }
                }
                surface.normal = surface.normal.flip_by(sign);
                surface.smooth_normal = surface.smooth_normal.flip_by(sign);
            }
        },
    );
}

/// Adds the light of the queued shadow rays, which go straight through filters and take their colour.
/// `next` is an empty queue to work in.
#[inline(never)]
pub(super) fn trace_shadows<S: Simd>(wavefront: &mut Wavefront<'_, S>, next: &mut ShadowQueue<S>) {
    let objects = wavefront.scene.objects();
    if !objects.has_filters() {
        return wavefront.trace_shadows();
    }
    let Wavefront { intersector, shadows, radiance: sums, .. } = wavefront;
    while !shadows.rays.is_empty() {
        intersector.intersect(&shadows.rays);
        shadows.rays.for_each_block(
            #[inline(always)]
            |block| {
                let (ray, hits) = (&shadows.rays.blocks()[block], &intersector.hits[block]);
                let ShadowItem { radiance, slot } = shadows.items.blocks()[block];
                sums.add(shadows.rays.live(block) & !hits.found(), slot, radiance);
                if hits.found().any() {
                    let (surface, _) = objects.interactions(ray, hits);
                    let radiance = radiance * of(objects, surface.context.material, hits.found()).0;
                    let clear =
                        surface.ray_offset / surface.normal.dot(ray.direction).abs().max(1e-3);
                    let min_distance =
                        hits.distance.mul_add(1.0 + 8.0 * f32::EPSILON, clear + 1e-30);
                    let lanes = hits.found() & radiance.is_lit();
                    next.rays.push(lanes, &Rays { min_distance, ..*ray });
                    next.items.push(lanes, &ShadowItem { radiance, slot });
                }
            },
        );
        shadows.rays.clear();
        shadows.items.clear();
        mem::swap(shadows, next);
    }
}
