//! From a description's objects to instances, materials and emissive primitives.

use std::collections::HashMap;
use std::sync::Arc;

use rayshoal_geometry::{self as geometry, Editor, World};
use rayshoal_materials::Material;
use rayshoal_math::{DVec3, Transform, narrow};

use super::detail::{Chart, Detail, MaterialBinding, PLAIN_UVS, Surface};
use super::error::{BuildError, blame};
use super::lookup::{NONE, Objects, Row};
use super::meshes::Meshes;
use crate::model::Model;
use crate::object::Object;
use crate::shape::{Emitter, Form, MeshInstance, Shape};

/// An object that gives light.
pub(crate) struct EmissiveObject {
    pub instance: u32,
    /// Into render space.
    pub transform: Transform,
    pub parts: EmissiveParts,
}

pub(crate) enum EmissiveParts {
    /// An analytic shape's faces, and its material's number.
    Faces(Vec<Emitter>, u32),
    Triangles(Arc<MaterialBinding>),
}

impl Objects {
    /// Places checked objects so that `origin` becomes the origin, and lists those that emit.
    /// Meshes that `previous` has are not built again.
    pub(crate) fn new(
        objects: &[Object],
        origin: DVec3,
        previous: Option<&Self>,
    ) -> Result<(Self, Vec<EmissiveObject>), BuildError> {
        let (recenter, previous) = (Transform::translate(-origin), previous.map(|it| &it.meshes));
        let (loose_model, loose_origins) = loose_triangles(objects, recenter);
        let loose_model = match previous.and_then(|it| it.loose.as_ref()) {
            Some(old) if is_same(old, &loose_model) => Arc::clone(old),
            _ => Arc::new(loose_model),
        };
        let loose = MeshInstance { smooth: false, ..MeshInstance::new(Arc::clone(&loose_model)) };
        let loose = Object::new(Shape::Mesh(loose), None);
        let whole =
            (0..).zip(objects).filter(|(_, it)| !matches!(it.shape, Shape::Triangle { .. }));
        let placed = (whole.clone())
            .map(|(number, object)| (number, object, object.transform.then(recenter)))
            .chain(loose_origins.first().map(|&number| (number, &loose, Transform::IDENTITY)));
        let copies = placed.clone().filter_map(|(number, object, transform)| match &object.shape {
            Shape::Mesh(mesh) => Some((number, &mesh.model, transform)),
            _ => None,
        });
        let mut meshes = Meshes::new(copies, previous)?;
        meshes.loose = Some(loose_model);

        let origins = whole.map(|(number, _)| number).collect();
        let mut assembly = Assembly {
            objects: Self { origins, loose_origins, meshes, ..Self::default() },
            materials: HashMap::new(),
            is_textured: Vec::new(),
            bindings: HashMap::new(),
            emissive_triangles: HashMap::new(),
            emissive: Vec::new(),
        };
        let mut world = World::new();
        world.edit(|editor| {
            placed.into_iter().try_for_each(|(number, object, transform)| {
                assembly.add(editor, object, transform).map_err(blame(number))
            })
        })?;
        Ok((Self { world, ..assembly.objects }, assembly.emissive))
    }
}

/// All single triangles as one model, already in place, and the object that each was. In one BVH
/// they are quick, and watertight where they share edges.
fn loose_triangles(objects: &[Object], recenter: Transform) -> (Model, Vec<u32>) {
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
    (model, origins)
}

/// Whether two models of single triangles have the same corners and materials.
fn is_same(a: &Model, b: &Model) -> bool {
    let materials =
        |model: &Model| Vec::from_iter(model.materials.iter().map(|it| Arc::as_ptr(&it.1)));
    (&a.positions, &a.triangles, &a.triangle_materials)
        == (&b.positions, &b.triangles, &b.triangle_materials)
        && materials(a) == materials(b)
}

struct Assembly {
    objects: Objects,
    /// The number of each in the material table.
    materials: HashMap<*const Material, u32>,
    /// By those numbers.
    is_textured: Vec<bool>,
    bindings: HashMap<(*const Model, Vec<u32>), Arc<MaterialBinding>>,
    /// By a model, and by which of its materials emit.
    emissive_triangles: HashMap<(*const Model, Vec<bool>), Arc<[u32]>>,
    emissive: Vec<EmissiveObject>,
}

