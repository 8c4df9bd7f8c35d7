//! One ray through the whole world. It is in every lane, and the first lane holds the result.

use rayshoal_math::lanes::{Mask, Simd};

use super::World;
use crate::bvh::{InverseDirection, STOP, TraversalRay};
use crate::placement::MESH_TAG;
use crate::ray::{Filter, Hits, NONE, Rays};
use crate::shapes::Kind;

impl World {
    /// Also adds the nodes, leaves and shapes that were tested to `steps`.
    #[inline(always)]
    pub(super) fn trace_one<E: Simd, const CLOSEST: bool>(
        &self,
        ray: &Rays<E>,
        filter: Filter<'_>,
        steps: &mut u32,
    ) -> Hits<E> {
        let mut best = Hits::none(ray);
        if let Some(instance) = self.top_level.single_mesh {
            self.intersect_mesh::<E, CLOSEST>(instance, ray, filter, &mut best, steps);
            return best;
        }
        *steps += self.top_level.shapes.len() as u32;
        self.test_shapes::<E, CLOSEST>(ray, Mask::first(1), (filter, 0.into()), &mut best);
        for &instance in &self.top_level.meshes {
            self.intersect_instance::<E, CLOSEST>(instance, ray, filter, &mut best, steps);
        }
        if let Some(tlas) = &self.top_level.tlas
            && best.distance[0] > 0.0
        {
            let nodes = tlas.traverse::<E, CLOSEST>(
                &TraversalRay::ray(InverseDirection::of(ray), ray.min_distance),
                best.distance[0],
                u32::MAX,
                #[inline(always)]
                |instance, _| {
                    self.intersect_instance::<E, CLOSEST>(
                        instance as u32,
                        ray,
                        filter,
                        &mut best,
                        steps,
                    );
                    if CLOSEST || best.instance[0] == NONE { best.distance[0] } else { STOP }
                },
            );
            *steps += nodes;
        }
        best
    }

    #[inline(always)]
    fn intersect_instance<E: Simd, const CLOSEST: bool>(
        &self,
        instance: u32,
        ray: &Rays<E>,
        filter: Filter<'_>,
        best: &mut Hits<E>,
        steps: &mut u32,
    ) {
        let placement = self.placements.row::<E>(instance);
        if placement.tag[0] != MESH_TAG {
            *steps += 1;
            let span = Kind::from_tag(placement.tag[0]).span(&placement, ray);
            best.record_span::<CLOSEST>(
                ray,
                span,
                instance.into(),
                Mask::first(1),
                (filter, 0.into()),
            );
        } else {
            let local =
                placement.rays_to_local(&Rays { max_distance: best.distance[0].into(), ..*ray });
            self.intersect_mesh::<E, CLOSEST>(instance, &local, filter, best, steps);
        }
    }

    /// Traces a ray that is in a mesh's own space.
    #[inline(always)]
    fn intersect_mesh<E: Simd, const CLOSEST: bool>(
        &self,
        instance: u32,
        ray: &Rays<E>,
        filter: Filter<'_>,
        best: &mut Hits<E>,
        steps: &mut u32,
    ) {
        if ray.max_distance[0] > 0.0
            && let Some((distance, primitive)) =
                self.mesh(instance).trace_one::<E, CLOSEST>(ray, instance, filter, steps)
        {
            *best = Hits {
                distance: distance.into(),
                instance: instance.into(),
                primitive: primitive.into(),
            };
        }
    }
}
