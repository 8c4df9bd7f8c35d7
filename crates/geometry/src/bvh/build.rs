//! Builds a binary tree top-down by the surface area heuristic (SAH), and then has it collapsed.

use rayshoal_math::lanes::{Float, Kernel, Simd, SimdLevel};
use rayshoal_math::largest_axis;

use super::bins::{BinMapping, Bins, MAX_BINS, SplitPlane};
use super::collapse::{BinaryNode, collapse};
use super::layout::Bvh;
use super::leaf_format::LeafFormat;
use super::prim_ref::PrimRef;
use super::spatial_split;
use crate::aabb::Aabb;
use crate::parallel;

/// What a build is tuned for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// For geometry that changes, or that few rays will hit.
    QuickToBuild,
    /// For geometry that many rays will hit. It adds spatial splits (SBVH), which take up to five
    /// times as long and a little more memory, and speed rays up by a sixth in buildings.
    #[default]
    QuickToTrace,
}

/// Past this depth, splits halve the count, which bounds the depth whatever the input.
const MAX_SAH_DEPTH: usize = 40;

/// The SAH overrates spatial splits, so one must cost less than this share of an object split.
const SPATIAL_GAIN: f32 = 0.9;

/// Spatial splits may add this share to the references.
const SPLIT_BUDGET: f32 = 0.25;

/// Spatial splits are tried where the two sides of the object split overlap by these shares of
/// the node's area and of the root's.
const MIN_OVERLAP: [f32; 2] = [0.15, 2e-5];

impl Bvh {
    /// Builds a BVH over boxes that are finite and not empty.
    pub fn build<L: LeafFormat>(mut refs: Vec<PrimRef>, leaves: &L, preset: Preset) -> Self {
        let root = build_binary(&mut refs, leaves, preset);
        drop(refs);
        collapse(&root, leaves)
    }
}

/// The references are left in any order.
fn build_binary<L: LeafFormat>(refs: &mut [PrimRef], leaves: &L, preset: Preset) -> BinaryNode {
    struct Build<'a, L>(&'a mut [PrimRef], &'a L, Preset);
    impl<L: LeafFormat> Kernel for Build<'_, L> {
        type Output = BinaryNode;
        #[inline(always)]
        fn run<S: Simd>(self) -> BinaryNode {
            let Self(refs, leaves, preset) = self;
            let info = PrimInfo::of::<S::Eight>(refs);
            let budget = if preset == Preset::QuickToTrace {
                (refs.len() as f32 * SPLIT_BUDGET) as usize
            } else {
                0
            };
            let least_overlap = info.bounds.bounds().half_area() * MIN_OVERLAP[1];
            Builder { leaves, preset, least_overlap }.subtree::<S::Eight>(refs, info, 0, budget)
        }
    }
    SimdLevel::best().run(Build(refs, leaves, preset))
}

/// The boxes around some references and around their doubled centres.
#[derive(Clone, Copy)]
struct PrimInfo {
    bounds: PrimRef,
    centers: PrimRef,
    /// The sum of their sizes, by which the budget for spatial splits is shared out.
    size: f32,
    /// Whether one spans half of the box on an axis. If none does, spatial splits gain little.
    has_long_primitive: bool,
}

impl PrimInfo {
    #[inline(always)]
    fn of<E: Simd>(refs: &[PrimRef]) -> Self {
        let (mut bounds, mut centers) = (PrimRef::EMPTY.lanes::<E>(), PrimRef::EMPTY.lanes::<E>());
        let (mut sum, mut longest) = (Float::<E>::zero(), Float::zero());
        for prim_ref in refs {
            let sides = -(prim_ref.lanes() + prim_ref.swapped());
            (sum, longest) = (sum + sides, longest.max(sides));
            (bounds, centers) = (bounds.min(prim_ref.lanes()), centers.min(prim_ref.center()));
        }
        // Seeing which lanes are read below, the compiler would tear the loop's vectors apart.
        let [bounds, centers, sum, longest] = std::hint::black_box([bounds, centers, sum, longest]);
        let (bounds, centers) = (PrimRef::from_lanes(bounds), PrimRef::from_lanes(centers));
        let widest = bounds.bounds().size().into_iter().fold(0.0, f32::max);
        let has_long_primitive = longest[0].max(longest[1]).max(longest[2]) > 0.5 * widest;
        Self { bounds, centers, size: sum[0] + sum[1] + sum[2], has_long_primitive }
    }
}

struct Builder<'a, L> {
    leaves: &'a L,
    preset: Preset,
    least_overlap: f32,
}

enum Split {
    /// The references were reordered, and this many are on the left.
    Object(usize),
    Spatial([Vec<PrimRef>; 2]),
}

