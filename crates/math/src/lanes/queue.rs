use std::marker::PhantomData;

use super::{Lanewise, Mask, Simd, UInt};

static ZEROS_THEN_ONES: [u32; 32] = {
    let mut words = [u32::MAX; 32];
    *words.first_chunk_mut().unwrap() = [0; 16];
    words
};

/// A list that packs the lanes pushed onto it, so that every block but the last is full.
#[derive(Debug)]
pub struct Queue<S: Simd, T> {
    /// Never shrinks, so that a push need not initialise anything.
    blocks: Vec<T>,
    len: usize,
    level: PhantomData<S>,
}

impl<S: Simd, T> Default for Queue<S, T> {
    fn default() -> Self {
        Self { blocks: Vec::new(), len: 0, level: PhantomData }
    }
}

impl<S: Simd, T: Lanewise<S>> Queue<S, T> {
    /// How many lanes it holds.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds nothing.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Empties it and keeps its memory.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends the lanes of `values` that are in `keep`.
    #[inline(always)]
    pub fn push(&mut self, keep: Mask<S>, values: &T) {
        self.push_without(keep, values, 0);
    }

    /// [`Self::push`], but the last `unused` words of the new lanes hold leftovers.
    #[inline(always)]
    pub fn push_without(&mut self, keep: Mask<S>, values: &T, unused: usize) {
        if !keep.any() {
            return;
        }
        let (block, filled) = (self.len / S::LANES, self.len % S::LANES);
        if self.blocks.len() < block + 2 {
            self.grow();
        }
        self.len += keep.count();
        let [open, next] = &mut self.blocks[block..block + 2] else { unreachable!() };
        if filled == 0 && keep.all() {
            let used = ..T::WORDS - unused;
            open.words_mut()[used].copy_from_slice(&values.words()[used]);
            return;
        }
        // One rotation both fills the open block's free lanes and starts the next block.
        let lanes = UInt::lane_numbers();
        let order = lanes.compress(keep).permute(lanes - filled as u32);
        // Bits, and not a mask: the compiler would make that a masked store, which AMD is slow at.
        let free = UInt::load(&ZEROS_THEN_ONES[16 - filled..]);
        for word in 0..T::WORDS - unused {
            let rotated = values.words()[word].permute(order);
            let old = open.words()[word];
            open.words_mut()[word] = old ^ ((old ^ rotated) & free);
            next.words_mut()[word] = rotated;
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.blocks.resize(self.blocks.len() + 8, T::zeroed());
    }

    /// The blocks in use. The last one's spare lanes hold leftovers.
    #[inline(always)]
    pub fn blocks(&self) -> &[T] {
        &self.blocks[..self.len.div_ceil(S::LANES)]
    }

    /// [`Self::blocks`], to change in place.
    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [T] {
        &mut self.blocks[..self.len.div_ceil(S::LANES)]
    }

    /// Calls an `#[inline(always)]` closure with each block's number, inside [`Simd::enter`].
    #[inline(always)]
    pub fn for_each_block(&self, mut body: impl FnMut(usize)) {
        S::enter(
            #[inline(always)]
            || {
                for block in 0..self.blocks().len() {
                    body(block);
                }
            },
        );
    }

    /// The lanes of one block that are in use.
    #[inline(always)]
    pub fn live(&self, block: usize) -> Mask<S> {
        Mask::first(self.len - block * S::LANES)
    }
}
