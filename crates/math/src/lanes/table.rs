use std::marker::PhantomData;

use super::{Baseline, Lanewise, Simd, UInt};

/// Rows that lanes look up by index. `T` is the row's lane struct at the [`Baseline`] level, so a
/// row needs no scalar twin.
#[derive(Clone, Debug)]
pub struct Table<T> {
    words: Vec<u32>,
    /// The first rows again, word by word. While they fit a vector, a lookup is one permutation.
    columns: Vec<[u32; 16]>,
    row: PhantomData<T>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { words: Vec::new(), columns: Vec::new(), row: PhantomData }
    }
}

impl<T: Lanewise<Baseline>> Table<T> {
    const STRIDE: usize = T::WORDS.next_multiple_of(4);

    /// How many rows it has.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.words.len() / Self::STRIDE
    }

    /// Whether it has no rows.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Appends the first lane of `row`, and returns its index.
    ///
    /// # Panics
    ///
    /// If the table would pass 2^32 words.
    pub fn push(&mut self, row: T) -> u32 {
        let index = self.len();
        self.words.resize(self.words.len() + Self::STRIDE, 0);
        assert!(u32::try_from(self.words.len()).is_ok(), "a table holds at most 2^32 words");
        self.set(index as u32, row);
        index as u32
    }

    /// Overwrites a row with the first lane of `row`.
    pub fn set(&mut self, index: u32, row: T) {
        for (word, lanes) in self.words[index as usize * Self::STRIDE..].iter_mut().zip(row.words())
        {
            *word = lanes[0];
        }
        self.columns.resize(T::WORDS, [0; 16]);
        if index < 16 {
            for (column, lanes) in self.columns.iter_mut().zip(row.words()) {
                column[index as usize] = lanes[0];
            }
        }
    }

    /// One row, in every lane.
    #[inline(always)]
    pub fn row<S: Simd>(&self, index: u32) -> T::At<S> {
        let words = &self.words[index as usize * Self::STRIDE..][..T::WORDS];
        let mut row = T::At::<S>::zeroed();
        for (lanes, &word) in row.words_mut().iter_mut().zip(words) {
            *lanes = word.into();
        }
        row
    }

    /// Each lane's own row. An index out of range gives some row, so idle lanes may hold anything.
    ///
    /// # Panics
    ///
    /// If the table is empty.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, index: UInt<S>) -> T::At<S> {
        let index = index.min((self.len() as u32).wrapping_sub(1));
        if S::LANES >= 8 && self.len() <= S::LANES {
            let mut rows = T::At::<S>::zeroed();
            for (lanes, column) in rows.words_mut().iter_mut().zip(&self.columns[..T::WORDS]) {
                *lanes = UInt::load(column).permute(index);
            }
            return rows;
        }
        Lanewise::gather(&self.words, index * Self::STRIDE as u32)
    }
}

impl<T: Lanewise<Baseline>> FromIterator<T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let rows = rows.into_iter();
        let mut table = Self::default();
        table.words.reserve(rows.size_hint().0 * Self::STRIDE);
        for row in rows {
            table.push(row);
        }
        table
    }
}
