use rayshoal_math::lanes::{Float, Simd};

use crate::aabb::Aabb;

/// A box as `[min, _, -max, _]`, so that a union is one vector minimum. A spare lane holds its id.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct PrimRef([f32; 8]);

impl PrimRef {
    pub(super) const EMPTY: Self = Self([f32::INFINITY; 8]);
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
    pub(super) fn lanes<E: Simd>(&self) -> Float<E> {
        Float::load(&self.0)
    }

    /// Twice the centre.
    #[inline(always)]
    pub(super) fn center_on(&self, axis: usize) -> f32 {
        self.0[axis] - self.0[axis + 4]
    }

    /// The box around twice the centre.
    #[inline(always)]
    pub(super) fn center<E: Simd>(&self) -> Float<E> {
        self.lanes() - self.swapped()
    }

    /// As `[-max, _, min, _]`.
    #[inline(always)]
    pub(super) fn swapped<E: Simd>(&self) -> Float<E> {
        let v = &self.0;
        Float::load(&[v[4], v[5], v[6], v[7], v[0], v[1], v[2], v[3]])
    }

    #[inline(always)]
    pub(super) fn from_lanes<E: Simd>(lanes: Float<E>) -> Self {
        let mut prim_ref = Self::EMPTY;
        lanes.store(&mut prim_ref.0);
        prim_ref
    }

    #[inline(always)]
    pub(super) fn grow<E: Simd>(&mut self, other: Float<E>) {
        *self = Self::from_lanes(self.lanes().min(other));
    }
}
