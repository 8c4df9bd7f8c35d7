//! Adding, moving and removing instances.

use std::sync::Arc;

use rayshoal_math::Transform;
use rayshoal_math::lanes::{Baseline, Lanewise};

use super::{Instance, TopLevel, World};
use crate::aabb::Aabb;
use crate::box_tree::bvh_over;
use crate::bvh::PrimRef;
use crate::error::Error;
use crate::limits::{MAX_COORDINATE, MAX_PRIMITIVES};
use crate::mesh::Mesh;
use crate::placement::Placement;
use crate::ray::InstanceId;
use crate::shapes::{Kind, Shape};

/// Up to this many instances need no BVH: a vector of rays is tested against each.
const FEW_SHAPES: usize = 20;
const FEW_MESHES: usize = 4;

/// Changes a [`World`]. A change that fails changes nothing.
#[derive(Debug)]
pub struct Editor<'a>(&'a mut World);

impl World {
    /// Makes changes, and then rebuilds the BVH over the instances, once. No mesh is rebuilt.
    pub fn edit<R>(&mut self, changes: impl FnOnce(&mut Editor<'_>) -> R) -> R {
        changes(&mut Editor(self))
    }

    fn build_top_level(&self) -> TopLevel {
        let mut top_level = TopLevel::default();
        for mesh in self.distinct_meshes() {
            top_level.mesh_depth = top_level.mesh_depth.max(mesh.bvh.depth());
            top_level.mesh_bytes += mesh.bvh.bytes();
        }
        let (mut shapes, mut meshes) = (Vec::new(), Vec::new());
        let tag_of = |id: u32| self.placements.row::<Baseline>(id).tag[0];
        let with_kind = |id: u32| (id, Kind::from_tag(tag_of(id)));
        for (id, instance) in (0..).zip(&self.instances) {
            let Some(instance) = instance else { continue };
            match instance.bounds {
                None => top_level.shapes.push(with_kind(id)),
                Some(bounds) if bounds.is_empty() => {}
                Some(bounds) => {
                    top_level.bounds = Some(bounds.union(&top_level.bounds.unwrap_or(bounds)));
                    let list = if instance.shape.is_some() { &mut shapes } else { &mut meshes };
                    list.push(PrimRef::new(&bounds, id));
                }
            }
        }
        if shapes.len() <= FEW_SHAPES {
            top_level.shapes.extend(shapes.drain(..).map(|prim_ref| with_kind(prim_ref.id())));
        }
        if meshes.len() <= FEW_MESHES {
            top_level.meshes.extend(meshes.drain(..).map(|prim_ref| prim_ref.id()));
        }
        shapes.append(&mut meshes);
        top_level.tlas = (!shapes.is_empty()).then(|| bvh_over(shapes));
        if let ([], &[only], None) = (&top_level.shapes[..], &top_level.meshes[..], &top_level.tlas)
        {
            let is_unmoved = self.instances[only as usize]
                .as_ref()
                .is_some_and(|own| own.transform == Transform::IDENTITY);
            top_level.single_mesh = is_unmoved.then_some(only);
        }
        top_level
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        self.0.top_level = self.0.build_top_level();
    }
}

impl Editor<'_> {
    /// Adds an instance of a mesh. Instances that are given clones of one mesh share its memory.
    ///
    /// # Errors
    ///
    /// If the transform cannot be undone or takes the mesh out of range, or the world is full.
    pub fn add_mesh(
        &mut self,
        mesh: impl Into<Arc<Mesh>>,
        transform: Transform,
    ) -> Result<InstanceId, Error> {
        self.add(None, Some(mesh.into()), transform)
    }

    /// Adds a shape.
    ///
    /// # Errors
    ///
    /// As [`Editor::add_mesh`], and if the shape's numbers make no shape.
    pub fn add_shape(&mut self, shape: Shape, transform: Transform) -> Result<InstanceId, Error> {
        shape.check()?;
        self.add(Some(shape), None, transform)
    }

