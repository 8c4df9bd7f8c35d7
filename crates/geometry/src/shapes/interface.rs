//! What an analytic shape must supply.

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, UInt, Vector};
use rayshoal_math::{DVec3, Transform, lanewise};

use crate::aabb::Aabb;
use crate::placement::Placement;
use crate::primitive::Primitive;
use crate::ray::Rays;

/// One shape, in `f64` and in its own space. `transform` takes it into the world.
pub(super) trait Analytic {
    /// Fails with the rule that its numbers break.
    fn check(&self) -> Result<(), &'static str>;

    /// A box around it in the world: empty if it has no area, and `None` if it is infinite.
    fn bounds(&self, transform: &Transform) -> Option<Aabb>;

    /// All that its [`Intersect`] will know of it.
    fn placement(&self, transform: &Transform) -> Placement<Baseline>;

    /// Calls `visit(face, primitive)` for each face in the world, for nearest points and overlaps.
    fn for_each_primitive(&self, transform: &Transform, visit: &mut dyn FnMut(u32, &dyn Primitive));

    /// Texture coordinates, and the directions in which they rise.
    fn uv(&self, point: DVec3) -> ([f32; 2], [DVec3; 2]);
}

/// The ray test of one kind of shape, with a shape and a ray in each lane.
///
/// Mark both functions `#[inline(always)]`. Lanes of other kinds may hold anything.
pub(super) trait Intersect {
    /// Where the lines of world rays enter and leave the shapes.
    fn span<S: Simd>(placement: &Placement<S>, rays: &Rays<S>) -> Span<S>;

    /// The surface at the hits in `lanes`. It may move those hits nearer to the surface.
    fn tangent_plane<S: Simd>(at: &mut HitPoints<'_, S>, lanes: Mask<S>) -> TangentPlane<S>;
}

/// For [`Analytic::check`].
pub(super) fn are_finite(vectors: &[DVec3]) -> bool {
    vectors.iter().flat_map(DVec3::as_array).all(|c| c.is_finite())
}

/// The distances at which a ray's line hits a shape's front and its back. NaN stands for a miss.
#[derive(Clone, Copy)]
pub(crate) struct Span<S: Simd> {
    pub enter: Float<S>,
    pub leave: Float<S>,
}

impl<S: Simd> Span<S> {
    /// Through a solid.
    #[inline(always)]
    pub(super) fn solid(is_hit: Mask<S>, enter: Float<S>, leave: Float<S>) -> Self {
        Self {
            enter: is_hit.select(enter, f32::NAN.into()),
            leave: is_hit.select(leave, f32::NAN.into()),
        }
    }

    /// Through a flat shape, which is hit once: on its front or on its back.
    #[inline(always)]
    pub(super) fn flat(is_hit: Mask<S>, distance: Float<S>, front: Mask<S>) -> Self {
        Self {
            enter: (is_hit & front).select(distance, f32::NAN.into()),
            leave: (is_hit & !front).select(distance, f32::NAN.into()),
        }
    }
}

/// Where rays hit, before the points are projected onto their surfaces.
pub(crate) struct HitPoints<'a, S: Simd> {
    pub placement: &'a Placement<S>,
    /// In world space, as is `position`.
    pub rays: &'a Rays<S>,
    pub position: Vector<S>,
    /// `position` in the instance's own coordinates.
    pub local: Vector<S>,
    /// Whether the hit is [`Span::enter`].
    pub enters: Mask<S>,
}

lanewise! {
    /// A surface near a hit, as the equation `gradient . (x - local) + residual = 0` in the
    /// instance's own coordinates.
    pub(crate) struct TangentPlane<S> {
        /// Points to the front, and has any length.
        pub gradient: Vector<S>,
        pub residual: Float<S>,
        /// The size of the terms that the ray test adds up, in the units of `residual`. The ray
        /// offset grows with it.
        pub magnitude: Float<S>,
        /// As in [`Hit`](crate::Hit).
        pub triangle: UInt<S>,
        pub barycentrics: [Float<S>; 2],
    }
}

impl<S: Simd> TangentPlane<S> {
    /// The plane `z = 0`, with its front towards +z.
    #[inline(always)]
    pub fn flat(local: Vector<S>) -> Self {
        Self { gradient: Vector::new(0.0, 0.0, 1.0), residual: local.z, ..Self::zeroed() }
    }
}
