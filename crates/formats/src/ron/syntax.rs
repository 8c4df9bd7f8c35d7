//! The scene format, as types. A field that may be left out is an `Option`.
//!
//! Where a value has forms that serde cannot tell apart (`0.5`, `"wood.jpg"`, `Checker(..)`), its
//! text is kept as [`Raw`] and parsed once its first word is known.

use std::borrow::Cow;

use serde::Deserialize;

use super::values::{Count, Named, Rgb};

pub type Raw<'a> = &'a ron::value::RawValue;
type Vector = [f64; 3];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene<'a> {
    #[serde(default)]
    pub camera: Camera,
    #[serde(default)]
    pub image: Image,
    #[serde(borrow)]
    pub integrator: Option<Raw<'a>>,
    pub sky: Option<Raw<'a>>,
    #[serde(default)]
    pub lights: Vec<Light>,
    #[serde(default)]
    pub materials: Named<Material<'a>>,
    pub objects: Vec<Object<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub eye: Option<Vector>,
    pub look_at: Option<Vector>,
    pub up: Option<Vector>,
    pub fov: Option<f64>,
    pub aspect: Option<f64>,
    pub aperture: Option<f64>,
    pub focus: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Image {
    pub width: Option<Count>,
    pub height: Option<Count>,
    pub samples: Option<Count>,
    pub sampler: Option<Sampler>,
    pub exposure: Option<f32>,
    pub tonemap: Option<ToneMap>,
    pub gamma: Option<Gamma>,
    pub transparent: Option<bool>,
}

#[derive(Deserialize)]
pub enum Sampler {
    Sobol,
    Independent,
}

#[derive(Deserialize)]
pub enum ToneMap {
    Clamp,
    Brightest,
    Filmic,
}

#[derive(Deserialize)]
pub enum Gamma {
    Srgb,
    Power(f32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Integrator {
    Path { light_sampling: Option<bool>, roulette: Option<Roulette>, max_bounces: Option<Count> },
    Whitted { depth: Option<Count>, ambient: Option<Rgb>, gather: Option<Count> },
    Normals,
    Steps,
}

#[derive(Deserialize)]
pub enum Roulette {
    Throughput,
    MeanBounces(f32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Sky {
    Color(Rgb),
    Gradient { horizon: Rgb, zenith: Rgb },
    Map { file: String, scale: Option<f32>, degrees: Option<f64> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Light {
    Point { position: Vector, intensity: Rgb, falloff: Option<bool> },
    Sun { direction: Vector, irradiance: Rgb, degrees: Option<f64> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object<'a> {
    pub shape: Shape,
    #[serde(borrow)]
    pub material: Option<Name<'a>>,
    #[serde(default)]
    pub transform: Vec<Transform>,
}

/// Borrowed from the file, which saves a large scene an allocation for each object.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Name<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    Sphere {
        center: Vector,
        radius: f64,
    },
    Plane {
        point: Vector,
        normal: Vector,
    },
    Box {
        min: Vector,
        max: Vector,
    },
    Triangle {
        a: Vector,
        b: Vector,
        c: Vector,
    },
    Parallelogram {
        corner: Vector,
        u: Vector,
        v: Vector,
    },
    Mesh {
        file: String,
        smooth: Option<bool>,
        #[serde(default)]
        materials: Named<String>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Transform {
    Translate(f64, f64, f64),
    Scale(f64, f64, f64),
    Rotate { axis: Vector, degrees: f64 },
}

/// The fields that every material has.
pub struct Surface<'a> {
    pub opacity: Option<Raw<'a>>,
    pub normal_map: Option<Raw<'a>>,
    pub bump_map: Option<Raw<'a>>,
    pub relief: Option<f32>,
}

/// Gives each material the fields of [`Surface`]. Serde's `flatten` would spoil ron's messages.
macro_rules! materials {
    (<$a:lifetime> $($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub enum Material<$a> {
            $($name {
                $($field: $type,)*
                #[serde(borrow)]
                opacity: Option<Raw<$a>>,
                normal_map: Option<Raw<$a>>,
                bump_map: Option<Raw<$a>>,
                relief: Option<f32>,
            },)*
        }

        impl<$a> Material<$a> {
            pub fn surface(&self) -> Surface<$a> {
                let ($(Self::$name { opacity, normal_map, bump_map, relief, .. })|*) = *self;
                Surface { opacity, normal_map, bump_map, relief }
            }
        }
    };
}

materials! { <'a>
    Diffuse { albedo: Raw<'a> }
    Emissive { radiance: Raw<'a>, one_sided: Option<bool> }
    Mirror { albedo: Raw<'a> }
    Metal { f0: Raw<'a> }
    RoughMetal { f0: Raw<'a>, exponent: f32 }
    Glass { ior: f32, fresnel: Option<Fresnel>, tint: Option<Raw<'a>>, roughness: Option<Raw<'a>> }
    Phong {
        diffuse: Raw<'a>,
        specular: Option<Raw<'a>>,
        shininess: Option<f32>,
        reflection: Option<Raw<'a>>,
        ambient: Option<Rgb>,
        transmission: Option<Rgb>,
        ior: Option<f32>,
    }
    Principled {
        color: Raw<'a>,
        metallic: Option<Raw<'a>>,
        roughness: Option<Raw<'a>>,
        specular: Option<f32>,
        emission: Option<Raw<'a>>,
        one_sided: Option<bool>,
    }
}

#[derive(Clone, Copy, Deserialize)]
pub enum Fresnel {
    Schlick,
    Exact,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Pattern {
    Checker { colors: [Rgb; 2], scale: Option<f32> },
    Texture { file: String, factor: Option<Rgb>, scale: Option<[f32; 2]>, offset: Option<[f32; 2]> },
}
