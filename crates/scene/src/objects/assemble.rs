//! From a description's objects to instances, materials and emitters.

use std::collections::HashMap;
use std::sync::Arc;

use rayshoal_geometry::{self as geometry, Editor, Mesh, World};
use rayshoal_materials::{Material, MaterialTable};
use rayshoal_math::lanes::Table;
use rayshoal_math::{DMat3, DVec3, Transform, narrow};

use super::detail::{Chart, Coat, Detail, Form, PLAIN_UVS};
use super::meshes::build_meshes;
use super::{NONE, Objects, Row};
use crate::BuildError;
use crate::description::{Model, Object, Shape};
use crate::lights::{Emitters, Owner};

impl Objects {
    /// Places the objects so that `eye` becomes the origin.
    pub(crate) fn new(objects: &[Object], eye: DVec3) -> Result<(Self, Emitters), BuildError> {
        let recenter = Transform::translate(-eye);
        let (loose, loose_origins) = loose_triangles(objects, recenter);
        let whole: Vec<_> = (0..)
            .zip(objects)
            .filter(|(_, object)| !matches!(object.shape, Shape::Triangle { .. }))
            .collect();
        let loose = loose_origins.first().map(|&number| (number, &loose, Transform::IDENTITY));
        let placed = whole
            .iter()
            .map(|&(number, object)| (number, object, object.transform.then(recenter)))
            .chain(loose);
        let mut assembly = Assembly {
            objects: Self {
                world: World::new(),
                palette: MaterialTable::default(),
                rows: Table::default(),
                origins: whole.iter().map(|&(number, _)| number).collect(),
                loose_origins,
                details: Vec::new(),
                has_cutouts: false,
            },
            meshes: build_meshes(placed.clone())?,
            materials: HashMap::new(),
            coats: HashMap::new(),
            emitters: Emitters::default(),
        };
        let mut world = World::new();
        world.edit(|editor| {
            placed.into_iter().try_for_each(|(number, object, transform)| {
                assembly.add(editor, object, transform).map_err(blame(number))
            })
        })?;
        Ok((Self { world, ..assembly.objects }, assembly.emitters))
    }
}

pub(super) fn blame(object: u32) -> impl Fn(geometry::Error) -> BuildError {
    move |cause| BuildError::Geometry { object: object as usize, cause }
}

/// All single triangles as one mesh, already in place, and the object that each was. In one tree
/// they are quick, and watertight where they share edges.
fn loose_triangles(objects: &[Object], recenter: Transform) -> (Object, Vec<u32>) {
    let (mut model, mut origins, mut materials) = (Model::default(), Vec::new(), HashMap::new());
    model.uvs.values = PLAIN_UVS.into();
    for (number, object) in (0..).zip(objects) {
        let (&Shape::Triangle { a, b, c }, Some(material)) = (&object.shape, &object.material)
        else {
            continue;
        };
        let (transform, first) = (object.transform.then(recenter), model.positions.len() as u32);
        let order = if transform.mirrors() { [0, 2, 1] } else { [0, 1, 2] };
        model.positions.extend([a, b, c].map(|p| <[f32; 3]>::from(narrow(transform.point(p)))));
        model.triangles.push(order.map(|corner| first + corner));
        model.uvs.indices.push(order);
        let slot = materials.entry(Arc::as_ptr(material)).or_insert_with(|| {
            model.materials.push((String::new(), Arc::clone(material)));
            model.materials.len() as u32 - 1
        });
        model.triangle_materials.push(*slot);
        origins.push(number);
    }
    let shape = Shape::Mesh { model: Arc::new(model), smooth: false, materials: Vec::new() };
    (Object { shape, material: None, transform: Transform::IDENTITY }, origins)
}

/// The corners of a refracting box, grown by a little more than rounding can move each face.
///
/// A ray that crosses two surfaces in one place meets only one of them. It would fall through the
/// floor under a glass box, or lose track of which glass it is in. Overlaps have no such trouble.
fn overlapping(min: DVec3, max: DVec3, transform: &Transform) -> [DVec3; 2] {
    let (mut corners, faces) = ([min, max], geometry::Shape::box_faces(min.into(), max.into()));
    for (face, [corner, u, v]) in faces.into_iter().enumerate() {
        let (axis, side) = (face / 2, face % 2);
        let [u, v] = [u, v].map(|edge| transform.vector(edge) / 2.0);
        let reach = (transform.point(corner) + u + v).abs() + u.abs() + v.abs();
        let across = transform.normal(DMat3::identity().cols[axis]).abs().dot(reach);
        // A face that is level with the camera has no reach, and must overlap too.
        let margin = f64::from(16.0 * f32::EPSILON) * across.max(1e-4 * (max - min)[axis]);
        corners[side][axis] += [-margin, margin][side];
    }
    corners
}

struct Assembly {
    objects: Objects,
    meshes: HashMap<*const Model, Arc<Mesh>>,
    /// The number of each in the palette.
    materials: HashMap<*const Material, u32>,
    coats: HashMap<(*const Model, Vec<u32>), Arc<Coat>>,
    emitters: Emitters,
}

