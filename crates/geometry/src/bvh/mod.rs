//! A bounding volume hierarchy with eight children to a node, whatever its leaves hold.
//!
//! [`split`] builds a binary tree from [`bins`] and [`cut`]s, [`collapse`] widens it into the
//! layout of [`bvh`], and [`stream`] (many rays) and [`traverse`] (one ray or one [`packet`]) walk
//! it with the box test of [`traversal_ray`].

mod bins;
mod collapse;
mod compaction;
mod inspect;
mod layout;
mod packet;
mod prim_ref;
mod spatial_split;
mod split;
mod stream;
mod traversal_ray;
mod traverse;

pub(crate) use collapse::LeafFormat;
pub use inspect::Statistics;
pub(crate) use layout::{Boxes, Bvh, CacheLine, NodeRef, on_huge_pages};
pub(crate) use packet::{Backoff, NODE_BUDGET, PACKET_RAYS};
pub(crate) use prim_ref::PrimRef;
pub use split::Preset;
pub(crate) use stream::{STREAM_RAYS, Stream};
pub(crate) use traversal_ray::{InverseDirection, TraversalRay};
pub(crate) use traverse::STOP;
