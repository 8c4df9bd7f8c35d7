//! Fresnel terms and microfacet models, against their textbook forms in angles.

use std::f64::consts::PI;

use rayshoal_materials::{Fresnel, fresnel};
use rayshoal_math::lanes::{Float, Simd, Vector};
use rayshoal_math::{DVec3, Random, test_every_level, widen};

use crate::subject::{Subject, assert_near, glass, principled, view};

test_every_level!(
    exact_fresnel_follows_the_sine_and_tangent_laws,
    schlick_glass_uses_the_outer_angle,
    refraction_follows_snells_law,
    metal_and_rough_glass_are_walters_models,
);

fn reflectance(near: f64, eta: f64) -> f64 {
    let far = (near.sin() / eta).asin();
    let [across, along] = [f64::sin, f64::tan].map(|f| (f(near - far) / f(near + far)).powi(2));
    if far.is_nan() { 1.0 } else { (across + along) / 2.0 }
}

fn cosine<S: Simd>(degrees: f64) -> Float<S> {
    (degrees.to_radians().cos() as f32).into()
}

fn exact_fresnel_follows_the_sine_and_tangent_laws<S: Simd>() {
    for eta in [1.5, 1.0 / 1.5, 1.33, 2.4] {
        for degrees in (1..90).map(f64::from) {
            let found = fresnel::dielectric::<S>(cosine(degrees), (eta as f32).into())[0];
            assert_near(found, reflectance(degrees.to_radians(), eta) as f32, 1e-4, "Fresnel");
        }
    }
}

fn schlick_glass_uses_the_outer_angle<S: Simd>() {
    let at = |degrees, eta: f32| fresnel::dielectric_schlick::<S>(cosine(degrees), eta.into())[0];
    let outer = (1.5 * 41_f64.to_radians().sin()).asin();
    let expected = (0.04 + 0.96 * (1.0 - outer.cos()).powi(5)) as f32;
    assert_near(at(41.0, 1.0 / 1.5), expected, 1e-4, "from inside");
    assert_near(at(outer.to_degrees(), 1.5), expected, 1e-4, "from outside");
    assert_near(at(42.0, 1.0 / 1.5), 1.0, 1e-6, "past the critical angle");
    assert_near(at(0.0, 1.5), 0.04, 1e-6, "head on");
    assert_eq!(at(89.0, 1.0), 0.0);
}

fn refraction_follows_snells_law<S: Simd>() {
    for (cos, eta) in [(1.0, 1.5), (0.1, 1.5), (0.8, 1.0 / 1.5), (0.3, 1.0)] {
        let near = view::<S>(cos);
        let far = fresnel::refract(near, Vector::new(0.0, 0.0, 1.0), eta.into()).lane(0);
        assert_near(far.x * eta, -near.x[0], 1e-6, "x");
        assert_near(far.y * eta, -near.y[0], 1e-6, "y");
        assert_near(far.mag().copysign(far.z), -1.0, 1e-6, "length");
    }
}

/// `D G` of Walter et al. (2007), equations 33 and 34.
fn facets(alpha: f64, h: DVec3, directions: [DVec3; 2]) -> f64 {
    let tan_squared = |w: DVec3| 1.0 / (w.z * w.z) - 1.0;
    let unmasked = |w: DVec3| {
        f64::from(w.dot(h) / w.z > 0.0) * 2.0
            / (1.0 + (1.0 + alpha * alpha * tan_squared(w)).sqrt())
    };
    let density = alpha * alpha / (PI * h.z.powi(4) * (alpha * alpha + tan_squared(h)).powi(2));
    density * unmasked(directions[0]) * unmasked(directions[1])
}

fn metal_and_rough_glass_are_walters_models<S: Simd>() {
    let mut random = Random::new(1);
    for (roughness, eta) in [(0.3, 1.5), (0.8, 1.5), (0.6, 1.0 / 1.5)] {
        let metal = Subject::<S>::new(&principled(0.3, 1.0, roughness), 1.0);
        let glass = Subject::<S>::new(&glass(Fresnel::Exact, roughness), eta as f32);
        for _ in 0..500 {
            let [wo, wi] = [(); 2].map(|()| widen(random.direction()));
            let (wo, reflects) = (wo * wo.z.signum(), wi.z > 0.0);
            let h = (wo + wi * if reflects { 1.0 } else { eta }).normalized();
            let h = h * h.z.signum();
            let (cos_o, cos_i) = (wo.dot(h), wi.dot(h));
            let facets = facets(f64::from(roughness).powi(2), h, [wo, wi]) / wo.z;
            let f = reflectance(cos_o.acos(), eta);
            let expected = match reflects {
                true => [0.3 + 0.7 * (1.0 - cos_o).powi(5), f].map(|f| f / 4.0),
                false => {
                    [0.0, (1.0 - f) * (cos_o * cos_i).abs() * (eta / (cos_o + eta * cos_i)).powi(2)]
                }
            };
            for (subject, expected) in [&metal, &glass].into_iter().zip(expected) {
                let found = subject.eval(wo.into(), wi.into()).value.r[0];
                assert_near(found + 1e-3, (expected * facets) as f32 + 1e-3, 2e-3, &subject.name);
            }
        }
    }
}
