//! Spatial splits (SBVH) clip triangles, so that long ones do not make boxes overlap. After Stich,
//! Friedrich and Dietrich, "Spatial Splits in Bounding Volume Hierarchies" (2009).

use rayshoal_math::lanes::{Float, Simd};

use super::bins::{BinMapping, Bins, MAX_BINS};
use super::leaf_format::LeafFormat;
use super::prim_ref::PrimRef;
use crate::aabb::Aabb;

/// A triangle, ready to be clipped across one axis.
struct Clipper<E: Simd> {
    /// Each corner as the box around it, in order along the axis, and its place on that axis.
    corners: [Float<E>; 3],
    places: [f32; 3],
    /// Makes a clipped box hold its own rounding and that of the triangle test.
    pad: f32,
}

impl<E: Simd> Clipper<E> {
    #[inline(always)]
    fn new(mut corners: [[f32; 3]; 3], axis: usize) -> Self {
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if corners[i][axis] > corners[j][axis] {
                corners.swap(i, j);
            }
        }
        let [a, b, c] = corners.map(|p| PrimRef::new(&Aabb { min: p, max: p }, 0));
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

    /// The box around the part of `prim_ref` between two places and their sections.
    #[inline(always)]
    fn slice(
        &self,
        prim_ref: &PrimRef,
        (from, start): (f32, Float<E>),
        (to, end): (f32, Float<E>),
    ) -> Float<E> {
        let mut slice = start.min(end);
        // An edge that lies across the axis belongs to the slice as a whole.
        for (corner, place) in self.corners.iter().zip(self.places) {
            slice = Float::from(place).clamp(from, to).eq(place).select(slice.min(*corner), slice);
        }
        (slice - self.pad).max(prim_ref.lanes())
    }
}

/// Puts a slice of each reference in every bin that it reaches.
#[inline(always)]
pub(super) fn bins<E: Simd>(
    refs: &[PrimRef],
    mapping: &BinMapping,
    leaves: &impl LeafFormat,
) -> Bins {
    let mut bins = Bins::EMPTY;
    for prim_ref in refs {
        let Aabb { min, max } = prim_ref.bounds();
        let (starts, ends) =
            (mapping.bins::<E>(prim_ref.lanes()), mapping.bins::<E>(-prim_ref.swapped()));
        for axis in 0..3 {
            let (first, last) = (starts[axis] as usize % MAX_BINS, ends[axis] as usize % MAX_BINS);
            bins.starts[first][axis] += 1;
            bins.ends[last][axis] += 1;
            let Some(corners) = (first < last).then(|| leaves.triangle(prim_ref.id())).flatten()
            else {
                bins.boxes[first][axis].grow(prim_ref.lanes::<E>());
                continue;
            };
            let clipper = Clipper::<E>::new(corners, axis);
            let mut from = (min[axis], clipper.section(min[axis]));
            for bin in first..=last {
                let place = if bin == last { max[axis] } else { mapping.edge(bin + 1, axis) };
                let to = (place, clipper.section(place));
                bins.boxes[bin][axis].grow(clipper.slice(prim_ref, from, to));
                from = to;
            }
        }
    }
    bins
}

/// The references on each side of the plane at `place`. Those that cross it are clipped.
#[inline(always)]
pub(super) fn partition<E: Simd>(
    refs: &[PrimRef],
    axis: usize,
    place: f32,
    leaves: &impl LeafFormat,
) -> [Vec<PrimRef>; 2] {
    let mut sides = [Vec::with_capacity(refs.len()), Vec::with_capacity(refs.len())];
    for prim_ref in refs {
        let Aabb { min, max } = prim_ref.bounds();
        let crosses = min[axis] < place && place < max[axis];
        let Some(corners) = crosses.then(|| leaves.triangle(prim_ref.id())).flatten() else {
            sides[usize::from(max[axis] > place)].push(*prim_ref);
            continue;
        };
        let clipper = Clipper::<E>::new(corners, axis);
        let (start, middle, end) = (
            (min[axis], clipper.section(min[axis])),
            (place, clipper.section(place)),
            (max[axis], clipper.section(max[axis])),
        );
        for (side, slice) in sides
            .iter_mut()
            .zip([clipper.slice(prim_ref, start, middle), clipper.slice(prim_ref, middle, end)])
        {
            // If it was clipped before, the triangle may leave its box short of the plane.
            let bounds = PrimRef::from_lanes(slice).bounds();
            if !bounds.is_empty() {
                side.push(PrimRef::new(&bounds, prim_ref.id()));
            }
        }
    }
    sides
}
