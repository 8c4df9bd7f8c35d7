//! Meshes and rays for the benchmarks, the tests and the comparison with other libraries.
#![allow(dead_code, reason = "each of them uses a part")]

mod meshes;
mod rays;

pub use meshes::Triangles;
#[allow(unused_imports)]
pub use rays::RaySets;
