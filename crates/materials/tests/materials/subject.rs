//! A BSDF under test, made as a render makes it.

use std::sync::Arc;

use rayshoal_materials::bxdf::Evaluation;
use rayshoal_materials::{
    Bsdf, BsdfSample, Fresnel, Glass, Incidence, LobeFlags, Lobes, MaterialContext, MaterialTable,
    Principled, Substance, TransportMode,
};
use rayshoal_math::lanes::{Float, Lanewise, Simd, Vector};
use rayshoal_math::{Color, Random};

/// On a surface that faces +z.
pub struct Subject<S: Simd> {
    table: MaterialTable,
    /// Its `wo` is given with each call.
    pub incidence: Incidence<S>,
    pub name: String,
}

impl<S: Simd> Subject<S> {
    /// `eta` is the far side's index over the near side's. It carries importance, which refraction
    /// does not scale.
    pub fn new(substance: &Substance, eta: f32) -> Self {
        let (mut table, up) = (MaterialTable::default(), Vector::new(0.0, 0.0, 1.0));
        table.add(&Arc::new(substance.clone().into()));
        let mode = TransportMode::Importance;
        let incidence = Incidence { wo: up, normal: up, shading: None, eta: eta.into(), mode };
        Self { table, incidence, name: format!("{substance:?} at eta {eta}") }
    }

    #[inline(never)]
    fn bsdf(&self, wo: Vector<S>) -> Bsdf<S> {
        let incidence = Incidence { wo, ..self.incidence };
        S::enter(
            #[inline(always)]
            || self.table.bsdf(self.table.kinds()[0], &MaterialContext::zeroed(), &incidence),
        )
    }

    /// What its kind may have, and what it has.
    pub fn lobes(&self, wo: Vector<S>) -> (LobeFlags, Lobes<S>) {
        (self.table.kinds()[0].lobes(), self.bsdf(wo).lobes())
    }

    #[inline(never)]
    pub fn sample(&self, wo: Vector<S>, [u, v, u_lobe]: [Float<S>; 3]) -> BsdfSample<S> {
        S::enter(
            #[inline(always)]
            || self.bsdf(wo).sample(u_lobe, [u, v]),
        )
    }

    #[inline(never)]
    pub fn eval(&self, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        S::enter(
            #[inline(always)]
            || self.bsdf(wo).eval(wi),
        )
    }

    /// `count` samples, the same ones at every level.
    pub fn samples(&self, wo: Vector<S>, count: usize) -> impl Iterator<Item = BsdfSample<S>> {
        let mut random = Random::new(1);
        (0..count / S::LANES).map(move |_| {
            let mut u = [Float::zero(); 3];
            for (lane, dimension) in (0..S::LANES).flat_map(|lane| (0..3).map(move |i| (lane, i))) {
                u[dimension][lane] = random.unit();
            }
            self.sample(wo, u)
        })
    }
}

/// A direction above the surface, off the axes.
pub fn view<S: Simd>(cos: f32) -> Vector<S> {
    let sin = (1.0 - cos * cos).sqrt();
    Vector::new(0.6 * sin, 0.8 * sin, cos)
}

pub fn glass(fresnel: Fresnel, roughness: f32) -> Substance {
    let mut glass = Glass::default();
    (glass.fresnel, glass.roughness) = (fresnel, roughness.into());
    Substance::Glass(glass)
}

pub fn principled(color: impl Into<Color>, metallic: f32, roughness: f32) -> Substance {
    let mut principled = Principled::default();
    principled.color = color.into().into();
    (principled.metallic, principled.roughness) = (metallic.into(), roughness.into());
    Substance::Principled(principled)
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32, name: &str) {
    let fits = (found - expected).abs() <= tolerance * expected.abs() + 1e-7;
    assert!(fits, "{found} is not {expected}, for {name}");
}
