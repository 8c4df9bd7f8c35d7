//! A BxDF at one hit, in world space. What holds for every material stands here, once: the rule
//! for shading normals, and the factors that depend on the direction of transport.
//!
//! A smooth mesh stands for a curved surface, so its horizon is that of the smooth normal. A normal
//! map tilts part of a lobe below the horizon. That part is folded back above it, in
//! [`Bsdf::sample`] and [`Bsdf::eval`] alike, so no light is lost however it is found.

use rayshoal_math::lanes::{Float, Frame, Lanewise, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::Square;

use crate::bxdf::{AnyBxdf, Bxdf, Evaluation, Sample};
use crate::lobes::{LobeFlags, Lobes};
use crate::shading_normal::{fold, reflecting_outwards, unfold};

/// What a path carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransportMode {
    /// It started at the camera.
    Radiance,
    /// It started at a light.
    Importance,
}

/// How a path meets a surface. All vectors are of unit length.
#[derive(Clone, Copy, Debug)]
pub struct Incidence<S: Simd> {
    /// Back along the ray.
    pub wo: Vector<S>,
    /// The geometry's normal, on the side of `wo`.
    pub normal: Vector<S>,
    /// `None` where both are the same as `normal`.
    pub shading: Option<ShadingNormals<S>>,
    /// The index of refraction on the far side, over that on the side of `wo`.
    pub eta: Float<S>,
    /// Where the path started.
    pub mode: TransportMode,
}

/// The normals that a surface is shaded with, on the side of [`Incidence::normal`].
#[derive(Clone, Copy, Debug)]
pub struct ShadingNormals<S: Simd> {
    /// Interpolated over a smooth mesh.
    pub smooth: Vector<S>,
    /// That normal, as a normal map or a bump map tilts it.
    pub tilted: Vector<S>,
}

/// A direction that a [`Bsdf`] picked.
#[derive(Clone, Copy, Debug)]
pub struct BsdfSample<S: Simd> {
    /// Of unit length, in world space.
    pub wi: Vector<S>,
    /// The BSDF times `|cos wi|`, over the pdf.
    pub weight: Rgb<S>,
    /// Over solid angle. For a delta lobe, the chance of that lobe.
    pub pdf: Float<S>,
    /// The one lobe that it came from.
    pub lobe: Lobes<S>,
    /// The index of refraction along `wi`, over that along `wo`.
    pub eta: Float<S>,
}

/// How one hit scatters light. [`MaterialTable::bsdf`](crate::MaterialTable::bsdf) makes it.
#[derive(Clone, Copy, Debug)]
pub struct Bsdf<S: Simd> {
    bxdf: AnyBxdf<S>,
    /// Its z is the shading normal.
    frame: Frame<S>,
    normal: Vector<S>,
    horizon: Vector<S>,
    /// Where part of a lobe lies beyond the horizon, and is folded.
    is_tilted: Mask<S>,
    eta: Float<S>,
    mode: TransportMode,
    /// The cosine of `wo` to the shading normal, over that to the true one.
    cosine_ratio: Float<S>,
}

impl<S: Simd> Bsdf<S> {
    /// `bxdf` is given `wo` in the shading frame, and has at most the lobes of `flags`.
    #[inline(always)]
    pub(crate) fn new(
        incidence: &Incidence<S>,
        flags: LobeFlags,
        bxdf: impl FnOnce(Vector<S>) -> AnyBxdf<S>,
    ) -> Self {
        let &Incidence { wo, normal, shading, eta, mode } = incidence;
        let (mut shading_normal, mut horizon, mut is_tilted) = (normal, normal, false.into());
        if let Some(ShadingNormals { smooth, tilted }) = shading {
            let is_diffuse = flags == LobeFlags::DIFFUSE_REFLECTION;
            shading_normal =
                if is_diffuse { tilted } else { reflecting_outwards(tilted, normal, wo) };
            // Light that goes through must agree with the IOR stack on which side is which.
            if !flags.is_translucent() {
                horizon = smooth;
            }
            if mode == TransportMode::Radiance {
                is_tilted = (shading_normal - horizon).length_squared().gt(0.0);
            }
        }
        let frame = Frame::around(shading_normal);
        let mut local = frame.to_local(wo);
        local.z = local.z.max(1e-7);
        let cosine_ratio = local.z / wo.dot(normal).max(1e-7);
        Self { bxdf: bxdf(local), frame, normal, horizon, is_tilted, eta, mode, cosine_ratio }
    }

    /// As in [`Incidence`].
    #[inline(always)]
    pub fn eta(&self) -> Float<S> {
        self.eta
    }

    /// The normal of the plane that parts reflection from transmission, for the non-delta lobes.
    #[inline(always)]
    pub fn horizon(&self) -> Vector<S> {
        self.horizon
    }

    /// The lobes that each lane has.
    #[inline(always)]
    pub fn lobes(&self) -> Lobes<S> {
        self.bxdf.lobes()
    }

