//! Every unbiased way to render a scene gives one mean.

use crate::check::{check, mean_of};
use crate::materials::MATERIALS;
use crate::setup::*;

fn still_life(material: &str) -> Setup {
    still_life_of(BALL, material)
}

/// A ball on a floor, with room above for large lamps.
fn still_life_of(ball: &str, material: &str) -> Setup {
    Setup::seen([0.0, 2.5, 4.0], [0.0, 0.5, 0.0], 30.0)
        .with(FLOOR, GREY)
        .with_moved(ball, material, "Translate(0, 1.01, 0)")
        .samples(1 << 14)
}

fn with_lamps(setup: Setup) -> Setup {
    setup.with_moved(SQUARE, LAMP, "Scale(2, 2, 2), Translate(0, 3, -1)").with_moved(
        BALL,
        "Emissive(radiance: (2, 1, 0.5))",
        "Translate(2.5, 1.5, 1)",
    )
}

#[track_caller]
fn check_light_sampling(setup: &Setup) {
    check(setup, mean_of(&setup.integrator(NO_LIGHT_SAMPLING).samples(1 << 16)));
}

#[test]
fn for_every_material() {
    for material in MATERIALS {
        check_light_sampling(&with_lamps(still_life(material)));
    }
}

#[test]
fn for_either_roulette_and_either_sampler() {
    let setup = with_lamps(still_life(GLASS)).samples(1 << 15);
    let answer = mean_of(&setup);
    for options in [
        "roulette: Throughput",
        "roulette: MeanBounces(4)",
        "light_sampling: false, roulette: MeanBounces(8)",
    ] {
        for sampler in ["Sobol", "Independent"] {
            check(&setup.integrator(&format!("Path({options})")).sampler(sampler), answer);
        }
    }
}

#[test]
fn for_every_shape_of_lamp() {
    let place = "Scale(-3, 0.7, 2), Rotate(axis: (1, 0, 2), degrees: 30), Translate(-2, 3, 1)";
    for (shape, material) in [
        (BALL, "Emissive(radiance: 1, one_sided: true)"),
        (BALL, "Emissive(radiance: Checker(colors: (0.1, 2), scale: 3))"),
        (BALL, "Emissive(radiance: 1, opacity: 0.5)"),
        (CUBE, r#"Emissive(radiance: "ramps.exr")"#),
        (CUBE, "Emissive(radiance: 1, opacity: 0.5)"),
        (BALL_MESH, r#"Principled(color: 0.5, emission: "ramps.exr")"#),
        (SQUARE_MESH, ""),
    ] {
        check_light_sampling(&still_life(GREY).with_moved(shape, material, place).samples(1 << 15));
    }
}

#[test]
fn for_shading_normals() {
    let bumpy = r#"Principled(color: 0.7, normal_map: "tilt-u.exr")"#;
    for material in [GREY, bumpy, "Glass(ior: 1.5, roughness: 0.4)"] {
        check_light_sampling(&with_lamps(still_life_of(BALL_MESH, material)));
    }
}

#[test]
fn for_a_lamp_in_frosted_glass() {
    let bulb = still_life("Glass(ior: 1.5, roughness: 0.5)");
    check_light_sampling(&bulb.with("Sphere(center: (0, 1, 0), radius: 0.5)", LAMP));
}
