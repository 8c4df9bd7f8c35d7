//! The shadow terminator of a smooth mesh.
//!
//! Its flat faces would shadow light that the curved surface gets, in steps. So a ray that grazes
//! its face, or points below it, starts from that surface instead.

use rayshoal_geometry::lanes::Rays;
use rayshoal_math::lanes::{Float, Mask, Simd, Vector};
use rayshoal_scene::{Objects, PrimitiveId};

/// The most that a ray's cosine to its face can be, and count as grazing.
const GRAZING: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Terminator<S: Simd> {
    pub primitive: PrimitiveId<S>,
    /// The face's normal and the curved surface's, on the viewer's side.
    pub normal: Vector<S>,
    pub horizon: Vector<S>,
}

impl<S: Simd> Terminator<S> {
    /// Raises the origins of those of some `lanes` that need it. They end where they did.
    #[inline(always)]
    pub fn raise(&self, objects: &Objects, rays: Rays<S>, lanes: Mask<S>) -> Rays<S> {
        let grazing = (self.horizon - self.normal).abs().max_component().min(GRAZING);
        let cos = self.normal.dot(rays.direction);
        let lanes = lanes & cos.lt(grazing) & grazing.gt(0.0);
        if !lanes.any() {
            return rays;
        }
        let bulge = Float::load(&objects.bulge(self.primitive, rays.origin, self.normal, lanes));
        let height = bulge * (1.0 - cos / grazing).min(1.0);
        // For an endless ray this leaves the direction as it is.
        let direction = self.normal.mul_add(-height / rays.max_distance, rays.direction);
        let stretch = direction.length();
        let origin = self.normal.mul_add(height, rays.origin);
        let raised = Rays::new(
            origin,
            direction * (1.0 / stretch),
            rays.max_distance * stretch * (1.0 - 1e-4),
        );
        (lanes & height.gt(0.0)).select(raised, rays)
    }
}
