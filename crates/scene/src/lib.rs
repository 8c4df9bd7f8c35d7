//! Scenes for rayshoal: their description, and their render-ready form. It does no I/O.
//!
//! A reader or a program writes a [`description::Description`]. [`Scene::new`] checks that and
//! builds what integrators ask of it: camera rays, the surface at a hit, and light.

mod camera;
pub mod check;
pub mod description;
mod ior_stack;
mod lights;
mod model;
mod object;
mod objects;
mod scene;
mod settings;
mod shape;

pub use camera::{ImportanceSample, ThinLens};
pub use ior_stack::IorStack;
pub use lights::{
    Emission, EmissionSample, EmissionSampler, FlushLamps, LightContext, LightSample, Lights,
};
pub use model::bounds_of;
pub use objects::{AreaLightId, BuildError, Objects, PrimitiveId, SurfaceInteraction};
pub use scene::Scene;
