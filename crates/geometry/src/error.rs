use crate::limits::{MAX_PRIMITIVES, MAX_VERTEX_COORDINATE};
use crate::ray::InstanceId;

/// Why some geometry was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A vertex that a triangle uses is NaN, infinite or past
    /// [`Mesh::MAX_COORDINATE`](crate::Mesh::MAX_COORDINATE).
    #[error(
        "vertex {0} is at {1:?}, but coordinates must be numbers within ±{MAX_VERTEX_COORDINATE:e}"
    )]
    Vertex(u32, [f32; 3]),
    /// A triangle names a vertex that is not there.
    #[error("triangle {triangle} uses vertex {index}, but there are {vertices} vertices")]
    Index {
        /// Its place in the list.
        triangle: usize,
        /// The index that is out of range.
        index: u32,
        /// The number of positions.
        vertices: usize,
    },
    /// A caller's box is NaN, inside out or too large.
    #[error("box {0} is not a finite box with min <= max")]
    Box(usize),
    /// There are more triangles, boxes or instances than
    /// [`BoxTree::MAX_ITEMS`](crate::BoxTree::MAX_ITEMS).
    #[error("{0} primitives are too many for one BVH: the limit is {MAX_PRIMITIVES}")]
    TooMany(usize),
    /// A shape's numbers make no shape.
    #[error("{0}")]
    Shape(&'static str),
    /// A transform cannot be undone, or takes its geometry out of range.
    #[error("the transform flattens space, is not finite or reaches past 1e16")]
    Transform,
    /// The instance was removed, or is not the kind that the edit needs.
    #[error("instance {} was removed or is of the wrong kind", .0.index())]
    Instance(InstanceId),
    /// `validate` found a broken invariant: a bug in this crate.
    #[error("the tree is damaged: {0}")]
    Damaged(String),
}
