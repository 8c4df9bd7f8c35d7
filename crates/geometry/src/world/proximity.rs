//! Queries without rays: the nearest point, and what overlaps a box. They work in `f64` on the
//! transformed surfaces, so they hold under any transform.

use rayshoal_math::{Transform, narrow, widen};

use super::World;
use crate::aabb::Aabb;
use crate::primitive::{Polygon, Primitive};
use crate::ray::InstanceId;

/// The point of a surface that is nearest to some other point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// In world space.
    pub position: [f32; 3],
    /// From the point that was asked about.
    pub distance: f32,
    /// What it is on.
    pub instance: InstanceId,
    /// As in [`Hit`](crate::Hit).
    pub triangle: u32,
}

impl World {
    /// The nearest point of any surface, if one is within `max_distance`, which may be infinite.
    pub fn nearest_point(&self, point: impl Into<[f32; 3]>, max_distance: f32) -> Option<Nearest> {
        let (point, mut best) = (widen(point.into()), None);
        if !point.mag_sq().is_finite() {
            return None;
        }
        let measure = |bounds: &Aabb| bounds.distance_squared(point).sqrt();
        self.search(&measure, max_distance.into(), &mut |instance, triangle, primitive, limit| {
            let position = primitive.nearest(point);
            let distance = (position - point).mag();
            if distance <= limit {
                best = Some(Nearest {
                    position: narrow(position).into(),
                    distance: distance as f32,
                    instance,
                    triangle,
                });
            }
            limit.min(distance)
        });
        best
    }

    /// Replaces the contents of `found` with the instance and number of each triangle, face of a
    /// box or other shape whose surface touches `region`, in rising order.
    pub fn overlapping(&self, region: &Aabb, found: &mut Vec<(InstanceId, u32)>) {
        found.clear();
        if region.is_empty() {
            return;
        }
        // An endless box has no centre to work from.
        let limit = crate::limits::MAX_COORDINATE;
        let [min, max] =
            [region.min, region.max].map(|corner| widen(corner.map(|c| c.clamp(-limit, limit))));
        self.search(
            &|bounds| f64::from(!bounds.overlaps(region)),
            0.0,
            &mut |instance, triangle, primitive, limit| {
                if primitive.touches(min, max) {
                    found.push((instance, triangle));
                }
                limit
            },
        );
        // Spatial splits put a triangle in several leaves.
        found.sort_unstable();
        found.dedup();
    }

    /// Calls `visit(instance, triangle, primitive, limit)`, which gives the new limit, for each
    /// primitive in a box that `measure` puts within the limit.
    fn search(
        &self,
        measure: &impl Fn(&Aabb) -> f64,
        mut limit: f64,
        visit: &mut impl FnMut(InstanceId, u32, &dyn Primitive, f64) -> f64,
    ) {
        let mut search_instance =
            |id: usize, limit: f64| self.search_instance(id, measure, limit, visit);
        for &id in self.top_level.shapes.iter().map(|(id, _)| id).chain(&self.top_level.meshes) {
            limit = search_instance(id as usize, limit);
        }
        if let Some(tlas) = &self.top_level.tlas {
            tlas.search(measure, limit, &mut search_instance);
        }
    }

    /// [`Self::search`] within one instance. Gives the new limit.
    fn search_instance(
        &self,
        id: usize,
        measure: &impl Fn(&Aabb) -> f64,
        mut limit: f64,
        visit: &mut impl FnMut(InstanceId, u32, &dyn Primitive, f64) -> f64,
    ) -> f64 {
        let instance =
            self.instances[id].as_ref().expect("the top level holds no removed instance");
        let (transform, name) = (&instance.transform, InstanceId(id as u32));
        if let Some(shape) = &instance.shape {
            shape.for_each_primitive(transform, &mut |face, primitive| {
                limit = visit(name, face, primitive, limit)
            });
            return limit;
        }
        let (mesh, moved) = (self.mesh(name.0), *transform != Transform::IDENTITY);
        let measure = |bounds: &Aabb| {
            if moved { measure(&bounds.transformed(transform)) } else { measure(bounds) }
        };
        mesh.bvh.search(&measure, limit, &mut |leaf, mut limit| {
            for (triangle, corners) in mesh.triangles_in(leaf) {
                if measure(&Aabb::around(corners)) <= limit {
                    let primitive = Polygon(corners.map(|p| transform.point(widen(p))));
                    limit = visit(name, triangle, &primitive, limit);
                }
            }
            limit
        })
    }
}
