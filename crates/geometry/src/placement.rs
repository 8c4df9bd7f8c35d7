//! Where each instance stands, and the equations of the analytic shapes.

use rayshoal_math::lanes::{Baseline, Float, Mask, Matrix, Simd, UInt, Vector};
use rayshoal_math::{DMat3, DVec3, Transform, lanewise, narrow, widen};

use crate::ray::Rays;
use crate::shape::Shape;

/// The kinds of instance, as bits.
pub(crate) mod kind {
    pub const SPHERE: u32 = 1;
    pub const ELLIPSOID: u32 = 2;
    pub const PLANE: u32 = 4;
    pub const PARALLELOGRAM: u32 = 8;
    pub const BOX: u32 = 16;
    pub const MESH: u32 = 32;
}

lanewise! {
    /// An instance's own coordinates, in which a point `p` is at `linear * (p - anchor)`.
    pub struct Placement<S> {
        /// For a sphere or ellipsoid, the map that makes it round.
        pub linear: Matrix<S>,
        /// A shape's point nearest the world's origin: working from there keeps the digits that a
        /// far-off centre would cost.
        pub anchor: Vector<S>,
        /// The way to the anchor from a sphere's centre, or from the first corner of a box or a
        /// parallelogram.
        pub extent: Vector<S>,
        pub(crate) kind: UInt<S>,
        /// The way on from there to a box's last corner.
        pub(crate) rest: Vector<S>,
    }
}

impl Placement<Baseline> {
    fn new(kind: u32, linear: DMat3, anchor: DVec3, extent: DVec3) -> Self {
        Self {
            linear: linear.into(),
            anchor: anchor.into(),
            extent: extent.into(),
            kind: kind.into(),
            rest: Vector::splat(0.0),
        }
    }

    pub(crate) fn of_mesh(transform: &Transform) -> Self {
        Self::new(kind::MESH, transform.linear.inversed(), transform.translation, DVec3::zero())
    }

    /// The `linear` of a sphere under `transform`. Its determinant is 1 or -1.
    pub fn sphere_from_world(transform: &Transform) -> DMat3 {
        let inverse = transform.linear.inversed() * transform.size();
        let gram = inverse.transposed() * inverse;
        let is_round = (0..3).all(|i| (gram.cols[i] - DMat3::identity().cols[i]).mag() < 1e-9);
        if is_round { DMat3::identity() } else { inverse }
    }

    pub(crate) fn of_shape(shape: &Shape, transform: &Transform) -> Self {
        // Dividing out the transform's size keeps every length near the world's.
        let size = transform.size();
        let inverse = transform.linear.inversed() * size;
        match *shape {
            Shape::Sphere { center, radius } => {
                let linear = Self::sphere_from_world(transform);
                let kind = if linear == DMat3::identity() { kind::SPHERE } else { kind::ELLIPSOID };
                let center = transform.point(center);
                let inward = if center.mag() > 0.0 { -center } else { DVec3::unit_y() };
                let arm = inward * (radius * size / (linear * inward).mag());
                Self::new(kind, linear, center + arm, linear * arm)
            }
            Shape::Box { min, max } => {
                let (min, max) = (DVec3::from(min), DVec3::from(max));
                let own = |point: DVec3| inverse * (point - transform.translation) / size;
                let anchor = widen(narrow(transform.point(own(DVec3::zero()).clamped(min, max))));
                let (extent, rest) = ((own(anchor) - min) * size, (max - own(anchor)) * size);
                Self { rest: rest.into(), ..Self::new(kind::BOX, inverse, anchor, extent) }
            }
            Shape::Plane { point, normal } => {
                let normal = transform.normal(normal).normalized();
                let linear = DMat3::new(DVec3::zero(), DVec3::zero(), normal).transposed();
                Self::new(
                    kind::PLANE,
                    linear,
                    normal * normal.dot(transform.point(point)),
                    DVec3::zero(),
                )
            }
            Shape::Parallelogram { corner, u, v } => {
                let normal = transform.normal(DVec3::from(u).cross(v.into())).normalized();
                let linear =
                    DMat3::new(transform.vector(u), transform.vector(v), normal).inversed();
                let corner = transform.point(corner);
                let mut on_it = linear * -corner;
                on_it = DVec3::new(on_it.x.clamp(0.0, 1.0), on_it.y.clamp(0.0, 1.0), 0.0);
                let anchor = widen(narrow(corner + linear.inversed() * on_it));
                Self::new(kind::PARALLELOGRAM, linear, anchor, linear * (anchor - corner))
            }
        }
    }
}

