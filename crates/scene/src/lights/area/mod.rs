//! Area lights: the emissive parts of a scene's objects.

mod collect;
mod flush;
mod instanced;
mod light;
mod quadtree;
mod rows;
mod set;
mod textured;

pub(crate) use collect::collect_area_lights;
pub use flush::FlushLamps;
pub(crate) use set::AreaLights;
