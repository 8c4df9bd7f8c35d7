//! The watertight test of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
//!
//! Corners are sheared so that the ray becomes the z axis. Two triangles then agree on which side
//! of their shared edge it passes, so no ray slips between them.

use bytemuck::{Pod, Zeroable};
use rayshoal_math::lanes::{Float, Mask, Simd, UInt, Vector};
use rayshoal_math::{Vec3, lanewise, widen};

use crate::bvh::CacheLine;
use crate::ray::{Candidate, InstanceId, NONE, Rays};

/// One coordinate of the three corners of eight triangles.
type Rows = [[f32; 8]; 3];

/// Up to eight triangles. Unused slots have NaN corners, which no ray hits.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Leaf {
    /// Indexed by axis, then by corner.
    pub corners: [Rows; 3],
    /// The caller's numbers for the triangles.
    pub ids: [u32; 8],
}

impl Leaf {
    pub const LINES: usize = size_of::<Self>() / size_of::<CacheLine>();
    pub const EMPTY: Self = Self { corners: [[[f32::NAN; 8]; 3]; 3], ids: [NONE; 8] };

    #[inline(always)]
    pub fn triangle(&self, slot: usize) -> [[f32; 3]; 3] {
        let [x, y, z] = &self.corners;
        let corner = |i: usize| [x[i][slot], y[i][slot], z[i][slot]];
        [corner(0), corner(1), corner(2)]
    }

    #[inline]
    pub fn set_triangle(&mut self, slot: usize, corners: [[f32; 3]; 3]) {
        for (axis, rows) in self.corners.iter_mut().enumerate() {
            for (row, corner) in rows.iter_mut().zip(corners) {
                row[slot] = corner[axis];
            }
        }
    }

    /// The slots that hold a triangle which has an area.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        (0..8).filter(|&slot| !self.corners[0][0][slot].is_nan())
    }

    /// All eight triangles, with their axes in a ray's order.
    #[inline(always)]
    pub fn all<E: Simd>(&self, axes: &Axes) -> [Vector<E>; 3] {
        let [x, y, z] = axes.of(&self.corners);
        let mut corners = [Vector::splat(0.0); 3];
        for (i, corner) in corners.iter_mut().enumerate() {
            *corner = Vector::new(Float::load(&x[i]), Float::load(&y[i]), Float::load(&z[i]));
        }
        corners
    }

    /// One triangle in every lane, with its axes in a ray's order.
    #[inline(always)]
    pub fn one<S: Simd>(&self, slot: usize, axes: &Axes) -> [Vector<S>; 3] {
        let [x, y, z] = axes.of(&self.corners);
        let mut corners = [Vector::splat(0.0); 3];
        for (i, corner) in corners.iter_mut().enumerate() {
            *corner = Vector::new(x[i][slot], y[i][slot], z[i][slot]);
        }
        corners
    }
}

/// The axes, turned so that the one along which a ray mostly runs comes last. Each is kept as the
/// byte offset of its rows in a leaf.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(crate) struct Axes([u8; 3]);

impl Axes {
    #[inline(always)]
    pub const fn ending_in(main_axis: u32) -> Self {
        const X: u8 = 0;
        const Y: u8 = size_of::<Rows>() as u8;
        const Z: u8 = 2 * Y;
        const ALL: [Axes; 4] = [Axes([Y, Z, X]), Axes([Z, X, Y]), Axes([X, Y, Z]), Axes([X, Y, Z])];
        ALL[main_axis as usize % 4]
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn of<'a>(&self, corners: &'a [Rows; 3]) -> [&'a Rows; 3] {
        debug_assert!(
            self.0.iter().all(|&at| [0, 1, 2].map(|i| i * size_of::<Rows>()).contains(&at.into()))
        );
        // SAFETY: `ending_in` makes every offset that of one of the three.
        let rows = |i: usize| unsafe { &*corners.as_ptr().byte_add(self.0[i].into()) };
        [rows(0), rows(1), rows(2)]
    }
}

lanewise! {
    /// The map that takes a ray to the z axis, with the axes in the ray's order.
    pub(crate) struct Shear<S> {
        origin: Vector<S>,
        /// `-dx / dz`, `-dy / dz` and `1 / dz`.
        slope: Vector<S>,
    }
}

impl<S: Simd> Shear<S> {
    /// Each ray's shear, and its main axis for [`Axes::ending_in`].
    #[inline(always)]
    pub fn of(rays: &Rays<S>) -> (Self, UInt<S>) {
        let [along_x, along_y] = rays.direction.main_axis();
        let mut turned = [rays.origin, rays.direction];
        for v in &mut turned {
            *v = along_x
                .select(Vector::new(v.y, v.z, v.x), along_y.select(Vector::new(v.z, v.x, v.y), *v));
        }
        let [origin, direction] = turned;
        let slope = Vector::new(-direction.x, -direction.y, 1.0) * (1.0 / direction.z);
        (Self { origin, slope }, along_x.select(0.into(), along_y.select(1.into(), 2.into())))
    }

