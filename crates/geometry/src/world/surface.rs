//! From a hit to the surface there: its point, its normal, and the offset for rays that leave it.

use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt, Vector};
use rayshoal_math::lanewise;

use super::World;
use crate::mesh::distances_to_planes;
use crate::placement::{MESH_TAG, Placement};
use crate::ray::{Hit, Hits, InstanceId, NONE, Rays};
use crate::shapes::{HitPoints, Kind, TangentPlane};

/// The ray offset for each unit of the magnitudes that a surface's equation adds up.
const ROUNDING: f32 = 3.0 * f32::EPSILON;

lanewise! {
    /// A [`Hit`] in each lane. Lanes that missed hold nothing of use.
    #[allow(missing_docs)]
    pub struct Surfaces<S> {
        pub position: Vector<S>,
        pub normal: Vector<S>,
        /// How far along `normal` a new ray must start, to clear the surface despite rounding.
        pub ray_offset: Float<S>,
        pub triangle: UInt<S>,
        pub barycentrics: [Float<S>; 2],
    }
}

/// A triangle in each lane, with the caller's number for it, and whether its mesh is vast.
struct Triangles<S: Simd> {
    corners: [Vector<S>; 3],
    ids: UInt<S>,
    vast: Mask<S>,
}

impl<S: Simd> Surfaces<S> {
    #[inline(always)]
    pub(super) fn hit(&self, lane: usize, hits: &Hits<S>, front: Mask<S>) -> Hit {
        Hit {
            distance: hits.distance[lane],
            position: self.position.lane(lane).into(),
            normal: self.normal.lane(lane).into(),
            front: front.bits() >> lane & 1 == 1,
            instance: InstanceId(hits.instance[lane]),
            triangle: self.triangle[lane],
            barycentrics: [self.barycentrics[0][lane], self.barycentrics[1][lane]],
            ray_offset: self.ray_offset[lane],
        }
    }
}

impl World {
    /// The surfaces at the closest hits of some rays.
    #[inline(always)]
    pub fn surfaces<S: Simd>(&self, rays: &Rays<S>, hits: &Hits<S>) -> Surfaces<S> {
        let found = hits.found();
        if !found.any() {
            return Surfaces::zeroed();
        }
        surfaces_on(
            &self.placements(hits.instance),
            rays,
            hits,
            found,
            #[inline(always)]
            |lanes| {
                let (mut corners, mut ids, mut vast) = ([Vector::zeroed(); 3], UInt::from(0), 0);
                for lane in lanes.lanes() {
                    let mesh = self.mesh(hits.instance[lane]);
                    let (id, triangle) = mesh.triangle_at(hits.primitive[lane]);
                    ids[lane] = id;
                    vast |= u32::from(mesh.is_vast()) << lane;
                    for (corner, position) in corners.iter_mut().zip(triangle) {
                        corner.set_lane(lane, position);
                    }
                }
                Triangles { corners, ids, vast: Mask::from_bits(vast) }
            },
        )
    }

    /// The same for one ray and its hit, which are in every lane.
    #[inline(always)]
    pub(super) fn complete_hit<E: Simd>(&self, ray: &Rays<E>, hit: &Hits<E>) -> Option<Hit> {
        let (instance, primitive) = (hit.instance[0], hit.primitive[0]);
        if instance == NONE {
            return None;
        }
        let surface = surfaces_on(
            &self.placements.row::<E>(instance),
            ray,
            &hit.broadcast::<E>(0),
            true.into(),
            #[inline(always)]
            |_| {
                let mesh = self.mesh(instance);
                let (id, [a, b, c]) = mesh.triangle_at(primitive);
                let corners = [a.into(), b.into(), c.into()];
                Triangles { corners, ids: id.into(), vast: mesh.is_vast().into() }
            },
        );
        Some(surface.hit(0, hit, surface.normal.dot(ray.direction).lt(0.0)))
    }
}

/// `triangles` fetches those of the lanes that hit meshes.
#[inline(always)]
fn surfaces_on<S: Simd>(
    placement: &Placement<S>,
    rays: &Rays<S>,
    hits: &Hits<S>,
    live: Mask<S>,
    triangles: impl FnOnce(Mask<S>) -> Triangles<S>,
) -> Surfaces<S> {
    let tags = live.or_zero(placement.tag);
    let position = rays.direction.mul_add(hits.distance, rays.origin);
    let (local, enters) = (placement.to_local(position), hits.primitive.eq(0));
    let mut at = HitPoints { placement, rays, position, local, enters };
    // Idle lanes keep this, so that their normals are finite.
    let mut tangent = TangentPlane::flat(local);
    Kind::for_each(
        #[inline(always)]
        |kind| {
            let lanes = tags.eq(kind.tag());
            if lanes.any() {
                tangent = lanes.select(kind.tangent_plane(&mut at, lanes), tangent);
            }
        },
    );
    let is_mesh = tags.eq(MESH_TAG);
    if is_mesh.any() {
        tangent = is_mesh.select(on_triangle(triangles(is_mesh), at.local), tangent);
    }

    // Normals go by the transpose of the inverse transform. One step along the normal then
    // removes the error that the point gathered along the ray.
    let gradient = placement.linear.transposed_times(tangent.gradient);
    let per_length = 1.0 / gradient.length();
    let normal = gradient * per_length;
    let position = normal.mul_add(-tangent.residual * per_length, at.position);
    let reach = placement.linear.abs() * (position.abs() + placement.anchor.abs());
    let terms = tangent.gradient.abs().dot(reach) + tangent.magnitude + tangent.residual.abs();
    let ray_offset = terms * (ROUNDING * per_length);
    Surfaces {
        position,
        normal,
        ray_offset,
        triangle: tangent.triangle,
        barycentrics: tangent.barycentrics,
    }
}

#[inline(always)]
fn on_triangle<S: Simd>(triangles: Triangles<S>, local: Vector<S>) -> TangentPlane<S> {
    let Triangles { corners: corners @ [a, b, c], ids, vast } = triangles;
    let (ab, ac, ap) = (b - a, c - a, local - a);
    let normal = ab.cross(ac);
    // Scaled first, since its square could overflow. A needle's may have rounded to nothing.
    let size = normal.abs().max_component();
    let gradient = size.gt(1e-37).select(normal * (1.0 / size), Vector::new(0.0, 0.0, 1.0));
    let per_area = size.gt(1e-37).or_zero(1.0 / gradient.dot(normal));
    let u = (gradient.dot(ap.cross(ac)) * per_area).clamp(0.0, 1.0);
    let v = (gradient.dot(ab.cross(ap)) * per_area).clamp(0.0, 1.0 - u);
    // Measured from a point of the triangle, so that a needle's poor normal does no harm.
    let mut residual = gradient.dot(ap - ab.mul_add(u, ac * v));
    let mut magnitude = gradient.abs().dot(a.abs()) + ab.abs().max(ac.abs()).max_component();
    if vast.any() {
        let above = -distances_to_planes(vast, &corners, local, gradient) * gradient.dot(gradient);
        let is_exact = vast & above.is_finite();
        residual = is_exact.select(above, residual);
        magnitude = is_exact.select(magnitude * f32::EPSILON, magnitude);
    }
    TangentPlane { gradient, residual, magnitude, triangle: ids, barycentrics: [u, v] }
}
