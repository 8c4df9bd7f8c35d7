//! One ray against eight triangles, and through a whole mesh.

use rayshoal_math::lanes::{Float, Simd, UInt};

use super::triangle::{Axes, Leaf, Shear};
use super::{Mesh, primitive};
use crate::bvh::{InverseDirection, STOP, TraversalRay};
use crate::ray::{Filter, NONE, Rays};

/// One ray, as the leaves of one instance see it.
pub(super) struct LeafRay<'a, E: Simd> {
    pub shear: Shear<E>,
    pub axes: &'a Axes,
    pub min_distance: f32,
    pub is_vast: bool,
    pub filter: Filter<'a>,
    /// The ray's number and the instance, for the filter.
    pub owner: (usize, u32),
}

impl<E: Simd> LeafRay<'_, E> {
    /// The distance to each triangle of the leaf at `line`, or infinity where it does not count.
    #[inline(always)]
    pub fn test(&self, leaf: &Leaf, line: usize, max_distance: f32) -> Float<E> {
        let candidates = self.shear.intersect(leaf.all(self.axes), self.is_vast);
        let mut hit = candidates.within(self.min_distance.into(), max_distance.into());
        if let Some(filter) = self.filter {
            let (ray, instance) = self.owner;
            hit = candidates.filtered(hit, filter, UInt::load(&leaf.ids), |slot| {
                (ray, instance, primitive(line, slot))
            });
        }
        hit.select(candidates.distance, f32::INFINITY.into())
    }
}

/// The distance and primitive of the nearest of a leaf's hits. With `CLOSEST` off, zeros.
#[inline(always)]
pub(super) fn nearest<E: Simd, const CLOSEST: bool>(
    distances: Float<E>,
    line: usize,
) -> (f32, u32) {
    if !CLOSEST {
        return (0.0, 0);
    }
    let nearest = distances.min_lane();
    (nearest, primitive(line, distances.eq(nearest).bits().trailing_zeros() as usize))
}

impl Mesh {
    /// Traces the ray that is in every lane. Gives the distance and primitive of a hit, and adds
    /// the nodes and leaves visited to `steps`.
    #[inline(always)]
    pub(crate) fn trace_one<E: Simd, const CLOSEST: bool>(
        &self,
        ray: &Rays<E>,
        instance: u32,
        filter: Filter<'_>,
        steps: &mut u32,
    ) -> Option<(f32, u32)> {
        // Two copies, so that the usual one has no call in its loop.
        match self.is_vast {
            false => self.traverse_one::<E, CLOSEST, false>(ray, instance, filter, steps),
            true => E::enter(
                #[inline(always)]
                || self.traverse_one::<E, CLOSEST, true>(ray, instance, filter, steps),
            ),
        }
    }

    #[inline(always)]
    fn traverse_one<E: Simd, const CLOSEST: bool, const VAST: bool>(
        &self,
        ray: &Rays<E>,
        instance: u32,
        filter: Filter<'_>,
        steps: &mut u32,
    ) -> Option<(f32, u32)> {
        let (shear, main_axis) = Shear::of(ray);
        let (axes, min_distance) = (&Axes::ending_in(main_axis[0]), ray.min_distance[0]);
        let leaf_ray =
            LeafRay { shear, axes, min_distance, is_vast: VAST, filter, owner: (0, instance) };
        let traversal_ray = TraversalRay::ray(InverseDirection::of(ray), ray.min_distance);
        let (mut found, mut distance, mut leaves) = (NONE, 0.0, 0);
        *steps += self.bvh.traverse::<E, CLOSEST>(
            &traversal_ray,
            ray.max_distance[0],
            u32::MAX,
            #[inline(always)]
            |line, max_distance| {
                leaves += 1;
                let distances = leaf_ray.test(self.leaf(line), line, max_distance);
                if !distances.lt(f32::INFINITY).any() {
                    return max_distance;
                }
                (distance, found) = nearest::<E, CLOSEST>(distances, line);
                if CLOSEST { distance } else { STOP }
            },
        );
        *steps += leaves;
        (found != NONE).then_some((distance, found))
    }
}
