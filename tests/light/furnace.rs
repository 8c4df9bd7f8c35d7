//! Where light is the same all round, nothing may gain or lose any.

use rayshoal_math::lanes::SimdLevel;

use crate::check::{Answer, check, everywhere, mean, render};
use crate::setup::*;

const SKEW: &str = "Scale(-1, 0.5, 0.8), Rotate(axis: (1, 2, 3), degrees: 40), Scale(1, 0.7, 1)";

fn furnace() -> Setup {
    Setup::seen([1.0, 2.0, 4.0], [0.0; 3], 30.0).sky(UNIT_SKY)
}

fn from_inside(shape: &str, material: &str, transform: &str) -> Setup {
    Setup::seen([0.1, 0.0, 0.1], [1.0, 0.5, 0.0], 90.0).with_moved(shape, material, transform)
}

#[test]
fn a_grey_plane_is_half_as_bright_as_the_sky() {
    check(&Setup::floor(GREY).sky(UNIT_SKY).samples(16), everywhere(0.5));
}

#[test]
fn a_hundred_million_samples_lose_nothing_to_rounding() {
    // All levels share the sums, so one will do.
    let scene = Setup::floor(GREY).sky(UNIT_SKY).side(1).samples(100_000_000).build();
    let found = render(&scene, SimdLevel::best()).pixels[0][0];
    assert!((found - 0.5).abs() < 1e-5, "{found}");
}

#[test]
fn white_things_vanish() {
    for material in [WHITE, GLASS, "Glass(ior: 2.4, fresnel: Exact)", "Mirror(albedo: 1)"] {
        for (shape, transform) in [(BALL, ""), (CUBE, ""), (BALL, SKEW), (CUBE, SKEW)] {
            check(
                &furnace().with_moved(shape, material, transform).samples(1 << 14),
                everywhere(1.0),
            );
        }
    }
}

#[test]
fn white_things_that_light_one_another_vanish() {
    let heap = furnace()
        .with_moved(FLOOR, WHITE, "Translate(0, -1, 0)")
        .with(BALL, WHITE)
        .with_moved(CUBE, WHITE, "Translate(-2.1, 0, 0)")
        .with_moved(BALL, GLASS, "Translate(1.5, 0, -1.5)")
        .with_moved(SQUARE_MESH, WHITE, "Translate(0, 1.2, -1)");
    check(&heap, everywhere(1.0));
    check(&heap.integrator("Path(roulette: MeanBounces(20))"), mean(1.0));
}

#[test]
fn white_plastic_vanishes() {
    for (roughness, specular) in [(0.0, 0.5), (0.2, 1.0), (0.5, 0.5), (1.0, 1.0), (0.5, 0.0)] {
        let plastic = format!("Principled(color: 1, roughness: {roughness}, specular: {specular})");
        check(&furnace().with(BALL, &plastic), everywhere(1.0));
    }
}

#[test]
fn a_emissive_room_of_albedo_four_fifths_is_five_times_as_bright() {
    let walls = "Principled(color: 0.8, specular: 0, emission: 1)";
    let flat_ball = r#"Mesh(file: "ball.obj", smooth: false)"#;
    for (shape, transform) in [(BALL, ""), (BALL, SKEW), (CUBE, ""), (flat_ball, SKEW)] {
        let room = from_inside(shape, walls, transform).samples(1024);
        for integrator in ["Path()", NO_LIGHT_SAMPLING, "Path(roulette: MeanBounces(20))"] {
            check(&room.integrator(integrator).samples(2048), mean(5.0));
        }
        check(&room.integrator("Path(max_bounces: 0)"), everywhere(1.0));
        check(&room.integrator("Path(max_bounces: 2)"), mean(1.0 + 0.8 + 0.64));
    }
}

#[test]
fn no_light_comes_in_where_walls_meet() {
    for transform in ["", "Scale(3, 1.7, 2.1)"] {
        let corner = if transform.is_empty() { [1.0; 3] } else { [3.0, 1.7, 2.1] };
        for target in [corner, [corner[0], corner[1], 0.3]] {
            // The whole picture lies within rounding of the seam.
            let room = Setup::seen([0.1, -0.3, 0.2], target, 1e-4).sky(UNIT_SKY);
            let room = room.integrator("Path(max_bounces: 1)").with_moved(CUBE, WHITE, transform);
            check(&room, everywhere(0.0));
        }
    }
}

#[test]
fn paths_end_in_a_room_that_absorbs_nothing() {
    for (shape, material) in [(CUBE, WHITE), (CUBE, "Mirror(albedo: 1)"), (BALL, "Metal(f0: 1)")] {
        let room = from_inside(shape, material, "").samples(64);
        // The sky is outside, and must stay there.
        check(&room.clone().sky(UNIT_SKY), everywhere(0.0));
        let lit = room
            .with_moved(BALL, LAMP, "Scale(0.1, 0.1, 0.1), Translate(0, 0.5, 0)")
            .light("Point(position: (0, -0.5, 0), intensity: 1)");
        check(&lit, Answer::Between(0.0, f32::MAX));
    }
}

#[test]
fn a_smooth_mesh_has_no_black_rim() {
    // The view is of the rim alone.
    let rim = || Setup::seen([0.3, 0.5, 6.0], [0.93, 0.0, 0.0], 2.0).sky(UNIT_SKY).side(16);
    for material in ["Mirror(albedo: 1)", GLASS, WHITE] {
        check(&rim().with(BALL_MESH, material).samples(256), everywhere(1.0));
    }
    for material in ["Principled(color: 1, roughness: 0)", "Principled(color: 1, roughness: 0.2)"] {
        check(&rim().with(BALL_MESH, material).samples(256), Answer::Between(0.95, 1.05));
    }
}

#[test]
fn no_light_gets_through_a_smooth_mesh() {
    for material in [WHITE, "Mirror(albedo: 1)", "Principled(color: 1)", "Phong(diffuse: 1)"] {
        let outside = Setup::seen([1.0, 2.0, 4.0], [0.0; 3], 30.0)
            .with(BALL_MESH, material)
            .with_moved(BALL, LAMP, "Scale(0.5, 0.5, 0.5)")
            .light("Point(position: (0, 0.7, 0), intensity: 1)");
        let inside = from_inside(BALL_MESH, material, "")
            .sky(UNIT_SKY)
            .light("Sun(direction: (1, -2, 0), irradiance: 1)");
        for setup in [outside.samples(1024), inside.samples(64)] {
            check(&setup, everywhere(0.0));
            check(&setup.integrator("Whitted(gather: 4)"), everywhere(0.0));
        }
    }
}
