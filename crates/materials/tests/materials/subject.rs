//! A BSDF under test, made as a render makes it.

use std::sync::Arc;

use rayshoal_materials::bsdf::{AnyBsdf, Bsdf, Evaluation, Sample};
use rayshoal_materials::{Fresnel, MaterialContext, MaterialTable, Principled, Substance};
use rayshoal_math::lanes::{Float, Lanewise, Simd, Vector};
use rayshoal_math::{Color, Random};

pub struct Subject<S: Simd> {
    pub bsdf: AnyBsdf<S>,
    pub name: String,
}

impl<S: Simd> Subject<S> {
    /// `eta` is the far side's index over the near side's.
    pub fn new(substance: &Substance, eta: f32) -> Self {
        let mut palette = MaterialTable::default();
        let number = palette.add(&Arc::new(substance.clone().into()));
        let spot = MaterialContext { material: number.into(), ..MaterialContext::zeroed() };
        let bsdf = palette.bsdf(palette.kind(number).unwrap(), &spot, eta.into());
        Self { bsdf, name: format!("{substance:?} at eta {eta}") }
    }

    #[inline(never)]
    pub fn sample(&self, wo: Vector<S>, [u, v, choice]: [Float<S>; 3]) -> Sample<S> {
        S::enter(
            #[inline(always)]
            || self.bsdf.sample(wo, choice, [u, v]),
        )
    }

    #[inline(never)]
    pub fn eval(&self, wo: Vector<S>, wi: Vector<S>) -> Evaluation<S> {
        S::enter(
            #[inline(always)]
            || self.bsdf.eval(wo, wi),
        )
    }

    /// `count` samples, the same ones at every level.
    pub fn samples(&self, wo: Vector<S>, count: usize) -> impl Iterator<Item = Sample<S>> {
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
    Substance::Glass { ior: 1.5, fresnel, tint: 1.0.into(), roughness: roughness.into() }
}

pub fn principled(color: impl Into<Color>, metallic: f32, roughness: f32) -> Substance {
    Substance::Principled(Principled {
        color: color.into().into(),
        metallic: metallic.into(),
        roughness: roughness.into(),
        ..Principled::default()
    })
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32, name: &str) {
    let fits = (found - expected).abs() <= tolerance * expected.abs() + 1e-7;
    assert!(fits, "{found} is not {expected}, for {name}");
}
