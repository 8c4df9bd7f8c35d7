//! The rules that a scene keeps, so that rendering needs no checks and `f32` never overflows.
//!
//! A broken rule is a [`Flaw`], which holds the way to the value. Readers turn that into a place
//! in their file.

mod material;

use std::fmt::{self, Display, LowerExp};
use std::ops::RangeInclusive;

pub(crate) use material::bitmap;
pub use material::{MAX_RELIEF, material};
use rayshoal_math::{Color, DVec3, Transform};

/// The largest coordinate or length, before and after transforms.
pub const MAX_COORDINATE: f64 = 1e15;

pub(crate) const LENGTHS: RangeInclusive<f64> = 1.0 / MAX_COORDINATE..=MAX_COORDINATE;

/// A value that a scene may not have. It prints as `objects[2].shape.radius: must be ...`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    /// From the scene down to the value, with the names of the scene format.
    pub place: Vec<Step>,
    /// What is wrong with it.
    pub problem: String,
}

/// From a value to one of its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A field, or a key of a map.
    Name(String),
    /// A place in a list.
    Index(usize),
}

/// A value that has passed its rules.
pub type Checked<T = ()> = Result<T, Flaw>;

impl Flaw {
    /// A flaw in the value at hand.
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

/// A flaw, unless the rule `holds`.
pub fn require(holds: bool, problem: &str) -> Checked {
    if holds { Ok(()) } else { Err(Flaw::new(problem)) }
}

/// NaN is within no range.
pub(crate) fn within<T: PartialOrd + Display + LowerExp>(
    value: T,
    range: RangeInclusive<T>,
) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let [least, most, value] = [range.start(), range.end(), &value].map(|number| {
        let (plain, scientific) = (format!("{number}"), format!("{number:.3e}"));
        if plain.len() <= 12 { plain } else { scientific.replace(".000", "") }
    });
    Err(Flaw::new(format!("must be from {least} to {most}, not {value}")))
}

pub(crate) fn color(color: Color, most: f32) -> Checked {
    <[f32; 3]>::from(color).into_iter().try_for_each(|channel| within(channel, 0.0..=most))
}

/// The rule for any coordinate or angle.
pub fn finite(value: f64) -> Checked {
    within(value, -MAX_COORDINATE..=MAX_COORDINATE)
}

pub(crate) fn point(point: DVec3) -> Checked {
    [point.x, point.y, point.z].into_iter().try_for_each(finite)
}

/// The rule for a vector that gives a direction.
pub fn direction(vector: DVec3) -> Checked {
    point(vector)?;
    require(vector.mag() >= *LENGTHS.start(), "must not be zero, as it gives a direction")
}

/// The rule for any transform.
pub fn transform(transform: &Transform) -> Checked {
    let axes = transform.linear.cols;
    axes.into_iter().chain([transform.translation]).try_for_each(point)?;
    let upright_volume: f64 = axes.iter().map(DVec3::mag).product();
    let solid = transform.linear.determinant().abs() > 1e-14 * upright_volume;
    let undone = |back: Transform| back.linear.cols.iter().all(|axis| axis.mag() <= MAX_COORDINATE);
    require(
        solid && transform.inverse().is_some_and(undone),
        "flattens the shape: no scale may be 0, or below 1e-15",
    )
}
