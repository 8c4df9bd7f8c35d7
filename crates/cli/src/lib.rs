//! A fast CPU path tracer. This library gathers the crates that the `rayshoal` command is made of.
//!
//! ```no_run
#![doc = include_str!("../examples/copper.rs")]
//! ```

pub use rayshoal_film as film;
pub use rayshoal_formats as formats;
pub use rayshoal_geometry as geometry;
pub use rayshoal_integrators as integrators;
pub use rayshoal_materials as materials;
pub use rayshoal_math as math;
pub use rayshoal_scene as scene;
