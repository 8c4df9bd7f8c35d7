use rayshoal_math::lanes::{Kernel, Simd, SimdLevel};
use rayshoal_math::widen;

use crate::aabb::Aabb;
use crate::bvh::{
    Bvh, CacheLine, InverseDirection, LeafFormat, Preset, PrimRef, STOP, Statistics, TraversalRay,
};
use crate::error::Error;
use crate::limits;
use crate::ray::{Ray, Rays};

/// A BVH over your own boxes, for primitives that this crate cannot intersect itself.
///
/// ```
/// use rayshoal_geometry::{Aabb, BoxTree, Ray};
///
/// let heights = [3.0, 1.0, 2.0];
/// let tiles = heights.map(|z| Aabb { min: [-1.0, -1.0, z], max: [1.0, 1.0, z] });
/// let tree = BoxTree::new(&tiles)?;
/// let ray = Ray::new([0.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
/// assert_eq!(tree.intersect(&ray, |tile, _| Some(heights[tile])), Some((1, 1.0)));
/// # Ok::<(), rayshoal_geometry::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoxTree {
    bvh: Bvh,
    level: SimdLevel,
}

/// A leaf is one box, whose id is held in the reference to the leaf.
struct InNodeRefs;

impl LeafFormat for InNodeRefs {
    const CAPACITY: usize = 1;
    const LINES: usize = 0;

    fn write(&self, ids: &[u32], _: &mut [CacheLine], _: usize) -> usize {
        ids[0] as usize
    }

    fn triangle(&self, _: u32) -> Option<[[f32; 3]; 3]> {
        None
    }
}

/// A BVH whose leaves' numbers are the ids of `refs`.
pub(crate) fn bvh_over(refs: Vec<PrimRef>) -> Bvh {
    Bvh::build(refs, &InNodeRefs, Preset::QuickToBuild)
}

impl BoxTree {
    /// The most boxes in a tree, triangles in a mesh or instances in a world.
    pub const MAX_ITEMS: usize = limits::MAX_PRIMITIVES;

    /// The largest coordinate of a box, or of anything in a world.
    pub const MAX_COORDINATE: f32 = limits::MAX_COORDINATE;

    /// Builds the tree. Queries name a box by its place in `boxes`.
    ///
    /// # Errors
    ///
    /// If a box is NaN, inside out or too large, or there are too many. [`Aabb::EMPTY`] is ignored.
    pub fn new(boxes: &[Aabb]) -> Result<Self, Error> {
        if boxes.len() > Self::MAX_ITEMS {
            return Err(Error::TooMany(boxes.len()));
        }
        let used = boxes.iter().enumerate().filter(|(_, bounds)| **bounds != Aabb::EMPTY);
        let refs = used.map(|(id, bounds)| {
            match bounds.is_empty() || bounds.max_abs() > Self::MAX_COORDINATE {
                true => Err(Error::Box(id)),
                false => Ok(PrimRef::new(bounds, id as u32)),
            }
        });
        Ok(Self { bvh: bvh_over(refs.collect::<Result<_, _>>()?), level: SimdLevel::best() })
    }

    /// Holds ray queries to an instruction set, for tests and benchmarks.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.level = level;
    }

    /// The primitive that the ray hits first, and the distance.
    ///
    /// `test(id, ray)` is called for each primitive whose box the ray may hit, and gives the
    /// distance to the primitive if it is hit. Its ray ends at the closest hit so far; distances
    /// outside the ray's range are ignored.
    pub fn intersect(
        &self,
        ray: &Ray,
        mut test: impl FnMut(usize, &Ray) -> Option<f32>,
    ) -> Option<(usize, f32)> {
        let mut best = None;
        self.traverse(ray, &mut |id, max_distance| match test(id, &Ray { max_distance, ..*ray }) {
            Some(distance) if distance > ray.min_distance.max(0.0) && distance < max_distance => {
                best = Some((id, distance));
                distance
            }
            _ => max_distance,
        });
        best
    }

    /// Whether `blocks(id)` is true for any primitive whose box the ray may hit.
    pub fn occluded(&self, ray: &Ray, mut blocks: impl FnMut(usize) -> bool) -> bool {
        let mut blocked = false;
        self.traverse(ray, &mut |id, max_distance| {
            blocked = blocks(id);
            if blocked { STOP } else { max_distance }
        });
        blocked
    }

    fn traverse(&self, ray: &Ray, visit: &mut dyn FnMut(usize, f32) -> f32) {
        struct Traverse<'a>(&'a Bvh, &'a Ray, &'a mut dyn FnMut(usize, f32) -> f32);
        impl Kernel for Traverse<'_> {
            type Output = ();
            #[inline(always)]
            fn run<S: Simd>(self) {
                let Self(bvh, ray, visit) = self;
                let ray = Rays::<S::Eight>::splat(ray);
                if ray.max_distance[0] > 0.0 {
                    let traversal_ray =
                        TraversalRay::ray(InverseDirection::of(&ray), ray.min_distance);
                    bvh.traverse::<_, true>(&traversal_ray, ray.max_distance[0], u32::MAX, visit);
                }
            }
        }
        self.level.run(Traverse(&self.bvh, ray, visit));
    }

    /// Calls `visit` for each box that overlaps `region`, or misses it by a rounding error.
    pub fn overlapping(&self, region: &Aabb, mut visit: impl FnMut(usize)) {
        self.bvh.search(&|bounds| f64::from(!bounds.overlaps(region)), 0.0, &mut |id, limit| {
            visit(id);
            limit
        });
    }

    /// The primitive nearest to `point` within `max_distance`, and how far it is. `distance(id)`
    /// measures one primitive, which must lie within its box.
    pub fn nearest(
        &self,
        point: [f32; 3],
        max_distance: f32,
        mut distance: impl FnMut(usize) -> f32,
    ) -> Option<(usize, f32)> {
        let (point, mut best) = (widen(point), None);
        let measure = |bounds: &Aabb| bounds.distance_squared(point).sqrt();
        self.bvh.search(&measure, max_distance.into(), &mut |id, limit| {
            let distance = distance(id);
            if f64::from(distance) <= limit {
                best = Some((id, distance));
            }
            limit.min(distance.into())
        });
        best
    }

    /// The shape and size of the tree.
    pub fn statistics(&self) -> Statistics {
        self.bvh.statistics()
    }
}
