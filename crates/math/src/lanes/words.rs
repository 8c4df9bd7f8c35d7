//! Structs of lanes seen as plain words, so that selecting, packing and gathering are written once.
#![allow(unsafe_code)]

use super::{Float, Simd, UInt};

/// A value made only of [`Float`]s and [`UInt`]s. Declare one with [`lanewise!`](crate::lanewise).
///
/// # Safety
///
/// The type must have the layout of `[UInt<S>; WORDS]`, and be valid with any bits.
pub unsafe trait Lanewise<S: Simd>: Copy {
    /// How many 32-bit words one lane holds.
    const WORDS: usize = size_of::<Self>() / size_of::<UInt<S>>();

    /// The same type at another level.
    type At<L: Simd>: Lanewise<L>;

    /// All bits zero.
    #[inline(always)]
    fn zeroed() -> Self {
        // SAFETY: any bits are valid, by the trait's contract.
        unsafe { std::mem::zeroed() }
    }

    /// The fields, in order.
    #[inline(always)]
    fn words(&self) -> &[UInt<S>] {
        // SAFETY: the layout is that of the slice, by the trait's contract.
        unsafe { std::slice::from_raw_parts(std::ptr::from_ref(self).cast(), Self::WORDS) }
    }

    /// The fields, in order.
    #[inline(always)]
    fn words_mut(&mut self) -> &mut [UInt<S>] {
        // SAFETY: as in `words`, and any bits may be written.
        unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(self).cast(), Self::WORDS) }
    }

    /// One lane, copied to every lane of level `L`.
    #[inline(always)]
    fn broadcast<L: Simd>(&self, lane: usize) -> Self::At<L> {
        let mut result = Self::At::<L>::zeroed();
        for word in 0..Self::WORDS {
            result.words_mut()[word] = self.words()[word][lane].into();
        }
        result
    }

    /// Overwrites `lane` with lane `from` of `other`.
    #[inline(always)]
    fn copy_lane(&mut self, lane: usize, other: &Self, from: usize) {
        for word in 0..Self::WORDS {
            self.words_mut()[word][lane] = other.words()[word][from];
        }
    }

    /// For each lane, the words that start at `data[start]`.
    ///
    /// Words are read four at a time, so `data` must hold that many past the last start. A start
    /// that is too large is lowered, so idle lanes may hold anything.
    #[inline(always)]
    fn gather(data: &[u32], start: UInt<S>) -> Self {
        let last = data.len().checked_sub(Self::WORDS.next_multiple_of(4)).expect("too few words");
        let start = start.min(u32::try_from(last).unwrap_or(u32::MAX));
        let mut result = Self::zeroed();
        for quad in 0..Self::WORDS.div_ceil(4) {
            // SAFETY: every start is at most `last`, so all of its quads lie within `data`.
            let columns = unsafe { transpose(data.as_ptr().add(4 * quad), start) };
            for word in 4 * quad..Self::WORDS.min(4 * quad + 4) {
                result.words_mut()[word] = columns[word % 4];
            }
        }
        result
    }
}

