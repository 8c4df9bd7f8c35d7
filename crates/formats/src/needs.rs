//! What a mesh reader may leave unread.

/// What a scene uses of a model besides its triangles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub normals: bool,
    /// Texture coordinates are also read if the model's own materials have textures.
    pub uvs: bool,
    pub materials: bool,
}
