//! Points of a mesh that no ray has found, such as its vertices and texels, as origins for rays.

use rayshoal_math::lanes::Baseline;
use rayshoal_math::{DVec3, Transform, narrow, widen};

use super::World;
use crate::aabb::Aabb;
use crate::error::Error;
use crate::mesh::Mesh;
use crate::ray::{Hit, Hits, InstanceId, Ray, Rays};

/// How far a point stays from its triangle's edges, in rounding errors. A ray starts one such error
/// above the triangle, so this clears the other face of a crease as sharp as 10 degrees.
const EDGE_MARGIN: f64 = 12.0;

/// Finds the points of one mesh instance by triangle and barycentrics, for bakers.
///
/// ```
/// use rayshoal_geometry::{InstanceId, Mesh, World};
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let world = World::from(Mesh::new(&positions, &[[0, 1, 2]])?);
/// let points = world.mesh_points(InstanceId::FIRST)?;
///
/// let texel = points.at(0, [0.25, 0.5]).expect("the triangle has an area");
/// assert_eq!((texel.position, texel.normal), ([0.25, 0.5, 0.0], [0.0, 0.0, 1.0]));
/// for vertex in points.corners(0).expect("the triangle has an area") {
///     assert!(!world.occluded(&vertex.spawn_to([3.0, 3.0, 3.0])));
/// }
/// # Ok::<(), rayshoal_geometry::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MeshPoints<'a> {
    world: &'a World,
    instance: InstanceId,
    mesh: &'a Mesh,
    transform: &'a Transform,
    /// By triangle, its `primitive` in [`Hits`].
    primitives: Vec<Option<u32>>,
}

impl World {
    /// Prepares to start rays from the vertices or texels of a mesh instance. It visits every
    /// triangle, so call it once and share the result between threads.
    ///
    /// # Errors
    ///
    /// If the instance was removed, or is not a mesh.
    pub fn mesh_points(&self, instance: InstanceId) -> Result<MeshPoints<'_>, Error> {
        let index = instance.index();
        let (Some(Some(mesh)), Some(Some(placed))) =
            (self.meshes.get(index), self.instances.get(index))
        else {
            return Err(Error::Instance(instance));
        };
        let (transform, primitives) = (&placed.transform, mesh.primitives());
        Ok(MeshPoints { world: self, instance, mesh, transform, primitives })
    }
}

impl MeshPoints<'_> {
    /// A point of a triangle, as a hit on its front at distance 0. Start rays from it with
    /// [`Hit::spawn`] or [`Hit::spawn_to`].
    ///
    /// A point that is on an edge, within rounding of one or outside the triangle is first moved
    /// just inside, where rays also clear the neighbouring triangles.
    ///
    /// `None` if there is no such triangle, it has no area, or a barycentric is not finite.
    pub fn at(&self, triangle: u32, barycentrics: [f32; 2]) -> Option<Hit> {
        let primitive = (*self.primitives.get(triangle as usize)?)?;
        let [u, v] = barycentrics.map(f64::from);
        if !(u + v).is_finite() {
            return None;
        }
        let local = self.mesh.triangle_at(primitive).1;
        let corners @ [a, b, c] = local.map(|corner| self.transform.point(widen(corner)));
        let hit_at =
            |weights: DVec3| self.hit(primitive, a * weights.x + b * weights.y + c * weights.z);

        let weights = DVec3::new(1.0 - u - v, u, v);
        let ray_offset = hit_at(inset(weights, corners, 0.0))?.ray_offset;
        // The offset covers rounding along this normal alone, and a neighbour has another normal.
        let rounding = f64::from(ray_offset) + self.rounding(&Aabb::around(local));
        hit_at(inset(weights, corners, EDGE_MARGIN * rounding))
    }

    /// The three vertices of a triangle, each as [`Self::at`] gives it.
    ///
    /// A vertex has no one normal, and no one side from which every ray is safe. To bake one,
    /// average over the corners of the triangles that share it.
    pub fn corners(&self, triangle: u32) -> Option<[Hit; 3]> {
        let [a, b, c] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|uv| self.at(triangle, uv));
        Some([a?, b?, c?])
    }

    /// How far rounding can move a point within some bounds of the mesh, in the world.
    fn rounding(&self, local: &Aabb) -> f64 {
        let Transform { linear, translation } = self.transform;
        let stretch = linear.cols.iter().map(DVec3::mag).fold(0.0, f64::max);
        (stretch * f64::from(local.max_abs()) + translation.mag()) * f64::from(f32::EPSILON)
    }

    fn hit(&self, primitive: u32, position: DVec3) -> Option<Hit> {
        let ray = Rays::<Baseline>::splat(&Ray::new(narrow(position), [0.0, 0.0, 1.0]));
        let hits = Hits {
            distance: 0.0.into(),
            instance: self.instance.0.into(),
            primitive: primitive.into(),
        };
        Some(Hit { front: true, ..self.world.complete_hit(&ray, &hits)? })
    }
}

/// The weights of a point that is at least `margin` inside each edge: those given, if they are.
/// A triangle that is too small for that gives about its incentre.
fn inset(weights: DVec3, [a, b, c]: [DVec3; 3], margin: f64) -> DVec3 {
    let sum = |v: DVec3| v.x + v.y + v.z;
    let edges = DVec3::new((c - b).mag(), (a - c).mag(), (b - a).mag());
    let per_area = margin / (b - a).cross(c - a).mag();
    let least = edges * per_area.min(0.99 / sum(edges));
    let excess = (weights - least).max_by_component(DVec3::zero());
    least + excess * ((1.0 - sum(least)) / sum(excess))
}
