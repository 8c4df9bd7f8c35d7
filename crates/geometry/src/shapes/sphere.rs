//! The sphere, and the ellipsoid that a transform can make of it. In their own coordinates both are
//! round, and the placement's `extent` leads from the centre to the anchor.

use std::f32::consts::{PI, TAU};

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, Vector};
use rayshoal_math::{DMat3, DVec3, Transform, Vec3, narrow};

use super::cuboid::Cuboid;
use super::interface::{Analytic, HitPoints, Intersect, Span, TangentPlane, are_finite};
use crate::aabb::Aabb;
use crate::placement::Placement;
use crate::primitive::Primitive;
use crate::ray::Rays;

pub(super) struct Sphere {
    pub center: DVec3,
    pub radius: f64,
}

/// Whether a sphere is still one after `transform`. Its ray test then needs no matrix.
pub(super) fn stays_round(transform: &Transform) -> bool {
    Placement::sphere_from_world(transform) == DMat3::identity()
}

impl Analytic for Sphere {
    fn check(&self) -> Result<(), &'static str> {
        let is_valid = are_finite(&[self.center]) && self.radius.is_finite() && self.radius > 0.0;
        is_valid.then_some(()).ok_or("a sphere needs finite numbers and a radius above 0")
    }

    fn bounds(&self, transform: &Transform) -> Option<Aabb> {
        let half_size = transform.linear.transposed().cols.map(|row| row.mag() * self.radius);
        Some(Aabb::centered(transform.point(self.center), half_size.into()))
    }

    fn placement(&self, transform: &Transform) -> Placement<Baseline> {
        let (linear, center) =
            (Placement::sphere_from_world(transform), transform.point(self.center));
        let inward = if center.mag() > 0.0 { -center } else { DVec3::unit_y() };
        let arm = inward * (self.radius * transform.size() / (linear * inward).mag());
        Placement::new(linear, center + arm, linear * arm)
    }

    fn for_each_primitive(
        &self,
        transform: &Transform,
        visit: &mut dyn FnMut(u32, &dyn Primitive),
    ) {
        let (center, axes) = (transform.point(self.center), transform.linear * self.radius);
        visit(0, &Ellipsoid { center, axes });
    }

    fn uv(&self, point: DVec3) -> ([f32; 2], [DVec3; 2]) {
        let d = point - self.center;
        let (Vec3 { x, y, z }, east) = (narrow(d / self.radius), DVec3::unit_y().cross(d));
        let uv = [0.5 + x.atan2(z) / TAU, 0.5 + y.atan2((x * x + z * z).sqrt()) / PI];
        (uv, [east, d.cross(east)])
    }
}

impl Intersect for Sphere {
    #[inline(always)]
    fn span<S: Simd>(placement: &Placement<S>, rays: &Rays<S>) -> Span<S> {
        let (is_hit, enter, leave) =
            placement.round_roots(rays.origin - placement.anchor, rays.direction);
        Span::solid(is_hit, enter, leave)
    }

    #[inline(always)]
    fn tangent_plane<S: Simd>(at: &mut HitPoints<'_, S>, lanes: Mask<S>) -> TangentPlane<S> {
        Ellipsoid::tangent_plane(at, lanes)
    }
}

impl Intersect for Ellipsoid {
    #[inline(always)]
    fn span<S: Simd>(placement: &Placement<S>, rays: &Rays<S>) -> Span<S> {
        let Rays { origin, direction, .. } = placement.rays_to_local(rays);
        let (is_hit, enter, leave) = placement.round_roots(origin, direction);
        Span::solid(is_hit, enter, leave)
    }

    #[inline(always)]
    fn tangent_plane<S: Simd>(at: &mut HitPoints<'_, S>, lanes: Mask<S>) -> TangentPlane<S> {
        let (placement, direction) = (at.placement, at.rays.direction);
        let tolerance = 1e-3 * placement.extent.length_squared();
        let off_surface = lanes & placement.power(at.local).abs().gt(tolerance);
        if off_surface.any() {
            // From very far off, the distance is too coarse to land on a small sphere.
            let (_, enter, leave) = placement.round_roots(at.local, placement.linear * direction);
            let rest = at.enters.select(enter, leave);
            let moved = direction.mul_add(rest, at.position);
            at.position = (off_surface & rest.is_finite()).select(moved, at.position);
            at.local = placement.to_local(at.position);
        }
        let local = at.local;
        TangentPlane {
            gradient: local + placement.extent,
            residual: 0.5 * placement.power(local),
            magnitude: local.abs().dot(local.abs().mul_add(0.5.into(), placement.extent.abs())),
            ..TangentPlane::zeroed()
        }
    }
}

