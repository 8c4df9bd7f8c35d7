//! What integrators may ask of a BxDF.

use rayshoal_math::lanes::{Float, Lanewise, Rgb, Simd, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::Square;

use crate::lobes::Lobes;

/// A way to scatter the light that leaves towards one `wo`.
pub trait Bxdf<S: Simd> {
    /// The lobes that each lane has.
    fn lobes(&self) -> Lobes<S>;

    /// The non-delta lobes, for light from `wi`.
    fn eval(&self, wi: Vector<S>) -> Evaluation<S>;

    /// Picks where light comes from. `u_lobe` decides between lobes, and `u` places the direction.
    fn sample(&self, u_lobe: Float<S>, u: Square<S>) -> Sample<S>;

    /// The albedo of the diffuse lobe where `u_lobe` picks that lobe, and zero elsewhere. There
    /// [`Self::sample`] only warps `u` by the cosine, so path guiding can choose `u`.
    #[inline(always)]
    fn sampled_diffuse_albedo(&self, _u_lobe: Float<S>) -> Rgb<S> {
        Rgb::zeroed()
    }
}

/// What Whitted's ray tracing asks besides. The defaults suit a BxDF with one specular lobe.
pub trait WhittedBxdf<S: Simd>: Bxdf<S> {
    /// What gathered light is multiplied by.
    #[inline(always)]
    fn diffuse_albedo(&self) -> Rgb<S> {
        Rgb::zeroed()
    }

    /// What ambient light is multiplied by.
    #[inline(always)]
    fn ambient(&self) -> Rgb<S> {
        self.diffuse_albedo()
    }

    /// The radiance for each unit of head-on irradiance from `wi`.
    #[inline(always)]
    fn direct(&self, wi: Vector<S>) -> Rgb<S> {
        self.eval(wi).value
    }

    /// The reflected ray and the refracted ray. A rough surface places them by `u`.
    #[inline(always)]
    fn branches(&self, u: Square<S>) -> [Sample<S>; 2] {
        [self.sample(Float::zero(), u), Sample::zeroed()]
    }
}

lanewise! {
    /// What the non-delta lobes make of a pair of directions.
    pub struct Evaluation<S> {
        /// The BSDF times `|cos wi|`.
        pub value: Rgb<S>,
        /// The density over solid angle with which `wi` is sampled, given `wo`.
        pub pdf: Float<S>,
        /// The same for `wo`, given `wi`. It is compiled out where nothing reads it.
        pub reverse_pdf: Float<S>,
    }

    /// A direction that a BxDF picked.
    pub struct Sample<S> {
        /// Its z is negative if it goes through the surface.
        pub wi: Vector<S>,
        /// The BSDF times `|cos wi|`, over the pdf.
        pub weight: Rgb<S>,
        /// As in [`Evaluation`]. For a delta lobe, the chance of that lobe.
        pub pdf: Float<S>,
        /// The one lobe that it came from.
        pub lobe: Lobes<S>,
    }
}

impl<S: Simd> Sample<S> {
    /// A direction from a non-delta `lobe`, weighed by what all of those make of it.
    #[inline(always)]
    pub(super) fn new(wi: Vector<S>, lobe: Lobes<S>, evaluation: Evaluation<S>) -> Self {
        let Evaluation { value, pdf, .. } = evaluation;
        Self { wi, weight: pdf.gt(0.0).or_zero(value * (1.0 / pdf)), pdf, lobe }
    }
}

/// Past this exponent a lobe is finer than `f32` directions can sample.
pub(super) const MAX_EXPONENT: f32 = 1e8;

/// The normal of the shading frame.
#[inline(always)]
pub(super) fn up<S: Simd>() -> Vector<S> {
    Vector::new(0.0, 0.0, 1.0)
}

/// The reflection about the normal.
#[inline(always)]
pub(super) fn mirrored<S: Simd>(wo: Vector<S>) -> Vector<S> {
    Vector::new(-wo.x, -wo.y, wo.z)
}
