//! Refraction, with the indices of both sides.

use std::f64::consts::PI;

use rayshoal_math::Color;

use crate::check::{Answer, check, everywhere, mean, mean_of};
use crate::setup::*;

fn f0(near: f64, far: f64) -> f64 {
    ((near - far) / (near + far)).powi(2)
}

/// The share that gets through a pile of parallel interfaces, by Stokes's formula.
fn through(reflectances: impl IntoIterator<Item = f64>) -> f64 {
    1.0 / (1.0 + reflectances.into_iter().map(|r| r / (1.0 - r)).sum::<f64>())
}

fn slab(from: f64, to: f64) -> String {
    format!("Box(min: (-1000, {from}, -1000), max: (1000, {to}, 1000))")
}

#[test]
fn slabs_head_on() {
    type Slab = (f64, f64, f64);
    let piles: [(&[Slab], &[f64]); 8] = [
        (&[(1.0, 2.0, 1.5)], &[1.5]),
        (&[(1.0, 2.0, 1.5), (3.0, 4.0, 2.0)], &[2.0, 1.0, 1.5]),
        // One within another.
        (&[(1.0, 4.0, 1.5), (2.0, 3.0, 3.0)], &[1.5, 3.0, 1.5]),
        (&[(1.0, 4.0, 2.0), (2.0, 3.0, 1.0)], &[2.0, 1.0, 2.0]),
        (&[(1.0, 6.0, 2.0), (2.0, 5.0, 3.0), (3.0, 4.0, 2.0)], &[2.0, 3.0, 2.0, 3.0, 2.0]),
        // Overlapping, and touching.
        (&[(1.0, 3.0, 2.0), (2.0, 4.0, 3.0)], &[3.0, 2.0]),
        (&[(1.0, 2.0, 2.0), (2.0, 4.0, 3.0)], &[3.0, 2.0]),
        (&[(1.0, 2.0, 1.5), (2.0, 3.0, 1.5)], &[1.5]),
    ];
    for (slabs, indices) in piles {
        let mut setup = Setup::along([0.0, 8.0, 0.0], [0.0; 3]).with(FLOOR, LAMP);
        for &(from, to, ior) in slabs {
            setup = setup.with(&slab(from, to), &format!("Glass(ior: {ior})"));
        }
        let indices = [&[1.0], indices, &[1.0]].concat();
        let share = through(indices.windows(2).map(|pair| f0(pair[0], pair[1])));
        check(&setup, mean(share));
        check(&setup.integrator("Whitted(depth: 32)").samples(1), mean(share));
    }
    assert!((through([f0(1.0, 1.5); 2]) - 0.9231).abs() < 1e-4);
}

#[test]
fn a_tint_is_the_colour_after_going_in_and_out() {
    let setup = Setup::along([0.0, 8.0, 0.0], [0.0; 3])
        .with(FLOOR, LAMP)
        .with(&slab(1.0, 2.0), "Glass(ior: 1, tint: (0.9, 0.5, 0.3))");
    check(&setup.samples(16), Answer::EveryPixel(Color::new(0.9, 0.5, 0.3)));
}

#[test]
fn overlapping_and_touching_glass_vanishes_under_an_even_sky() {
    let first = Setup::seen([1.0, 2.0, 5.0], [0.5, 0.0, 0.0], 30.0).sky(UNIT_SKY).with(CUBE, GLASS);
    for (shape, material, transform) in [
        (BALL, "Glass(ior: 1.33)", "Translate(1, 0.3, 0.5)"),
        (BALL, GLASS, "Translate(1, 0.3, 0.5)"),
        (BALL, "Glass(ior: 2)", "Scale(0.5, 0.5, 0.5)"),
        (CUBE, GLASS, "Translate(2, 0, 0)"),
        (CUBE, "Glass(ior: 1.33)", "Scale(1, 0.5, 0.5), Translate(2, 0, 0)"),
        (FLOOR, WHITE, "Translate(0, -1, 0)"),
    ] {
        check(&first.clone().with_moved(shape, material, transform), mean(1.0));
    }
}

#[test]
fn no_light_leaks_through_the_floor_under_a_glass_box() {
    let setup = Setup::seen([0.3, 3.0, 1.7], [0.0, 1.0, 0.0], 40.0)
        .with(FLOOR, BLACK)
        .with_moved(FLOOR, LAMP, "Translate(0, -1, 0)")
        .with_moved(CUBE, GLASS, "Translate(0, 1, 0), Rotate(axis: (0, 1, 0), degrees: 20)");
    check(&setup, everywhere(0.0));
}

