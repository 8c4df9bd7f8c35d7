//! Scenes for rayshoal: their description, their file readers and their render-ready form.
//!
//! [`read`] turns a file into a [`description::Description`], which a program can also write
//! itself. [`Scene::new`] checks that and builds what integrators ask of it: camera rays, the
//! surface at a hit, and light.

mod camera;
pub mod description;
mod lights;
mod media;
mod objects;
pub mod read;
mod scene;

pub use camera::Lens;
pub use lights::{Glow, LightSample, Lights, Receiver};
pub use media::Media;
pub use objects::{Objects, Point};
pub use scene::{BuildError, Scene};
