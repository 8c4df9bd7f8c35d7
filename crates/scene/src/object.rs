//! The things in a scene.

use std::sync::Arc;

use rayshoal_materials::Material;
use rayshoal_math::{DVec3, Transform};

use crate::check::{self, At, Checked, point, require};
use crate::shape::{CheckedModels, MeshInstance, Shape};

/// A shape, made of something, somewhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// Its form.
    pub shape: Shape,
    /// What it is made of. Only a mesh may have none, and then keeps its model's materials.
    pub material: Option<Arc<Material>>,
    /// From the shape's space to the world's.
    pub transform: Transform,
}

impl Shape {
    /// An object of this shape, where it stands.
    pub fn made_of(self, material: impl Into<Material>) -> Object {
        Object::new(self, Some(Arc::new(material.into())))
    }
}

impl Object {
    /// An object with no transform. Those that share one `Arc` are of the same material.
    pub fn new(shape: Shape, material: Option<Arc<Material>>) -> Self {
        Self { shape, material, transform: Transform::IDENTITY }
    }

    /// Applies `transform` after those that the object has already.
    #[must_use]
    pub fn transformed(self, transform: Transform) -> Self {
        Self { transform: self.transform.then(transform), ..self }
    }

    /// Its one material, or else its model's with the replacements made.
    pub fn materials(&self) -> Vec<&Arc<Material>> {
        let (None, Shape::Mesh(MeshInstance { model, materials, .. })) =
            (&self.material, &self.shape)
        else {
            return self.material.iter().collect();
        };
        let mut own: Vec<_> = model.materials.iter().map(|(_, own)| own).collect();
        for (index, replacement) in materials {
            if let Some(own) = own.get_mut(*index) {
                *own = replacement;
            }
        }
        own
    }

    /// The corners of a box in the shape's space, in the world's.
    pub(crate) fn placed_corners(&self, bounds: [DVec3; 2]) -> [DVec3; 8] {
        let corner =
            |bits: usize| [bounds[bits & 1].x, bounds[bits >> 1 & 1].y, bounds[bits >> 2].z];
        std::array::from_fn(|bits| self.transform.point(corner(bits)))
    }

    /// `checked` is a material that has passed already.
    pub(crate) fn check(
        &self,
        eye: DVec3,
        checked: Option<&Arc<Material>>,
        models: &mut CheckedModels,
    ) -> Checked {
        let bounds = self.shape.check(models).at("shape")?;
        match (&self.material, &self.shape) {
            (Some(own), _) if checked.is_some_and(|checked| Arc::ptr_eq(own, checked)) => {}
            (Some(own), _) => check::material(own).at("material")?,
            (None, Shape::Mesh(mesh)) => {
                require(
                    !mesh.model.materials.is_empty(),
                    "needs a `material`, as its model has none",
                )?;
            }
            (None, _) => require(false, "needs a `material`; only a mesh may go without")?,
        }
        if self.transform != Transform::IDENTITY {
            check::transform(&self.transform).at("transform")?;
            let near = self.placed_corners(bounds).into_iter().all(|corner| point(corner).is_ok());
            require(near, "takes the shape past the limit of 1e15").at("transform")?;
        }
        self.shape.check_placed(&self.transform, eye).at("shape")
    }
}
