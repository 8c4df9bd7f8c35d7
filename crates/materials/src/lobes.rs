//! The parts that a BSDF is a sum of.

use rayshoal_math::lanes::{Mask, Simd, UInt};
use rayshoal_math::lanewise;

bitflags::bitflags! {
    /// A set of lobes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LobeFlags: u32 {
        /// Over the whole hemisphere, sampled by the cosine.
        const DIFFUSE_REFLECTION = 1;
        /// Around the mirror direction.
        const GLOSSY_REFLECTION = 1 << 1;
        /// In the mirror direction alone.
        const DELTA_REFLECTION = 1 << 2;
        /// Around the refracted direction.
        const GLOSSY_TRANSMISSION = 1 << 3;
        /// In the refracted direction alone.
        const DELTA_TRANSMISSION = 1 << 4;

        /// Those that no light sample can find.
        const DELTA = Self::DELTA_REFLECTION.bits() | Self::DELTA_TRANSMISSION.bits();
        /// Those that go through the surface.
        const TRANSMISSION = Self::GLOSSY_TRANSMISSION.bits() | Self::DELTA_TRANSMISSION.bits();
    }
}

impl LobeFlags {
    /// Those that have a value and a pdf in any direction.
    pub const NON_DELTA: Self = Self::DELTA.complement();

    /// Whether light samples can come through a surface with these lobes.
    #[inline(always)]
    pub fn is_translucent(self) -> bool {
        self.intersects(Self::TRANSMISSION & Self::NON_DELTA)
    }
}

lanewise! {
    /// [`LobeFlags`] in each lane.
    pub struct Lobes<S> {
        bits: UInt<S>,
    }
}

impl<S: Simd> Lobes<S> {
    /// Where there is any of `flags`.
    #[inline(always)]
    pub fn has(self, flags: LobeFlags) -> Mask<S> {
        self.bits.has(flags.bits())
    }

    /// `flags` in some `lanes`, and no lobe in the others.
    #[inline(always)]
    pub(crate) fn when(lanes: Mask<S>, flags: LobeFlags) -> Self {
        lanes.or_zero(Self::from(flags))
    }
}

impl<S: Simd> From<LobeFlags> for Lobes<S> {
    #[inline(always)]
    fn from(flags: LobeFlags) -> Self {
        Self { bits: flags.bits().into() }
    }
}

impl<S: Simd> std::ops::BitOr for Lobes<S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits }
    }
}
