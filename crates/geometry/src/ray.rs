//! What goes into a query and what comes out, one at a time and in lanes.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, UInt, Vector};
use rayshoal_math::lanewise;

/// The points `origin + t * direction`, for `t` strictly between `min_distance` and `max_distance`.
///
/// Distances count in lengths of `direction`, which need not be 1. A ray whose direction is zero,
/// or that holds a NaN, hits nothing.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: [f32; 3],
    /// Where it goes.
    pub direction: [f32; 3],
    /// Hits must be further than this. A negative value counts as 0.
    pub min_distance: f32,
    /// Hits must be nearer than this.
    pub max_distance: f32,
}

impl Ray {
    /// A ray without end.
    #[inline]
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>) -> Self {
        let (origin, direction) = (origin.into(), direction.into());
        Self { origin, direction, min_distance: 0.0, max_distance: f32::INFINITY }
    }

    /// The segment between two points. Its distances run from 0 to 1.
    #[inline]
    pub fn between(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self::new(from, from_fn(|i| to[i] - from[i])).within(0.0..1.0)
    }

    /// The part of this ray in a range of distances.
    #[inline]
    #[must_use]
    pub fn within(self, distances: Range<f32>) -> Self {
        Self { min_distance: distances.start, max_distance: distances.end, ..self }
    }

    /// The point at a distance.
    #[inline]
    pub fn at(&self, distance: f32) -> [f32; 3] {
        from_fn(|i| self.origin[i] + distance * self.direction[i])
    }
}

/// Names an instance in a [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub(crate) u32);

impl InstanceId {
    /// The one instance of a world that was made from a mesh, and the first of any other.
    pub const FIRST: Self = Self(0);

    /// How many instances were added before this one. Numbers are never used again.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a ray hit a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Along the ray, in lengths of its direction.
    pub distance: f32,
    /// The point, in world space.
    pub position: [f32; 3],
    /// The surface's own unit normal in world space, on its front, whichever side the ray hit.
    pub normal: [f32; 3],
    /// Whether the ray hit the front: a solid's outside, or the side from which a triangle's
    /// corners run anticlockwise.
    pub front: bool,
    /// What was hit.
    pub instance: InstanceId,
    /// The triangle's place in the list that the mesh was made from. For a box it is the face, in
    /// the order -x, +x, -y, +y, -z, +z, and for other shapes 0.
    pub triangle: u32,
    /// The weights of the triangle's second and third corners, or of a parallelogram's `u` and
    /// `v`. For other shapes, zeros.
    pub barycentrics: [f32; 2],
    pub(crate) ray_offset: f32,
}

impl Hit {
    /// A ray that leaves this point, on either side, and cannot hit it again through rounding.
    #[inline]
    pub fn spawn(&self, direction: impl Into<[f32; 3]>) -> Ray {
        let direction = direction.into();
        let normal = Vector::<Baseline>::from(self.normal);
        let offset = Float::from(self.ray_offset).copysign(normal.dot(direction.into()));
        let origin = normal.mul_add(offset, self.position.into());
        Ray::new(origin.lane(0), direction)
    }

    /// The segment from this point to `target`, for asking whether they see each other.
    #[inline]
    pub fn spawn_to(&self, target: impl Into<[f32; 3]>) -> Ray {
        let target = target.into();
        Ray::between(self.spawn(Ray::between(self.position, target).direction).origin, target)
    }
}

/// A surface that a ray crosses, offered to a filter. The fields mean what [`Hit`]'s do.
///
/// Candidates come in no order, and one may be offered twice.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Candidate {
    /// The ray's place in its batch.
    pub ray: usize,
    pub distance: f32,
    pub front: bool,
    pub instance: InstanceId,
    pub triangle: u32,
    /// Like `triangle`, zero for all but meshes.
    pub barycentrics: [f32; 2],
    pub(crate) primitive: u32,
    /// The ray runs exactly through an edge or corner that counts as another triangle's.
    pub(crate) is_duplicate: bool,
}

/// Says which candidates count as hits. `None` accepts all, at no cost.
pub type Filter<'a> = Option<&'a dyn Fn(&Candidate) -> bool>;

lanewise! {
    /// A [`Ray`] in each lane.
    #[allow(missing_docs)]
    pub struct Rays<S> {
        pub origin: Vector<S>,
        pub direction: Vector<S>,
        pub min_distance: Float<S>,
        pub max_distance: Float<S>,
    }

    /// What traversal records. [`World::surfaces`](crate::World::surfaces) has the rest.
    pub struct Hits<S> {
        /// The ray's `max_distance` where it missed.
        pub distance: Float<S>,
        /// [`InstanceId::index`], or `u32::MAX` for a miss.
        pub instance: UInt<S>,
        /// A triangle's slot in its BVH. For a shape, 0 where the ray enters and 1 where it leaves.
        pub(crate) primitive: UInt<S>,
    }
}

/// No instance, or no triangle.
pub(crate) const NONE: u32 = u32::MAX;

impl<S: Simd> Rays<S> {
    /// Rays that end at `max_distance`, which may be infinite.
    #[inline(always)]
    pub fn new(origin: Vector<S>, direction: Vector<S>, max_distance: impl Into<Float<S>>) -> Self {
        Self { origin, direction, min_distance: Float::zero(), max_distance: max_distance.into() }
    }

    /// The first rays of a slice that is not empty. The last one fills any lanes that are left.
    #[inline(always)]
    pub(crate) fn load(rays: &[Ray]) -> Self {
        Self::gather(bytemuck::cast_slice(rays), UInt::lane_numbers() << 3).checked()
    }

    /// One ray in every lane.
    #[inline(always)]
    pub(crate) fn splat(ray: &Ray) -> Self {
        let (origin, direction) = (ray.origin.into(), ray.direction.into());
        let (min_distance, max_distance) = (ray.min_distance.into(), ray.max_distance.into());
        Self { origin, direction, min_distance, max_distance }.checked()
    }

    /// With no negative start, and with an empty range where the ray makes no sense.
    #[inline(always)]
    fn checked(self) -> Self {
        let length = self.direction.abs().sum();
        let is_valid = length.gt(0.0)
            & (length + self.origin.abs().sum()).is_finite()
            & self.min_distance.lt(self.max_distance);
        Self {
            min_distance: self.min_distance.gt(0.0).or_zero(self.min_distance),
            max_distance: is_valid.or_zero(self.max_distance),
            // A NaN would spoil the bounds of a packet for its neighbours.
            origin: is_valid.or_zero(self.origin),
            direction: is_valid.select(self.direction, Vector::splat(1.0)),
        }
    }

    /// Where `distance` lies within the ray's range.
    #[inline(always)]
    pub(crate) fn covers(&self, distance: Float<S>) -> Mask<S> {
        distance.gt(self.min_distance) & distance.lt(self.max_distance)
    }
}

impl<S: Simd> AsRef<Self> for Rays<S> {
    #[inline(always)]
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<S: Simd> Hits<S> {
    #[inline(always)]
    pub(crate) fn none(rays: &Rays<S>) -> Self {
        Self { distance: rays.max_distance, instance: NONE.into(), primitive: 0.into() }
    }

    /// Where the ray hit something.
    #[inline(always)]
    pub fn found(&self) -> Mask<S> {
        !self.instance.eq(NONE)
    }

    #[inline(always)]
    pub(crate) fn set_lane(&mut self, lane: usize, distance: f32, instance: u32, primitive: u32) {
        (self.distance[lane], self.instance[lane], self.primitive[lane]) =
            (distance, instance, primitive);
    }
}
