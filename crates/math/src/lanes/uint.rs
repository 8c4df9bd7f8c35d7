use std::ops::{Add, BitAnd, BitOr, BitXor, Index, IndexMut, Mul, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use super::float::{comparisons, lane_access};
use super::{Float, Mask, Simd};

/// A `u32` in each lane. Arithmetic wraps.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct UInt<S: Simd>(pub(super) S::U);

impl<S: Simd> UInt<S> {
    /// 0, 1, 2 and so on.
    #[inline(always)]
    pub fn lane_numbers() -> Self {
        Self::load(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }

    /// Reads the first `S::LANES` values.
    #[inline(always)]
    pub fn load(values: &[u32]) -> Self {
        Self(S::U::from_slice(S::token(), &values[..S::LANES]))
    }

    /// Overwrites the first `S::LANES` values.
    #[inline(always)]
    pub fn store(self, values: &mut [u32]) {
        self.0.store_slice(&mut values[..S::LANES]);
    }

    /// Asks `value` for each lane.
    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> u32) -> Self {
        Self(S::U::from_fn(S::token(), value))
    }

    comparisons! {
        /// Less than.
        lt => simd_lt;
        /// Equal.
        eq => simd_eq;
    }

    /// Where any of `flags` is set.
    #[inline(always)]
    pub fn has(self, flags: u32) -> Mask<S> {
        !(self & flags).eq(0)
    }

    /// The smaller value.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        Self(self.0.min(other.into().0))
    }

    /// With the bits of each lane in the opposite order.
    #[inline(always)]
    pub fn reverse_bits(self) -> Self {
        Self(self.0.reverse_bits())
    }

    /// The value, read as an `i32`.
    #[inline(always)]
    pub fn to_float(self) -> Float<S> {
        Float(self.0.cast_signed().to_float())
    }

    /// The top bits as a fraction strictly between 0 and 1.
    #[inline(always)]
    pub fn to_unit(self) -> Float<S> {
        ((self >> 8) | 1).to_float() * (1.0 / (1 << 24) as f32)
    }

    /// Mixes the bits of each lane, one to one. The constants are Chris Wellons's "lowbias32".
    #[inline(always)]
    pub fn hash(self) -> Self {
        let x = (self ^ (self >> 16)) * 0x7feb_352d;
        let x = (x ^ (x >> 15)) * 0x846c_a68b;
        x ^ (x >> 16)
    }

    /// Lane `i` of the result is lane `from[i] % S::LANES` of `self`.
    #[inline(always)]
    pub fn permute(self, from: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let (8, Some(avx2)) = (S::LANES, fearless_simd::Simd::level(S::token()).as_avx2()) {
            use fearless_simd::u32x8;
            use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};
            fearless_simd::kernel!(
                #[inline(always)]
                fn permute(avx2: Avx2, values: __m256i, from: __m256i) -> __m256i {
                    _mm256_permutevar8x32_epi32(values, from)
                }
            );
            let values = u32x8::from_slice(avx2, self.0.as_slice());
            let from = u32x8::from_slice(avx2, from.0.as_slice());
            let result = u32x8::simd_from(avx2, permute(avx2, values.into(), from.into()));
            return Self::load(result.as_slice());
        }
        let bytes = (from & (S::LANES as u32 - 1)) * 0x0404_0404 + 0x0302_0100;
        Self(self.0.swizzle_dyn(bytes.0.to_bytes()))
    }

    /// Moves the lanes in `keep` to the front, in order.
    #[inline(always)]
    pub fn compress(self, keep: Mask<S>) -> Self {
        Self(self.0.compress(keep.0))
    }
}

impl<S: Simd> From<u32> for UInt<S> {
    #[inline(always)]
    fn from(value: u32) -> Self {
        Self(S::U::splat(S::token(), value))
    }
}

lane_access!(UInt, u32);

macro_rules! operators {
    ($($op:ident $method:ident),*) => {$(
        impl<S: Simd> $op for UInt<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $op<u32> for UInt<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: u32) -> Self {
                Self(self.0.$method(other))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor, Shl shl, Shr shr);
