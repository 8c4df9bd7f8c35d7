use std::array::from_fn;

use rayshoal_math::{DVec3, Transform, widen};

/// A box along the axes, faces included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The least corner.
    pub min: [f32; 3],
    /// The greatest corner.
    pub max: [f32; 3],
}

impl Aabb {
    /// Holds nothing, and changes no box that it is joined with.
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

    /// The smallest box that holds the points.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.union(&Self { min: p, max: p }))
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        // Plain comparisons are one instruction each; `f32::min` also sorts out NaN.
        let pick = |first: bool, a: f32, b: f32| if first { a } else { b };
        Self {
            min: from_fn(|i| pick(self.min[i] < other.min[i], self.min[i], other.min[i])),
            max: from_fn(|i| pick(self.max[i] > other.max[i], self.max[i], other.max[i])),
        }
    }

    /// Whether it holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !(0..3).all(|i| self.min[i] <= self.max[i])
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|i| self.min[i].max(other.min[i]) <= self.max[i].min(other.max[i]))
    }

    /// Whether all of `other` is inside.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (0..3).all(|i| self.min[i] <= other.min[i] && other.max[i] <= self.max[i])
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> [f32; 3] {
        from_fn(|i| 0.5 * (self.min[i] + self.max[i]))
    }

    /// The lengths of the sides.
    #[inline]
    pub fn size(&self) -> [f32; 3] {
        from_fn(|i| self.max[i] - self.min[i])
    }

    /// Half of the surface area, to which the chance of being hit is proportional.
    #[inline]
    pub(crate) fn half_area(&self) -> f32 {
        let [x, y, z] = self.size();
        x * (y + z) + y * z
    }

    /// The largest coordinate, whatever its sign.
    #[inline]
    pub(crate) fn max_abs(&self) -> f32 {
        (0..3).fold(0.0, |max: f32, i| max.max(-self.min[i]).max(self.max[i]))
    }

    /// How far rounding can move a point of this box in a box test or a triangle test.
    #[inline]
    pub(crate) fn rounding(&self) -> f32 {
        self.max_abs() * (4.0 * f32::EPSILON) + 1e-30
    }

    /// Grown so that rounding cannot make a ray miss the box but hit what is in it.
    #[inline]
    pub(crate) fn padded(&self) -> Self {
        let pad = self.rounding();
        Self { min: self.min.map(|c| c - pad), max: self.max.map(|c| c + pad) }
    }

    /// A box that holds all points within `half_size` of `center`, rounded outwards.
    pub(crate) fn centered(center: DVec3, half_size: DVec3) -> Self {
        Self {
            min: from_fn(|i| ((center[i] - half_size[i]) as f32).next_down()),
            max: from_fn(|i| ((center[i] + half_size[i]) as f32).next_up()),
        }
    }

    /// A box that holds this one after `transform`.
    pub(crate) fn transformed(&self, transform: &Transform) -> Self {
        let (min, max) = (widen(self.min), widen(self.max));
        Self::around_box(min, max, transform)
    }

    /// A box that holds the box from `min` to `max` after `transform`.
    pub(crate) fn around_box(min: DVec3, max: DVec3, transform: &Transform) -> Self {
        let [x, y, z] = transform.linear.cols.map(|axis| axis.abs());
        let half = (max - min) / 2.0;
        Self::centered(transform.point((min + max) / 2.0), x * half.x + y * half.y + z * half.z)
    }

    /// The square of the distance from `point` to the nearest point of the box: 0 inside it.
    #[inline]
    pub fn distance_squared(&self, point: DVec3) -> f64 {
        (point - point.max_by_component(widen(self.min)).min_by_component(widen(self.max))).mag_sq()
    }
}
