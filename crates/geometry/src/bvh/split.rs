//! The binary tree: top-down splits by the surface area heuristic.

use rayshoal_math::lanes::{Float, Kernel, Simd, SimdLevel};
use rayshoal_math::largest_axis;

use super::bins::{Bins, Grid, MAX_BINS, Plane};
use super::collapse::{Binary, Leaves};
use super::cut;
use super::item::Item;
use crate::{Aabb, parallel};

/// What a build is tuned for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    /// For geometry that changes, or that few rays will meet.
    QuickToBuild,
    /// For geometry that many rays will meet. It cuts long triangles, which takes up to five times
    /// as long and a little more memory, and speeds rays up by a sixth in buildings.
    #[default]
    QuickToTrace,
}

/// Past this depth, splits halve the count, which bounds the depth whatever the input.
const HEURISTIC_DEPTH: usize = 40;

/// The heuristic overrates cuts, so one must cost less than this share of a plain split.
const GAIN: f32 = 0.9;

/// Cutting may add this share to the triangles.
const SPARE: f32 = 0.25;

/// Cuts are tried where the two sides overlap by these shares of the node's area and of the root's.
const OVERLAP: [f32; 2] = [0.15, 2e-5];

/// Builds the binary tree. The items are left in any order.
pub(super) fn build<L: Leaves>(items: &mut [Item], leaves: &L, preset: Preset) -> Binary {
    struct Build<'a, L>(&'a mut [Item], &'a L, Preset);
    impl<L: Leaves> Kernel for Build<'_, L> {
        type Output = Binary;
        #[inline(always)]
        fn run<S: Simd>(self) -> Binary {
            let Self(items, leaves, preset) = self;
            let extent = Extent::of::<S::Eight>(items);
            let spare = if preset == Preset::QuickToTrace {
                (items.len() as f32 * SPARE) as usize
            } else {
                0
            };
            let least_overlap = extent.bounds.bounds().half_area() * OVERLAP[1];
            Builder { leaves, preset, least_overlap }.subtree::<S::Eight>(items, extent, 0, spare)
        }
    }
    SimdLevel::best().run(Build(items, leaves, preset))
}

/// The boxes around some items and around their doubled centres.
#[derive(Clone, Copy)]
struct Extent {
    bounds: Item,
    centers: Item,
    /// The sum of the items' sizes, by which the right to cut is shared out.
    size: f32,
    /// Whether some item spans half of the box on an axis. If none does, cutting gains little.
    has_long_item: bool,
}

impl Extent {
    #[inline(always)]
    fn of<E: Simd>(items: &[Item]) -> Self {
        let (mut bounds, mut centers) = (Item::EMPTY.lanes::<E>(), Item::EMPTY.lanes::<E>());
        let (mut sum, mut longest) = (Float::<E>::zero(), Float::zero());
        for item in items {
            let sides = -(item.lanes() + item.swapped());
            (sum, longest) = (sum + sides, longest.max(sides));
            (bounds, centers) = (bounds.min(item.lanes()), centers.min(item.center()));
        }
        // Seeing which lanes are read below, the compiler would tear the loop's vectors apart.
        let [bounds, centers, sum, longest] = std::hint::black_box([bounds, centers, sum, longest]);
        let (bounds, centers) = (Item::from_lanes(bounds), Item::from_lanes(centers));
        let widest = bounds.bounds().size().into_iter().fold(0.0, f32::max);
        let has_long_item = longest[0].max(longest[1]).max(longest[2]) > 0.5 * widest;
        Self { bounds, centers, size: sum[0] + sum[1] + sum[2], has_long_item }
    }
}

struct Builder<'a, L> {
    leaves: &'a L,
    preset: Preset,
    least_overlap: f32,
}

enum Split {
    /// The items were reordered, and this many are on the left.
    At(usize),
    Cut([Vec<Item>; 2]),
}

