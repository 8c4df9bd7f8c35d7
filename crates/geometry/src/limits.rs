//! The ranges that input is checked against.

/// The most primitives in one BVH, so that a reference to any node or leaf fits 32 bits.
pub(crate) const MAX_PRIMITIVES: usize = 1 << 27;

/// The largest coordinate in a world.
pub(crate) const MAX_COORDINATE: f32 = 1e16;

/// The largest coordinate in a mesh.
pub(crate) const MAX_VERTEX_COORDINATE: f32 = 1e12;
