//! A BxDF at one hit, in world space. What holds for every material stands here, once: the rule
//! for shading normals, and the factors that depend on the direction of transport.

use rayshoal_math::lanes::{Float, Frame, Mask, Rgb, Simd, Vector};
use rayshoal_math::warp::Square;

use crate::bxdf::{AnyBxdf, Bxdf, Evaluation, Sample};
use crate::lobes::{LobeFlags, Lobes};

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
    /// The smoothed or tilted normal, on the same side of the surface.
    pub shading_normal: Vector<S>,
    /// The index of refraction on the far side, over that on the side of `wo`.
    pub eta: Float<S>,
    /// Where the path started.
    pub mode: TransportMode,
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
    /// Where the shading normal sent the ray to the wrong side of the true surface, and it was
    /// reflected back. [`Bsdf::eval`] knows nothing of such rays.
    pub skimmed: Mask<S>,
}

/// How one hit scatters light. [`MaterialTable::bsdf`](crate::MaterialTable::bsdf) makes it.
#[derive(Clone, Copy, Debug)]
pub struct Bsdf<S: Simd> {
    bxdf: AnyBxdf<S>,
    /// Its z is the shading normal.
    frame: Frame<S>,
    normal: Vector<S>,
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
        let &Incidence { wo, normal, mut shading_normal, eta, mode } = incidence;
        if flags != LobeFlags::DIFFUSE_REFLECTION {
            shading_normal = reflecting_outwards(shading_normal, normal, wo);
        }
        let frame = Frame::around(shading_normal);
        let mut local = frame.to_local(wo);
        local.z = local.z.max(1e-7);
        let cosine_ratio = local.z / wo.dot(normal).max(1e-7);
        Self { bxdf: bxdf(local), frame, normal, eta, mode, cosine_ratio }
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
        let eta = local.z.lt(0.0).select(self.eta, 1.0.into());
        evaluation.value *= self.transport_factor(local, wi, eta);
        evaluation
    }

    /// Picks a direction. `u_lobe` decides between lobes, and `u` places the direction in one.
    #[inline(always)]
    pub fn sample(&self, u_lobe: Float<S>, u: Square<S>) -> BsdfSample<S> {
        let local = self.bxdf.sample(u_lobe, u);
        let mut sample = self.to_world(&local);
        sample.weight *= self.transport_factor(local.wi, sample.wi, sample.eta);
        sample
    }

    /// The formulas, in the shading frame.
    #[inline(always)]
    pub fn bxdf(&self) -> &AnyBxdf<S> {
        &self.bxdf
    }

    /// A direction in the shading frame, and where the true normal puts it on the same side.
    /// Elsewhere, light would leak through the surface.
    #[inline(always)]
    pub fn to_local(&self, wi: Vector<S>) -> (Vector<S>, Mask<S>) {
        let local = self.frame.to_local(wi);
        (local, self.agree(local, wi))
    }

    /// A sample of the BxDF in world space, without the factor for the transport mode.
    #[inline(always)]
    pub fn to_world(&self, sample: &Sample<S>) -> BsdfSample<S> {
        let &Sample { wi: local, mut weight, pdf, lobe } = sample;
        let mut wi = self.frame.to_world(local).normalized();
        // Dropping such rays would darken the rims of smooth meshes.
        let skimmed = !self.agree(local, wi);
        if skimmed.any() {
            wi = skimmed.select(-wi.reflect(self.normal), wi);
            weight = self.agree(local, wi).or_zero(weight);
        }
        let eta = lobe.has(LobeFlags::TRANSMISSION).select(self.eta, 1.0.into());
        BsdfSample { wi, weight, pdf, lobe, eta, skimmed }
    }

    #[inline(always)]
    fn agree(&self, local: Vector<S>, wi: Vector<S>) -> Mask<S> {
        (local.z * self.normal.dot(wi)).gt(0.0)
    }

    /// The two ways in which scattering is not symmetric (Veach's thesis, 1997, chapter 5).
    #[inline(always)]
    fn transport_factor(&self, local: Vector<S>, wi: Vector<S>, eta: Float<S>) -> Float<S> {
        match self.mode {
            // Radiance that comes out of a denser medium spreads over a wider solid angle.
            TransportMode::Radiance => 1.0 / eta.squared(),
            TransportMode::Importance => {
                let ratio = self.cosine_ratio * self.normal.dot(wi) / local.z;
                self.agree(local, wi).or_zero(ratio)
            }
        }
    }
}

/// Bends a shading normal just enough that the mirror ray clears the true surface. Otherwise the
/// rim of a smooth mesh would reflect its own inside, and be black.
#[inline(always)]
fn reflecting_outwards<S: Simd>(
    shading_normal: Vector<S>,
    normal: Vector<S>,
    wo: Vector<S>,
) -> Vector<S> {
    let reflected = wo.reflect(shading_normal);
    let lacking = (0.9 * normal.dot(wo)).min(0.02) - reflected.dot(normal);
    let bends = lacking.gt(0.0) | shading_normal.dot(wo).lt(0.0);
    if !bends.any() {
        return shading_normal;
    }
    let bent = (normal.mul_add(lacking.max(0.0), reflected).normalized() + wo).normalized();
    bends.select(bent.dot(normal).gt(0.0).select(bent, normal), shading_normal)
}