    /// The value and both pdfs of the non-delta lobes, for the unit vector `wi`.
    #[inline(always)]
    pub fn eval(&self, wi: Vector<S>) -> Evaluation<S> {
        let (local, agrees) = self.to_local(wi);
        let mut evaluation = agrees.or_zero(self.bxdf.eval(local));
        if self.is_tilted.any() {
            let (value, pdf) = self.eval_folded(wi);
            evaluation.value += value;
            evaluation.pdf += pdf;
        }
        let eta = self.horizon.dot(wi).lt(0.0).select(self.eta, 1.0.into());
        evaluation.value *= self.transport_factor(local, wi, eta);
        evaluation
    }

    /// Picks a direction. `u_lobe` decides between lobes, and `u` places the direction in one.
    #[inline(always)]
    pub fn sample(&self, u_lobe: Float<S>, u: Square<S>) -> BsdfSample<S> {
        let local = self.bxdf.sample(u_lobe, u);
        let (mut sample, is_folded) = self.place(&local);
        if self.is_tilted.any() {
            // A direction can be reached both by folding and without it.
            let mut pdf = sample.pdf;
            if is_folded.any() {
                let (local, agrees) = self.to_local(sample.wi);
                pdf = is_folded.select(agrees.or_zero(eval_seldom(self.bxdf, local).pdf), pdf);
            }
            let lanes = self.is_tilted & sample.lobe.has(LobeFlags::NON_DELTA);
            sample.pdf = lanes.select(pdf + self.eval_folded(sample.wi).1, sample.pdf);
        }
        if self.mode == TransportMode::Importance {
            sample.weight = (!is_folded).or_zero(sample.weight);
        }
        sample.weight *= self.transport_factor(local.wi, sample.wi, sample.eta);
        sample
    }

    /// The formulas, in the shading frame.
    #[inline(always)]
    pub fn bxdf(&self) -> &AnyBxdf<S> {
        &self.bxdf
    }

    /// A direction in the shading frame, and where the horizon puts it on the same side. Elsewhere,
    /// light would leak through the surface.
    #[inline(always)]
    pub fn to_local(&self, wi: Vector<S>) -> (Vector<S>, Mask<S>) {
        let local = self.frame.to_local(wi);
        (local, agree(local, wi, self.horizon))
    }

    /// A sample of the BxDF in world space, without the factor for the transport mode.
    #[inline(always)]
    pub fn to_world(&self, sample: &Sample<S>) -> BsdfSample<S> {
        self.place(sample).0
    }

    /// Also says where the sample was folded.
    #[inline(always)]
    fn place(&self, sample: &Sample<S>) -> (BsdfSample<S>, Mask<S>) {
        let &Sample { wi: local, mut weight, pdf, lobe } = sample;
        let mut wi = self.frame.to_world(local).normalized();
        let horizon = lobe.has(LobeFlags::DELTA).select(self.normal, self.horizon);
        let is_folded = !agree(local, wi, horizon);
        if is_folded.any() {
            wi = is_folded.select(fold(wi, horizon), wi);
            weight = agree(local, wi, horizon).or_zero(weight);
        }
        let eta = lobe.has(LobeFlags::TRANSMISSION).select(self.eta, 1.0.into());
        (BsdfSample { wi, weight, pdf, lobe, eta }, is_folded)
    }

    /// The value and the pdf that folding adds at `wi`.
    #[inline(always)]
    fn eval_folded(&self, wi: Vector<S>) -> (Rgb<S>, Float<S>) {
        let (source, jacobian) = unfold(wi, self.horizon);
        let local = self.frame.to_local(source);
        let lanes = self.is_tilted & agree(local, wi, self.horizon);
        if !lanes.any() {
            return (Rgb::zeroed(), Float::zero());
        }
        let Evaluation { value, pdf, .. } = lanes.or_zero(eval_seldom(self.bxdf, local));
        (value * jacobian, pdf * jacobian)
    }

    /// The two ways in which scattering is not symmetric (Veach's thesis, 1997, chapter 5).
    #[inline(always)]
    fn transport_factor(&self, local: Vector<S>, wi: Vector<S>, eta: Float<S>) -> Float<S> {
        match self.mode {
            // Radiance that comes out of a denser medium spreads over a wider solid angle.
            TransportMode::Radiance => 1.0 / eta.squared(),
            TransportMode::Importance => {
                let ratio = self.cosine_ratio * self.normal.dot(wi) / local.z;
                agree(local, wi, self.normal).or_zero(ratio)
            }
        }
    }
}

/// Where `wi` is on the side of `normal` that `local` is of the shading frame.
#[inline(always)]
fn agree<S: Simd>(local: Vector<S>, wi: Vector<S>, normal: Vector<S>) -> Mask<S> {
    (local.z * normal.dot(wi)).gt(0.0)
}

/// Out of line, and given a copy, so that the usual way keeps its BxDF in registers.
#[inline(never)]
fn eval_seldom<S: Simd>(bxdf: AnyBxdf<S>, wi: Vector<S>) -> Evaluation<S> {
    S::enter(
        #[inline(always)]
        || bxdf.eval(wi),
    )
}
