//! Splits that cut triangles, so that long ones do not make boxes overlap. After Stich, Friedrich
//! and Dietrich, "Spatial Splits in Bounding Volume Hierarchies" (2009).

use rayshoal_math::lanes::{Float, Simd};

use super::bins::{Bins, Grid, MAX_BINS};
use super::collapse::Leaves;
use super::item::Item;
use crate::Aabb;

/// A triangle, ready to be cut across one axis.
struct Cutter<E: Simd> {
    /// Each corner as the box around it, in order along the axis, and its place on that axis.
    corners: [Float<E>; 3],
    places: [f32; 3],
    /// Makes a cut's box hold its own rounding and that of the triangle test.
    pad: f32,
}

impl<E: Simd> Cutter<E> {
    #[inline(always)]
    fn new(mut corners: [[f32; 3]; 3], axis: usize) -> Self {
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if corners[i][axis] > corners[j][axis] {
                corners.swap(i, j);
            }
        }
        let [a, b, c] = corners.map(|p| Item::new(&Aabb { min: p, max: p }, 0));
        let pad = 2.0 * Aabb::around(corners).rounding();
        Self { corners: [a.lanes(), b.lanes(), c.lanes()], places: corners.map(|p| p[axis]), pad }
    }

    /// The box around the triangle's section at a place, or around its end if that is past it.
    #[inline(always)]
    fn section(&self, place: f32) -> Float<E> {
        let short =
            if place < self.places[1] { self.along(0, 1, place) } else { self.along(1, 2, place) };
        self.along(0, 2, place).min(short)
    }

    #[inline(always)]
    fn along(&self, from: usize, to: usize, place: f32) -> Float<E> {
        let share = (place - self.places[from])
            / (self.places[to] - self.places[from]).max(f32::MIN_POSITIVE);
        self.corners[from].lerp(self.corners[to], share.clamp(0.0, 1.0).into())
    }

    /// The box around the part of `item` between two places and their sections.
    #[inline(always)]
    fn slice(
        &self,
        item: &Item,
        (from, start): (f32, Float<E>),
        (to, end): (f32, Float<E>),
    ) -> Float<E> {
        let mut slice = start.min(end);
        // An edge that lies across the axis belongs to the slice as a whole.
        for (corner, place) in self.corners.iter().zip(self.places) {
            slice = Float::from(place).clamp(from, to).eq(place).select(slice.min(*corner), slice);
        }
        (slice - self.pad).max(item.lanes())
    }
}

/// Puts a slice of each item in every bin that it reaches.
#[inline(always)]
pub(super) fn bins<E: Simd>(items: &[Item], grid: &Grid, leaves: &impl Leaves) -> Bins {
    let mut bins = Bins::EMPTY;
    for item in items {
        let Aabb { min, max } = item.bounds();
        let (starts, ends) = (grid.bins::<E>(item.lanes()), grid.bins::<E>(-item.swapped()));
        for axis in 0..3 {
            let (first, last) = (starts[axis] as usize % MAX_BINS, ends[axis] as usize % MAX_BINS);
            bins.starts[first][axis] += 1;
            bins.ends[last][axis] += 1;
            let Some(corners) = (first < last).then(|| leaves.triangle(item.id())).flatten() else {
                bins.boxes[first][axis].grow(item.lanes::<E>());
                continue;
            };
            let cutter = Cutter::<E>::new(corners, axis);
            let mut from = (min[axis], cutter.section(min[axis]));
            for bin in first..=last {
                let place = if bin == last { max[axis] } else { grid.edge(bin + 1, axis) };
                let to = (place, cutter.section(place));
                bins.boxes[bin][axis].grow(cutter.slice(item, from, to));
                from = to;
            }
        }
    }
    bins
}

/// The items on each side of the plane at `place`. Those that cross it are cut.
#[inline(always)]
pub(super) fn partition<E: Simd>(
    items: &[Item],
    axis: usize,
    place: f32,
    leaves: &impl Leaves,
) -> [Vec<Item>; 2] {
    let mut sides = [Vec::with_capacity(items.len()), Vec::with_capacity(items.len())];
    for item in items {
        let Aabb { min, max } = item.bounds();
        let crosses = min[axis] < place && place < max[axis];
        let Some(corners) = crosses.then(|| leaves.triangle(item.id())).flatten() else {
            sides[usize::from(max[axis] > place)].push(*item);
            continue;
        };
        let cutter = Cutter::<E>::new(corners, axis);
        let (start, middle, end) = (
            (min[axis], cutter.section(min[axis])),
            (place, cutter.section(place)),
            (max[axis], cutter.section(max[axis])),
        );
        for (side, slice) in sides
            .iter_mut()
            .zip([cutter.slice(item, start, middle), cutter.slice(item, middle, end)])
        {
            // The item may be a piece already, whose box the triangle leaves before the plane.
            let bounds = Item::from_lanes(slice).bounds();
            if !bounds.is_empty() {
                side.push(Item::new(&bounds, item.id()));
            }
        }
    }
    sides
}