impl<L: Leaves> Builder<'_, L> {
    /// `spare` is how many more items cutting may make.
    fn subtree<E: Simd>(
        &self,
        items: &mut [Item],
        extent: Extent,
        depth: usize,
        spare: usize,
    ) -> Binary {
        let count = items.len();
        if count <= L::CAPACITY {
            return Binary::leaf::<L>(extent.bounds.bounds(), items);
        }
        let mut split = E::enter(
            #[inline(always)]
            || self.split::<E>(items, &extent, depth, spare),
        );
        let (left, right) = match &mut split {
            Split::At(middle) => items.split_at_mut(*middle),
            Split::Cut([left, right]) => (&mut left[..], &mut right[..]),
        };
        let extents = E::enter(
            #[inline(always)]
            || [Extent::of::<E>(left), Extent::of::<E>(right)],
        );
        let spare = (spare + count).saturating_sub(left.len() + right.len());
        let [left_need, right_need] = [extents[0].size, extents[1].size];
        let left_spare =
            ((spare as f32 * left_need / (left_need + right_need)) as usize).min(spare);
        let (left, right) = parallel::join(
            count,
            || self.subtree::<E>(left, extents[0], depth + 1, left_spare),
            || self.subtree::<E>(right, extents[1], depth + 1, spare - left_spare),
        );
        Binary::join([left, right])
    }

    #[inline(always)]
    fn split<E: Simd>(
        &self,
        items: &mut [Item],
        extent: &Extent,
        depth: usize,
        spare: usize,
    ) -> Split {
        let bounds = extent.bounds.bounds();
        let count = match self.preset {
            Preset::QuickToBuild => 4 + items.len() / 16,
            Preset::QuickToTrace => 8 + items.len() / 4,
        };
        let grid = Grid::new(&extent.centers.bounds(), count.min(MAX_BINS));
        let bins = fill_bins::<E>(
            items,
            #[inline(always)]
            |items| Bins::by_center::<E>(items, &grid),
        );
        let plane = bins.cheapest_plane::<E, L>(grid.count).filter(|_| depth < HEURISTIC_DEPTH);
        let Some(plane) = plane else { return Split::At(split_in_half::<L>(items, &bounds)) };
        if spare > 0
            && extent.has_long_item
            && bins.overlap::<E>(&plane, grid.count)
                > self.least_overlap.max(OVERLAP[0] * bounds.half_area())
            && let Some(sides) = self.cut::<E>(items, &bounds, plane.cost, spare)
        {
            return Split::Cut(sides);
        }

        // Lomuto's partition without a branch: which side an item is on cannot be predicted.
        let mut middle = 0;
        for next in 0..items.len() {
            let item = items[next];
            items.swap(next, middle);
            middle +=
                usize::from(grid.place(item.center_on(plane.axis), plane.axis) < plane.bin as f32);
        }
        Split::At(middle)
    }

    /// The sides of the best plane that cuts triangles, if it beats `cost` and makes few enough.
    #[inline(always)]
    fn cut<E: Simd>(
        &self,
        items: &mut [Item],
        bounds: &Aabb,
        cost: f32,
        spare: usize,
    ) -> Option<[Vec<Item>; 2]> {
        let grid = Grid::new(bounds, MAX_BINS / 2);
        let bins = fill_bins::<E>(
            items,
            #[inline(always)]
            |items| cut::bins::<E>(items, &grid, self.leaves),
        );
        let Plane { axis, bin, .. } =
            bins.cheapest_plane::<E, L>(grid.count).filter(|plane| plane.cost < GAIN * cost)?;
        let [left, right] = cut::partition::<E>(items, axis, grid.edge(bin, axis), self.leaves);
        (!left.is_empty() && !right.is_empty() && left.len() + right.len() <= items.len() + spare)
            .then_some([left, right])
    }
}

#[inline(always)]
fn fill_bins<E: Simd>(items: &mut [Item], fill: impl Fn(&[Item]) -> Bins + Sync) -> Bins {
    let fill = |_, items: &mut [Item]| {
        E::enter(
            #[inline(always)]
            || fill(items),
        )
    };
    parallel::map_reduce(items, 0, &fill, &Bins::merge)
}

/// Splits at the median, rounded to whole leaves, along the longest side.
fn split_in_half<L: Leaves>(items: &mut [Item], bounds: &Aabb) -> usize {
    let axis = largest_axis(&bounds.size());
    let middle = items.len().div_ceil(L::CAPACITY) / 2 * L::CAPACITY;
    items.select_nth_unstable_by(middle, |a, b| a.center_on(axis).total_cmp(&b.center_on(axis)));
    middle
}
