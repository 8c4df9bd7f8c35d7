#![doc = include_str!("../README.md")]

mod aabb;
mod box_tree;
mod bvh;
mod error;
mod limits;
mod mesh;
mod parallel;
mod placement;
mod primitive;
mod ray;
mod shapes;
mod world;

pub use aabb::Aabb;
pub use box_tree::BoxTree;
pub use bvh::{Preset, Statistics};
pub use error::Error;
pub use mesh::Mesh;
pub use ray::{Candidate, Hit, InstanceId, Ray};
pub use rayshoal_math::Transform;
pub use rayshoal_math::lanes::SimdLevel;
pub use shapes::Shape;
pub use world::World;
pub use world::edit::Editor;
pub use world::mesh_points::MeshPoints;
pub use world::proximity::Nearest;

/// The same queries on vectors of rays, for callers that shade in SIMD lanes themselves.
///
/// [`World`]'s slice queries are a thin layer over these.
pub mod lanes {
    pub use crate::placement::Placement;
    pub use crate::ray::{Filter, Hits, Rays};
    pub use crate::world::surface::Surfaces;
    pub use crate::world::tracer::Tracer;
}
