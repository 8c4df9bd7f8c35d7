use super::{Mask, Simd, UInt};
use crate::lanewise;

lanewise! {
    /// A `bool` in each lane, as a field of a [`lanewise!`] struct. A [`Mask`] has no fixed layout.
    pub struct Flag<S> {
        word: UInt<S>,
    }
}

impl<S: Simd> Flag<S> {
    /// Where it is true.
    #[inline(always)]
    pub fn is_set(self) -> Mask<S> {
        !self.word.eq(0)
    }
}

impl<S: Simd> From<bool> for Flag<S> {
    #[inline(always)]
    fn from(value: bool) -> Self {
        Self { word: u32::from(value).into() }
    }
}
