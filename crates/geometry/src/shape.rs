use rayshoal_math::{DVec3, Transform};

use crate::aabb::Aabb;
use crate::error::Error;

/// A surface that is tested by its equation. Numbers are `f64`, so that a sphere as large as a
/// planet still passes exactly where it should near the world's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the names in each shape's definition")]
pub enum Shape {
    /// Its front is outside. A transform can make it any ellipsoid.
    Sphere { center: [f64; 3], radius: f64 },
    /// Infinite. Its front is on the side of `normal`.
    Plane { point: [f64; 3], normal: [f64; 3] },
    /// Along the axes, until transformed. Its front is outside.
    Box { min: [f64; 3], max: [f64; 3] },
    /// The points `corner + s u + t v` for `s` and `t` from 0 to 1. Its front faces `u x v`.
    Parallelogram { corner: [f64; 3], u: [f64; 3], v: [f64; 3] },
}

impl Shape {
    /// The faces of a box in the order of [`Hit::triangle`](crate::Hit::triangle), each as a
    /// corner and two sides whose cross product points outwards.
    pub fn box_faces(min: [f64; 3], max: [f64; 3]) -> [[DVec3; 3]; 6] {
        let sides = Transform::scale(DVec3::from(max) - min.into()).linear.cols;
        std::array::from_fn(|face| {
            let [across, u, v] = [0, 1, 2].map(|turn| sides[(face / 2 + turn) % 3]);
            if face % 2 == 0 { [min.into(), v, u] } else { [DVec3::from(min) + across, u, v] }
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let finite = |vectors: &[[f64; 3]]| vectors.as_flattened().iter().all(|c| c.is_finite());
        let (is_valid, rule) = match *self {
            Self::Sphere { center, radius } => (
                finite(&[center, [radius; 3]]) && radius > 0.0,
                "a sphere needs finite numbers and a radius above 0",
            ),
            Self::Plane { point, normal } => (
                finite(&[point, normal]) && normal != [0.0; 3],
                "a plane needs finite numbers and a normal that is not zero",
            ),
            Self::Box { min, max } => (
                finite(&[min, max]) && (0..3).all(|i| min[i] <= max[i]),
                "a box needs finite numbers and min <= max",
            ),
            Self::Parallelogram { corner, u, v } => {
                (finite(&[corner, u, v]), "a parallelogram needs finite numbers")
            }
        };
        if is_valid { Ok(()) } else { Err(Error::Shape(rule)) }
    }

    /// A box around the transformed shape: empty if it has no area, and `None` if it has no end.
    pub(crate) fn bounds(&self, transform: &Transform) -> Option<Aabb> {
        match *self {
            Self::Sphere { center, radius } => {
                let reach = transform.linear.transposed().cols.map(|row| row.mag() * radius);
                Some(Aabb::centered(transform.point(center), reach.into()))
            }
            Self::Plane { .. } => None,
            Self::Box { min, max } => Some(Aabb::around_box(min.into(), max.into(), transform)),
            Self::Parallelogram { corner, u, v } => {
                let (u, v) = (transform.vector(u), transform.vector(v));
                let center = transform.point(corner) + (u + v) / 2.0;
                let has_area = u.cross(v).mag_sq() > 1e-24 * u.mag_sq() * v.mag_sq();
                Some(if has_area {
                    Aabb::centered(center, (u.abs() + v.abs()) / 2.0)
                } else {
                    Aabb::EMPTY
                })
            }
        }
    }
}
