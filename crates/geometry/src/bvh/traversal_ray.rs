//! The ray-box slab test.

use rayshoal_math::lanes::{Float, Mask, Simd, UInt, Vector};
use rayshoal_math::lanewise;

use super::layout::Boxes;
use crate::aabb::Aabb;
use crate::ray::{Ray, Rays};

/// Covers the rounding that grows with distance. Padded boxes cover the rest.
pub(super) const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;

lanewise! {
    /// A plane at `x` is `x * scale + offset` along the ray: `scale` is `1 / direction`, and
    /// `offset` is `-origin / direction`.
    pub(crate) struct InverseDirection<S> {
        pub scale: Vector<S>,
        pub offset: Vector<S>,
    }
}

impl<S: Simd> InverseDirection<S> {
    #[inline(always)]
    pub fn of(rays: &Rays<S>) -> Self {
        // A zero in the direction becomes a tiny number, so that no distance is NaN. It is large
        // enough to keep `scale` and `offset` finite, however short the direction or far the origin.
        let (direction, size) = (rays.direction, rays.direction.abs());
        let least = size.max_component().mul_add(1e-18, 1e-37);
        let size = size.max(Vector::splat(rays.origin.abs().max_component().mul_add(1e-37, least)));
        let scale = Vector::new(
            1.0 / size.x.copysign(direction.x),
            1.0 / size.y.copysign(direction.y),
            1.0 / size.z.copysign(direction.z),
        );
        Self { scale, offset: -rays.origin * scale }
    }

    /// Where the ray's nibbles are in a node's order: four times a number whose bit `axis` is set
    /// if the ray runs down that axis.
    #[inline(always)]
    pub fn octant(&self) -> UInt<S> {
        let Vector { x, y, z } = self.scale;
        (x.to_bits() >> 31 << 2) | (y.to_bits() >> 31 << 3) | (z.to_bits() >> 31 << 4)
    }

    /// Where the rays may hit something within `bounds`.
    #[inline(always)]
    pub fn hits_box(&self, rays: &Rays<S>, padded_bounds: &Aabb) -> Mask<S> {
        let low = Vector::from(padded_bounds.min) * self.scale + self.offset;
        let high = Vector::from(padded_bounds.max) * self.scale + self.offset;
        let enter = low.min(high).max_component().max(rays.min_distance);
        let leave = low.max(high).min_component().min(rays.max_distance);
        enter.le(leave * SLACK)
            & self.offset.sum().is_finite()
            & rays.min_distance.lt(rays.max_distance)
    }
}

/// One ray, or the bounds of a packet of rays in one octant, ready for eight boxes at a time.
#[derive(Clone, Copy)]
pub(crate) struct TraversalRay<E: Simd> {
    /// For the boxes' lower and upper planes. A packet's give the least distance to the planes that
    /// it reaches first, and the greatest to the others.
    inverse: [InverseDirection<E>; 2],
    min_distance: Float<E>,
}

impl<E: Simd> TraversalRay<E> {
    /// For one ray, which is in every lane.
    #[inline(always)]
    pub fn ray(inverse: InverseDirection<E>, min_distance: Float<E>) -> Self {
        Self { inverse: [inverse; 2], min_distance }
    }

    /// For all rays of one octant whose origins and directions lie within these boxes.
    #[inline(always)]
    pub fn packet(origins: &Aabb, directions: &Aabb) -> Self {
        let lower = InverseDirection::of(&Rays::splat(&Ray::new(origins.max, directions.max)));
        let upper = InverseDirection::of(&Rays::splat(&Ray::new(origins.min, directions.min)));
        Self { inverse: [lower, upper], min_distance: Float::zero() }
    }

    /// The distance at which each box is entered, and a margin that is at least 0 where it is hit.
    #[inline(always)]
    pub fn test(&self, boxes: &Boxes, max_distance: Float<E>) -> (Float<E>, Float<E>) {
        let (lower, upper) = (self.distances(boxes, 0), self.distances(boxes, 1));
        // Picking the near planes by the ray's octant would cost more in loads than this does.
        let (enter, leave) = (lower.min(upper), lower.max(upper));
        let enter = enter.x.max(enter.y).max(enter.z.max(self.min_distance));
        let leave = leave.x.min(leave.y).min(leave.z.min(max_distance));
        (enter, leave.mul_add(SLACK, -enter))
    }

    #[inline(always)]
    fn distances(&self, [x, y, z]: &Boxes, side: usize) -> Vector<E> {
        let InverseDirection { scale, offset } = self.inverse[side];
        Vector::new(
            Float::load(&x[side]).mul_add(scale.x, offset.x),
            Float::load(&y[side]).mul_add(scale.y, offset.y),
            Float::load(&z[side]).mul_add(scale.z, offset.z),
        )
    }

    /// Its [`InverseDirection::octant`].
    #[inline(always)]
    pub(super) fn octant(&self) -> UInt<E> {
        self.inverse[0].octant()
    }
}