#[test]
fn radiance_grows_with_the_square_of_the_index() {
    let inside = Setup::seen([0.0; 3], [1.0, 0.0, 0.0], 60.0).sky(UNIT_SKY).with(BALL, GLASS);
    check(&inside, everywhere(1.5 * 1.5));
    let deeper = inside.with_moved(BALL, "Glass(ior: 2)", "Scale(0.5, 0.5, 0.5)");
    check(&deeper, everywhere(2.0 * 2.0));

    let bulb = Setup::along([0.0, 0.0, 4.0], [0.0; 3]).with(BALL, GLASS);
    let lit = bulb.with_moved(BALL, LAMP, "Scale(0.5, 0.5, 0.5)");
    check(&lit, everywhere((1.0 - f0(1.0, 1.5)) / (1.5 * 1.5)));
}

#[test]
fn the_sky_from_under_a_surface_ends_at_the_critical_angle() {
    for degrees in [0.0, 41.0, 42.0] {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let outer_cos = (1.0 - (1.5 * sin).powi(2)).max(0.0).sqrt();
        let reflectance = 0.04 + 0.96 * (1.0 - outer_cos).powi(5);
        let setup = Setup::along([0.0, -1.0, 0.0], [sin, cos - 1.0, 0.0])
            .sky(UNIT_SKY)
            .with(FLOOR, GLASS)
            .with_moved(FLOOR, BLACK, "Translate(0, -2, 0)");
        let share = if outer_cos > 0.0 { 1.0 - reflectance } else { 0.0 };
        check(&setup, mean(share * 1.5 * 1.5));
        check(&setup.integrator("Whitted()").samples(1), mean(share));
    }
}

#[test]
fn a_red_sphere_shows_through_the_thinnest_shell() {
    for distance in [3.0, 100.0] {
        let shell = Setup::seen([0.0, 0.0, distance], [0.0; 3], 30.0 / distance)
            .sky(UNIT_SKY)
            .with("Sphere(center: (0, 0, 0), radius: 1.0001)", GLASS);
        // All red light comes back, and of the rest only what the shell reflects.
        let setup = shell.with(BALL, "Diffuse(albedo: (1, 0, 0))").samples(1 << 14);
        check(&setup, Answer::Mean(Color::new(1.0, 0.04, 0.04)));
    }
}

#[test]
fn glass_in_glass_of_equal_index_is_invisible() {
    let outer = Setup::seen([0.0, 0.0, 4.0], [0.0, 0.4, 0.0], 10.0)
        .sky("Gradient(horizon: (1, 0, 0.1), zenith: (0, 1, 0.5))")
        .with(BALL, GLASS);
    for inner in [GLASS, "Glass(ior: 1.5, fresnel: Exact)", "Glass(ior: 1.5, roughness: 0.5)"] {
        let both = outer.clone().with_moved(BALL, inner, "Scale(0.5, 0.5, 0.5)");
        check(&both, mean_of(&outer));
    }
}

#[test]
fn a_sun_with_a_size_shines_through_a_pane() {
    let passes = |cos: f64| through([0.04 + 0.96 * (1.0 - cos).powi(5); 2]);
    let cosines = (0..1000).map(|step| (f64::from(step) + 0.5) / 1000.0);
    let sent_back = cosines.map(|cos| (1.0 - passes(cos)) * 2.0 * cos / 1000.0).sum::<f64>();
    let setup = Setup::floor(GREY)
        .with(&slab(1.0, 1.1), GLASS)
        .light("Sun(direction: (0, -1, 0), irradiance: 1, degrees: 40)");
    check(&setup.samples(1 << 14), mean(0.5 / PI * passes(1.0) / (1.0 - 0.5 * sent_back)));
}

#[test]
fn a_point_light_shines_through_frosted_glass_from_either_side() {
    for side in [1.0, -1.0] {
        let pane = Setup::seen([0.0, side, 0.3], [0.0; 3], 40.0)
            .with(FLOOR, "Glass(ior: 1.5, roughness: 0.7)")
            .samples(1 << 14);
        let place = (0.0, -2.0 * side, 0.0);
        let sphere = format!("Sphere(center: {place:?}, radius: 0.02)");
        let tiny_lamp = pane.clone().with(&sphere, "Emissive(radiance: 2500)");
        let point = pane.light(&format!("Point(position: {place:?}, intensity: {PI})"));
        check(&point, mean_of(&tiny_lamp));
    }
}
