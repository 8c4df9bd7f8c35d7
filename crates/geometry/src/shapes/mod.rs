//! The analytic shapes. Each has its own file, and only this one lists them.
//!
//! To add one, implement [`Analytic`] and [`Intersect`] in a new file, and give [`Shape`] a
//! variant. The compiler then names each place in this file that lacks it.

mod cuboid;
mod interface;
mod parallelogram;
mod plane;
mod sphere;

use rayshoal_math::lanes::{Baseline, Mask, Simd};
use rayshoal_math::{DVec3, Transform};

use cuboid::Cuboid;
use interface::{Analytic, Intersect};
pub(crate) use interface::{HitPoints, Span, TangentPlane};
use parallelogram::Parallelogram;
use plane::Plane;
use sphere::{Ellipsoid, Sphere};

use crate::aabb::Aabb;
use crate::error::Error;
use crate::placement::{MESH_TAG, Placement};
use crate::primitive::Primitive;
use crate::ray::Rays;

/// A surface that is tested by its equation. Numbers are `f64`, so that a sphere as large as a
/// planet still passes exactly where it should near the world's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the names in each shape's definition")]
#[non_exhaustive]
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
    /// Calls `with` on the type that implements this shape.
    #[inline(always)]
    fn dispatch<R>(&self, with: impl FnOnce(&dyn Analytic) -> R) -> R {
        match *self {
            Self::Sphere { center, radius } => with(&Sphere { center: center.into(), radius }),
            Self::Plane { point, normal } => {
                with(&Plane { point: point.into(), normal: normal.into() })
            }
            Self::Box { min, max } => with(&Cuboid { min: min.into(), max: max.into() }),
            Self::Parallelogram { corner, u, v } => {
                with(&Parallelogram { corner: corner.into(), u: u.into(), v: v.into() })
            }
        }
    }

    /// The ray test for this shape under `transform`.
    fn kind(&self, transform: &Transform) -> Kind {
        match self {
            Self::Sphere { .. } if sphere::stays_round(transform) => Kind::Sphere,
            Self::Sphere { .. } => Kind::Ellipsoid,
            Self::Plane { .. } => Kind::Plane,
            Self::Box { .. } => Kind::Cuboid,
            Self::Parallelogram { .. } => Kind::Parallelogram,
        }
    }

    /// The texture coordinates of a point on the shape, and the directions in which u and v rise.
    /// The point and the directions, which are not of unit length, are in the shape's own space.
    ///
    /// On a sphere, u is longitude and v latitude, with the poles on the y axis. A parallelogram
    /// and each face of a box run from 0 to 1, and a plane counts units of length from its `point`.
    pub fn uv(&self, point: DVec3) -> ([f32; 2], [DVec3; 2]) {
        self.dispatch(|shape| shape.uv(point))
    }

    /// The faces of a box in the order of [`Hit::triangle`](crate::Hit::triangle), each as a
    /// corner and two sides whose cross product points outwards.
    pub fn box_faces(min: [f64; 3], max: [f64; 3]) -> [[DVec3; 3]; 6] {
        Cuboid { min: min.into(), max: max.into() }
            .faces()
            .map(|face| [face.corner, face.u, face.v])
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.dispatch(|shape| shape.check()).map_err(Error::Shape)
    }

    /// See [`Analytic::bounds`].
    pub(crate) fn bounds(&self, transform: &Transform) -> Option<Aabb> {
        self.dispatch(|shape| shape.bounds(transform))
    }

    pub(crate) fn placement(&self, transform: &Transform) -> Placement<Baseline> {
        let tag = self.kind(transform).tag().into();
        Placement { tag, ..self.dispatch(|shape| shape.placement(transform)) }
    }

    /// See [`Analytic::for_each_primitive`].
    pub(crate) fn for_each_primitive(
        &self,
        transform: &Transform,
        visit: &mut dyn FnMut(u32, &dyn Primitive),
    ) {
        self.dispatch(|shape| shape.for_each_primitive(transform, visit));
    }
}

/// Declares [`Kind`] from the types that implement [`Intersect`], so that one list gives the tags
/// and every dispatch on them.
macro_rules! kinds {
    ($($kind:ident),* $(,)?) => {
        /// A ray test for analytic shapes.
        #[derive(Clone, Copy, Debug)]
        #[repr(u32)]
        pub(crate) enum Kind {
            $($kind),*
        }

        impl Kind {
            /// Calls `body` for each kind. It is unrolled, so a dispatch inside costs nothing.
            #[inline(always)]
            pub fn for_each(mut body: impl FnMut(Self)) {
                $(body(Self::$kind);)*
            }

            /// See [`Intersect::span`].
            #[inline(always)]
            pub fn span<S: Simd>(self, placement: &Placement<S>, rays: &Rays<S>) -> Span<S> {
                match self {
                    $(Self::$kind => $kind::span(placement, rays)),*
                }
            }

            /// See [`Intersect::tangent_plane`].
            #[inline(always)]
            pub fn tangent_plane<S: Simd>(
                self,
                at: &mut HitPoints<'_, S>,
                lanes: Mask<S>,
            ) -> TangentPlane<S> {
                match self {
                    $(Self::$kind => $kind::tangent_plane(at, lanes)),*
                }
            }

            /// The kind with this tag, which must be a shape's.
            #[inline(always)]
            pub fn from_tag(tag: u32) -> Self {
                $(if tag == Self::$kind.tag() {
                    return Self::$kind;
                })*
                unreachable!("the tag is not a shape's")
            }
        }
    };
}

kinds!(Sphere, Ellipsoid, Plane, Parallelogram, Cuboid);

impl Kind {
    /// Its number in [`Placement::tag`].
    #[inline(always)]
    pub const fn tag(self) -> u32 {
        MESH_TAG + 1 + self as u32
    }
}
