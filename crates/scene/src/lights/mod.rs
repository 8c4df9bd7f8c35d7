//! All that gives light, one kind to a file, and the sampler that picks among them.

mod area;
mod bounds;
mod environment;
pub(crate) mod punctual;
mod sample;
mod sampler;
mod tree;

pub use area::FlushLamps;
pub(crate) use area::collect_area_lights;
pub use environment::Sky;
pub use sample::{Emission, EmissionSample, LightContext, LightSample};
pub use sampler::{EmissionSampler, Lights};
