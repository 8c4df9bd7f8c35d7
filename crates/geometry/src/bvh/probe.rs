//! The box test.
#![allow(unsafe_code)]

use rayshoal_math::lanes::{Float, Mask, Simd, UInt, Vector};
use rayshoal_math::lanewise;

use super::tree::{Boxes, Node};
use crate::Aabb;
use crate::ray::Rays;

/// Covers the rounding that grows with distance. Padded boxes cover the rest.
pub(super) const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;

lanewise! {
    /// Rays in the form that box tests want: a plane at `x` is `x * scale + offset` away.
    pub(crate) struct Slopes<S> {
        pub scale: Vector<S>,
        pub offset: Vector<S>,
    }
}

impl<S: Simd> Slopes<S> {
    #[inline(always)]
    pub fn of(rays: &Rays<S>) -> Self {
        // A ray along an axis leans by a hair, so that no distance is NaN.
        let (direction, size) = (rays.direction, rays.direction.abs());
        let size = size.max(Vector::splat(size.max_component() * 1e-18));
        let scale = Vector::new(
            1.0 / size.x.copysign(direction.x),
            1.0 / size.y.copysign(direction.y),
            1.0 / size.z.copysign(direction.z),
        );
        Self { scale, offset: -rays.origin * scale }
    }

    /// Bit `axis` is set where the ray runs down that axis.
    #[inline(always)]
    pub fn octant(&self) -> UInt<S> {
        let Vector { x, y, z } = self.scale;
        (x.to_bits() >> 31) | (y.to_bits() >> 31 << 1) | (z.to_bits() >> 31 << 2)
    }

    /// Where the rays may hit something within `bounds`.
    #[inline(always)]
    pub fn reach(&self, rays: &Rays<S>, padded_bounds: &Aabb) -> Mask<S> {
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
pub(crate) struct Probe<'a, E: Simd> {
    /// Gives the least distance to a box's near planes.
    pub(super) near: Slopes<E>,
    /// Gives the greatest distance to its far planes.
    pub(super) far: Slopes<E>,
    pub(super) octant: &'a Octant,
    pub(super) min_distance: Float<E>,
}

/// What an octant of directions means for reading a node, worked out ahead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Octant {
    /// Byte offsets into [`Boxes`].
    near_rows: [u8; 3],
    far_rows: [u8; 3],
    order_shift: u32,
}

impl Octant {
    #[inline(always)]
    pub fn new(octant: u32) -> &'static Self {
        static ALL: [Octant; 8] = {
            let mut all = [Octant { near_rows: [0; 3], far_rows: [0; 3], order_shift: 0 }; 8];
            let mut i = 0;
            while i < 24 {
                let (octant, axis) = (i / 3, i % 3);
                let near = (64 * axis + 32 * (octant >> axis & 1)) as u8;
                (all[octant].near_rows[axis], all[octant].far_rows[axis]) = (near, near ^ 32);
                all[octant].order_shift = 4 * octant as u32;
                i += 1;
            }
            all
        };
        &ALL[octant as usize % 8]
    }
}

impl<'a, E: Simd> Probe<'a, E> {
    /// For one ray, which is in every lane.
    #[inline(always)]
    pub fn ray(slopes: Slopes<E>, min_distance: Float<E>) -> Self {
        Self::prepared(slopes, Octant::new(slopes.octant()[0]), min_distance)
    }

    #[inline(always)]
    pub(super) fn prepared(slopes: Slopes<E>, octant: &'a Octant, min_distance: Float<E>) -> Self {
        Self { near: slopes, far: slopes, octant, min_distance }
    }

    /// For all rays of one octant whose origins and directions lie within these boxes.
    #[inline(always)]
    pub fn packet(origins: &Aabb, directions: &Aabb) -> Self {
        let (mut near, mut far) = (
            crate::Ray::new(origins.max, directions.max),
            crate::Ray::new(origins.min, directions.min),
        );
        for axis in 0..3 {
            if directions.min[axis].is_sign_negative() {
                std::mem::swap(&mut near.origin[axis], &mut far.origin[axis]);
                std::mem::swap(&mut near.direction[axis], &mut far.direction[axis]);
            }
        }
        Self {
            far: Slopes::of(&Rays::splat(&far)),
            ..Self::ray(Slopes::of(&Rays::splat(&near)), Float::zero())
        }
    }

    /// The distance at which each box is entered, and a margin that is negative where it is missed.
    #[inline(always)]
    pub fn test(&self, boxes: &Boxes, max_distance: Float<E>) -> (Float<E>, Float<E>) {
        let enter = Self::distances(&self.near, boxes, &self.octant.near_rows);
        let leave = Self::distances(&self.far, boxes, &self.octant.far_rows);
        let enter = enter.x.max(enter.y).max(enter.z.max(self.min_distance));
        let leave = leave.x.min(leave.y).min(leave.z.min(max_distance));
        (enter, leave.mul_add(SLACK, -enter))
    }

    #[inline(always)]
    fn distances(slopes: &Slopes<E>, boxes: &Boxes, rows: &[u8; 3]) -> Vector<E> {
        let mut planes = [Float::zero(); 3];
        for axis in 0..3 {
            // SAFETY: `Octant::new` makes every offset that of one of the six rows.
            let row: &[f32; 8] =
                unsafe { &*std::ptr::from_ref(boxes).byte_add(rows[axis].into()).cast() };
            planes[axis] = Float::load(row);
        }
        Vector::new(
            planes[0].mul_add(slopes.scale.x, slopes.offset.x),
            planes[1].mul_add(slopes.scale.y, slopes.offset.y),
            planes[2].mul_add(slopes.scale.z, slopes.offset.z),
        )
    }

    /// A node's children, furthest first.
    #[inline(always)]
    pub(super) fn far_to_near(&self, node: &Node) -> UInt<E> {
        UInt::load(&node.order) >> UInt::from(self.octant.order_shift)
    }
}