    fn add(
        &mut self,
        shape: Option<Shape>,
        mesh: Option<Arc<Mesh>>,
        transform: Transform,
    ) -> Result<InstanceId, Error> {
        if self.0.instances.len() == MAX_PRIMITIVES {
            return Err(Error::TooMany(MAX_PRIMITIVES + 1));
        }
        let (instance, placement) = place(shape, mesh.as_deref(), transform)?;
        self.0.instances.push(Some(instance));
        self.0.meshes.push(mesh);
        Ok(InstanceId(self.0.placements.push(placement)))
    }

    /// Moves an instance.
    ///
    /// # Errors
    ///
    /// If it was removed, or the transform would be refused by [`Editor::add_mesh`].
    pub fn set_transform(&mut self, id: InstanceId, transform: Transform) -> Result<(), Error> {
        let shape = self.instance(id)?.shape;
        let (instance, placement) = place(shape, self.0.meshes[id.index()].as_deref(), transform)?;
        self.0.instances[id.index()] = Some(instance);
        self.0.placements.set(id.0, placement);
        Ok(())
    }

    /// Removes an instance. Its id is never used again.
    ///
    /// # Errors
    ///
    /// If it was removed before.
    pub fn remove(&mut self, id: InstanceId) -> Result<(), Error> {
        self.instance(id)?;
        (self.0.instances[id.index()], self.0.meshes[id.index()]) = (None, None);
        Ok(())
    }

    /// Calls [`Mesh::refit`] on an instance's mesh. A mesh that is shared is copied first, so
    /// other instances keep their form.
    ///
    /// # Errors
    ///
    /// As [`Mesh::refit`], and if the instance is no mesh or its transform takes the new
    /// positions out of range.
    pub fn refit(
        &mut self,
        id: InstanceId,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
    ) -> Result<(), Error> {
        let transform = self.instance(id)?.transform;
        let mesh = self.0.meshes[id.index()].as_mut().ok_or(Error::Instance(id))?;
        let in_range =
            positions.iter().copied().filter(|p| p.iter().all(|c| c.abs() <= Mesh::MAX_COORDINATE));
        // Twice the reach allows for the padding of the boxes that will be transformed.
        if 2.0 * Aabb::around(in_range).transformed(&transform).max_abs() > MAX_COORDINATE {
            return Err(Error::Transform);
        }
        Arc::make_mut(mesh).refit(positions, triangles)?;
        self.set_transform(id, transform)
    }

    fn instance(&self, id: InstanceId) -> Result<&Instance, Error> {
        self.0.instances.get(id.index()).and_then(Option::as_ref).ok_or(Error::Instance(id))
    }
}

fn place(
    shape: Option<Shape>,
    mesh: Option<&Mesh>,
    transform: Transform,
) -> Result<(Instance, Placement<Baseline>), Error> {
    transform.inverse().ok_or(Error::Transform)?;
    let (bounds, placement) = match &shape {
        Some(shape) => (shape.bounds(&transform), shape.placement(&transform)),
        None => {
            let boxes = mesh.into_iter().flat_map(|mesh| mesh.bvh.top_boxes());
            let bounds =
                boxes.fold(Aabb::EMPTY, |all, bounds| all.union(&bounds.transformed(&transform)));
            (Some(bounds), Placement::of_mesh(&transform))
        }
    };
    let fits_f32 =
        placement.words().iter().all(|word| f32::from_bits(word[0]).abs() <= MAX_COORDINATE);
    match bounds {
        Some(Aabb::EMPTY) => {}
        Some(bounds) if bounds.max_abs() > MAX_COORDINATE => return Err(Error::Transform),
        _ if !fits_f32 => return Err(Error::Transform),
        _ => {}
    }
    Ok((Instance { shape, transform, bounds }, placement))
}