impl Assembly {
    fn add(
        &mut self,
        world: &mut Editor<'_>,
        object: &Object,
        transform: Transform,
    ) -> Result<(), geometry::Error> {
        let shape = match object.shape {
            Shape::Sphere { center, radius } => {
                geometry::Shape::Sphere { center: center.into(), radius }
            }
            Shape::Plane { point, normal } => {
                geometry::Shape::Plane { point: point.into(), normal: normal.into() }
            }
            Shape::Box { min, max } => {
                let is_medium = object.material.as_ref().is_some_and(|it| it.is_medium());
                let [min, max] =
                    if is_medium { overlapping(min, max, &transform) } else { [min, max] };
                geometry::Shape::Box { min: min.into(), max: max.into() }
            }
            Shape::Parallelogram { corner, u, v } => {
                geometry::Shape::Parallelogram { corner: corner.into(), u: u.into(), v: v.into() }
            }
            Shape::Triangle { .. } => unreachable!("triangles were gathered into a mesh"),
            Shape::Mesh { ref model, smooth, ref materials } => {
                let coat = self.coat(model, object.material.as_ref(), materials);
                let transform = Transform::translate(model.origin).then(transform);
                return self.add_mesh(world, coat, smooth, transform);
            }
        };
        let material = object.material.as_ref().expect("the description was checked");
        let instance = world.add_shape(shape, transform)?.index() as u32;
        let number = self.number(material);
        let first_light = self.emitters.add_shape(
            &shape,
            &transform,
            Owner { instance, part: 0, number, material },
        );
        let detail = material.is_textured().then(|| {
            let object_from_world = transform.inverse().expect("the world took the transform");
            let chart = Chart { shape, world_from_object: transform, object_from_world };
            Detail { form: Form::Shape(Box::new(chart)), is_textured: true }
        });
        self.push_row(number, first_light, detail);
        Ok(())
    }

    fn add_mesh(
        &mut self,
        world: &mut Editor<'_>,
        coat: Arc<Coat>,
        smooth: bool,
        transform: Transform,
    ) -> Result<(), geometry::Error> {
        let model = &coat.model;
        let mesh = Arc::clone(&self.meshes[&Arc::as_ptr(model)]);
        let instance = world.add_mesh(mesh, transform)?.index() as u32;
        let materials = self.objects.palette.materials();
        let triangles = coat.glowing.iter().map(|&part| {
            let number = coat.material(part);
            let material = &materials[number as usize];
            (model.corners(part), Owner { instance, part, number, material })
        });
        let first_light = self.emitters.add_triangles(triangles, &transform);

        let smooth = smooth && !model.normals.indices.is_empty();
        let varies = smooth || coat.is_textured || coat.materials.len() > 1;
        let material = coat.materials.first().copied().unwrap_or_default();
        let detail = varies.then(|| {
            let size = transform.size();
            let axes = (transform.linear * (1.0 / size)).cols.map(narrow);
            let normal_axes =
                smooth.then(|| (transform.linear.inversed().transposed() * size).cols.map(narrow));
            Detail { is_textured: coat.is_textured, form: Form::Mesh { coat, axes, normal_axes } }
        });
        self.push_row(material, first_light, detail);
        Ok(())
    }

    fn push_row(&mut self, material: u32, first_light: Option<u32>, detail: Option<Detail>) {
        let number = if detail.is_some() { self.objects.details.len() as u32 } else { NONE };
        self.objects.details.extend(detail);
        let first_light = first_light.unwrap_or(NONE).into();
        self.objects.rows.push(Row {
            material: material.into(),
            first_light,
            detail: number.into(),
        });
    }

    /// The model under one material, or else under its own with some replaced.
    fn coat(
        &mut self,
        model: &Arc<Model>,
        all: Option<&Arc<Material>>,
        replaced: &[(usize, Arc<Material>)],
    ) -> Arc<Coat> {
        let chosen = match all {
            Some(material) => vec![material],
            None => {
                let mut own: Vec<_> = model.materials.iter().map(|(_, own)| own).collect();
                for (index, material) in replaced {
                    own[*index] = material;
                }
                own
            }
        };
        let materials: Vec<_> = chosen.iter().map(|material| self.number(material)).collect();
        let palette = self.objects.palette.materials();
        let coat = self.coats.entry((Arc::as_ptr(model), materials.clone())).or_insert_with(|| {
            let is_textured = chosen.iter().any(|material| material.is_textured());
            let mut coat =
                Coat { model: Arc::clone(model), materials, glowing: Vec::new(), is_textured };
            if chosen.iter().any(|material| material.emission().is_some()) {
                let glows = |&triangle: &u32| {
                    palette[coat.material(triangle) as usize].emission().is_some()
                };
                coat.glowing = (0..model.triangles.len() as u32).filter(glows).collect();
            }
            Arc::new(coat)
        });
        Arc::clone(coat)
    }

    fn number(&mut self, material: &Arc<Material>) -> u32 {
        *self.materials.entry(Arc::as_ptr(material)).or_insert_with(|| {
            self.objects.has_cutouts |= material.has_cutouts();
            self.objects.palette.add(material)
        })
    }
}
