use super::layout::CacheLine;

/// How a BVH stores its primitives.
pub(crate) trait LeafFormat: Sync {
    /// The most primitives in one leaf.
    const CAPACITY: usize;
    /// The cache lines that one leaf takes.
    const LINES: usize;

    /// Fills `lines`, which start at line `first`, and gives the number for the leaf's `NodeRef`.
    fn write(&self, ids: &[u32], lines: &mut [CacheLine], first: usize) -> usize;

    /// The corners of a primitive, if it is a triangle: only those take spatial splits.
    fn triangle(&self, id: u32) -> Option<[[f32; 3]; 3]>;
}
