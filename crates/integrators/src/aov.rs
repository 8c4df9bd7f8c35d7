//! AOVs: pictures of the surfaces that the camera sees, with no light on them.

use rayshoal_geometry::Ray;
use rayshoal_materials::LobeFlags;
use rayshoal_materials::bxdf::WhittedBxdf;
use rayshoal_math::lanes::{Float, Mask, Rgb, Simd, Vector};
use rayshoal_scene::Objects;

use crate::queues::{HitItem, RayQueue, Shading};
use crate::radiance::Radiance;
use crate::vertex::Vertex;
use crate::wavefront::Wavefront;

/// An arbitrary output variable: a picture that helps a denoiser or a compositor. Each is zero
/// where the camera sees the sky.
///
/// The albedo and the normal are of what shows in a mirror or through glass, so that a denoiser
/// keeps that sharp too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aov {
    /// The main colour of the surface; white where it emits.
    Albedo,
    /// The shading normal on the camera's side, in world space: x, y and z in R, G and B.
    Normal,
    /// The distance from the lens to the first surface, through each pixel's centre.
    Depth,
}

/// A reflection or refraction is not followed past this depth, or with less than this weight.
const MAX_DEPTH: u32 = 12;
const FAINT: f32 = 0.02;

/// Renders an AOV, or for `None` the outward normal as `(n + 1) / 2`. `next` is an empty queue
/// to work in.
#[inline(never)]
pub(crate) fn trace<S: Simd>(
    aov: Option<Aov>,
    wavefront: &mut Wavefront<'_, S>,
    queue: &mut RayQueue<S>,
    next: &mut RayQueue<S>,
) {
    let objects = wavefront.scene.objects();
    let has_mirrors =
        objects.materials.kinds().iter().any(|it| it.lobes().intersects(LobeFlags::DELTA));
    let follows_mirrors = has_mirrors && matches!(aov, Some(Aov::Albedo | Aov::Normal));
    while !queue.is_empty() {
        wavefront.intersect(queue);
        queue.rays.for_each_block(
            #[inline(always)]
            |block| {
                let ((rays, item, live), hits) =
                    (queue.block(block), wavefront.intersector.hits[block]);
                let (path, is_first) = (item.path, item.path.depth().eq(0));
                let radiance = &mut wavefront.radiance;
                if wavefront.scene.image.transparent {
                    radiance.clear_alpha(live & is_first & !hits.found(), path.slot);
                }
                let escaped = live & !is_first & !hits.found();
                if escaped.any() {
                    radiance.add(escaped, path.slot, path.throughput * of_mirror(aov, item.normal));
                }
                if !hits.found().any() {
                    return;
                }
                let (surface, _) = objects.interactions(rays, &hits);
                let (facing, normal) = (
                    -surface.normal.dot(rays.direction),
                    objects.shading_normal(&surface, hits.found()),
                );
                let material = objects.materials.info(surface.context.material);
                let emits = material.emits(facing.gt(0.0));
                let value = match aov {
                    None => as_color(normal * 0.5 + 0.5),
                    Some(Aov::Normal) => as_color(normal.flip_by(facing)),
                    Some(Aov::Depth) => Rgb::splat(hits.distance),
                    Some(Aov::Albedo) => emits
                        .select(Rgb::splat(1.0), objects.materials.base_color(&surface.context)),
                };
                let mut ends = hits.found();
                if follows_mirrors {
                    let hit = HitItem { path, surface, direction: rays.direction };
                    let lanes = ends & !emits & path.depth().lt(MAX_DEPTH);
                    ends = ends
                        & !follow_any(aov, wavefront, hit, normal.flip_by(facing), lanes, next);
                }
                wavefront.radiance.add(ends, path.slot, path.throughput * value);
            },
        );
        queue.clear();
        std::mem::swap(queue, next);
    }
}

/// [`follow`] for some `lanes` of hits of any kinds.
#[inline(never)]
fn follow_any<S: Simd>(
    aov: Option<Aov>,
    wavefront: &mut Wavefront<'_, S>,
    hit: HitItem<S>,
    normal: Vector<S>,
    lanes: Mask<S>,
    next: &mut RayQueue<S>,
) -> Mask<S> {
    let Wavefront { scene, radiance, ior_stack, .. } = wavefront;
    S::enter(
        #[inline(always)]
        || {
            let (objects, mut followed) = (scene.objects(), false.into());
            let material = objects.materials.info(hit.surface.context.material);
            for &kind in objects.materials.kinds() {
                let (lanes, shading) =
                    (lanes & material.is(kind), Shading { kind, has_normals: true });
                if kind.lobes().intersects(LobeFlags::DELTA) && lanes.any() {
                    let vertex = Vertex::new(objects, ior_stack, shading, &hit, lanes);
                    followed = follow(aov, objects, &vertex, normal, radiance, next) | followed;
                }
            }
            followed
        },
    )
}

/// Follows the delta lobes where they are most of a surface, and says where that is.
#[inline(always)]
fn follow<S: Simd>(
    aov: Option<Aov>,
    objects: &Objects,
    vertex: &Vertex<S>,
    normal: Vector<S>,
    radiance: &mut Radiance,
    next: &mut RayQueue<S>,
) -> Mask<S> {
    let (bxdf, path) = (vertex.bsdf.bxdf(), &vertex.path);
    let (mut branches, diffuse) = (bxdf.branches([0.5.into(); 2]), bxdf.diffuse_albedo());
    for branch in &mut branches {
        branch.weight = branch.lobe.has(LobeFlags::DELTA).or_zero(branch.weight);
    }
    let delta = (branches[0].weight + branches[1].weight).mean();
    let lanes = vertex.live & delta.gt(3.0 * diffuse.mean());
    // Normals are blended by weights that sum to 1.
    let total = delta + diffuse.mean();
    let is_normal = Mask::from(aov == Some(Aov::Normal));
    let mut own = is_normal.select(Rgb::splat(diffuse.mean() / total), diffuse) * path.throughput;
    for branch in &branches {
        let (ray, mut item) = vertex.spawn(objects, &vertex.bsdf.to_world(branch));
        item.path.throughput *=
            is_normal.select(Rgb::splat(branch.weight.mean() / total), branch.weight);
        item.normal = normal;
        let goes_on = item.path.throughput.max_component().gt(FAINT);
        next.push(lanes & goes_on, &ray, &item);
        own += (!goes_on).or_zero(item.path.throughput);
    }
    radiance.add(lanes, path.slot, own * of_mirror(aov, normal));
    lanes
}

/// The value for a mirror with this `normal`, where it shows no surface.
#[inline(always)]
fn of_mirror<S: Simd>(aov: Option<Aov>, normal: Vector<S>) -> Rgb<S> {
    if aov == Some(Aov::Normal) { as_color(normal) } else { Rgb::splat(1.0) }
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
