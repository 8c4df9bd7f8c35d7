//! Pictures of what the camera meets first, with no light transport.

use rayshoal_geometry::Ray;
use rayshoal_math::lanes::{Float, Rgb, Simd, Vector};

use crate::state::Batch;
use crate::wave::Wave;

/// A picture that helps a denoiser or a compositor. Each is zero where the camera sees the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aov {
    /// The main colour of the surface; white where it glows.
    Albedo,
    /// The shading normal on the camera's side, in world space: x, y and z in R, G and B.
    Normal,
    /// The distance from the lens, through each pixel's centre.
    Depth,
}

/// What to paint: a layer, or for `None` the outward normal as `(n + 1) / 2`.
#[inline(never)]
pub(crate) fn paint<S: Simd>(layer: Option<Aov>, wave: &mut Wave<'_, S>, batch: &Batch<S>) {
    wave.intersect(batch, 0);
    S::enter(
        #[inline(always)]
        || {
            let objects = &wave.scene.objects;
            for (block, (rays, flights)) in batch.blocks().enumerate() {
                let (hits, slot) = (&wave.hits[block], flights.path.slot);
                if wave.scene.image.transparent {
                    wave.radiance.clear_alpha(batch.rays.live(block) & !hits.found(), slot);
                }
                if !hits.found().any() {
                    continue;
                }
                let (point, _) = objects.points(rays, hits);
                let facing = -point.normal.dot(rays.direction);
                let value = match layer {
                    None => as_color(point.shading_normal * 0.5 + 0.5),
                    Some(Aov::Normal) => as_color(point.shading_normal.flip_by(facing)),
                    Some(Aov::Depth) => Rgb::splat(hits.distance),
                    Some(Aov::Albedo) => {
                        let glows =
                            objects.palette.traits(point.spot.material).glows(facing.gt(0.0));
                        glows.select(Rgb::splat(1.0), objects.palette.color(&point.spot))
                    }
                };
                wave.radiance.add(hits.found(), slot, value);
            }
        },
    );
}

#[inline(always)]
fn as_color<S: Simd>(v: Vector<S>) -> Rgb<S> {
    Rgb::new(v.x, v.y, v.z)
}

/// Paints the nodes, leaves and shapes that each ray tests: black at none, then blue at 16, red at
/// 32, yellow at 48, and white from 64 on.
#[inline(never)]
pub(crate) fn paint_steps<S: Simd>(wave: &mut Wave<'_, S>, batch: &Batch<S>) {
    wave.statistics.rays += batch.rays.len() as u64;
    S::enter(
        #[inline(always)]
        || {
            for (block, (rays, flights)) in batch.blocks().enumerate() {
                let mut heat = Float::zero();
                for lane in batch.rays.live(block).lanes() {
                    let ray = Ray::new(rays.origin.lane(lane), rays.direction.lane(lane));
                    heat[lane] = wave.scene.objects.world.count_steps(&ray) as f32 / 16.0;
                }
                let color = Rgb::new(heat - 1.0, heat - 2.0, heat.min(2.0 - heat).max(heat - 3.0));
                wave.radiance.add(
                    batch.rays.live(block),
                    flights.path.slot,
                    color.max(Rgb::splat(0.0)).min(Rgb::splat(1.0)),
                );
            }
        },
    );
}
