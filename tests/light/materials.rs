//! Every material in every integrator.

use std::f64::consts::PI;

use rayshoal_math::Color;

use crate::check::{Answer, check, everywhere, mean, mean_of};
use crate::setup::*;

pub const MATERIALS: [&str; 11] = [
    "Diffuse(albedo: (0.8, 0.5, 0.2))",
    "Emissive(radiance: (1, 2, 3))",
    "Mirror(albedo: (0.8, 0.5, 0.2))",
    "Metal(f0: (0.8, 0.5, 0.2))",
    "RoughMetal(f0: (0.8, 0.5, 0.2), exponent: 20)",
    "Glass(ior: 1.5, tint: (0.8, 0.5, 0.2))",
    "Glass(ior: 1.5, roughness: 0.5, fresnel: Exact)",
    "Phong(diffuse: (0.6, 0.5, 0.2), specular: 0.3, shininess: 30, transmission: 0.2, ior: 1.3)",
    "Principled(color: (0.8, 0.5, 0.2), roughness: 0)",
    "Principled(color: (0.8, 0.5, 0.2), metallic: 1, roughness: 0.4)",
    "Principled(color: (0.8, 0.5, 0.2), metallic: 0.5, emission: 0.1, opacity: 0.7)",
];

const SUN: &str = "Sun(direction: (0.2, -1, 1), irradiance: 1)";

/// A floor, seen at the angle whose cosine is 0.28.
fn slanting(material: &str) -> Setup {
    Setup::along([0.0, 0.28, 0.96], [0.0; 3]).with(FLOOR, material)
}

#[test]
fn mirrors_and_the_smooth_end_of_rough_metals() {
    let schlick = 0.3 + 0.7 * 0.72_f64.powi(5);
    for (material, reflectance) in [
        ("Mirror(albedo: 0.3)", 0.3),
        ("Phong(diffuse: 0, reflection: 0.3)", 0.3),
        ("Metal(f0: 0.3)", schlick),
        ("RoughMetal(f0: 0.3, exponent: 1e7)", schlick),
        ("RoughMetal(f0: 0.3, exponent: 1e9)", schlick),
        ("Principled(color: 0.3, metallic: 1, roughness: 0)", schlick),
        ("Principled(color: 0.3, metallic: 1, roughness: 1e-6)", schlick),
        ("Principled(color: 0.3, metallic: 1, roughness: 0.0101)", schlick),
        ("Principled(color: 0, roughness: 0)", 0.04 + 0.96 * 0.72_f64.powi(5)),
        ("Glass(ior: 1.5, roughness: 1e-6)", 0.04 + 0.96 * 0.72_f64.powi(5)),
        ("Glass(ior: 1.5, roughness: 0.0101)", 0.04 + 0.96 * 0.72_f64.powi(5)),
    ] {
        // A lamp just where the mirror ray goes.
        let setup = slanting(material).with("Sphere(center: (0, 2.8, -9.6), radius: 0.5)", LAMP);
        for integrator in ["Path()", NO_LIGHT_SAMPLING, "Whitted()"] {
            check(&setup.integrator(integrator), mean(reflectance));
        }
    }
}

#[test]
fn the_roughest_metal_has_its_formula() {
    // Head on, half of the halfway vectors that reflect upwards are lost to `cos_i / cos_o`:
    // the integral of 2c^2 - 1 from the root of 1/2 to 1.
    let setup = Setup::along([0.0, 1.0, 0.0], [0.0; 3]).sky(UNIT_SKY);
    check(&setup.with(FLOOR, "RoughMetal(f0: 1, exponent: 0)"), mean((2_f64.sqrt() - 1.0) / 3.0));
}

#[test]
fn whitted_adds_up_phongs_terms() {
    let setup = Setup::along([0.0, 1.0, 0.0], [0.0; 3])
        .with(FLOOR, "Phong(diffuse: 0.5, specular: 0.4, shininess: 10, reflection: 0.3)")
        .sky("Color(0.2, 0.2, 0.2)")
        .light("Sun(direction: (3, -4, 0), irradiance: 2)")
        .samples(1);
    let local = 0.1 * 0.5 + 2.0 / PI * (0.5 * 0.8 + 0.4 * 0.9_f64.powi(5));
    check(&setup.integrator("Whitted(ambient: 0.1, depth: 0)"), everywhere(local));
    check(&setup.integrator("Whitted(ambient: 0.1, depth: 1)"), everywhere(local + 0.3 * 0.2));
}

#[test]
fn whitted_and_path_agree_on_one_surface_under_a_sun() {
    // Phong's highlight is the one thing that they define differently.
    for material in MATERIALS.into_iter().filter(|material| !material.starts_with("Phong")) {
        let setup =
            Setup::floor(material).light(SUN).with_moved(FLOOR, BLACK, "Translate(0, -1, 0)");
        let setup = setup.sky(UNIT_SKY).samples(1 << 14);
        check(&setup.integrator("Whitted(gather: 1)"), mean_of(&setup));
    }
}

#[test]
fn normals_ignore_the_material() {
    for material in MATERIALS.into_iter().filter(|material| !material.contains("opacity")) {
        let setup = Setup::floor(material).integrator("Normals").samples(1);
        check(&setup, Answer::EveryPixel(Color::new(0.5, 1.0, 0.5)));
    }
}

#[test]
fn gathering_is_path_tracing_cut_short() {
    let corner = Setup::seen([0.0, 1.0, 3.0], [0.0, 0.5, 0.0], 40.0)
        .with(FLOOR, "Diffuse(albedo: (0.8, 0.8, 0.3))")
        .with("Plane(point: (-1, 0, 0), normal: (1, 0, 0))", "Diffuse(albedo: (0.9, 0.1, 0.1))")
        .with("Sphere(center: (0, 0.5, 0), radius: 0.5)", "Diffuse(albedo: (0.2, 0.3, 0.9))");
    let gathering = |setup: &Setup| setup.integrator("Whitted(gather: 16)").samples(1024);

    let lit = corner.clone().light("Point(position: (1, 3, 2), intensity: 9)").light(SUN);
    check(&gathering(&lit), mean_of(&lit.integrator("Path(max_bounces: 2)")));
    // What emits is found only by the gathered rays, and so counts as their bounce.
    let emissive =
        corner.sky(UNIT_SKY).with_moved(BALL, "Emissive(radiance: 4)", "Translate(1, 3, 0)");
    check(&gathering(&emissive), mean_of(&emissive.integrator("Path(max_bounces: 1)")));
}
