use crate::check::Flaw;

/// Why a description cannot be rendered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A value is out of range.
    #[error(transparent)]
    Flaw(#[from] Flaw),
    /// An object's geometry was refused.
    #[error("objects[{object}]: {cause}")]
    Geometry {
        /// Its place in the description.
        object: usize,
        /// What is wrong with it.
        cause: rayshoal_geometry::Error,
    },
}

pub(super) fn blame(object: u32) -> impl Fn(rayshoal_geometry::Error) -> BuildError {
    move |cause| BuildError::Geometry { object: object as usize, cause }
}
