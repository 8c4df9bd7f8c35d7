//! The instruction sets, and the choice among them at run time.
#![allow(unsafe_code)]

use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;
use std::sync::LazyLock;

use fearless_simd as fs;
use fearless_simd::prelude::*;

/// An instruction set and a lane count.
///
/// Apart from [`Baseline`], these types have no public name: the only way to get one is as the
/// parameter of a [`Kernel`], so holding one proves that the processor has its instructions.
pub trait Simd: Copy + Debug + Send + Sync + 'static + Backend {
    /// How many values a vector holds: 4, 8 or 16.
    const LANES: usize;

    /// The same instructions on eight lanes, the width of a BVH node.
    type Eight: Simd;

    /// Runs an `#[inline(always)]` closure with this level's instructions enabled. A large
    /// function wraps its body in this so that it need not be inlined into its callers.
    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        fs::Simd::vectorize(Self::token(), body)
    }
}

/// The fearless_simd types behind a [`Simd`]. Not exported, which seals the trait.
pub trait Backend {
    type Token: fs::Simd;
    type F: SimdFloat<Self::Token, Element = f32, Mask = Self::M, Bits = Self::U>
        + SimdCvtFloat<Self::I>;
    type U: SimdInt<
            Self::Token,
            Element = u32,
            Mask = Self::M,
            Signed = Self::I,
            Unsigned = Self::U,
            ByteVector = <Self::F as SimdBase<Self::Token>>::ByteVector,
        >;
    type I: SimdInt<Self::Token, Element = i32, Mask = Self::M, Unsigned = Self::U>
        + SimdCvtTruncate<Self::F>;
    type M: SimdMask<Self::Token, Element = i32> + Select<Self::F> + Select<Self::U>;

    fn token() -> Self::Token;
}

/// An instruction set whose presence was checked before its type was handed out.
pub trait Detected: fs::Simd {
    fn token() -> Self;
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! detected {
    ($($token:ty),*) => {$(
        impl Detected for $token {
            #[inline(always)]
            fn token() -> Self {
                // SAFETY: only `Baseline` and `SimdLevel::run` name a `Wide` type. The first is
                // part of the target, and the second has a token of the same type in hand.
                unsafe { Self::assume_supported() }
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
detected!(fs::Sse2, fs::Avx2, fs::Avx512);
#[cfg(target_arch = "x86_64")]
type BaselineToken = fs::Sse2;

#[cfg(target_arch = "aarch64")]
detected!(fs::Neon);
#[cfg(target_arch = "aarch64")]
type BaselineToken = fs::Neon;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
type BaselineToken = fs::Fallback;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Detected for fs::Fallback {
    fn token() -> Self {
        Self::new()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Wide<T, const LANES: usize>(PhantomData<T>);

/// The level that every processor of this architecture has. Set-up code uses it to run lane
/// formulas on single values.
pub type Baseline = Wide<BaselineToken, 4>;

macro_rules! width {
    ($lanes:literal: $f:ident, $u:ident, $i:ident, $m:ident) => {
        impl<T: Detected> Simd for Wide<T, $lanes> {
            const LANES: usize = $lanes;
            type Eight = Wide<T, 8>;
        }

        impl<T: Detected> Backend for Wide<T, $lanes> {
            type Token = T;
            type F = fs::$f<T>;
            type U = fs::$u<T>;
            type I = fs::$i<T>;
            type M = fs::$m<T>;

            #[inline(always)]
            fn token() -> T {
                <T as Detected>::token()
            }
        }
    };
}

width!(4: f32x4, u32x4, i32x4, mask32x4);
width!(8: f32x8, u32x8, i32x8, mask32x8);
width!(16: f32x16, u32x16, i32x16, mask32x16);

/// Work that is written once for every level. Mark `run` as `#[inline(always)]`.
pub trait Kernel {
    /// What the work gives.
    type Output;

    /// Does the work with the instructions of `S`.
    fn run<S: Simd>(self) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SimdLevel(Choice);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl SimdLevel {
    /// Every level that this processor has, narrowest first.
    pub fn available() -> Vec<Self> {
        let choices = [
            Some(Choice::Baseline),
            #[cfg(target_arch = "x86_64")]
            fs::Level::new().as_avx2().map(|_| Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            fs::Level::new().as_avx512().map(|_| Choice::Avx512),
        ];
        choices.into_iter().flatten().map(Self).collect()
    }

    /// The widest level that this processor has.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<SimdLevel> = LazyLock::new(|| {
            SimdLevel::available().pop().expect("the baseline is always available")
        });
        *BEST
    }

    /// `baseline`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Choice::Baseline => "baseline",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512 => "avx512",
        }
    }

    /// Runs `kernel` on this level's vectors. Call this inside each parallel task, not around them.
    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[inline(always)]
        fn enter<S: Simd, K: Kernel>(kernel: K) -> K::Output {
            S::enter(
                #[inline(always)]
                || kernel.run::<S>(),
            )
        }
        match self.0 {
            Choice::Baseline => enter::<Baseline, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2 => enter::<Wide<fs::Avx2, 8>, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512 => enter::<Wide<fs::Avx512, 16>, K>(kernel),
        }
    }
}

impl Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl std::str::FromStr for SimdLevel {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let levels = Self::available();
        levels.iter().copied().find(|level| level.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<_> = levels.iter().map(|level| level.name()).collect();
                format!("this processor has only these levels: {}", names.join(", "))
            },
        )
    }
}

/// Declares a test that calls the generic function `$check::<S>()` at every available level.
#[macro_export]
macro_rules! test_every_level {
    ($($check:ident),* $(,)?) => {
        mod at_every_level {$(
            #[test]
            fn $check() {
                use $crate::lanes::{Kernel, Simd, SimdLevel};
                struct Check;
                impl Kernel for Check {
                    type Output = ();
                    #[inline(always)]
                    fn run<S: Simd>(self) {
                        super::$check::<S>();
                    }
                }
                for level in SimdLevel::available() {
                    println!("at level {level}");
                    level.run(Check);
                }
            }
        )*}
    };
}
