//! From a hit to the surface there: its point, its normal, and the offset for rays that leave it.

use rayshoal_math::lanes::{Float, Lanewise, Mask, Simd, UInt, Vector};
use rayshoal_math::lanewise;

use super::World;
use crate::mesh::distances_to_planes;
use crate::placement::{Placement, kind};
use crate::ray::{Hit, Hits, InstanceId, NONE, Rays};

/// The ray offset for each unit of the magnitudes that a surface's equation adds up.
const ROUNDING: f32 = 3.0 * f32::EPSILON;

lanewise! {
    /// A [`Hit`] in each lane. Lanes that missed hold nothing of use.
    #[allow(missing_docs)]
    pub struct Surfaces<S> {
        pub position: Vector<S>,
        pub normal: Vector<S>,
        /// A bound on how far rounding can put the surface from `position`, along `normal`.
        pub clearance: Float<S>,
        pub triangle: UInt<S>,
        pub barycentrics: [Float<S>; 2],
    }

    /// A surface near a point, as an equation `gradient . (x - point) + residual = 0` in the
    /// instance's own coordinates.
    struct TangentPlane<S> {
        gradient: Vector<S>,
        residual: Float<S>,
        /// The size of the terms that the shape's own test adds up, in the units of `residual`.
        magnitude: Float<S>,
        triangle: UInt<S>,
        barycentrics: [Float<S>; 2],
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
            ray_offset: self.clearance[lane],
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
                    vast |= u32::from(mesh.is_vast) << lane;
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
                Triangles { corners, ids: id.into(), vast: mesh.is_vast.into() }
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
    let kinds = live.or_zero(placement.kind);
    let mut position = rays.direction.mul_add(hits.distance, rays.origin);
    let mut local = placement.to_local(position);
    let mut tangent = on_flat(placement, local);

    let is_round = kinds.has(kind::SPHERE | kind::ELLIPSOID);
    if is_round.any() {
        let off_surface =
            is_round & placement.power(local).abs().gt(1e-3 * placement.extent.length_squared());
        if off_surface.any() {
            // From very far off, the distance is too coarse to land on a small sphere.
            let (_, enter, leave) = placement.round_roots(local, placement.linear * rays.direction);
            let rest = hits.primitive.eq(0).select(enter, leave);
            position = (off_surface & rest.is_finite())
                .select(rays.direction.mul_add(rest, position), position);
            local = placement.to_local(position);
        }
        tangent = is_round.select(on_sphere(placement, local), tangent);
    }
    let is_box = kinds.has(kind::BOX);
    if is_box.any() {
        tangent = is_box.select(on_box(placement, local, rays, hits), tangent);
    }
    let is_mesh = kinds.has(kind::MESH);
    if is_mesh.any() {
        tangent = is_mesh.select(on_triangle(triangles(is_mesh), local), tangent);
    }

    // Normals go by the transpose of the inverse transform. One step along the normal then
    // removes the error that the point gathered along the ray.
    let gradient = placement.linear.transposed_times(tangent.gradient);
    let per_length = 1.0 / gradient.length();
    let normal = gradient * per_length;
    let position = normal.mul_add(-tangent.residual * per_length, position);
    let reach = placement.linear.abs() * (position.abs() + placement.anchor.abs());
    let terms = tangent.gradient.abs().dot(reach) + tangent.magnitude + tangent.residual.abs();
    let ray_offset = terms * (ROUNDING * per_length);
    Surfaces {
        position,
        normal,
        clearance: ray_offset,
        triangle: tangent.triangle,
        barycentrics: tangent.barycentrics,
    }
}

#[inline(always)]
fn on_flat<S: Simd>(placement: &Placement<S>, local: Vector<S>) -> TangentPlane<S> {
    let on_it = local + placement.extent;
    let barycentrics = [on_it.x.clamp(0.0, 1.0), on_it.y.clamp(0.0, 1.0)];
    TangentPlane {
        gradient: Vector::new(0.0, 0.0, 1.0),
        residual: local.z,
        barycentrics,
        ..TangentPlane::zeroed()
    }
}

#[inline(always)]
fn on_sphere<S: Simd>(placement: &Placement<S>, local: Vector<S>) -> TangentPlane<S> {
    TangentPlane {
        gradient: local + placement.extent,
        residual: 0.5 * placement.power(local),
        magnitude: local.abs().dot(local.abs().mul_add(0.5.into(), placement.extent.abs())),
        ..TangentPlane::zeroed()
    }
}

#[inline(always)]
fn on_box<S: Simd>(
    placement: &Placement<S>,
    local: Vector<S>,
    rays: &Rays<S>,
    hits: &Hits<S>,
) -> TangentPlane<S> {
    // The face is that of the last slab to be entered, or the first to be left.
    let rays = placement.rays_to_local(rays);
    let ((enter, leave), enters) = (placement.slabs(&rays), hits.primitive.eq(0));
    let rank = enters.select(enter, -leave);
    let is_x = rank.x.ge(rank.y.max(rank.z));
    let is_y = !is_x & rank.y.ge(rank.z);
    let one = Float::from(1.0);
    let axis = Vector::new(is_x.or_zero(one), is_y.or_zero(one), (!is_x & !is_y).or_zero(one));
    let side = enters.select(-one, one).flip_by(axis.dot(rays.direction));
    let gradient = axis * side;
    let height = axis.dot(side.gt(0.0).select(placement.rest, placement.extent));
    let face = axis.y.mul_add(2.0, axis.z * 4.0) + side.max(0.0);
    TangentPlane {
        gradient,
        residual: gradient.dot(local) - height,
        magnitude: height.abs(),
        triangle: face.truncate(),
        ..TangentPlane::zeroed()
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
