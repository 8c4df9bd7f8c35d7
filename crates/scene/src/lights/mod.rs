//! All that gives light, one kind to a file, and the sampler that picks among them.

mod area;
mod bounds;
mod environment;
mod point;
mod punctual;
mod sample;
mod sampler;
mod sun;
mod tree;

pub(crate) use area::AreaLights;
pub use environment::Sky;
pub use point::PointLight;
pub use punctual::Light;
pub use sample::{Emission, EmissionSample, LightContext, LightSample};
pub use sampler::{EmissionSampler, Lights};
pub use sun::SunLight;
