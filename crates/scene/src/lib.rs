//! Scenes for rayshoal.

mod camera;
pub mod description;
mod lights;
mod media;
mod objects;
mod scene;

pub use camera::Lens;
pub use lights::{Glow, LightSample, Lights, Receiver};
pub use media::Media;
pub use objects::{Objects, Point};
pub use scene::{BuildError, Scene};
