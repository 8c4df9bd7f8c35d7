//! What a scene is, as plain data: the readers produce it, and a program can write it directly.

use std::sync::Arc;

pub use rayshoal_materials::MAX_RADIANCE;
use rayshoal_materials::Material;
use rayshoal_math::DVec3;
pub use rayshoal_math::sequence::Sampler;

pub use crate::camera::Camera;
use crate::check::{At, Checked};
pub use crate::check::{Flaw, MAX_COORDINATE};
pub use crate::lights::Sky;
pub use crate::lights::punctual::*;
use crate::model::bounds_of;
pub use crate::model::{Corners, Model};
pub use crate::object::Object;
pub use crate::settings::{
    ImageSettings, Integrator, MAX_DEPTH, MAX_GATHER, MAX_SAMPLES, PathOptions, Roulette,
    WhittedOptions,
};
use crate::shape::CheckedModels;
pub use crate::shape::{MeshInstance, Shape};

/// A whole scene. Space is right-handed and colours are linear.
///
/// ```
/// use rayshoal_materials::Substance;
/// use rayshoal_scene::description::{Camera, Description, Light, Shape};
///
/// let clay = Substance::Diffuse { albedo: 0.6.into() };
/// let copper = Substance::Metal { f0: [0.95, 0.64, 0.54].into() };
/// let scene = Description::new(Camera::new([0.0, 1.0, 4.0], [0.0, 1.0, 0.0], 40.0))
///     .with_light(Light::sun([-1.0, -2.0, -1.0], 3.0))
///     .with(Shape::plane([0.0; 3], [0.0, 1.0, 0.0]).made_of(clay))
///     .with(Shape::sphere([0.0, 1.0, 0.0], 1.0).made_of(copper));
/// assert!(scene.check().is_ok());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Description {
    /// Where the picture is taken from.
    pub camera: Camera,
    /// The picture's size, samples and view transform.
    pub image: ImageSettings,
    /// How light is followed.
    pub integrator: Integrator,
    /// What rays see when they leave.
    pub sky: Sky,
    /// The punctual lights. An area light is an object of an emissive material.
    pub lights: Vec<Light>,
    /// The things in the scene.
    pub objects: Vec<Object>,
    /// The materials that a scene file names. Objects hold their own, so these serve only to list.
    pub materials: Vec<(String, Arc<Material>)>,
}

impl Description {
    /// An empty scene under a black sky.
    pub fn new(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }

    /// Adds an object.
    #[must_use]
    pub fn with(mut self, object: Object) -> Self {
        self.objects.push(object);
        self
    }

    /// Adds a light.
    #[must_use]
    pub fn with_light(mut self, light: Light) -> Self {
        self.lights.push(light);
        self
    }

    /// Whether it is path traced with no light, and so renders black.
    pub fn is_dark(&self) -> bool {
        matches!(self.integrator, Integrator::Path(_)) && !self.has_light()
    }

    /// Whether anything gives light: the sky, a light or an emissive object.
    pub fn has_light(&self) -> bool {
        let emits = |object: &Object| object.materials().iter().any(|it| it.is_emissive());
        !self.sky.is_black()
            || self.lights.iter().any(|light| light.brightness() > 0.0)
            || self.objects.iter().any(emits)
    }

    /// The least and greatest corners of a box around all objects, if there are any. Planes are left
    /// out, and so are shapes that cannot be rendered. A rotated object may leave room to spare.
    pub fn bounds(&self) -> Option<[DVec3; 2]> {
        let mut models = CheckedModels::new();
        let finite = self.objects.iter().filter(|it| !matches!(it.shape, Shape::Plane { .. }));
        let boxes =
            finite.filter_map(|it| Some(it.placed_corners(it.shape.check(&mut models).ok()?)));
        let mut corners = boxes.flatten().peekable();
        corners.peek().is_some().then(|| bounds_of(corners))
    }

    /// Finds the first value that cannot be rendered. What a reader returns has passed already.
    pub fn check(&self) -> Result<(), Flaw> {
        self.check_with(&mut CheckedModels::new())
    }

    pub(crate) fn check_with(&self, models: &mut CheckedModels) -> Checked {
        self.camera.check().at("camera")?;
        self.image.check().at("image")?;
        self.integrator.check().at("integrator")?;
        self.sky.check().at("sky")?;
        for (index, light) in self.lights.iter().enumerate() {
            light.check().at(index).at("lights")?;
        }
        let mut last_material = None;
        for (index, object) in self.objects.iter().enumerate() {
            object.check(self.camera.eye, last_material, models).at(index).at("objects")?;
            last_material = object.material.as_ref();
        }
        Ok(())
    }
}
