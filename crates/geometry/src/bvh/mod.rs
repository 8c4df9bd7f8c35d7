//! A bounding volume hierarchy with eight children to a node, whatever its leaves hold.
//!
//! [`split`] builds a binary tree from [`bins`] and [`cut`]s, [`collapse`] widens it into the
//! layout of [`tree`], and [`stream`] (many rays) and [`descend`] (one ray or one [`packet`]) walk
//! it with the box test of [`probe`].

mod bins;
mod collapse;
mod cut;
mod descend;
mod inspect;
mod item;
mod packet;
mod packing;
mod probe;
mod split;
mod stream;
mod tree;

pub(crate) use collapse::Leaves;
pub(crate) use descend::STOP;
pub use inspect::Statistics;
pub(crate) use item::Item;
pub(crate) use packet::{NODE_BUDGET, PACKET_RAYS, Patience};
pub(crate) use probe::{Probe, Slopes};
pub use split::Preset;
pub(crate) use stream::{STREAM_RAYS, Stream};
pub(crate) use tree::{Boxes, Line, Link, Tree, on_huge_pages};
