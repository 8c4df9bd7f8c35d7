//! From a shape's emitters to the rows of area lights, and their bounds.

use rayshoal_geometry::lanes::Placement;
use rayshoal_math::lanes::{Baseline, Float, Lanewise, Matrix};
use rayshoal_math::{DVec3, Transform};

use super::light::{AreaLight, Flags};
use crate::lights::bounds::LightBounds;
use crate::shape::Emitter;

/// The geometry of a light, and its bounds for a radiance of 1.
pub(super) fn row(
    emitter: Emitter,
    mut flags: Flags,
    transform: &Transform,
) -> (AreaLight<Baseline>, LightBounds) {
    match emitter {
        Emitter::Triangle(frame) => flat(flags | Flags::TRIANGLE, frame, transform),
        Emitter::Parallelogram { frame, has_hidden_back } => {
            if has_hidden_back {
                flags.remove(Flags::TWO_SIDED);
            }
            flat(flags, frame, transform)
        }
        Emitter::Sphere { center, radius } => round(flags, center, radius, transform),
    }
}

/// How far rounding can move a surface, for each unit of the terms that its equation adds up.
pub(super) const ROUNDING: f32 = 8.0 * f32::EPSILON;

fn flat(
    flags: Flags,
    [corner, u, v]: [DVec3; 3],
    transform: &Transform,
) -> (AreaLight<Baseline>, LightBounds) {
    let is_triangle = flags.contains(Flags::TRIANGLE);
    let normal = transform.normal(u.cross(v)).normalized();
    let (corner, u, v) = (transform.point(corner), transform.vector(u), transform.vector(v));
    let area = u.cross(v).mag() * if is_triangle { 0.5 } else { 1.0 };
    let reach = corner.abs() + u.abs() + v.abs() + transform.translation.abs();
    // The triangle test also rounds by the triangle's size.
    let size = if is_triangle { u.mag().max(v.mag()) } else { 0.0 };
    let row = AreaLight {
        flags: flags.bits().into(),
        corner: corner.into(),
        axes: Matrix { x: u.into(), y: v.into(), z: normal.into() },
        area: (area as f32).into(),
        ray_offset: ray_offset(normal.abs().dot(reach) + size),
        ..AreaLight::zeroed()
    };
    let corners =
        [corner, corner + u, corner + v, if is_triangle { corner } else { corner + u + v }];
    (row, LightBounds::flat(&corners, normal, flags.contains(Flags::TWO_SIDED), area))
}

fn round(
    flags: Flags,
    center: DVec3,
    radius: f64,
    transform: &Transform,
) -> (AreaLight<Baseline>, LightBounds) {
    let reach = radius * greatest_stretch(transform);
    let center = transform.point(center);
    let row = AreaLight {
        flags: (flags | Flags::ROUND).bits().into(),
        axes: Placement::sphere_from_world(transform).inversed().into(),
        ray_offset: ray_offset(2.0 * (center.mag() + reach)),
        ..AreaLight::zeroed()
    };
    let intensity = std::f64::consts::PI * (radius * transform.size()).powi(2);
    (row, LightBounds::ball(center, reach, intensity))
}

fn ray_offset(magnitude: f64) -> Float<Baseline> {
    (ROUNDING * magnitude as f32).into()
}

/// No stretch is greater than the root of the largest row sum of `A^T A`.
pub(super) fn greatest_stretch(transform: &Transform) -> f64 {
    let gram = (transform.linear.transposed() * transform.linear).cols;
    DVec3::from(gram.map(|it| it.abs().dot(DVec3::one()))).component_max().sqrt()
}
