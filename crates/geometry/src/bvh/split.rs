//! The binary tree: top-down splits by the surface area heuristic, over bins.

use rayshoal_math::lanes::{Float, Kernel, Simd, SimdLevel, UInt};

use super::collapse::{Binary, Leaves};
use crate::{Aabb, parallel};

/// What a build is tuned for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    /// For geometry that changes, or that few rays will meet.
    QuickToBuild,
    /// For geometry that many rays will meet.
    #[default]
    QuickToTrace,
}

/// Past this depth, splits halve the count, which bounds the depth whatever the input.
const HEURISTIC_DEPTH: usize = 40;
const MAX_BINS: usize = 32;

/// A box as `[min, _, -max, _]`, so that a union is one vector minimum. A spare lane holds its id.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct Item([f32; 8]);

impl Item {
    const EMPTY: Self = Self([f32::INFINITY; 8]);
    /// Makes an id's bits those of an ordinary float, which no processor is slow on.
    const ID_MARK: u32 = 1 << 30;

    #[inline]
    pub fn new(bounds: &Aabb, id: u32) -> Self {
        let (min, max) = (bounds.min, bounds.max);
        let id = f32::from_bits(id | Self::ID_MARK);
        Self([min[0], min[1], min[2], id, -max[0], -max[1], -max[2], 0.0])
    }

    #[inline]
    pub fn id(&self) -> u32 {
        self.0[3].to_bits() & !Self::ID_MARK
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let v = &self.0;
        Aabb { min: [v[0], v[1], v[2]], max: [-v[4], -v[5], -v[6]] }
    }

    #[inline(always)]
    fn lanes<E: Simd>(&self) -> Float<E> {
        Float::load(&self.0)
    }

    /// The box around twice the centre.
    #[inline(always)]
    fn center<E: Simd>(&self) -> Float<E> {
        let v = &self.0;
        self.lanes() - Float::load(&[v[4], v[5], v[6], v[7], v[0], v[1], v[2], v[3]])
    }

    #[inline(always)]
    fn from_lanes<E: Simd>(lanes: Float<E>) -> Self {
        let mut item = Self::EMPTY;
        lanes.store(&mut item.0);
        item
    }

    #[inline(always)]
    fn grow<E: Simd>(&mut self, other: Float<E>) {
        *self = Self::from_lanes(self.lanes().min(other));
    }
}

/// Builds the binary tree, and leaves `items` in the order of its leaves.
pub(super) fn build<L: Leaves>(items: &mut [Item], preset: Preset) -> Binary {
    struct Build<'a, L>(&'a mut [Item], Preset, std::marker::PhantomData<L>);
    impl<L: Leaves> Kernel for Build<'_, L> {
        type Output = Binary;
        #[inline(always)]
        fn run<S: Simd>(self) -> Binary {
            let extent = Extent::of::<S::Eight>(self.0);
            subtree::<S::Eight, L>(self.0, extent, 0, self.1)
        }
    }
    SimdLevel::best().run(Build::<L>(items, preset, std::marker::PhantomData))
}

/// The boxes around some items and around their doubled centres.
#[derive(Clone, Copy)]
struct Extent {
    bounds: Item,
    centers: Item,
}

impl Extent {
    #[inline(always)]
    fn of<E: Simd>(items: &[Item]) -> Self {
        let (mut bounds, mut centers) = (Item::EMPTY.lanes::<E>(), Item::EMPTY.lanes::<E>());
        for item in items {
            (bounds, centers) = (bounds.min(item.lanes()), centers.min(item.center()));
        }
        Self { bounds: Item::from_lanes(bounds), centers: Item::from_lanes(centers) }
    }
}

fn subtree<E: Simd, L: Leaves>(
    items: &mut [Item],
    extent: Extent,
    depth: usize,
    preset: Preset,
) -> Binary {
    let (count, bounds) = (items.len(), extent.bounds.bounds());
    if count <= L::CAPACITY {
        return Binary::leaf::<L>(bounds, count);
    }
    let (middle, extents) = E::enter(
        #[inline(always)]
        || {
            let middle = match depth < HEURISTIC_DEPTH && count > 2 {
                true => split_by_area::<E, L>(items, &extent.centers.bounds(), preset),
                false => None,
            };
            let middle = middle.unwrap_or_else(|| split_in_half::<L>(items, &bounds));
            (middle, [Extent::of::<E>(&items[..middle]), Extent::of::<E>(&items[middle..])])
        },
    );
    let (left, right) = items.split_at_mut(middle);
    let (left, right) = parallel::join(
        count,
        || subtree::<E, L>(left, extents[0], depth + 1, preset),
        || subtree::<E, L>(right, extents[1], depth + 1, preset),
    );
    Binary::join(bounds, [left, right])
}

/// Splits at the median, rounded to whole leaves, along the longest side.
fn split_in_half<L: Leaves>(items: &mut [Item], bounds: &Aabb) -> usize {
    let size = bounds.size();
    let axis = (0..3).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
    let center = |item: &Item| item.0[axis] - item.0[axis + 4];
    let middle = items.len().div_ceil(L::CAPACITY) / 2 * L::CAPACITY;
    items.select_nth_unstable_by(middle, |a, b| center(a).total_cmp(&center(b)));
    middle
}

