//! A scene that is ready to render, and how it is changed.

use std::sync::Arc;

use rayshoal_math::{DVec3, Transform, narrow};

use crate::camera::{Camera, ThinLens};
use crate::check::{At, Flaw};
use crate::description::Description;
use crate::ior_stack::IorStack;
use crate::lights::{Lights, collect_area_lights};
use crate::objects::{BuildError, Objects};
use crate::settings::{ImageSettings, Integrator};
use crate::shape::CheckedModels;

/// A scene that is checked and ready to render.
///
/// A clone shares the meshes, lights and textures, so it costs next to nothing, and any thread can
/// keep one. A change to one clone leaves the others as they were.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The picture to make. It may be changed between renders.
    pub image: ImageSettings,
    /// How light is followed. It may be changed between renders.
    pub integrator: Integrator,
    camera: Camera,
    lens: ThinLens,
    ior_stack: Arc<IorStack>,
    content: Arc<Content>,
}

/// All that does not change with the camera, in *render space*: the description's, moved so that
/// the camera was at the origin when this was built. `f32` is finest there.
#[derive(Debug)]
struct Content {
    description: Description,
    checked_models: CheckedModels,
    objects: Objects,
    lights: Lights,
}

impl Scene {
    /// Builds the BVHs and tables, on all of rayon's threads.
    ///
    /// It keeps a copy of the description, which shares its models and textures. [`TryFrom`] takes
    /// the description itself.
    ///
    /// # Errors
    ///
    /// If [`Description::check`] fails, or a mesh is too large.
    pub fn new(description: &Description) -> Result<Self, BuildError> {
        Self::build(description.clone(), None)
    }

    fn build(description: Description, previous: Option<&Content>) -> Result<Self, BuildError> {
        let mut checked_models = previous.map(|it| it.checked_models.clone()).unwrap_or_default();
        description.check_with(&mut checked_models)?;
        let Description { camera, image, integrator, .. } = description;
        let (mut objects, emissive) =
            Objects::new(&description.objects, camera.eye, previous.map(|it| &it.objects))?;
        let area_lights = collect_area_lights(&mut objects, emissive);
        // The address of a model that is gone may become another's.
        checked_models.retain(|&address, _| objects.holds_model(address));
        let previous = previous.map(|it| &it.lights);
        let lights =
            Lights::new(area_lights, &description.lights, &description.sky, camera.eye, previous);
        Ok(Self {
            image,
            integrator,
            camera,
            lens: ThinLens::new(&camera, camera.eye),
            ior_stack: Arc::new(IorStack::new(&objects, Default::default())),
            content: Arc::new(Content { description, checked_models, objects, lights }),
        })
    }

    /// Where the picture is taken from.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Changes the camera, in microseconds: nothing is rebuilt.
    ///
    /// The exception is a camera that ends up so close to a surface that rounding would show, as
    /// after a move of a hundred times that distance. The objects are then placed around it anew,
    /// as by [`Self::edit`].
    ///
    /// # Errors
    ///
    /// If the camera fails [`Camera::check`]. The scene is then as it was.
    pub fn set_camera(&mut self, camera: Camera) -> Result<(), BuildError> {
        camera.check().at("camera")?;
        if camera.eye != self.camera.eye {
            let eye = narrow(camera.eye - self.origin());
            if !self.objects().is_precise_from(eye) {
                return self.edit(|description| description.camera = camera);
            }
            self.ior_stack = Arc::new(IorStack::new(self.objects(), eye));
        }
        (self.camera, self.lens) = (camera, ThinLens::new(&camera, self.origin()));
        Ok(())
    }

    /// Moves the object at this place in the description. See [`Self::edit`].
    ///
    /// # Errors
    ///
    /// If there is no such object, or the transform is refused. The scene is then as it was.
    pub fn set_transform(&mut self, object: usize, transform: Transform) -> Result<(), BuildError> {
        let count = self.content.description.objects.len();
        if object >= count {
            Err(Flaw::new(format!("there are only {count} objects"))).at(object).at("objects")?;
        }
        self.edit(|description| description.objects[object].transform = transform)
    }

    /// Makes any changes: to objects, materials, lights or the sky.
    ///
    /// No model that the scene had is checked or built again, and nor is an environment map. The
    /// time grows with the number of objects and lights. Single triangles share one BVH, which is
    /// built again if one of them has changed or the camera has moved.
    ///
    /// # Errors
    ///
    /// As [`Self::new`]. The scene is then as it was.
    pub fn edit(&mut self, change: impl FnOnce(&mut Description)) -> Result<(), BuildError> {
        let mut description = self.description();
        change(&mut description);
        *self = Self::build(description, Some(&self.content))?;
        Ok(())
    }

    /// The scene as it now stands.
    pub fn description(&self) -> Description {
        let Self { image, integrator, camera, .. } = *self;
        Description { image, integrator, camera, ..self.content.description.clone() }
    }
}

/// For integrators. All is in render space.
impl Scene {
    /// Where the origin of render space is in the description's.
    pub fn origin(&self) -> DVec3 {
        self.content.description.camera.eye
    }

    /// The camera.
    #[inline(always)]
    pub fn lens(&self) -> &ThinLens {
        &self.lens
    }

    /// The geometry, and what it is made of.
    #[inline(always)]
    pub fn objects(&self) -> &Objects {
        &self.content.objects
    }

    /// All that gives light.
    #[inline(always)]
    pub fn lights(&self) -> &Lights {
        &self.content.lights
    }

    /// The dielectrics, and those that the camera is inside.
    #[inline(always)]
    pub fn ior_stack(&self) -> &IorStack {
        &self.ior_stack
    }
}

impl TryFrom<Description> for Scene {
    type Error = BuildError;

    fn try_from(description: Description) -> Result<Self, BuildError> {
        Self::build(description, None)
    }
}
