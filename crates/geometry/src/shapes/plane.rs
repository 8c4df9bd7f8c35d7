//! The infinite plane. In its own coordinates it is `z = 0`.

use rayshoal_math::lanes::{Baseline, Mask, Simd};
use rayshoal_math::{DMat3, DVec3, Transform};

use super::interface::{Analytic, HitPoints, Intersect, Span, TangentPlane, are_finite};
use crate::aabb::Aabb;
use crate::placement::Placement;
use crate::primitive::{Primitive, separates};
use crate::ray::Rays;

pub(super) struct Plane {
    pub point: DVec3,
    pub normal: DVec3,
}

impl Plane {
    /// The result has a unit normal.
    fn transformed(&self, transform: &Transform) -> Self {
        Self {
            point: transform.point(self.point),
            normal: transform.normal(self.normal).normalized(),
        }
    }
}

impl Analytic for Plane {
    fn check(&self) -> Result<(), &'static str> {
        let is_valid = are_finite(&[self.point, self.normal]) && self.normal != DVec3::zero();
        is_valid.then_some(()).ok_or("a plane needs finite numbers and a normal that is not zero")
    }

    fn bounds(&self, _: &Transform) -> Option<Aabb> {
        None
    }

    fn placement(&self, transform: &Transform) -> Placement<Baseline> {
        let Self { point, normal } = self.transformed(transform);
        let linear = DMat3::new(DVec3::zero(), DVec3::zero(), normal).transposed();
        Placement::new(linear, normal * normal.dot(point), DVec3::zero())
    }

    fn for_each_primitive(
        &self,
        transform: &Transform,
        visit: &mut dyn FnMut(u32, &dyn Primitive),
    ) {
        visit(0, &self.transformed(transform));
    }

    fn uv(&self, point: DVec3) -> ([f32; 2], [DVec3; 2]) {
        planar_uv(point - self.point, upright(self.normal.normalized()))
    }
}

impl Intersect for Plane {
    #[inline(always)]
    fn span<S: Simd>(placement: &Placement<S>, rays: &Rays<S>) -> Span<S> {
        let Rays { origin, direction, .. } = placement.rays_to_local(rays);
        Span::flat(true.into(), -origin.z / direction.z, direction.z.lt(0.0))
    }

    #[inline(always)]
    fn tangent_plane<S: Simd>(at: &mut HitPoints<'_, S>, _: Mask<S>) -> TangentPlane<S> {
        TangentPlane::flat(at.local)
    }
}

/// Needs a unit normal.
impl Primitive for Plane {
    fn nearest(&self, to: DVec3) -> DVec3 {
        to - self.normal * self.normal.dot(to - self.point)
    }

    fn touches(&self, min: DVec3, max: DVec3) -> bool {
        !separates(self.normal, &[self.point], min, max)
    }
}

/// How many times `u` and `v` make up `offset`, as an [`Analytic::uv`].
pub(super) fn planar_uv(offset: DVec3, [u, v]: [DVec3; 2]) -> ([f32; 2], [DVec3; 2]) {
    let normal = u.cross(v);
    let uv = [offset.cross(v), u.cross(offset)].map(|area| area.dot(normal) / normal.mag_sq());
    (uv.map(|c| c as f32), [u, v])
}

/// Right and up for someone who faces a surface with this unit normal. On a floor, up is -z.
pub(super) fn upright(normal: DVec3) -> [DVec3; 2] {
    let level = DVec3::unit_y().cross(normal);
    let right = if level.mag() > 1e-9 { level.normalized() } else { DVec3::unit_x() };
    [right, normal.cross(right)]
}
