//! Skies, and suns in them.

use std::f64::consts::PI;

use rayshoal_math::Color;

use crate::check::{Answer, check, everywhere, mean, mean_of};
use crate::setup::*;

fn looking(way: [f64; 3], sky: &str) -> Setup {
    Setup::along([0.0; 3], way).sky(sky).samples(4)
}

#[test]
fn an_empty_scene_is_its_sky() {
    for integrator in ["Path()", "Whitted(gather: 4)"] {
        check(&looking([1.0; 3], UNIT_SKY).integrator(integrator), everywhere(1.0));
    }
    for integrator in ["Path()", "Normals"] {
        check(&Setup::along([0.0; 3], [1.0; 3]).integrator(integrator), everywhere(0.0));
    }
}

#[test]
fn a_gradient_is_linear_in_height() {
    let sky = "Gradient(horizon: 1, zenith: 4)";
    check(&looking([0.8, 0.6, 0.0], sky), everywhere(2.8));
    check(&looking([0.8, -0.6, 0.0], sky), everywhere(1.0));
    check(&Setup::floor(GREY).sky(sky), everywhere(0.5 * (1.0 + 3.0 * 2.0 / 3.0)));
}

#[test]
fn a_map_starts_at_minus_z_and_turns_about_y() {
    for (way, degrees, [across, down]) in [
        ([1.0, 0.0, 0.0], 0, [0.25, 0.5]),
        ([0.0, 1.0, 1.0], 0, [0.5, 0.25]),
        ([-1.0, -1.0, 0.0], 0, [0.75, 0.75]),
        ([0.0, 0.0, -1.0], 90, [0.25, 0.5]),
        ([0.0, 0.0, 1.0], -450, [0.25, 0.5]),
    ] {
        let sky = format!(r#"Map(file: "ramps.exr", scale: 2, degrees: {degrees})"#);
        check(&looking(way, &sky), Answer::EveryPixel(Color::new(across, down, 1.0) * 2.0));
    }
}

#[test]
fn a_lit_top_row_stays_at_the_top() {
    let sky = r#"Map(file: "top-row.exr")"#;
    check(&looking([0.0, -1.0, 0.0], sky), everywhere(0.0));
    check(&looking([0.0, 1.0, 0.0], sky), everywhere(1.0));

    // The row fades out between its own middle and that of the next.
    let step = PI / 8.0 / 500.0;
    let ring = |i: i32| (1.5 - f64::from(i) / 500.0).min(1.0) * (2.0 * f64::from(i) * step).sin();
    let radiance = 0.5 * (0..750).map(ring).sum::<f64>() * step;
    for integrator in ["Path()", NO_LIGHT_SAMPLING] {
        check(&Setup::floor(GREY).sky(sky).integrator(integrator), mean(radiance));
    }
}

#[test]
fn an_even_map_is_an_even_sky() {
    check(&Setup::floor(GREY).sky(r#"Map(file: "even.exr")"#), everywhere(0.5));
}

#[test]
fn a_map_and_suns_share_the_light_samples() {
    for material in [GREY, "Principled(color: 0.5, roughness: 0.4)"] {
        let setup = Setup::seen([0.0, 1.0, 4.0], [0.0; 3], 30.0)
            .with(BALL, material)
            .sky(r#"Map(file: "spot.exr", degrees: -70)"#)
            .light("Sun(direction: (1, -1, -1), irradiance: (1, 0, 0), degrees: 30)")
            .light("Sun(direction: (1, -1.2, -1), irradiance: (0, 0, 2), degrees: 50)");
        check(&setup, mean_of(&setup.integrator(NO_LIGHT_SAMPLING).samples(1 << 16)));
    }
}

#[test]
fn only_a_sun_with_a_size_is_seen() {
    let sun = |degrees| format!("Sun(direction: (0, -1, 1), irradiance: 1, degrees: {degrees})");
    let radiance = 1.0 / (PI * 0.25_f64.to_radians().sin().powi(2));
    let mirrored = Setup::floor("Mirror(albedo: 1)").samples(4);
    for view in [Setup::along([0.0; 3], [0.0, 1.0, -1.0]).samples(4), mirrored] {
        for integrator in ["Path()", NO_LIGHT_SAMPLING, "Whitted()"] {
            check(&view.integrator(integrator).light(&sun(0.5)), everywhere(radiance));
            check(&view.integrator(integrator).light(&sun(0.0)), everywhere(0.0));
        }
    }
}
