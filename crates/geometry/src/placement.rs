//! Where each instance stands, in the form that ray tests read.

use rayshoal_math::lanes::{Baseline, Matrix, Simd, UInt, Vector};
use rayshoal_math::{DMat3, DVec3, Transform, lanewise};

use crate::ray::Rays;

/// The [`Placement::tag`] of no instance: zero, so that `or_zero` gives it to idle lanes.
const IDLE_TAG: u32 = 0;

/// The [`Placement::tag`] of a mesh. The kinds of shape follow it.
pub(crate) const MESH_TAG: u32 = IDLE_TAG + 1;

lanewise! {
    /// An instance's own coordinates, in which a point `p` is at `linear * (p - anchor)`.
    pub struct Placement<S> {
        /// For a sphere or ellipsoid, the map that makes it round.
        pub linear: Matrix<S>,
        /// A shape's point nearest the world's origin: working from there keeps the digits that a
        /// far-off centre would cost.
        pub anchor: Vector<S>,
        /// In the instance's coordinates, the way to the anchor from the shape's centre or first
        /// corner.
        pub extent: Vector<S>,
        /// Which ray test it takes.
        pub(crate) tag: UInt<S>,
        /// Three more numbers, for a shape that needs them.
        pub(crate) rest: Vector<S>,
    }
}

impl Placement<Baseline> {
    /// Without a tag.
    pub(crate) fn new(linear: DMat3, anchor: DVec3, extent: DVec3) -> Self {
        Self {
            linear: linear.into(),
            anchor: anchor.into(),
            extent: extent.into(),
            tag: IDLE_TAG.into(),
            rest: Vector::splat(0.0),
        }
    }

    pub(crate) fn of_mesh(transform: &Transform) -> Self {
        let placement =
            Self::new(transform.linear.inversed(), transform.translation, DVec3::zero());
        Self { tag: MESH_TAG.into(), ..placement }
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
}
