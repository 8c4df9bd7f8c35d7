use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;

use super::{Float, Lanewise, Simd, UInt};

/// A `bool` in each lane.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(pub(super) S::M);

impl<S: Simd> Mask<S> {
    /// True in the first `count` lanes.
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        Self(UInt::<S>::lane_numbers().0.cast_signed().simd_lt(count.min(S::LANES) as i32))
    }

    /// Lane `i` is bit `i`.
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(S::M::from_bitmask(S::token(), bits.into()))
    }

    /// Bit `i` is lane `i`.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.to_bitmask() as u32
    }

    /// Whether some lane is true.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    /// Whether every lane is true.
    #[inline(always)]
    pub fn all(self) -> bool {
        self.bits() == (1 << S::LANES) - 1
    }

    /// How many lanes are true.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.bits().count_ones() as usize
    }

    /// The numbers of the true lanes.
    #[inline(always)]
    pub fn lanes(self) -> Lanes {
        Lanes(self.bits())
    }

    /// `yes` in the true lanes and `no` in the others.
    #[inline(always)]
    pub fn select<T: Lanewise<S>>(self, yes: T, mut no: T) -> T {
        for word in 0..T::WORDS {
            let pair = (Float::from_bits(yes.words()[word]), Float::from_bits(no.words()[word]));
            no.words_mut()[word] = Float::<S>(self.0.select(pair.0.0, pair.1.0)).to_bits();
        }
        no
    }

    /// `value` in the true lanes and zero in the others.
    #[inline(always)]
    pub fn or_zero<T: Lanewise<S>>(self, value: T) -> T {
        self.select(value, T::zeroed())
    }
}

impl<S: Simd> std::fmt::Debug for Mask<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.lanes()).finish()
    }
}

impl<S: Simd> From<bool> for Mask<S> {
    #[inline(always)]
    fn from(value: bool) -> Self {
        Self(S::M::splat(S::token(), value))
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! logic {
    ($($op:ident $method:ident),*) => {$(
        impl<S: Simd> $op for Mask<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

logic!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// The numbers of a mask's true lanes, in rising order.
#[derive(Clone, Copy, Debug)]
pub struct Lanes(u32);

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}