/// Where a ray's line enters and leaves a shape. NaN stands for nowhere.
#[derive(Clone, Copy)]
pub(crate) struct Span<S: Simd> {
    pub enter: Float<S>,
    pub leave: Float<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn new(valid: Mask<S>, enter: Float<S>, leave: Float<S>) -> Self {
        Self {
            enter: valid.select(enter, f32::NAN.into()),
            leave: valid.select(leave, f32::NAN.into()),
        }
    }
}

impl<S: Simd> Placement<S> {
    /// A point, in the instance's own coordinates.
    #[inline(always)]
    pub fn to_local(&self, point: Vector<S>) -> Vector<S> {
        self.linear * (point - self.anchor)
    }

    /// Rays in the instance's own coordinates. Distances along them stay the same.
    #[inline(always)]
    pub(crate) fn rays_to_local(&self, rays: &Rays<S>) -> Rays<S> {
        Rays {
            origin: self.to_local(rays.origin),
            direction: self.linear * rays.direction,
            ..*rays
        }
    }

    /// The span of rays through shapes that are all of one analytic `kind`.
    #[inline(always)]
    pub(crate) fn span(&self, kind: u32, rays: &Rays<S>) -> Span<S> {
        match kind {
            kind::SPHERE => self.round_span(rays.origin - self.anchor, rays.direction),
            kind::ELLIPSOID => {
                self.round_span(self.to_local(rays.origin), self.linear * rays.direction)
            }
            kind::BOX => {
                let (enter, leave) = self.slabs(&self.rays_to_local(rays));
                let (enter, leave) = (enter.max_component(), leave.min_component());
                Span::new(enter.le(leave), enter, leave)
            }
            _ => {
                let Rays { origin, direction, .. } = self.rays_to_local(rays);
                let distance = -origin.z / direction.z;
                let mut inside = Mask::from(true);
                if kind == kind::PARALLELOGRAM {
                    // The margin closes the seams of a room.
                    let from_middle =
                        (direction.mul_add(distance, origin) + self.extent - 0.5).abs();
                    inside = from_middle.x.max(from_middle.y).le(0.5 + 4.0 * f32::EPSILON);
                }
                // A ray that meets the front counts as entering, and one that meets the back as leaving.
                let (front, nowhere) = (direction.z.lt(0.0), f32::NAN.into());
                Span {
                    enter: (inside & front).select(distance, nowhere),
                    leave: (inside & !front).select(distance, nowhere),
                }
            }
        }
    }

    /// For a sphere: the squared distance from the centre less the squared radius, of a point in
    /// the sphere's own coordinates. It keeps its digits near the anchor, however large the radius.
    #[inline(always)]
    pub fn power(&self, local: Vector<S>) -> Float<S> {
        local.dot(self.extent.mul_add(2.0.into(), local))
    }

    #[inline(always)]
    fn round_span(&self, origin: Vector<S>, direction: Vector<S>) -> Span<S> {
        let (crosses, enter, leave) = self.round_roots(origin, direction);
        Span::new(crosses, enter, leave)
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

    /// The distances at which local rays enter and leave each pair of a box's planes.
    #[inline(always)]
    pub(crate) fn slabs(&self, local: &Rays<S>) -> (Vector<S>, Vector<S>) {
        let per_unit = 1.0 / local.direction;
        let (low, high) =
            ((-self.extent - local.origin) * per_unit, (self.rest - local.origin) * per_unit);
        (low.min(high), low.max(high))
    }
}
