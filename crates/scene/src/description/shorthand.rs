//! Short ways to write a scene in code.

use std::sync::Arc;

use rayshoal_materials::Material;
use rayshoal_math::{Color, DVec3, Transform};

use super::{Camera, Description, Light, Model, Object, Shape};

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
}

impl Camera {
    /// A pinhole camera with a vertical field of view of `fov` degrees.
    pub fn new(eye: impl Into<DVec3>, look_at: impl Into<DVec3>, fov: f64) -> Self {
        Self { eye: eye.into(), look_at: look_at.into(), fov, ..Self::default() }
    }
}

impl Light {
    /// A [`Light::Point`] that falls off with distance.
    pub fn point(position: impl Into<DVec3>, intensity: impl Into<Color>) -> Self {
        Self::Point { position: position.into(), intensity: intensity.into(), falloff: true }
    }

    /// A [`Light::Sun`] of no size, which casts sharp shadows.
    pub fn sun(direction: impl Into<DVec3>, irradiance: impl Into<Color>) -> Self {
        Self::Sun { direction: direction.into(), irradiance: irradiance.into(), degrees: 0.0 }
    }
}

impl Shape {
    /// A [`Shape::Sphere`].
    pub fn sphere(center: impl Into<DVec3>, radius: f64) -> Self {
        Self::Sphere { center: center.into(), radius }
    }

    /// A [`Shape::Plane`].
    pub fn plane(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self::Plane { point: point.into(), normal: normal.into() }
    }

    /// A [`Shape::Box`] between any two opposite corners.
    pub fn cuboid(a: impl Into<DVec3>, b: impl Into<DVec3>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self::Box { min: a.min_by_component(b), max: a.max_by_component(b) }
    }

    /// A [`Shape::Triangle`].
    pub fn triangle<P: Into<DVec3>>(a: P, b: P, c: P) -> Self {
        Self::Triangle { a: a.into(), b: b.into(), c: c.into() }
    }

    /// A [`Shape::Parallelogram`].
    pub fn parallelogram<P: Into<DVec3>>(corner: P, u: P, v: P) -> Self {
        Self::Parallelogram { corner: corner.into(), u: u.into(), v: v.into() }
    }

    /// A [`Shape::Mesh`] that is shaded with its model's normals.
    pub fn mesh(model: impl Into<Arc<Model>>) -> Self {
        Self::Mesh { model: model.into(), smooth: true, materials: Vec::new() }
    }

    /// An object of this shape, where it stands.
    pub fn made_of(self, material: impl Into<Material>) -> Object {
        let material = Some(Arc::new(material.into()));
        Object { shape: self, material, transform: Transform::IDENTITY }
    }
}

impl Object {
    /// Applies `transform` after those that the object has already.
    #[must_use]
    pub fn transformed(self, transform: Transform) -> Self {
        Self { transform: self.transform.then(transform), ..self }
    }
}

impl super::Sky {
    /// A [`Self::Map`] of the picture as it is.
    pub fn map(bitmap: impl Into<Arc<rayshoal_materials::Bitmap>>) -> Self {
        Self::Map { bitmap: bitmap.into(), scale: 1.0, degrees: 0.0 }
    }
}
