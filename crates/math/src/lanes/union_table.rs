use super::{Baseline, Lanewise, Simd, Table, UInt};

/// A [`Table`] whose rows are of different types. The caller keeps track of which is which: a row
/// that is read as another type holds nonsense, which is harmless in an idle lane.
#[derive(Clone, Debug, Default)]
pub struct UnionTable {
    /// Four words of every row each, so that a short row is quick to read beside long ones.
    columns: Vec<Table<[UInt<Baseline>; 4]>>,
    len: usize,
}

impl UnionTable {
    /// Appends the first lane of `row`.
    pub fn push<T: Lanewise<Baseline>>(&mut self, row: T) {
        while self.columns.len() < T::WORDS.div_ceil(4) {
            self.columns.push((0..self.len).map(|_| Lanewise::zeroed()).collect());
        }
        let mut words = row.words().iter().copied();
        for column in &mut self.columns {
            column.push([(); 4].map(|()| words.next().unwrap_or(0.into())));
        }
        self.len += 1;
    }

    /// Each lane's own row.
    ///
    /// # Panics
    ///
    /// If no row as long as a `T` was pushed.
    #[inline(always)]
    pub fn rows<S: Simd, T: Lanewise<S>>(&self, index: UInt<S>) -> T {
        let mut row = T::zeroed();
        for quad in 0..T::WORDS.div_ceil(4) {
            let words: [UInt<S>; 4] = self.columns[quad].rows(index);
            for word in 4 * quad..T::WORDS.min(4 * quad + 4) {
                row.words_mut()[word] = words[word % 4];
            }
        }
        row
    }
}
