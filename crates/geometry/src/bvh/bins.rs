//! The binned surface area heuristic (SAH): a side of a plane costs its area times its leaves.

use rayshoal_math::lanes::{Float, Simd, UInt};

use super::leaf_format::LeafFormat;
use super::prim_ref::PrimRef;
use crate::aabb::Aabb;

pub(super) const MAX_BINS: usize = 32;

/// Equal bins along each axis.
pub(super) struct BinMapping {
    start: [f32; 8],
    scale: [f32; 8],
    pub count: usize,
}

impl BinMapping {
    #[inline(always)]
    pub fn new(over: &Aabb, count: usize) -> Self {
        let mut mapping = Self { start: [0.0; 8], scale: [0.0; 8], count };
        for (axis, size) in over.size().into_iter().enumerate() {
            mapping.start[axis] = over.min[axis];
            mapping.scale[axis] = if size > 1e-30 { count as f32 * 0.9999 / size } else { 0.0 };
        }
        mapping
    }

    /// Rounds exactly as [`Self::bins`] does, so that a partition agrees with the counts.
    #[inline(always)]
    pub fn place(&self, coordinate: f32, axis: usize) -> f32 {
        (coordinate - self.start[axis]) * self.scale[axis]
    }

    /// The bin of a point, for each axis.
    #[inline(always)]
    pub fn bins<E: Simd>(&self, point: Float<E>) -> UInt<E> {
        ((point - Float::load(&self.start)) * Float::load(&self.scale)).truncate()
    }

    /// Where a bin starts.
    #[inline(always)]
    pub fn edge(&self, bin: usize, axis: usize) -> f32 {
        self.start[axis] + bin as f32 / self.scale[axis]
    }
}

/// For each bin and axis: the box around its contents, and how many references start and end there.
pub(super) struct Bins {
    pub boxes: [[PrimRef; 3]; MAX_BINS],
    pub starts: [[u32; 4]; MAX_BINS],
    pub ends: [[u32; 4]; MAX_BINS],
}

/// The plane before a bin.
#[derive(Clone, Copy)]
pub(super) struct SplitPlane {
    pub axis: usize,
    pub bin: usize,
    pub cost: f32,
}

impl Bins {
    pub const EMPTY: Self = Self {
        boxes: [[PrimRef::EMPTY; 3]; MAX_BINS],
        starts: [[0; 4]; MAX_BINS],
        ends: [[0; 4]; MAX_BINS],
    };

    /// Puts each reference whole in the bin of its doubled centre.
    #[inline(always)]
    pub fn by_center<E: Simd>(refs: &[PrimRef], mapping: &BinMapping) -> Self {
        let mut bins = Self::EMPTY;
        for prim_ref in refs {
            let places = mapping.bins::<E>(prim_ref.center());
            for axis in 0..3 {
                let bin = places[axis] as usize % MAX_BINS;
                bins.boxes[bin][axis].grow(prim_ref.lanes::<E>());
                bins.starts[bin][axis] += 1;
            }
        }
        bins.ends = bins.starts;
        bins
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (bin, axis) in (0..MAX_BINS).flat_map(|bin| (0..3).map(move |axis| (bin, axis))) {
            let both = self.boxes[bin][axis].bounds().union(&other.boxes[bin][axis].bounds());
            self.boxes[bin][axis] = PrimRef::new(&both, 0);
            self.starts[bin][axis] += other.starts[bin][axis];
            self.ends[bin][axis] += other.ends[bin][axis];
        }
        self
    }

    /// Among the planes with something on each side.
    #[inline(always)]
    pub fn cheapest_plane<E: Simd, L: LeafFormat>(&self, count: usize) -> Option<SplitPlane> {
        let mut right_costs = [[0.0; 3]; MAX_BINS];
        let mut sweep = Sweep::<E>::new();
        for bin in (1..count).rev() {
            right_costs[bin] = sweep.add::<L>(&self.boxes[bin], &self.ends[bin]);
        }
        let mut best = SplitPlane { axis: 0, bin: 0, cost: f32::INFINITY };
        let mut sweep = Sweep::<E>::new();
        for (bin, right) in right_costs.iter().enumerate().take(count).skip(1) {
            let left = sweep.add::<L>(&self.boxes[bin - 1], &self.starts[bin - 1]);
            for axis in 0..3 {
                // An empty side costs NaN, and is never chosen.
                let cost = left[axis] + right[axis];
                if cost < best.cost {
                    best = SplitPlane { axis, bin, cost };
                }
            }
        }
        (best.bin > 0).then_some(best)
    }

    /// The area of the part that the two sides of a plane have in common.
    #[inline(always)]
    pub fn overlap<E: Simd>(&self, plane: &SplitPlane, count: usize) -> f32 {
        let mut sides = [PrimRef::EMPTY; 2];
        for bin in 0..count {
            sides[usize::from(bin >= plane.bin)].grow(self.boxes[bin][plane.axis].lanes::<E>());
        }
        let common = PrimRef::from_lanes(sides[0].lanes::<E>().max(sides[1].lanes())).bounds();
        if common.is_empty() { 0.0 } else { common.half_area() }
    }
}

/// All that lies on one side of a plane, for each axis.
struct Sweep<E: Simd> {
    boxes: [Float<E>; 3],
    counts: [u32; 3],
}

impl<E: Simd> Sweep<E> {
    #[inline(always)]
    fn new() -> Self {
        Self { boxes: [PrimRef::EMPTY.lanes(); 3], counts: [0; 3] }
    }

    /// Takes in a bin, and gives the side's area times the leaves that it needs.
    #[inline(always)]
    fn add<L: LeafFormat>(&mut self, boxes: &[PrimRef; 3], counts: &[u32; 4]) -> [f32; 3] {
        let mut costs = [0.0; 3];
        for (axis, cost) in costs.iter_mut().enumerate() {
            self.boxes[axis] = self.boxes[axis].min(boxes[axis].lanes());
            self.counts[axis] += counts[axis];
            let leaves = self.counts[axis].div_ceil(L::CAPACITY as u32);
            *cost = PrimRef::from_lanes(self.boxes[axis]).bounds().half_area() * leaves as f32;
        }
        costs
    }
}
