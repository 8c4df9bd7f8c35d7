//! Packing some of eight lanes, by a table.

use rayshoal_math::lanes::{Simd, UInt};

/// The places of a byte's set bits: the permutation that moves those lanes to the front.
#[inline(always)]
pub(super) fn set_bits<E: Simd>(byte: u8) -> UInt<E> {
    UInt::load(&SET_BITS.0[usize::from(byte)])
}

#[repr(align(64))]
struct Aligned<T>(T);

static SET_BITS: Aligned<[[u32; 8]; 256]> = {
    let (mut table, mut i) = ([[0; 8]; 256], 0usize);
    while i < 256 * 8 {
        let (byte, bit) = (i / 8, i % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u32;
        }
        i += 1;
    }
    Aligned(table)
};
