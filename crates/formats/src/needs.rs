//! What a scene asks of a mesh reader.

use rayshoal_materials::Filter;

/// What a scene uses of a model besides its triangles. A reader may leave the rest unread.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub normals: bool,
    /// Texture coordinates are also read if the model's own materials have textures.
    pub uvs: bool,
    pub materials: bool,
    /// The crease angle in degrees, if the user chose one. It overrules smoothing groups.
    pub crease: Option<f32>,
    /// For the textures of the model's own materials, if the user chose one.
    pub filter: Option<Filter>,
}
