//! Sobol's sequence, with Owen's scrambling.

use crate::lanes::{Simd, UInt};

/// The numbers that one stage draws.
pub(crate) const DIMENSIONS: usize = 8;

/// For each dimension after the first, a primitive polynomial and the first direction numbers, from
/// Joe and Kuo, "Constructing Sobol Sequences with Better Two-Dimensional Projections" (2008).
#[rustfmt::skip]
const SEEDS: [(u32, &[u32]); 31] = [
    (3, &[1]), (7, &[1, 3]), (11, &[1, 3, 1]), (13, &[1, 1, 1]), (19, &[1, 1, 3, 3]),
    (25, &[1, 3, 5, 13]), (37, &[1, 1, 5, 5, 17]), (41, &[1, 1, 5, 5, 5]), (47, &[1, 1, 7, 11, 19]),
    (55, &[1, 1, 5, 1, 1]), (59, &[1, 1, 1, 3, 11]), (61, &[1, 3, 5, 5, 31]),
    (67, &[1, 3, 3, 9, 7, 49]), (91, &[1, 1, 1, 15, 21, 21]), (97, &[1, 3, 1, 13, 27, 49]),
    (103, &[1, 1, 1, 15, 7, 5]), (109, &[1, 3, 1, 15, 13, 25]), (115, &[1, 1, 5, 5, 19, 61]),
    (131, &[1, 3, 7, 11, 23, 15, 103]), (137, &[1, 3, 7, 13, 13, 15, 69]),
    (143, &[1, 1, 3, 13, 7, 35, 63]), (145, &[1, 3, 5, 9, 1, 25, 53]),
    (157, &[1, 3, 1, 13, 9, 35, 107]), (167, &[1, 3, 1, 5, 27, 61, 31]),
    (171, &[1, 1, 5, 11, 19, 41, 61]), (185, &[1, 3, 5, 3, 3, 13, 69]),
    (191, &[1, 1, 7, 13, 1, 19, 1]), (193, &[1, 3, 7, 5, 13, 19, 59]),
    (203, &[1, 1, 3, 9, 25, 29, 41]), (211, &[1, 3, 5, 13, 23, 1, 55]),
    (213, &[1, 3, 7, 3, 13, 59, 17]),
];

/// The dimensions of the camera and the first three bounces. Low ones are spread best, so they go
/// where most noise starts: the first bounce, the pixel, the first light and the second bounce.
const STAGES: [[usize; DIMENSIONS]; 4] = [
    [2, 3, 14, 15, 11, 26, 27, 28],
    [0, 1, 4, 5, 10, 25, 12, 29],
    [6, 7, 8, 9, 13, 16, 17, 30],
    [18, 19, 20, 21, 22, 23, 24, 31],
];

/// By stage and by bit of the index, what that bit flips in each dimension, first digit lowest.
static FLIPS: [[[u32; DIMENSIONS]; 32]; STAGES.len()] = {
    let (mut flips, mut i) = ([[[0; DIMENSIONS]; 32]; STAGES.len()], 0);
    while i < STAGES.len() * DIMENSIONS {
        let (stage, slot, mut bit) = (i / DIMENSIONS, i % DIMENSIONS, 0);
        let numbers = direction_numbers(STAGES[stage][slot]);
        while bit < 32 {
            flips[stage][bit][slot] = (numbers[bit] << (31 - bit)).reverse_bits();
            bit += 1;
        }
        i += 1;
    }
    flips
};

const fn direction_numbers(dimension: usize) -> [u32; 32] {
    let (mut numbers, mut k) = ([1; 32], 0);
    while dimension > 0 && k < 32 {
        let (polynomial, first) = SEEDS[dimension - 1];
        let (degree, mut j) = (first.len(), 1);
        numbers[k] = if k < degree { first[k] } else { numbers[k - degree] };
        while k >= degree && j <= degree {
            numbers[k] ^= (polynomial >> (degree - j) & 1) * (numbers[k - j] << j);
            j += 1;
        }
        k += 1;
    }
    numbers
}

/// Writes the eight coordinates of each point of a stage to its row, as 32-bit fractions.
///
/// Deeper stages reuse the first bounce's dimensions, each in its own `order` of points, after
/// Burley, "Practical Hash-based Owen Scrambling" (2020).
#[inline(always)]
pub(crate) fn fill<'a, E: Simd>(
    rows: impl Iterator<Item = (&'a mut [u32], u32)>,
    stage: u32,
    order: u32,
    scramble: UInt<E>,
) {
    let flips = FLIPS.get(stage as usize);
    let (mut digits, mut last) = (UInt::from(0), 0);
    for (row, mut index) in rows {
        if flips.is_none() {
            index = owen_scramble::<E>(index.reverse_bits().into(), order.into())[0].reverse_bits();
        }
        // From one index to the next, two bits change on average.
        let mut changed = index ^ std::mem::replace(&mut last, index);
        while changed != 0 {
            digits =
                digits ^ UInt::load(&flips.unwrap_or(&FLIPS[1])[changed.trailing_zeros() as usize]);
            changed &= changed - 1;
        }
        owen_scramble(digits, scramble).reverse_bits().store(row);
    }
}

/// Flips each bit by a hash of the bits below it. The constants are Nathan Vegdahl's.
#[inline(always)]
fn owen_scramble<S: Simd>(x: UInt<S>, key: UInt<S>) -> UInt<S> {
    let x = (x ^ (x * 0x3d20_adea)) + key;
    let x = x * ((key >> 16) | 1);
    let x = x ^ (x * 0x0552_6c56);
    x ^ (x * 0x53a2_2864)
}
