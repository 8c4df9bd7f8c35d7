//! The choices that a caller makes for a reader.

use rayshoal_materials::Filter;

/// What a file cannot say for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The axis of a bare model that points up.
    pub up: Up,
    /// Where a bare model has no normals, edges that bend by up to this many degrees are smoothed.
    /// `None` follows the file's smoothing groups, and is 40 where it has none.
    pub crease: Option<f32>,
    /// Replaces the filter of a bare model's textures.
    pub filter: Option<Filter>,
    /// The width and height of the picture that a bare model is framed for.
    pub size: Option<[u32; 2]>,
    /// Reads a POV-Ray file right-handed, as many courses do, which mirrors the picture.
    pub right_handed: bool,
}

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// Seldom met.
    X,
    /// As most exporters write.
    #[default]
    Y,
    /// As CAD programs and scanners write.
    Z,
    /// The opposite of `X`.
    NegativeX,
    /// As photogrammetry writes, where y runs down the photograph.
    NegativeY,
    /// The opposite of `Z`.
    NegativeZ,
}

impl Up {
    /// The axis and the degrees of the turn that takes this axis to +y.
    pub(crate) fn turn(self) -> Option<([f64; 3], f64)> {
        match self {
            Self::X => Some(([0.0, 0.0, 1.0], 90.0)),
            Self::Y => None,
            Self::Z => Some(([1.0, 0.0, 0.0], -90.0)),
            Self::NegativeX => Some(([0.0, 0.0, 1.0], -90.0)),
            Self::NegativeY => Some(([1.0, 0.0, 0.0], 180.0)),
            Self::NegativeZ => Some(([1.0, 0.0, 0.0], 90.0)),
        }
    }
}