    #[inline(always)]
    fn apply(&self, corner: Vector<S>) -> Vector<S> {
        let p = corner - self.origin;
        Vector::new(self.slope.x.mul_add(p.z, p.x), self.slope.y.mul_add(p.z, p.y), p.z)
    }

    /// Where the ray's line crosses each triangle of a mesh that may be [vast](super::Mesh::vast).
    #[inline(always)]
    pub fn intersect(&self, corners: [Vector<S>; 3], is_vast: bool) -> TriangleHits<S> {
        let (a, b, c) = (self.apply(corners[0]), self.apply(corners[1]), self.apply(corners[2]));
        // Plain products would lose a thin triangle's distance, and rays would hit their own start.
        let weights = Vector::new(edge(c, b), edge(a, c), edge(b, a));
        let inside = weights.min_component().ge(0.0) | weights.max_component().le(0.0);
        let mut depth = weights.dot(Vector::new(a.z, b.z, c.z)) / weights.sum();
        if is_vast && inside.any() {
            let direction = Vector::new(-self.slope.x, -self.slope.y, 1.0);
            let exact = distances_to_planes(inside, &corners, self.origin, direction);
            depth = exact.is_finite().select(exact, depth);
        }
        let distance = depth * self.slope.z;
        TriangleHits { inside, distance, weights, corners: [a, b, c], heading: self.slope.z }
    }
}

/// How many times `direction` leads from `origin` to the plane of each triangle, found in `f64`.
#[inline(always)]
pub(crate) fn distances_to_planes<S: Simd>(
    lanes: Mask<S>,
    [a, b, c]: &[Vector<S>; 3],
    origin: Vector<S>,
    direction: Vector<S>,
) -> Float<S> {
    #[inline(never)]
    fn one(vectors: [Vec3; 5]) -> f32 {
        let [a, b, c, origin, direction] = vectors.map(widen);
        let normal = (b - a).cross(c - a);
        (normal.dot(a - origin) / normal.dot(direction)) as f32
    }
    let mut distances = Float::from(f32::NAN);
    for lane in lanes.lanes() {
        distances[lane] = one([a, b, c, &origin, &direction].map(|vector| vector.lane(lane)));
    }
    distances
}

/// Twice the area between the z axis and an edge, with an exact sign.
#[inline(always)]
fn edge<S: Simd>(from: Vector<S>, to: Vector<S>) -> Float<S> {
    Float::difference_of_products([from.x, to.y], [from.y, to.x])
}

/// The result of [`Shear::intersect`].
pub(crate) struct TriangleHits<S: Simd> {
    inside: Mask<S>,
    pub distance: Float<S>,
    weights: Vector<S>,
    corners: [Vector<S>; 3],
    heading: Float<S>,
}

impl<S: Simd> TriangleHits<S> {
    #[inline(always)]
    pub fn within(&self, min_distance: Float<S>, max_distance: Float<S>) -> Mask<S> {
        self.inside & self.distance.gt(min_distance) & self.distance.lt(max_distance)
    }

    /// The lanes of `hit` that `filter` accepts. `owner(lane)` gives ray, instance and primitive.
    #[inline(always)]
    pub fn filtered(
        &self,
        hit: Mask<S>,
        filter: &dyn Fn(&Candidate) -> bool,
        ids: UInt<S>,
        owner: impl Fn(usize) -> (usize, u32, u32),
    ) -> Mask<S> {
        let mut accepted = 0;
        for lane in hit.lanes() {
            let (ray, instance, primitive) = owner(lane);
            let weights = self.weights.lane(lane);
            let sum = weights.x + weights.y + weights.z;
            let on_edge = weights.as_array().contains(&0.0);
            let candidate = Candidate {
                ray,
                distance: self.distance[lane],
                front: (sum > 0.0) == (self.heading[lane] > 0.0),
                instance: InstanceId(instance),
                triangle: ids[lane],
                barycentrics: [weights.y / sum, weights.z / sum],
                primitive,
                is_duplicate: on_edge && !self.holds_origin(lane),
            };
            accepted |= u32::from(filter(&candidate)) << lane;
        }
        Mask::from_bits(accepted)
    }

    /// Decides exactly, as if the ray were moved by a hair, so that of the triangles around an edge
    /// or a corner just one is crossed. Products of two `f32`s are exact in `f64`.
    fn holds_origin(&self, lane: usize) -> bool {
        let [a, b, c] = self.corners.map(|p| (f64::from(p.x[lane]), f64::from(p.y[lane])));
        let side = |p: (f64, f64), q: (f64, f64)| {
            [p.0 * q.1 - p.1 * q.0, p.1 - q.1, q.0 - p.0]
                .into_iter()
                .find(|&v| v != 0.0)
                .map(|v| v > 0.0)
        };
        side(a, b) == side(b, c) && side(b, c) == side(c, a)
    }
}
