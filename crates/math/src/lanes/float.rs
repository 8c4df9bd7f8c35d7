use std::ops::{
    Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign,
};

use fearless_simd::prelude::*;

use super::{Mask, Simd, UInt};

/// An `f32` in each lane.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Float<S: Simd>(pub(super) S::F);

/// x86's `minps` and `maxps` give their second operand if the first is NaN. NEON's `fmin` and `fmax`
/// give NaN, but the precise forms are single instructions there too.
const PLAIN_MIN_MAX_DROP_NAN: bool = cfg!(target_arch = "x86_64");

macro_rules! comparisons {
    ($($(#[$doc:meta])* $name:ident => $backend:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: impl Into<Self>) -> Mask<S> {
            Mask(self.0.$backend(other.into().0))
        }
    )*};
}
pub(super) use comparisons;

impl<S: Simd> Float<S> {
    /// Zero in every lane.
    #[inline(always)]
    pub fn zero() -> Self {
        0.0.into()
    }

    /// Reads the first `S::LANES` values.
    #[inline(always)]
    pub fn load(values: &[f32]) -> Self {
        Self(S::F::from_slice(S::token(), &values[..S::LANES]))
    }

    /// Overwrites the first `S::LANES` values.
    #[inline(always)]
    pub fn store(self, values: &mut [f32]) {
        self.0.store_slice(&mut values[..S::LANES]);
    }

    /// Asks `value` for each lane.
    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self(S::F::from_fn(S::token(), value))
    }

    comparisons! {
        /// Less than. Like every comparison, it is false for NaN.
        lt => simd_lt;
        /// Less than or equal.
        le => simd_le;
        /// Greater than.
        gt => simd_gt;
        /// Greater than or equal.
        ge => simd_ge;
        /// Equal.
        eq => simd_eq;
    }

    /// Neither infinite nor NaN.
    #[inline(always)]
    pub fn is_finite(self) -> Mask<S> {
        self.abs().lt(f32::INFINITY)
    }

    /// The smaller value, or `other` where `self` is NaN. What a NaN in `other` gives depends on
    /// the level.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into().0;
        Self(if PLAIN_MIN_MAX_DROP_NAN { self.0.min(other) } else { self.0.min_precise(other) })
    }

    /// The larger value. It treats NaN as [`Self::min`] does.
    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into().0;
        Self(if PLAIN_MIN_MAX_DROP_NAN { self.0.max(other) } else { self.0.max_precise(other) })
    }

    /// Brought within `low..=high`. NaN gives `low`.
    #[inline(always)]
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    /// `self * a + b`, rounded once or twice as the level allows.
    #[inline(always)]
    pub fn mul_add(self, a: impl Into<Self>, b: impl Into<Self>) -> Self {
        Self(self.0.mul_add(a.into().0, b.into().0))
    }

    /// `a * b - c * d`, good to two units in the last place however much cancels, so its sign is
    /// exact. This is Kahan's way: a fused step recovers the rounding error of one product.
    #[inline(always)]
    pub fn difference_of_products([a, b]: [Self; 2], [c, d]: [Self; 2]) -> Self {
        let rounded = c.0 * d.0;
        Self(a.0.mul_sub_precise(b.0, rounded) - c.0.mul_sub_precise(d.0, rounded))
    }

    /// From `self` at `t = 0` to `other` at `t = 1`.
    #[inline(always)]
    pub fn lerp(self, other: impl Into<Self>, t: Self) -> Self {
        (other.into() - self).mul_add(t, self)
    }

    /// Without its sign.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// With the sign of `sign`.
    #[inline(always)]
    pub fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    /// Negated where `sign` has its sign bit set.
    #[inline(always)]
    pub fn flip_by(self, sign: Self) -> Self {
        Self::from_bits(self.to_bits() ^ (sign.to_bits() & (1 << 31)))
    }

    /// The square root.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// The square root, or zero where rounding has made the value negative.
    #[inline(always)]
    pub fn safe_sqrt(self) -> Self {
        self.max(0.0).sqrt()
    }

    /// The square.
    #[inline(always)]
    pub fn squared(self) -> Self {
        self * self
    }

    /// The fifth power.
    #[inline(always)]
    pub fn pow5(self) -> Self {
        self.squared().squared() * self
    }

    /// Rounded down.
    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// Rounded to the nearest whole number.
    #[inline(always)]
    pub fn round(self) -> Self {
        Self(self.0.round_ties_even())
    }

    /// What lies above the floor.
    #[inline(always)]
    pub fn fract(self) -> Self {
        self - self.floor()
    }

    /// Rounded towards zero, in two's complement. The value must fit an `i32`.
    #[inline(always)]
    pub fn truncate(self) -> UInt<S> {
        UInt(self.0.to_int::<S::I>().cast_unsigned())
    }

    /// The bits of each lane.
    #[inline(always)]
    pub fn to_bits(self) -> UInt<S> {
        UInt(self.0.to_bits())
    }

    /// The lanes with these bits.
    #[inline(always)]
    pub fn from_bits(bits: UInt<S>) -> Self {
        Self(S::F::from_bits(bits.0))
    }

    /// The smallest lane.
    #[inline(always)]
    pub fn min_lane(self) -> f32 {
        self.0.reduce_min()
    }

    /// The largest lane.
    #[inline(always)]
    pub fn max_lane(self) -> f32 {
        self.0.reduce_max()
    }
}

impl<S: Simd> From<f32> for Float<S> {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self(S::F::splat(S::token(), value))
    }
}

impl<S: Simd> Neg for Float<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! lane_access {
    ($lanes:ident, $element:ty) => {
        impl<S: Simd> Index<usize> for $lanes<S> {
            type Output = $element;
            #[inline(always)]
            fn index(&self, lane: usize) -> &$element {
                &self.0[lane]
            }
        }

        impl<S: Simd> IndexMut<usize> for $lanes<S> {
            #[inline(always)]
            fn index_mut(&mut self, lane: usize) -> &mut $element {
                &mut self.0[lane]
            }
        }
    };
}
pub(super) use lane_access;
lane_access!(Float, f32);

macro_rules! arithmetic {
    ($($op:ident $method:ident $assign:ident $assign_method:ident),*) => {$(
        impl<S: Simd> $op for Float<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $op<f32> for Float<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::from(other))
            }
        }

        impl<S: Simd> $op<Float<S>> for f32 {
            type Output = Float<S>;
            #[inline(always)]
            fn $method(self, other: Float<S>) -> Float<S> {
                Float::from(self).$method(other)
            }
        }

        impl<S: Simd, T: Into<Self>> $assign<T> for Float<S> {
            #[inline(always)]
            fn $assign_method(&mut self, other: T) {
                *self = self.$method(other.into());
            }
        }
    )*};
}

arithmetic!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign
);
