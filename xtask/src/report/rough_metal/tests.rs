//! Each claim of `text/proof.md`, whose numbers the equations here carry.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use rayshoal_math::{DVec3, Random, narrow, widen};

use super::*;

const F0: f32 = 0.6;

/// The exponents whose lobes [`over_hemisphere`] resolves.
const BROAD: [f32; 4] = [0.0, 1.0, 10.0, 100.0];

fn fresnel(f0: f32, wi: DVec3, wo: DVec3) -> f64 {
    let f0 = f64::from(f0);
    f0 + (1.0 - f0) * (1.0 - (wi + wo).normalized().dot(wo)).powi(5)
}

/// Equation (2).
fn unrepaired(f0: f32, exponent: f32, wi: DVec3, wo: DVec3) -> f64 {
    let (h, n) = ((wi + wo).normalized(), f64::from(exponent));
    fresnel(f0, wi, wo) * (n + 1.0) * h.z.powf(n) / (8.0 * PI * h.dot(wo) * wi.z)
}

fn repair(wi: DVec3, wo: DVec3) -> f64 {
    wi.z / wi.z.max(wo.z)
}

/// The BRDF that the renderer uses. Its `eval` includes the cosine.
fn shipped(f0: f32, exponent: f32, wi: DVec3, wo: DVec3) -> f64 {
    f64::from(metal(f0, exponent, lanes(wo)).eval(lanes(wi)).value.r[0]) / wi.z
}

fn lanes(direction: DVec3) -> Vector<Baseline> {
    narrow(direction).into()
}

fn direction(polar: f64, azimuth: f64) -> DVec3 {
    DVec3::new(polar.sin() * azimuth.cos(), polar.sin() * azimuth.sin(), polar.cos())
}

/// By the midpoint rule, which owes nothing to the sampler under test.
fn over_hemisphere(integrand: impl Fn(DVec3) -> f64) -> f64 {
    const STEPS: u32 = 300;
    let midpoints =
        |end: f64| (0..STEPS).map(move |k| (f64::from(k) + 0.5) * end / f64::from(STEPS));
    let ring = |polar: f64| {
        polar.sin()
            * midpoints(TAU).map(|azimuth| integrand(direction(polar, azimuth))).sum::<f64>()
    };
    midpoints(FRAC_PI_2).map(ring).sum::<f64>() * FRAC_PI_2 * TAU / f64::from(STEPS * STEPS)
}

/// Each broad exponent, with each view.
fn cases() -> impl Iterator<Item = (f32, DVec3)> {
    let views = VIEWS.map(|degrees| direction(degrees.to_radians().into(), 0.0));
    BROAD.into_iter().flat_map(move |exponent| views.map(|wo| (exponent, wo)))
}

/// Each broad exponent, with many pairs of directions above the surface.
fn pairs() -> impl Iterator<Item = (f32, DVec3, DVec3)> {
    let mut random = Random::new(7);
    let mut any =
        move || direction(random.between(0.0, 1.5).into(), TAU * f64::from(random.unit()));
    BROAD.into_iter().cycle().take(4000).map(move |exponent| (exponent, any(), any()))
}

#[track_caller]
fn assert_close(value: f64, expected: f64, share: f64) {
    assert!((value - expected).abs() <= share * expected + 1e-9, "{value} is not {expected}");
}

#[test]
fn weighting_by_fresnel_alone_estimates_equation_2() {
    // Lopsided, so that a function of the right size but the wrong shape would fail.
    let light = |wi: DVec3| 1.2 + wi.x + 3.0 * wi.z * wi.y.abs();
    for (exponent, wo) in cases() {
        let estimate = mean_over_samples(&metal(F0, exponent, lanes(wo)), |sample| {
            let wi = widen(sample.wi.lane(0));
            if wi.z > 0.0 { fresnel(F0, wi, wo) * light(wi) } else { 0.0 }
        });
        let integral = over_hemisphere(|wi| unrepaired(F0, exponent, wi, wo) * wi.z * light(wi));
        assert_close(estimate, integral, 0.005);
    }
}

#[test]
fn the_unrepaired_function_gains_no_energy() {
    for (exponent, wo) in cases() {
        let albedo = over_hemisphere(|wi| unrepaired(1.0, exponent, wi, wo) * wi.z);
        assert!(albedo <= 1.001, "exponent {exponent}, view {wo:?}: {albedo}");
    }
}

#[test]
fn the_unrepaired_function_is_not_reciprocal() {
    for (exponent, wi, wo) in pairs() {
        let ratio = unrepaired(F0, exponent, wi, wo) / unrepaired(F0, exponent, wo, wi);
        assert_close(ratio, wo.z / wi.z, 1e-9);
    }
    let (wi, wo) = (direction(PI / 3.0, 0.0), DVec3::unit_z());
    assert_close(unrepaired(F0, 10.0, wi, wo), 2.0 * unrepaired(F0, 10.0, wo, wi), 1e-9);
}

#[test]
fn the_shipped_brdf_is_equation_5_and_the_lesser_of_both_unrepaired_values() {
    for (exponent, wi, wo) in pairs() {
        let (value, forwards) = (shipped(F0, exponent, wi, wo), unrepaired(F0, exponent, wi, wo));
        assert_close(value, forwards * repair(wi, wo), 1e-3);
        assert_close(value, forwards.min(unrepaired(F0, exponent, wo, wi)), 1e-3);
    }
}

#[test]
fn the_shipped_sampler_weights_by_fresnel_times_the_repair() {
    for (exponent, wo) in cases() {
        let error = mean_over_samples(&metal(F0, exponent, lanes(wo)), |sample| {
            let wi = widen(sample.wi.lane(0));
            let expected = if wi.z > 0.0 { fresnel(F0, wi, wo) * repair(wi, wo) } else { 0.0 };
            (f64::from(sample.weight.r[0]) - expected).abs()
        });
        assert!(error < 1e-5, "exponent {exponent}, view {wo:?}: {error}");
    }
}

#[test]
fn the_shipped_brdf_is_reciprocal() {
    for (exponent, wi, wo) in pairs() {
        assert_close(shipped(F0, exponent, wi, wo), shipped(F0, exponent, wo, wi), 1e-4);
    }
}

#[test]
fn the_shipped_brdf_gains_no_energy() {
    for (exponent, wo) in cases() {
        let albedo = over_hemisphere(|wi| shipped(1.0, exponent, wi, wo) * wi.z);
        assert!(albedo <= 1.001, "exponent {exponent}, view {wo:?}: {albedo}");
    }
}

#[test]
fn the_table_matches_the_closed_form_for_a_viewer_overhead() {
    // The ray stays above the surface while h is within 45 degrees of the normal.
    for exponent in EXPONENTS {
        let kept = 1.0 - 0.5f64.powf((f64::from(exponent) + 1.0) / 2.0);
        assert_close(albedos(exponent, 0.0)[0], kept, 0.002);
    }
}

#[test]
fn the_loss_vanishes_as_the_exponent_grows() {
    for degrees in VIEWS {
        assert_close(albedos(1e8, degrees)[1], 1.0, 0.001);
    }
}
