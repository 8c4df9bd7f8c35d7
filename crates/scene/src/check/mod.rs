//! The rules that a scene keeps, so that rendering needs no checks and `f32` never overflows.
//!
//! A broken rule is a [`Flaw`], which holds the way to the value. Readers turn that into a place
//! in their file.

mod material;
mod object;
mod settings;

use std::fmt::{self, Display, LowerExp};
use std::ops::RangeInclusive;

pub use material::{IORS, MAX_RELIEF, material};
pub use object::transform;
use rayshoal_math::{Color, DVec3};
pub use settings::{camera, light, sky};

use super::Description;

/// The largest coordinate or length, before and after transforms.
pub const MAX_COORDINATE: f64 = 1e15;
/// The largest radiance, intensity or irradiance.
pub const MAX_RADIANCE: f32 = 1e15;
/// The most samples for a pixel.
pub const MAX_SAMPLES: u32 = 1 << 30;
/// The most reflections and refractions in a row under Whitted.
pub const MAX_DEPTH: u32 = 64;
/// The most rays that Whitted gathers at a hit.
pub const MAX_GATHER: u32 = 1 << 16;

const LENGTHS: RangeInclusive<f64> = 1.0 / MAX_COORDINATE..=MAX_COORDINATE;

/// A value that a scene may not have. It prints as `objects[2].shape.radius: must be ...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// From the scene down to the value, with the names of the scene format.
    pub place: Vec<Step>,
    pub problem: String,
}

/// From a value to one of its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Name(String),
    Index(usize),
}

pub type Checked<T = ()> = Result<T, Flaw>;

impl Description {
    /// Finds the first value that cannot be rendered. What a reader returns has passed already.
    pub fn check(&self) -> Result<(), Flaw> {
        settings::camera(&self.camera).at("camera")?;
        settings::image(&self.image).at("image")?;
        settings::integrator(&self.integrator).at("integrator")?;
        settings::sky(&self.sky).at("sky")?;
        for (index, light) in self.lights.iter().enumerate() {
            settings::light(light).at(index).at("lights")?;
        }
        object::objects(&self.objects, self.camera.eye).at("objects")
    }
}

impl Flaw {
    pub fn new(problem: impl ToString) -> Self {
        Self { place: Vec::new(), problem: problem.to_string() }
    }
}

impl Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (depth, step) in self.place.iter().enumerate() {
            match step {
                Step::Name(name) if depth == 0 => write!(f, "{name}")?,
                Step::Name(name) => write!(f, ".{name}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, "{}{}", if self.place.is_empty() { "" } else { ": " }, self.problem)
    }
}

impl std::error::Error for Flaw {}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Records the way to a flaw as it is handed up.
pub trait At {
    /// Says that the flaw, if any, is within this part.
    fn at(self, step: impl Into<Step>) -> Self;
}

impl<T> At for Checked<T> {
    fn at(mut self, step: impl Into<Step>) -> Self {
        if let Err(flaw) = &mut self {
            flaw.place.insert(0, step.into());
        }
        self
    }
}

pub fn require(holds: bool, problem: &str) -> Checked {
    if holds { Ok(()) } else { Err(Flaw::new(problem)) }
}

/// NaN is within no range.
fn within<T: PartialOrd + Display + LowerExp>(value: T, range: RangeInclusive<T>) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let [least, most, value] = [range.start(), range.end(), &value].map(|number| {
        let (plain, scientific) = (format!("{number}"), format!("{number:.3e}"));
        if plain.len() <= 12 { plain } else { scientific.replace(".000", "") }
    });
    Err(Flaw::new(format!("must be from {least} to {most}, not {value}")))
}

fn color(color: Color, most: f32) -> Checked {
    <[f32; 3]>::from(color).into_iter().try_for_each(|channel| within(channel, 0.0..=most))
}

pub fn finite(value: f64) -> Checked {
    within(value, -MAX_COORDINATE..=MAX_COORDINATE)
}

fn point(point: DVec3) -> Checked {
    [point.x, point.y, point.z].into_iter().try_for_each(finite)
}

pub fn direction(vector: DVec3) -> Checked {
    point(vector)?;
    require(vector.mag() >= *LENGTHS.start(), "must not be zero, as it gives a direction")
}
