//! A bounding volume hierarchy (BVH) with eight children to a node, whatever its leaves hold.
//!
//! [`build`] makes a binary tree by binned SAH ([`bins`]) and [`spatial_split`]s, and [`collapse`]
//! widens it into the [`layout`] that rays traverse. [`traverse`] takes one ray or one [`packet`]
//! through it, and [`stream`] many rays. Both use the box test of [`traversal_ray`], and
//! [`batch`] chooses between them.

mod batch;
mod bins;
mod build;
mod collapse;
mod compaction;
mod inspect;
mod layout;
mod leaf_format;
mod packet;
mod prim_ref;
mod spatial_split;
mod stream;
mod traversal_ray;
mod traverse;

pub(crate) use batch::{BatchTraversal, StreamBlocks};
pub use build::Preset;
pub use inspect::Statistics;
pub(crate) use layout::{Boxes, Bvh, CacheLine, NodeRef, on_huge_pages};
pub(crate) use leaf_format::LeafFormat;
pub(crate) use packet::{NODE_BUDGET, PACKET_RAYS};
pub(crate) use prim_ref::PrimRef;
pub(crate) use stream::{STREAM_RAYS, Stream};
pub(crate) use traversal_ray::{InverseDirection, TraversalRay};
pub(crate) use traverse::STOP;
