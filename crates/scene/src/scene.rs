use rayshoal_math::DVec3;

use crate::description::{Description, Flaw, ImageSettings, Integrator};
use crate::{Lens, Lights, Media, Objects};

/// A scene that is checked and ready to render.
///
/// Its space is the description's, moved so that the camera is at the origin: `f32` is then
/// finest where the picture needs it most.
#[derive(Debug)]
pub struct Scene {
    /// The picture that the description asks for.
    pub image: ImageSettings,
    /// How light is followed. It may be changed between renders.
    pub integrator: Integrator,
    /// Where the origin of this space is in the description's.
    pub eye: DVec3,
    /// The camera.
    pub lens: Lens,
    /// The geometry, and what it is made of.
    pub objects: Objects,
    /// All that gives light.
    pub lights: Lights,
    /// The refracting materials, and those that the camera is inside.
    pub media: Media,
}

/// Why a description cannot be rendered.
#[derive(Debug, thiserror::Error)]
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

impl Scene {
    /// Builds the trees and tables, on all of rayon's threads.
    ///
    /// # Errors
    ///
    /// If [`Description::check`] fails, or a mesh is too large.
    pub fn new(description: &Description) -> Result<Self, BuildError> {
        description.check()?;
        let eye = description.camera.eye;
        let (objects, emitters) = Objects::new(&description.objects, eye)?;
        Ok(Self {
            image: description.image,
            integrator: description.integrator,
            eye,
            lens: Lens::new(&description.camera),
            lights: Lights::new(description, emitters),
            media: Media::new(&objects),
            objects,
        })
    }
}
