//! Instances, and every query on them.

mod analytic;
pub(crate) mod edit;
pub(crate) mod mesh_points;
pub(crate) mod proximity;
mod queries;
mod single;
pub(crate) mod surface;
pub(crate) mod tracer;

use std::sync::Arc;

use rayshoal_math::Transform;
use rayshoal_math::lanes::{Baseline, Simd, SimdLevel, Table, UInt};

use crate::aabb::Aabb;
use crate::bvh::{Bvh, Statistics};
use crate::error::Error;
use crate::mesh::Mesh;
use crate::placement::Placement;
use crate::shapes::{Kind, Shape};

/// Meshes and shapes, each placed by an affine transform, ready for queries from any thread.
///
/// ```
/// use rayshoal_geometry::{Ray, Shape, Transform, World};
///
/// let mut world = World::new();
/// let ball = Shape::Sphere { center: [0.0; 3], radius: 1.0 };
/// let id = world.edit(|world| world.add_shape(ball, Transform::translate([0.0, 0.0, -3.0])))?;
///
/// let hit = world.intersect(&Ray::new([0.0, 0.0, 0.0], [0.0, 0.0, -1.0])).unwrap();
/// assert_eq!((hit.instance, hit.distance, hit.front), (id, 2.0, true));
/// # Ok::<(), rayshoal_geometry::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    /// By instance number, as are the next two. `None` once removed.
    instances: Vec<Option<Instance>>,
    meshes: Vec<Option<Arc<Mesh>>>,
    placements: Table<Placement<Baseline>>,
    top_level: TopLevel,
    level: SimdLevel,
}

#[derive(Clone, Debug)]
struct Instance {
    /// `None` for a mesh.
    shape: Option<Shape>,
    transform: Transform,
    /// `None` for an infinite shape.
    bounds: Option<Aabb>,
}

/// How queries find the instances. Each is in one of the first three fields.
#[derive(Clone, Debug, Default)]
struct TopLevel {
    /// Shapes that every ray is tested against, with their kinds.
    shapes: Vec<(u32, Kind)>,
    /// Likewise for meshes.
    meshes: Vec<u32>,
    /// The top-level BVH (TLAS), once there are too many to test them all.
    tlas: Option<Bvh>,
    /// Set if the world is just one mesh, untransformed: single rays then go straight into it.
    single_mesh: Option<u32>,
    bounds: Option<Aabb>,
    /// The depth of the deepest mesh, and the memory of all the different ones.
    mesh_depth: usize,
    mesh_bytes: usize,
}

impl World {
    /// An empty world. Fill it with [`World::edit`].
    pub fn new() -> Self {
        Self {
            instances: Vec::new(),
            meshes: Vec::new(),
            placements: Table::default(),
            top_level: TopLevel::default(),
            level: SimdLevel::best(),
        }
    }

    /// Holds ray queries to an instruction set, for tests and benchmarks.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.level = level;
    }

    /// A box around everything but infinite planes.
    pub fn bounds(&self) -> Aabb {
        self.top_level.bounds.unwrap_or(Aabb::EMPTY)
    }

    /// The shape of the BVH over the instances, if there are enough to need one, and the memory
    /// of the whole world, with each mesh counted once.
    pub fn statistics(&self) -> Statistics {
        let mut statistics = self.top_level.tlas.as_ref().map(Bvh::statistics).unwrap_or_default();
        let each = size_of::<Option<Instance>>()
            + size_of::<usize>()
            + size_of::<Placement<Baseline>>() / Baseline::LANES;
        statistics.bytes += self.top_level.mesh_bytes + self.instances.len() * each;
        statistics
    }

    /// Checks the BVH over the instances, and each mesh.
    ///
    /// # Errors
    ///
    /// Only through a bug in this crate.
    pub fn validate(&self) -> Result<(), Error> {
        if let Some(tlas) = &self.top_level.tlas {
            let bounds_of =
                |id: usize| self.instances[id].as_ref().and_then(|instance| instance.bounds);
            tlas.validate(|id, bounds| bounds_of(id).is_some_and(|own| bounds.contains(&own)))?;
        }
        self.distinct_meshes().try_for_each(Mesh::validate)
    }

    /// Where each lane's instance stands.
    ///
    /// # Panics
    ///
    /// If no instance was ever added.
    #[inline(always)]
    pub fn placements<S: Simd>(&self, instance: UInt<S>) -> Placement<S> {
        self.placements.rows(instance)
    }

    #[inline(always)]
    fn mesh(&self, instance: u32) -> &Mesh {
        self.meshes[instance as usize].as_deref().expect("only meshes are entered")
    }

    /// One mesh for each BVH.
    fn distinct_meshes(&self) -> impl Iterator<Item = &Mesh> {
        let mut seen = std::collections::HashSet::new();
        self.meshes
            .iter()
            .flatten()
            .filter(move |mesh| seen.insert(Arc::as_ptr(&mesh.bvh)))
            .map(Arc::as_ref)
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

/// A world of one mesh, where it is: [`InstanceId::FIRST`](crate::InstanceId::FIRST).
impl From<Mesh> for World {
    fn from(mesh: Mesh) -> Self {
        let mut world = Self::new();
        world
            .edit(|world| world.add_mesh(mesh, Transform::IDENTITY))
            .expect("any mesh fits untransformed");
        world
    }
}
