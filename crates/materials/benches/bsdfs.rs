//! What a bounce asks of each material: its lookup, one sample and one evaluation.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, Throughput};
use rayshoal_materials::{
    Glass, Incidence, MaterialContext, MaterialTable, Principled, Substance, TransportMode,
};
use rayshoal_math::lanes::{Kernel, Lanewise, Simd, SimdLevel, UInt, Vector};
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
            let (wo, wi) = (warp::cosine_hemisphere([u, v]), warp::cosine_hemisphere([w, u]));
            let (normal, mode) = (black_box(Vector::new(0.0, 0.0, 1.0)), TransportMode::Radiance);
            let incidence = Incidence { wo, normal, shading: None, eta: 1.5.into(), mode };
            let bsdf =
                self.0.bsdf(self.0.kinds()[0], &black_box(MaterialContext::zeroed()), &incidence);
            black_box((bsdf.sample(u, [v, w]), bsdf.eval(wi).value));
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut glass = Glass::default();
    glass.roughness = 0.3.into();
    for (name, substance) in [
        ("diffuse", Substance::Diffuse { albedo: 0.5.into() }),
        ("rough metal", Substance::RoughMetal { f0: 0.5.into(), exponent: 100.0 }),
        ("rough glass", Substance::Glass(glass)),
        ("plastic", Substance::Principled(Principled::default())),
    ] {
        let mut table = MaterialTable::default();
        table.add(&Arc::new(substance.into()));
        (criterion.benchmark_group("shade").throughput(Throughput::Elements(PATHS.into())))
            .bench_function(name, |it| it.iter(|| SimdLevel::best().run(Shade(&table))));
    }
    criterion.final_summary();
}
