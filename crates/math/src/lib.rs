//! Vectors, colours and sample sequences for rayshoal, one at a time and in SIMD lanes.
//!
//! Single values ([`Vec3`], [`DVec3`], [`Color`], [`Transform`]) describe a scene. Their lane-wide
//! forms in [`lanes`] do the rendering: a formula is written once, generic over [`lanes::Simd`],
//! and runs on the widest vectors that the processor has.
//!
//! ```
//! use rayshoal_math::lanes::{Float, Kernel, Simd, SimdLevel};
//!
//! struct Hypotenuse(f32, f32);
//!
//! impl Kernel for Hypotenuse {
//!     type Output = f32;
//!
//!     #[inline(always)]
//!     fn run<S: Simd>(self) -> f32 {
//!         let (a, b) = (Float::<S>::from(self.0), Float::from(self.1));
//!         (a * a + b * b).sqrt()[0]
//!     }
//! }
//!
//! assert_eq!(SimdLevel::best().run(Hypotenuse(3.0, 4.0)), 5.0);
//! ```

mod color;
pub mod distribution;
pub mod lanes;
mod random;
pub mod sequence;
mod sobol;
mod transform;
pub mod warp;

pub use color::{Color, linear_from_srgb};
pub use random::Random;
pub use transform::Transform;
pub use ultraviolet::{DMat3, DVec3, Vec3};

/// Rounds each coordinate to `f32`.
#[inline]
pub fn narrow(v: DVec3) -> Vec3 {
    Vec3::new(v.x as f32, v.y as f32, v.z as f32)
}

/// The same vector in `f64`.
#[inline]
pub fn widen(v: impl Into<Vec3>) -> DVec3 {
    let v = v.into();
    DVec3::new(v.x.into(), v.y.into(), v.z.into())
}

/// The axis whose value is largest; of equals, the first.
#[inline]
pub fn largest_axis<T: PartialOrd>(values: &[T; 3]) -> usize {
    (1..3).fold(0, |best, axis| if values[axis] > values[best] { axis } else { best })
}
