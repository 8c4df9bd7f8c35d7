//! The parallelogram. In its own coordinates it is a unit square in `z = 0`, and the placement's
//! `extent` leads from its first corner to the anchor.

use rayshoal_math::lanes::{Baseline, Mask, Simd};
use rayshoal_math::{DMat3, DVec3, Transform, narrow, widen};

use super::interface::{Analytic, HitPoints, Intersect, Span, TangentPlane, are_finite};
use super::plane::planar_uv;
use crate::aabb::Aabb;
use crate::placement::Placement;
use crate::primitive::{Polygon, Primitive};
use crate::ray::Rays;

pub(super) struct Parallelogram {
    pub corner: DVec3,
    pub u: DVec3,
    pub v: DVec3,
}

impl Parallelogram {
    /// With its corners moved by `map`.
    pub fn polygon(&self, map: impl Fn(DVec3) -> DVec3) -> Polygon<4> {
        let &Self { corner, u, v } = self;
        Polygon([corner, corner + u, corner + u + v, corner + v].map(map))
    }
}

impl Analytic for Parallelogram {
    fn check(&self) -> Result<(), &'static str> {
        let is_valid = are_finite(&[self.corner, self.u, self.v]);
        is_valid.then_some(()).ok_or("a parallelogram needs finite numbers")
    }

    fn bounds(&self, transform: &Transform) -> Option<Aabb> {
        let (u, v) = (transform.vector(self.u), transform.vector(self.v));
        let center = transform.point(self.corner) + (u + v) / 2.0;
        let has_area = u.cross(v).mag_sq() > 1e-24 * u.mag_sq() * v.mag_sq();
        Some(if has_area { Aabb::centered(center, (u.abs() + v.abs()) / 2.0) } else { Aabb::EMPTY })
    }

    fn placement(&self, transform: &Transform) -> Placement<Baseline> {
        let &Self { corner, u, v } = self;
        let normal = transform.normal(u.cross(v)).normalized();
        let linear = DMat3::new(transform.vector(u), transform.vector(v), normal).inversed();
        let corner = transform.point(corner);
        let origin = linear * -corner;
        let nearest = DVec3::new(origin.x.clamp(0.0, 1.0), origin.y.clamp(0.0, 1.0), 0.0);
        let anchor = widen(narrow(corner + linear.inversed() * nearest));
        Placement::new(linear, anchor, linear * (anchor - corner))
    }

    fn for_each_primitive(
        &self,
        transform: &Transform,
        visit: &mut dyn FnMut(u32, &dyn Primitive),
    ) {
        visit(0, &self.polygon(|p| transform.point(p)));
    }

    fn uv(&self, point: DVec3) -> ([f32; 2], [DVec3; 2]) {
        planar_uv(point - self.corner, [self.u, self.v])
    }
}

impl Intersect for Parallelogram {
    #[inline(always)]
    fn span<S: Simd>(placement: &Placement<S>, rays: &Rays<S>) -> Span<S> {
        let Rays { origin, direction, .. } = placement.rays_to_local(rays);
        let distance = -origin.z / direction.z;
        let from_middle = (direction.mul_add(distance, origin) + placement.extent - 0.5).abs();
        // The margin closes the seams of a room.
        let inside = from_middle.x.max(from_middle.y).le(0.5 + 4.0 * f32::EPSILON);
        Span::flat(inside, distance, direction.z.lt(0.0))
    }

    #[inline(always)]
    fn tangent_plane<S: Simd>(at: &mut HitPoints<'_, S>, _: Mask<S>) -> TangentPlane<S> {
        let from_corner = at.local + at.placement.extent;
        let barycentrics = [from_corner.x.clamp(0.0, 1.0), from_corner.y.clamp(0.0, 1.0)];
        TangentPlane { barycentrics, ..TangentPlane::flat(at.local) }
    }
}