impl Assembly {
    fn add(
        &mut self,
        world: &mut Editor<'_>,
        object: &Object,
        transform: Transform,
    ) -> Result<(), geometry::Error> {
        let refracts = object.material.as_ref().is_some_and(|it| it.refracts());
        match object.shape.form(refracts, &transform) {
            Form::Analytic(shape) => self.add_shape(world, object, shape, transform),
            Form::Triangle => unreachable!("triangles were gathered into a mesh"),
            Form::Mesh(MeshInstance { model, smooth, materials: _ }) => {
                let binding = self.binding(model, &object.materials());
                self.add_mesh(
                    world,
                    binding,
                    *smooth,
                    Transform::translate(model.origin).then(transform),
                )
            }
        }
    }

    fn add_shape(
        &mut self,
        world: &mut Editor<'_>,
        object: &Object,
        shape: geometry::Shape,
        transform: Transform,
    ) -> Result<(), geometry::Error> {
        let material = object.material.as_ref().expect("the description was checked");
        let instance = world.add_shape(shape, transform)?.index() as u32;
        let number = self.number(material);
        if material.emission().is_some() {
            let parts = EmissiveParts::Faces(object.shape.emitters(material.has_cutouts()), number);
            self.emissive.push(EmissiveObject { instance, transform, parts });
        }
        let detail = self.is_textured[number as usize].then(|| {
            let object_from_world = transform.inverse().expect("the world took the transform");
            let chart = Chart { shape, world_from_object: transform, object_from_world };
            Detail { form: Surface::Shape(Box::new(chart)), is_textured: true }
        });
        self.push_row(number, detail);
        Ok(())
    }

    fn add_mesh(
        &mut self,
        world: &mut Editor<'_>,
        binding: Arc<MaterialBinding>,
        smooth: bool,
        transform: Transform,
    ) -> Result<(), geometry::Error> {
        let model = &binding.model;
        let instance = world.add_mesh(self.objects.meshes.of(model), transform)?.index() as u32;
        if !binding.emissive.is_empty() {
            let parts = EmissiveParts::Triangles(Arc::clone(&binding));
            self.emissive.push(EmissiveObject { instance, transform, parts });
        }

        let smooth = smooth && !model.normals.indices.is_empty();
        self.objects.has_smooth_meshes |= smooth;
        let varies = smooth || binding.is_textured || binding.materials.len() > 1;
        let material = binding.materials.first().copied().unwrap_or_default();
        let detail = varies.then(|| {
            let size = transform.size();
            let axes = (transform.linear * (1.0 / size)).cols.map(narrow);
            let normal_axes =
                smooth.then(|| (transform.linear.inversed().transposed() * size).cols.map(narrow));
            Detail {
                is_textured: binding.is_textured,
                form: Surface::Mesh {
                    binding,
                    axes,
                    normal_axes,
                    size: size as f32,
                    translation: narrow(transform.translation),
                },
            }
        });
        self.push_row(material, detail);
        Ok(())
    }

    fn push_row(&mut self, material: u32, detail: Option<Detail>) {
        let number = if detail.is_some() { self.objects.details.len() as u32 } else { NONE };
        self.objects.details.extend(detail);
        self.objects.rows.push(Row {
            material: material.into(),
            first_light: NONE.into(),
            detail: number.into(),
        });
    }

    /// The model under one material, or under one for each of its own.
    fn binding(&mut self, model: &Arc<Model>, chosen: &[&Arc<Material>]) -> Arc<MaterialBinding> {
        let materials: Vec<_> = chosen.iter().map(|material| self.number(material)).collect();
        let binding =
            self.bindings.entry((Arc::as_ptr(model), materials.clone())).or_insert_with(|| {
                let is_textured = materials.iter().any(|&number| self.is_textured[number as usize]);
                let mut binding = MaterialBinding {
                    model: Arc::clone(model),
                    materials,
                    emissive: Arc::default(),
                    is_textured,
                };
                let emits = Vec::from_iter(chosen.iter().map(|it| it.emission().is_some()));
                if emits.contains(&true) {
                    let known = self.emissive_triangles.entry((Arc::as_ptr(model), emits.clone()));
                    binding.emissive = Arc::clone(known.or_insert_with(|| {
                        let is_emissive =
                            |&it: &u32| emits.len() == 1 || emits[model.material_of(it)];
                        (0..model.triangles.len() as u32).filter(is_emissive).collect()
                    }));
                }
                Arc::new(binding)
            });
        Arc::clone(binding)
    }

    fn number(&mut self, material: &Arc<Material>) -> u32 {
        *self.materials.entry(Arc::as_ptr(material)).or_insert_with(|| {
            self.objects.has_cutouts |= material.has_cutouts();
            self.objects.has_filters |= material.substance.filter().is_some();
            self.objects.has_relief |= material.relief.is_some();
            self.is_textured.push(material.is_textured());
            self.objects.materials.add(material)
        })
    }
}
