//! AOVs: pictures of what the camera meets first, with no light transport.

use rayshoal_geometry::Ray;
use rayshoal_math::lanes::{Float, Rgb, Simd, Vector};

use crate::queues::RayQueue;
use crate::wavefront::Wavefront;

/// An arbitrary output variable: a picture that helps a denoiser or a compositor. Each is zero
/// where the camera sees the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aov {
    /// The main colour of the surface; white where it emits.
    Albedo,
    /// The shading normal on the camera's side, in world space: x, y and z in R, G and B.
    Normal,
    /// The distance from the lens, through each pixel's centre.
    Depth,
}

/// Renders an AOV, or for `None` the outward normal as `(n + 1) / 2`.
#[inline(never)]
pub(crate) fn trace<S: Simd>(
    aov: Option<Aov>,
    wavefront: &mut Wavefront<'_, S>,
    queue: &RayQueue<S>,
) {
    wavefront.intersect(queue);
    let Wavefront { scene, intersector, radiance, .. } = wavefront;
    let materials = &scene.objects().materials;
    queue.rays.for_each_block(
        #[inline(always)]
        |block| {
            let ((rays, item, live), hits) = (queue.block(block), &intersector.hits[block]);
            if scene.image.transparent {
                radiance.clear_alpha(live & !hits.found(), item.path.slot);
            }
            if !hits.found().any() {
                return;
            }
            let (surface, _) = scene.objects().interactions(rays, hits);
            let facing = -surface.normal.dot(rays.direction);
            let value = match aov {
                None => as_color(surface.shading_normal * 0.5 + 0.5),
                Some(Aov::Normal) => as_color(surface.shading_normal.flip_by(facing)),
                Some(Aov::Depth) => Rgb::splat(hits.distance),
                Some(Aov::Albedo) => {
                    let emits = materials.info(surface.context.material).emits(facing.gt(0.0));
                    emits.select(Rgb::splat(1.0), materials.base_color(&surface.context))
                }
            };
            radiance.add(hits.found(), item.path.slot, value);
        },
    );
}

#[inline(always)]
fn as_color<S: Simd>(v: Vector<S>) -> Rgb<S> {
    Rgb::new(v.x, v.y, v.z)
}

/// Shows how many nodes, leaves and shapes each ray tests: black at none, then blue at 16, red at
/// 32, yellow at 48, and white from 64 on.
#[inline(never)]
pub(crate) fn trace_steps<S: Simd>(wavefront: &mut Wavefront<'_, S>, queue: &RayQueue<S>) {
    wavefront.intersector.rays += queue.len() as u64;
    queue.rays.for_each_block(
        #[inline(always)]
        |block| {
            let ((rays, item, live), mut heat) = (queue.block(block), Float::zero());
            for lane in live.lanes() {
                let ray = Ray::new(rays.origin.lane(lane), rays.direction.lane(lane));
                heat[lane] = wavefront.scene.objects().world.count_steps(&ray) as f32 / 16.0;
            }
            let color = Rgb::new(heat - 1.0, heat - 2.0, heat.min(2.0 - heat).max(heat - 3.0));
            wavefront.radiance.add(
                live,
                item.path.slot,
                color.max(Rgb::splat(0.0)).min(Rgb::splat(1.0)),
            );
        },
    );
}