impl<L: LeafFormat> Builder<'_, L> {
    /// `budget` is how many more references spatial splits may make.
    fn subtree<E: Simd>(
        &self,
        refs: &mut [PrimRef],
        info: PrimInfo,
        depth: usize,
        budget: usize,
    ) -> BinaryNode {
        let count = refs.len();
        if count <= L::CAPACITY {
            return BinaryNode::leaf::<L>(info.bounds.bounds(), refs);
        }
        let mut split = E::enter(
            #[inline(always)]
            || self.split::<E>(refs, &info, depth, budget),
        );
        let (left, right) = match &mut split {
            Split::Object(middle) => refs.split_at_mut(*middle),
            Split::Spatial([left, right]) => (&mut left[..], &mut right[..]),
        };
        let infos = E::enter(
            #[inline(always)]
            || [PrimInfo::of::<E>(left), PrimInfo::of::<E>(right)],
        );
        let budget = (budget + count).saturating_sub(left.len() + right.len());
        let [left_need, right_need] = [infos[0].size, infos[1].size];
        let left_budget =
            ((budget as f32 * left_need / (left_need + right_need)) as usize).min(budget);
        let (left, right) = parallel::join(
            count,
            || self.subtree::<E>(left, infos[0], depth + 1, left_budget),
            || self.subtree::<E>(right, infos[1], depth + 1, budget - left_budget),
        );
        BinaryNode::join([left, right])
    }

    #[inline(always)]
    fn split<E: Simd>(
        &self,
        refs: &mut [PrimRef],
        info: &PrimInfo,
        depth: usize,
        budget: usize,
    ) -> Split {
        let bounds = info.bounds.bounds();
        let count = match self.preset {
            Preset::QuickToBuild => 4 + refs.len() / 16,
            Preset::QuickToTrace => 8 + refs.len() / 4,
        };
        let mapping = BinMapping::new(&info.centers.bounds(), count.min(MAX_BINS));
        let bins = fill_bins::<E>(
            refs,
            #[inline(always)]
            |refs| Bins::by_center::<E>(refs, &mapping),
        );
        let plane = bins.cheapest_plane::<E, L>(mapping.count).filter(|_| depth < MAX_SAH_DEPTH);
        let Some(plane) = plane else { return Split::Object(split_in_half::<L>(refs, &bounds)) };
        if budget > 0
            && info.has_long_primitive
            && bins.overlap::<E>(&plane, mapping.count)
                > self.least_overlap.max(MIN_OVERLAP[0] * bounds.half_area())
            && let Some(sides) = self.spatial_split::<E>(refs, &bounds, plane.cost, budget)
        {
            return Split::Spatial(sides);
        }

        // Lomuto's partition without a branch: which side a reference is on cannot be predicted.
        let mut middle = 0;
        for next in 0..refs.len() {
            let prim_ref = refs[next];
            refs.swap(next, middle);
            middle += usize::from(
                mapping.place(prim_ref.center_on(plane.axis), plane.axis) < plane.bin as f32,
            );
        }
        Split::Object(middle)
    }

    /// The sides of the best spatial split, if it beats `cost` and stays within `budget`.
    #[inline(always)]
    fn spatial_split<E: Simd>(
        &self,
        refs: &mut [PrimRef],
        bounds: &Aabb,
        cost: f32,
        budget: usize,
    ) -> Option<[Vec<PrimRef>; 2]> {
        let mapping = BinMapping::new(bounds, MAX_BINS / 2);
        let bins = fill_bins::<E>(
            refs,
            #[inline(always)]
            |refs| spatial_split::bins::<E>(refs, &mapping, self.leaves),
        );
        let SplitPlane { axis, bin, .. } = bins
            .cheapest_plane::<E, L>(mapping.count)
            .filter(|plane| plane.cost < SPATIAL_GAIN * cost)?;
        let [left, right] =
            spatial_split::partition::<E>(refs, axis, mapping.edge(bin, axis), self.leaves);
        (!left.is_empty() && !right.is_empty() && left.len() + right.len() <= refs.len() + budget)
            .then_some([left, right])
    }
}

#[inline(always)]
fn fill_bins<E: Simd>(refs: &mut [PrimRef], fill: impl Fn(&[PrimRef]) -> Bins + Sync) -> Bins {
    let fill = |_, refs: &mut [PrimRef]| {
        E::enter(
            #[inline(always)]
            || fill(refs),
        )
    };
    parallel::map_reduce(refs, 0, &fill, &Bins::merge)
}

/// Splits at the median, rounded to whole leaves, along the longest side.
fn split_in_half<L: LeafFormat>(refs: &mut [PrimRef], bounds: &Aabb) -> usize {
    let axis = largest_axis(&bounds.size());
    let middle = refs.len().div_ceil(L::CAPACITY) / 2 * L::CAPACITY;
    refs.select_nth_unstable_by(middle, |a, b| a.center_on(axis).total_cmp(&b.center_on(axis)));
    middle
}