impl Placement<Baseline> {
    /// The `linear` of a sphere under `transform`. Its determinant is 1 or -1.
    pub fn sphere_from_world(transform: &Transform) -> DMat3 {
        let inverse = transform.linear.inversed() * transform.size();
        let gram = inverse.transposed() * inverse;
        let is_round = (0..3).all(|i| (gram.cols[i] - DMat3::identity().cols[i]).mag() < 1e-9);
        if is_round { DMat3::identity() } else { inverse }
    }
}

impl<S: Simd> Placement<S> {
    /// For a sphere: the squared distance from the centre less the squared radius, of a point in
    /// the sphere's own coordinates. It keeps its digits near the anchor, however large the radius.
    #[inline(always)]
    pub fn power(&self, local: Vector<S>) -> Float<S> {
        local.dot(self.extent.mul_add(2.0.into(), local))
    }

    /// Where a ray in a sphere's own coordinates crosses it, with the distances at which it enters
    /// and leaves. For a ray that just misses, both are about that of its closest approach.
    #[inline(always)]
    pub fn round_roots(
        &self,
        origin: Vector<S>,
        direction: Vector<S>,
    ) -> (Mask<S>, Float<S>, Float<S>) {
        let (from_center, radius_squared) = (origin + self.extent, self.extent.length_squared());
        let (a, b, c) =
            (direction.length_squared(), from_center.dot(direction), self.power(origin));
        // From afar b^2 - ac cancels, and the closest approach does not; from nearby it is the
        // other way about. See Haines et al., "Precision Improvements for Ray/Sphere Intersection".
        let per_a = 1.0 / a;
        let closest = direction.mul_add(-b * per_a, from_center);
        let discriminant = c
            .lt(radius_squared)
            .select(b.mul_add(b, -a * c), a * (radius_squared - closest.length_squared()));
        let q = -b - discriminant.safe_sqrt().copysign(b);
        let (first, second) = (c / q, q * per_a);
        (discriminant.ge(0.0), first.min(second), first.max(second))
    }
}

/// The points `center + axes * u` for unit vectors `u`.
pub(super) struct Ellipsoid {
    center: DVec3,
    axes: DMat3,
}

impl Ellipsoid {
    /// Three perpendicular semi-axes, by Jacobi rotations of the given ones.
    fn principal_axes(&self) -> [DVec3; 3] {
        let mut axes = self.axes.cols;
        for (i, j) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(24) {
            let (a, b) = (axes[i], axes[j]);
            if a.dot(b).abs() > 1e-15 * a.mag() * b.mag() {
                let (sin, cos) =
                    (0.5 * (2.0 * a.dot(b) / (a.mag_sq() - b.mag_sq())).atan()).sin_cos();
                (axes[i], axes[j]) = (a * cos + b * sin, b * cos - a * sin);
            }
        }
        axes
    }
}

impl Primitive for Ellipsoid {
    /// Along the principal axes, the nearest point is `y e^2 / (e^2 + t)` for the one `t` above
    /// `-min(e^2)` that puts it on the surface, and bisection finds that.
    fn nearest(&self, to: DVec3) -> DVec3 {
        let mut axes = self.principal_axes();
        axes.sort_by(|a, b| a.mag_sq().total_cmp(&b.mag_sq()));
        let along = DVec3::from(axes.map(|axis| axis.dot(to - self.center)));
        let gaps = DVec3::from(axes.map(|axis| axis.mag_sq() - axes[0].mag_sq()));
        let on_sphere = |shift: f64| along / (gaps + DVec3::broadcast(shift));
        let (mut low, mut high) = (axes[0].mag_sq() * 1e-100, along.mag() + axes[0].mag_sq());
        for _ in 0..64 {
            let middle = low.sqrt() * high.sqrt();
            *(if on_sphere(middle).mag_sq() > 1.0 { &mut low } else { &mut high }) = middle;
        }
        let mut unit = on_sphere(high);
        // Deep inside and in the plane of the longer axes, the shortest axis makes up the rest.
        if unit.mag_sq() < 1.0 - 1e-9 {
            unit.x = (1.0 - unit.y * unit.y - unit.z * unit.z).sqrt().copysign(unit.x);
        }
        self.center + axes[0] * unit.x + axes[1] * unit.y + axes[2] * unit.z
    }

    /// Where the ellipsoid is a unit sphere, the box needs a point within 1 and a corner beyond.
    fn touches(&self, min: DVec3, max: DVec3) -> bool {
        let inverse = self.axes.inversed();
        let faces =
            Cuboid { min, max }.faces().map(|face| face.polygon(|p| inverse * (p - self.center)));
        let holds_center = (0..3).all(|i| (min[i]..=max[i]).contains(&self.center[i]));
        let reaches_in =
            holds_center || faces.iter().any(|face| face.nearest(DVec3::zero()).mag_sq() <= 1.0);
        reaches_in && faces.iter().flat_map(|face| face.0).any(|corner| corner.mag_sq() >= 1.0)
    }
}
