//! What a bounce asks of each material: its lookup, one sample and one evaluation.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, Throughput};
use rayshoal_materials::bsdf::Bsdf;
use rayshoal_materials::{Fresnel, MaterialContext, MaterialTable, Principled, Substance};
use rayshoal_math::lanes::{Kernel, Lanewise, Simd, SimdLevel, UInt};
use rayshoal_math::warp;

const PATHS: u32 = 2048;

struct Shade<'a>(&'a MaterialTable);

impl Kernel for Shade<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        for first in (0..PATHS).step_by(S::LANES) {
            let key = (UInt::<S>::lane_numbers() + first).hash();
            let [u, v, w] = [key.to_unit(), (key << 10).to_unit(), (key << 20).to_unit()];
            let bsdf =
                self.0.bsdf(self.0.kinds()[0], &black_box(MaterialContext::zeroed()), 1.5.into());
            let (wo, wi) = (warp::cosine_hemisphere([u, v]), warp::cosine_hemisphere([w, u]));
            black_box((bsdf.sample(wo, u, [v, w]), bsdf.eval(wo, wi)));
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (tint, roughness) = (1.0.into(), 0.3.into());
    for (name, substance) in [
        ("diffuse", Substance::Diffuse { albedo: 0.5.into() }),
        ("rough metal", Substance::RoughMetal { f0: 0.5.into(), exponent: 100.0 }),
        ("rough glass", Substance::Glass { ior: 1.5, fresnel: Fresnel::Exact, tint, roughness }),
        ("plastic", Substance::Principled(Principled::default())),
    ] {
        let mut palette = MaterialTable::default();
        palette.add(&Arc::new(substance.into()));
        (criterion.benchmark_group("shade").throughput(Throughput::Elements(PATHS.into())))
            .bench_function(name, |it| it.iter(|| SimdLevel::best().run(Shade(&palette))));
    }
    criterion.final_summary();
}
