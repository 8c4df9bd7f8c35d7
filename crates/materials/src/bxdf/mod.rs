//! How surfaces scatter light.
//!
//! Directions are unit vectors that point away from the surface, in a frame whose z is the shading
//! normal on the viewer's side. `wo` points to the viewer and `wi` to where light comes from.

mod coat;
mod diffuse;
mod ggx;
mod glass;
mod mirror;
mod phong;
mod principled;
mod rough_metal;

use rayshoal_math::lanes::{Float, Lanewise, Mask, Rgb, Simd, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::Square;

pub use diffuse::Diffuse;
pub use glass::Glass;
pub use mirror::Mirror;
pub use phong::Phong;
pub use principled::Principled;
pub use rough_metal::RoughMetal;

lanewise! {
    /// What a BSDF makes of a pair of directions. Sharp reflection and refraction are left out.
    pub struct Evaluation<S> {
        /// The BSDF times `|cos wi|`.
        pub value: Rgb<S>,
        /// The density with which [`Bsdf::sample`] picks `wi`.
        pub pdf: Float<S>,
    }

    /// A direction that a BSDF picked.
    pub struct Sample<S> {
        /// Its z is negative if it goes through the surface.
        pub wi: Vector<S>,
        /// The BSDF times `|cos wi|` over the pdf. Zero ends the path.
        pub weight: Rgb<S>,
        /// Zero for a sharp reflection or refraction, which no light sample could find.
        pub pdf: Float<S>,
    }
}

impl<S: Simd> Sample<S> {
    /// The one direction that a polished surface allows.
    #[inline(always)]
    fn sharp(wi: Vector<S>, weight: Rgb<S>) -> Self {
        Self { wi, weight, pdf: Float::zero() }
    }

    /// A direction from a spread of them, weighed by what the BSDF makes of it.
    #[inline(always)]
    fn spread(wi: Vector<S>, Evaluation { value, pdf }: Evaluation<S>) -> Self {
        Self { wi, weight: pdf.gt(0.0).or_zero(value * (1.0 / pdf)), pdf }
    }
}

/// A way to scatter light.
pub trait Bsdf<S: Simd> {
    /// Picks where light comes from. `choice` decides between lobes, and `u` places the direction.
    fn sample(&self, wo: Vector<S>, choice: Float<S>, u: Square<S>) -> Sample<S>;

    /// The value and pdf for light from `wi`.
    #[inline(always)]
    fn eval(&self, _wo: Vector<S>, _wi: Vector<S>) -> Evaluation<S> {
        Evaluation::zeroed()
    }

    /// Where [`Bsdf::sample`] takes its direction from the cosine warp.
    #[inline(always)]
    fn picks_diffuse(&self, _wo: Vector<S>, _choice: Float<S>) -> Mask<S> {
        false.into()
    }

    /// Where [`Bsdf::eval`] can be above zero, so that sampling a light is of use.
    #[inline(always)]
    fn spreads(&self) -> Mask<S> {
        true.into()
    }

    /// The albedo of the Lambertian part, as `wo` sees it.
    #[inline(always)]
    fn diffuse(&self, _wo: Vector<S>) -> Rgb<S> {
        Rgb::zeroed()
    }

    /// For Whitted: what ambient light is multiplied by.
    #[inline(always)]
    fn ambient(&self, wo: Vector<S>) -> Rgb<S> {
        self.diffuse(wo)
    }

    /// For Whitted: the radiance for each unit of head-on irradiance from `wi`.
    #[inline(always)]
    fn direct(&self, wo: Vector<S>, wi: Vector<S>) -> Rgb<S> {
        self.eval(wo, wi).value
    }

    /// For Whitted: the reflected ray and the refracted ray. A rough surface places them by `u`.
    #[inline(always)]
    fn branches(&self, wo: Vector<S>, u: Square<S>) -> [Sample<S>; 2] {
        [self.sample(wo, Float::zero(), u), Sample::zeroed()]
    }
}

/// One of the BSDFs, the same one in every lane.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum AnyBsdf<S: Simd> {
    Diffuse(Diffuse<S>),
    Mirror(Mirror<S>),
    RoughMetal(RoughMetal<S>),
    Glass(Glass<S>),
    Phong(Phong<S>),
    Principled(Principled<S>),
}

macro_rules! forward {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($arg: $type),*) -> $result {
            match self {
                Self::Diffuse(bsdf) => bsdf.$name($($arg),*),
                Self::Mirror(bsdf) => bsdf.$name($($arg),*),
                Self::RoughMetal(bsdf) => bsdf.$name($($arg),*),
                Self::Glass(bsdf) => bsdf.$name($($arg),*),
                Self::Phong(bsdf) => bsdf.$name($($arg),*),
                Self::Principled(bsdf) => bsdf.$name($($arg),*),
            }
        }
    )*};
}

impl<S: Simd> Bsdf<S> for AnyBsdf<S> {
    forward! {
        fn sample(wo: Vector<S>, choice: Float<S>, u: Square<S>) -> Sample<S>;
        fn eval(wo: Vector<S>, wi: Vector<S>) -> Evaluation<S>;
        fn picks_diffuse(wo: Vector<S>, choice: Float<S>) -> Mask<S>;
        fn spreads() -> Mask<S>;
        fn diffuse(wo: Vector<S>) -> Rgb<S>;
        fn ambient(wo: Vector<S>) -> Rgb<S>;
        fn direct(wo: Vector<S>, wi: Vector<S>) -> Rgb<S>;
        fn branches(wo: Vector<S>, u: Square<S>) -> [Sample<S>; 2];
    }
}

/// The normal of the shading frame.
#[inline(always)]
fn up<S: Simd>() -> Vector<S> {
    Vector::new(0.0, 0.0, 1.0)
}

/// The reflection about the normal.
#[inline(always)]
fn mirrored<S: Simd>(wo: Vector<S>) -> Vector<S> {
    Vector::new(-wo.x, -wo.y, wo.z)
}