/// Puts the items on either side of the cheapest plane, unless their centres all coincide.
#[inline(always)]
fn split_by_area<E: Simd, L: Leaves>(
    items: &mut [Item],
    centers: &Aabb,
    preset: Preset,
) -> Option<usize> {
    let count = match preset {
        Preset::QuickToBuild => 4 + items.len() / 16,
        Preset::QuickToTrace => 8 + items.len() / 4,
    };
    let grid = Grid::new(centers, count.min(MAX_BINS));
    let bins = parallel::map_reduce(
        items,
        0,
        &|_, items| {
            E::enter(
                #[inline(always)]
                || Bins::fill::<E>(items, &grid),
            )
        },
        &Bins::merge,
    );
    let (axis, first_right) = bins.cheapest_plane::<E, L>(grid.count)?;

    // Lomuto's partition without a branch: which side an item is on cannot be predicted.
    let mut middle = 0;
    for next in 0..items.len() {
        let item = items[next];
        let left = grid.place(item.0[axis] - item.0[axis + 4], axis) < first_right as f32;
        items[next] = items[middle];
        items[middle] = item;
        middle += usize::from(left);
    }
    Some(middle)
}

/// Equal bins along each axis, between the outermost centres.
struct Grid {
    start: [f32; 8],
    scale: [f32; 8],
    count: usize,
}

impl Grid {
    #[inline(always)]
    fn new(centers: &Aabb, count: usize) -> Self {
        let mut grid = Self { start: [0.0; 8], scale: [0.0; 8], count };
        for (axis, size) in centers.size().into_iter().enumerate() {
            grid.start[axis] = centers.min[axis];
            grid.scale[axis] = if size > 1e-30 { count as f32 * 0.9999 / size } else { 0.0 };
        }
        grid
    }

    /// Rounds exactly as [`Self::bins`] does, so that a partition agrees with the counts.
    #[inline(always)]
    fn place(&self, center: f32, axis: usize) -> f32 {
        (center - self.start[axis]) * self.scale[axis]
    }

    #[inline(always)]
    fn bins<E: Simd>(&self, item: &Item) -> UInt<E> {
        ((item.center() - Float::load(&self.start)) * Float::load(&self.scale)).truncate()
    }
}

struct Bins {
    boxes: [[Item; 3]; MAX_BINS],
    counts: [[u32; 4]; MAX_BINS],
}

impl Bins {
    #[inline(always)]
    fn fill<E: Simd>(items: &[Item], grid: &Grid) -> Self {
        let mut bins = Self { boxes: [[Item::EMPTY; 3]; MAX_BINS], counts: [[0; 4]; MAX_BINS] };
        for item in items {
            let places = grid.bins::<E>(item);
            for axis in 0..3 {
                let bin = places[axis] as usize % MAX_BINS;
                bins.boxes[bin][axis].grow(item.lanes::<E>());
                bins.counts[bin][axis] += 1;
            }
        }
        bins
    }

    fn merge(mut self, other: Self) -> Self {
        for (bin, axis) in (0..MAX_BINS).flat_map(|bin| (0..3).map(move |axis| (bin, axis))) {
            let both = self.boxes[bin][axis].bounds().union(&other.boxes[bin][axis].bounds());
            self.boxes[bin][axis] = Item::new(&both, 0);
            self.counts[bin][axis] += other.counts[bin][axis];
        }
        self
    }

    /// The axis, and the first bin on the far side.
    #[inline(always)]
    fn cheapest_plane<E: Simd, L: Leaves>(&self, count: usize) -> Option<(usize, usize)> {
        let mut right_costs = [[0.0; 3]; MAX_BINS];
        let mut sweep = Sweep::<E>::new();
        for bin in (1..count).rev() {
            right_costs[bin] = sweep.add::<L>(self, bin);
        }
        let (mut best, mut lowest) = (None, f32::INFINITY);
        let mut sweep = Sweep::<E>::new();
        for (bin, right) in right_costs.iter().enumerate().take(count).skip(1) {
            let left = sweep.add::<L>(self, bin - 1);
            for axis in 0..3 {
                // An empty side costs NaN, and is never chosen.
                let cost = left[axis] + right[axis];
                if cost < lowest {
                    (best, lowest) = (Some((axis, bin)), cost);
                }
            }
        }
        best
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
        Self { boxes: [Item::EMPTY.lanes(); 3], counts: [0; 3] }
    }

    /// Takes in a bin, and gives the side's area times the leaves that it needs.
    #[inline(always)]
    fn add<L: Leaves>(&mut self, bins: &Bins, bin: usize) -> [f32; 3] {
        let mut costs = [0.0; 3];
        for (axis, cost) in costs.iter_mut().enumerate() {
            self.boxes[axis] = self.boxes[axis].min(bins.boxes[bin][axis].lanes());
            self.counts[axis] += bins.counts[bin][axis];
            let leaves = self.counts[axis].div_ceil(L::CAPACITY as u32);
            *cost = Item::from_lanes(self.boxes[axis]).bounds().half_area() * leaves as f32;
        }
        costs
    }
}
