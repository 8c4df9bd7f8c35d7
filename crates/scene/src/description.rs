//! What a scene is, as plain data: the readers produce it, and a program can write it directly.

#[allow(missing_docs)]
pub mod check;
mod model;
mod settings;
mod shorthand;
mod survey;

use std::sync::Arc;

pub use check::{Flaw, MAX_COORDINATE, MAX_DEPTH, MAX_GATHER, MAX_RADIANCE, MAX_SAMPLES};
pub use model::{Corners, Model};
use rayshoal_materials::{Bitmap, Material};
use rayshoal_math::{Color, DVec3, Transform};
pub use settings::{
    Camera, ImageSettings, Integrator, PathOptions, Roulette, Sampler, WhittedOptions,
};
pub use survey::bounds_of;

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
pub struct Description {
    /// Where the picture is taken from.
    pub camera: Camera,
    /// The picture's size, samples and look.
    pub image: ImageSettings,
    /// How light is followed.
    pub integrator: Integrator,
    /// What rays see when they leave.
    pub sky: Sky,
    /// The lights that are not objects.
    pub lights: Vec<Light>,
    /// The things in the scene.
    pub objects: Vec<Object>,
}

/// A shape, made of something, somewhere.
#[derive(Clone, Debug)]
pub struct Object {
    /// Its form.
    pub shape: Shape,
    /// What it is made of. Only a mesh may have none, and then keeps its model's materials.
    pub material: Option<Arc<Material>>,
    /// From the shape's space to the world's.
    pub transform: Transform,
}

/// A surface with a front and a back.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are the names in each shape's definition")]
pub enum Shape {
    /// Its front is outside.
    Sphere { center: DVec3, radius: f64 },
    /// Infinite. Its front is on the side of `normal`.
    Plane { point: DVec3, normal: DVec3 },
    /// Along the axes. Its front is outside.
    Box { min: DVec3, max: DVec3 },
    /// From its front, the corners run anticlockwise.
    Triangle { a: DVec3, b: DVec3, c: DVec3 },
    /// Its front is on the side of `u x v`.
    Parallelogram { corner: DVec3, u: DVec3, v: DVec3 },
    /// Objects that share one `Arc` share one tree. `smooth` uses the model's normals, and
    /// `materials` replaces the model's own at those indices.
    Mesh { model: Arc<Model>, smooth: bool, materials: Vec<(usize, Arc<Material>)> },
}

/// A light that is not an object.
#[derive(Clone, Copy, Debug)]
pub enum Light {
    /// No ray sees it.
    Point {
        /// Where it is.
        position: DVec3,
        /// The irradiance head on, at a distance of 1.
        intensity: Color,
        /// Whether irradiance falls with the square of distance, or not at all.
        falloff: bool,
    },
    /// Infinitely far away.
    Sun {
        /// The way the light travels.
        direction: DVec3,
        /// On a surface that faces it.
        irradiance: Color,
        /// Its angular diameter, under 180. At 0 no ray sees it.
        degrees: f64,
    },
}

/// The radiance that comes from infinitely far away.
#[derive(Clone, Debug)]
pub enum Sky {
    /// The same in every direction.
    Color(Color),
    /// Linear in the direction's y.
    Gradient {
        /// At the horizon and below it.
        horizon: Color,
        /// Straight up.
        zenith: Color,
    },
    /// A latitude-longitude picture: top row +y, left edge -z, a quarter across +x.
    Map {
        /// The picture.
        bitmap: Arc<Bitmap>,
        /// Multiplies it.
        scale: f32,
        /// Turns it about +y.
        degrees: f64,
    },
}

impl Default for Sky {
    fn default() -> Self {
        Self::Color(Color::BLACK)
    }
}