/// Reads four words at `base + start` for each lane.
///
/// # Safety
///
/// All of those words must be readable.
#[inline(always)]
unsafe fn transpose<S: Simd>(base: *const u32, start: UInt<S>) -> [UInt<S>; 4] {
    let mut columns = [[0; 16]; 4];
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;
        // Plain loads and shuffles beat the gather instructions, most of all on AMD. Each 128 bits
        // of row `i` hold the words of lane `i`, `i + 4` and so on, and are transposed on their own.
        macro_rules! by_shuffles {
            (|$lane:ident| $row:expr, $zero:ident, $low:ident, $high:ident, $shuffle:ident, $store:ident) => {{
                let mut rows = [$zero(); 4];
                for ($lane, row) in rows.iter_mut().enumerate() {
                    *row = $row;
                }
                let [a, b, c, d] = rows;
                let ([ab_low, cd_low], [ab_high, cd_high]) =
                    ([$low(a, b), $low(c, d)], [$high(a, b), $high(c, d)]);
                $store(columns[0].as_mut_ptr().cast(), $shuffle::<0x44>(ab_low, cd_low));
                $store(columns[1].as_mut_ptr().cast(), $shuffle::<0xee>(ab_low, cd_low));
                $store(columns[2].as_mut_ptr().cast(), $shuffle::<0x44>(ab_high, cd_high));
                $store(columns[3].as_mut_ptr().cast(), $shuffle::<0xee>(ab_high, cd_high));
                return load_columns(&columns);
            }};
        }
        let level = fearless_simd::Simd::level(S::token());
        let at = |lane: usize| base.wrapping_add(start[lane] as usize).cast::<f32>();
        // SAFETY: each branch has its instructions, the caller vouches for the reads, and each
        // column has room for 16 lanes.
        unsafe {
            if S::LANES == 16 && level.as_avx512().is_some() {
                by_shuffles!(
                    |lane| _mm512_insertf32x8::<1>(
                        _mm512_castps256_ps512(_mm256_loadu2_m128(at(lane + 4), at(lane))),
                        _mm256_loadu2_m128(at(lane + 12), at(lane + 8)),
                    ),
                    _mm512_setzero_ps,
                    _mm512_unpacklo_ps,
                    _mm512_unpackhi_ps,
                    _mm512_shuffle_ps,
                    _mm512_storeu_ps
                )
            } else if S::LANES == 8 && level.as_avx2().is_some() {
                by_shuffles!(
                    |lane| _mm256_loadu2_m128(at(lane + 4), at(lane)),
                    _mm256_setzero_ps,
                    _mm256_unpacklo_ps,
                    _mm256_unpackhi_ps,
                    _mm256_shuffle_ps,
                    _mm256_storeu_ps
                )
            }
        }
    }
    for lane in 0..S::LANES {
        for (word, column) in columns.iter_mut().enumerate() {
            // SAFETY: the caller vouches for the read.
            column[lane] = unsafe { *base.add(start[lane] as usize + word) };
        }
    }
    load_columns(&columns)
}

#[inline(always)]
fn load_columns<S: Simd>([a, b, c, d]: &[[u32; 16]; 4]) -> [UInt<S>; 4] {
    [UInt::load(a), UInt::load(b), UInt::load(c), UInt::load(d)]
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

// SAFETY: a transparent wrapper of `S::LANES` 32-bit values, aligned as `UInt` is.
unsafe impl<S: Simd> Lanewise<S> for Float<S> {
    type At<L: Simd> = Float<L>;
}

// SAFETY: it is the word itself.
unsafe impl<S: Simd> Lanewise<S> for UInt<S> {
    type At<L: Simd> = UInt<L>;
}

// SAFETY: an array has no padding.
unsafe impl<S: Simd, T: Lanewise<S>, const N: usize> Lanewise<S> for [T; N] {
    type At<L: Simd> = [T::At<L>; N];
}

/// Declares a struct of lanes and implements [`Lanewise`](crate::lanes::Lanewise) for it.
///
/// ```
/// use rayshoal_math::lanes::{Float, Vector};
///
/// rayshoal_math::lanewise! {
///     struct Spheres<S> {
///         center: Vector<S>,
///         radius: Float<S>,
///     }
/// }
/// ```
///
/// It takes doc comments and `#[allow]`, and no attribute that could add padding:
///
/// ```compile_fail
/// rayshoal_math::lanewise! {
///     #[repr(align(256))]
///     struct Padded<S> {
///         radius: rayshoal_math::lanes::Float<S>,
///     }
/// }
/// ```
#[macro_export]
macro_rules! lanewise {
    ($(
        $(#[doc = $doc:literal])*
        $(#[allow($($lint:path),*)])?
        $vis:vis struct $name:ident<$s:ident> {
            $($(#[doc = $field_doc:literal])* $field_vis:vis $field:ident: $type:ty,)*
        }
    )*) => {$(
        $(#[doc = $doc])*
        $(#[allow($($lint),*)])?
        #[derive(Clone, Copy, Debug)]
        #[repr(C)]
        $vis struct $name<$s: $crate::lanes::Simd> {
            $($(#[doc = $field_doc])* $field_vis $field: $type,)*
        }

        #[allow(unsafe_code)]
        // SAFETY: the bounds make every field a run of words, all of one size and alignment, so
        // `repr(C)` leaves no padding.
        unsafe impl<$s: $crate::lanes::Simd> $crate::lanes::Lanewise<$s> for $name<$s>
        where
            $($type: $crate::lanes::Lanewise<$s>,)*
        {
            type At<L: $crate::lanes::Simd> = $name<L>;
        }
    )*};
}
