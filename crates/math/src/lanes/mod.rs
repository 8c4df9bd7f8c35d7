//! Numbers, vectors and colours that hold one value in each SIMD lane.
//!
//! One rule keeps this fast: a function or closure that touches lanes must be `#[inline(always)]`,
//! or do its work inside [`Simd::enter`]. Otherwise it is compiled without the wide instructions,
//! and is still right but many times slower.

mod elementary;
mod flag;
mod float;
mod level;
mod mask;
mod queue;
mod table;
mod triple;
mod uint;
mod union_table;
mod words;

pub use flag::Flag;
pub use float::Float;
pub use level::{Baseline, Kernel, Simd, SimdLevel};
pub use mask::{Lanes, Mask};
pub use queue::Queue;
pub use table::Table;
pub use triple::{Frame, Matrix, Rgb, Vector};
pub use uint::UInt;
pub use union_table::UnionTable;
pub use words::{Lanewise, prefetch};
