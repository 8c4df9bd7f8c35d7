//! Tiny RON scenes, put together from pieces of text.

use std::fmt::{self, Display};

use rayshoal_formats::parse_ron;
use rayshoal_scene::Scene;

use crate::files;

pub const FLOOR: &str = "Plane(point: (0, 0, 0), normal: (0, 1, 0))";
pub const BALL: &str = "Sphere(center: (0, 0, 0), radius: 1)";
pub const CUBE: &str = "Box(min: (-1, -1, -1), max: (1, 1, 1))";
/// These two are level squares of side 2 that face down.
pub const SQUARE: &str = "Parallelogram(corner: (-1, 0, -1), u: (2, 0, 0), v: (0, 0, 2))";
pub const SQUARE_MESH: &str = r#"Mesh(file: "square.obj")"#;
/// A smooth-shaded unit sphere of 10 by 10 faces.
pub const BALL_MESH: &str = r#"Mesh(file: "ball.obj")"#;

pub const BLACK: &str = "Diffuse(albedo: 0)";
pub const GREY: &str = "Diffuse(albedo: 0.5)";
pub const WHITE: &str = "Diffuse(albedo: 1)";
pub const GLASS: &str = "Glass(ior: 1.5)";
pub const LAMP: &str = "Emissive(radiance: 1)";

pub const UNIT_SKY: &str = "Color(1, 1, 1)";
pub const NO_LIGHT_SAMPLING: &str = "Path(light_sampling: false)";

#[derive(Clone)]
pub struct Setup {
    camera: String,
    side: u32,
    samples: u32,
    sampler: &'static str,
    integrator: String,
    sky: String,
    lights: Vec<String>,
    materials: Vec<String>,
    /// A shape, an index into `materials` unless it is a mesh with its own, and a transform.
    objects: Vec<(String, Option<usize>, String)>,
}

impl Setup {
    /// An empty scene, in a picture of 4 by 4 pixels.
    pub fn seen(eye: [f64; 3], look_at: [f64; 3], fov: f64) -> Self {
        let tuple = <(f64, f64, f64)>::from;
        Self {
            camera: format!("eye: {:?}, look_at: {:?}, fov: {fov}", tuple(eye), tuple(look_at)),
            side: 4,
            samples: 4096,
            sampler: "Sobol",
            integrator: "Path()".into(),
            sky: "Color(0, 0, 0)".into(),
            lights: Vec::new(),
            materials: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// Measures the radiance along one ray.
    pub fn along(eye: [f64; 3], look_at: [f64; 3]) -> Self {
        Self::seen(eye, look_at, 0.01)
    }

    /// Measures a floor at the origin, from so near that nothing gets in the way.
    pub fn floor(material: &str) -> Self {
        Self::along([0.0, 0.1, 0.1], [0.0; 3]).with(FLOOR, material)
    }

    pub fn with(self, shape: &str, material: &str) -> Self {
        self.with_moved(shape, material, "")
    }

    /// An empty `material` leaves a mesh its own.
    pub fn with_moved(mut self, shape: &str, material: &str, transform: &str) -> Self {
        if !material.is_empty() && !self.materials.iter().any(|known| known == material) {
            self.materials.push(material.into());
        }
        let number = self.materials.iter().position(|known| known == material);
        self.objects.push((shape.into(), number, transform.into()));
        self
    }

    pub fn light(mut self, light: &str) -> Self {
        self.lights.push(light.into());
        self
    }

    pub fn sky(self, sky: &str) -> Self {
        Self { sky: sky.into(), ..self }
    }

    pub fn integrator(&self, integrator: &str) -> Self {
        Self { integrator: integrator.into(), ..self.clone() }
    }

    pub fn sampler(self, sampler: &'static str) -> Self {
        Self { sampler, ..self }
    }

    pub fn side(self, side: u32) -> Self {
        Self { side, ..self }
    }

    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    pub fn build(&self) -> Scene {
        let loaded = parse_ron(&self.to_string(), &files::folder().join("scene.ron"))
            .unwrap_or_else(|error| panic!("{error}"));
        assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
        Scene::new(&loaded.description).unwrap()
    }
}

impl Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { camera, side, samples, sampler, integrator, sky, .. } = self;
        writeln!(f, "Scene(camera: ({camera}), integrator: {integrator}, sky: {sky},")?;
        writeln!(
            f,
            "image: (width: {side}, height: {side}, samples: {samples}, sampler: {sampler}),"
        )?;
        write!(f, "lights: [{}],\nmaterials: {{", self.lights.join(", "))?;
        for (number, material) in self.materials.iter().enumerate() {
            write!(f, "\"{number}\": {material}, ")?;
        }
        writeln!(f, "}},\nobjects: [")?;
        for (shape, material, transform) in &self.objects {
            let material = material.map_or(String::new(), |it| format!("material: \"{it}\", "));
            writeln!(f, "  (shape: {shape}, {material}transform: [{transform}]),")?;
        }
        write!(f, "])")
    }
}
