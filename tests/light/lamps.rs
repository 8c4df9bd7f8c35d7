//! A grey floor under lights whose irradiance has a formula.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use crate::check::{check, everywhere, mean};
use crate::setup::*;

const ALBEDO: f64 = 0.5;
const UP: &str = "Translate(0, 1, 0)";
const ONE_SIDED: &str = "Emissive(radiance: 1, one_sided: true)";
const POINT: &str = "Point(position: (0, 4, 0), intensity: 10)";
const UNDER_POINT: f64 = ALBEDO * 10.0 / (PI * 16.0);

/// Under a square of radiance 1 and side 2, at a height of 1: by Lambert's formula for polygons.
fn under_square() -> f64 {
    ALBEDO * 4.0 / PI * FRAC_1_SQRT_2 * FRAC_1_SQRT_2.atan()
}

fn floor() -> Setup {
    Setup::floor(GREY)
}

#[track_caller]
fn check_with_and_without_sampling(setup: &Setup, radiance: f64) {
    check(setup, mean(radiance));
    check(&setup.integrator(NO_LIGHT_SAMPLING), mean(radiance));
}

#[test]
fn points_and_suns() {
    for (light, radiance) in [
        (POINT, UNDER_POINT),
        ("Point(position: (3, 4, 0), intensity: 10)", ALBEDO / PI * 10.0 * 0.8 / 25.0),
        ("Point(position: (3, 4, 0), intensity: 10, falloff: false)", ALBEDO / PI * 10.0 * 0.8),
        ("Point(position: (3, -4, 0), intensity: 10)", 0.0),
        ("Sun(direction: (3, -4, 0), irradiance: 2)", ALBEDO / PI * 2.0 * 0.8),
        ("Sun(direction: (3, -4, 0), irradiance: 2, degrees: 0.006)", ALBEDO / PI * 2.0 * 0.8),
        ("Sun(direction: (3, -4, 0), irradiance: 2, degrees: 60)", ALBEDO / PI * 2.0 * 0.8),
        ("Sun(direction: (0, -1, 0), irradiance: 2, degrees: 179)", ALBEDO / PI * 2.0),
    ] {
        for integrator in ["Path()", "Whitted()", "Whitted(gather: 2)"] {
            check(&floor().light(light).integrator(integrator).samples(1024), everywhere(radiance));
        }
    }
}

#[test]
fn the_size_of_the_ground_changes_nothing() {
    // The camera and the light tilt with the ground.
    for (size, degrees) in [(1e3, 0.0), (1e5, 0.0), (1e9, 0.0), (1e5, 45.0)] {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let tilt = format!("Rotate(axis: (0, 0, 1), degrees: {degrees})");
        let (up, stretch) = ([-sin, cos, 0.0], format!("Scale({size}, {size}, {size}), {tilt}"));
        let light = format!("Point(position: {:?}, intensity: 0.01)", (-sin / 10.0, cos / 10.0, 0));
        let lit = Setup::along([up[0], up[1], 1.0], [0.0; 3]).light(&light);
        for (ground, transform) in [
            (format!("Box(min: (-{size}, -{size}, -{size}), max: ({size}, 0, {size}))"), &tilt),
            (
                format!(
                    "Triangle(a: (-{size}, 0, {size}), b: ({size}, 0, {size}), c: (0, 0, -{size}))"
                ),
                &tilt,
            ),
            (SQUARE_MESH.to_owned(), &stretch),
        ] {
            // Rounded to `f32`, the corners of a tilted triangle no longer lie where they should.
            if degrees == 0.0 || !ground.starts_with("Triangle") {
                let setup = lit.clone().with_moved(&ground, GREY, transform).samples(64);
                check(&setup, everywhere(ALBEDO / PI));
                check(&setup.samples(1), everywhere(ALBEDO / PI));
            }
        }
    }
}

#[test]
fn a_ceiling_beyond_a_point_light_casts_no_shadow() {
    for height in [4.0, 4.001] {
        let room =
            floor().light(POINT).with_moved(FLOOR, BLACK, &format!("Translate(0, {height}, 0)"));
        check(&room.integrator("Whitted()").samples(1), everywhere(UNDER_POINT));
        check(&room.samples(16), everywhere(UNDER_POINT));
    }
}

#[test]
fn emissive_spheres() {
    for (radius, height) in [(1.0, 2.0), (1e-3, 10.0), (1e-6, 1.0), (7e8, 1.5e11), (599.0, 600.0)] {
        let sphere = format!("Sphere(center: (0, {height:e}, 0), radius: {radius:e})");
        check(&floor().with(&sphere, LAMP), everywhere(ALBEDO * f64::powi(radius / height, 2)));
    }
}

#[test]
fn emissive_spheroids() {
    for (wide, tall) in [(2.0, 0.5), (-0.8, 1.5)] {
        let place = format!("Scale({tall}, {wide}, {wide}), Rotate(axis: (0, 0, 1), degrees: 90)");
        let sin_squared = wide * wide / (wide * wide + 4.0 - tall * tall);
        let setup = floor().with_moved(BALL, ONE_SIDED, &format!("{place}, {UP}, {UP}"));
        check_with_and_without_sampling(&setup, ALBEDO * sin_squared);
    }
}

#[test]
fn a_emissive_plane() {
    check_with_and_without_sampling(&floor().with_moved(FLOOR, LAMP, UP), ALBEDO);
    check_with_and_without_sampling(&floor().with_moved(FLOOR, ONE_SIDED, UP), 0.0);
}

#[test]
fn a_square_lamp_however_it_is_made() {
    let halves = |material, transform| {
        floor()
            .with_moved(
                "Triangle(a: (-1, 0, -1), b: (1, 0, -1), c: (1, 0, 1))",
                material,
                transform,
            )
            .with_moved(
                "Triangle(a: (-1, 0, -1), b: (1, 0, 1), c: (-1, 0, 1))",
                material,
                transform,
            )
    };
    let turned = "Scale(-2, 3, 1), Rotate(axis: (0, 1, 0), degrees: 90), Scale(1, 1, 0.5), \
                  Rotate(axis: (0, 1, 0), degrees: 25), Translate(0, 1, 0)";
    let flipped = "Scale(1, -1, 1), Translate(0, 1, 0)";
    for (material, transform, share) in [
        (ONE_SIDED, UP, 1.0),
        (ONE_SIDED, "Scale(-1, 1, 1), Translate(0, 1, 0)", 1.0),
        (ONE_SIDED, turned, 1.0),
        (ONE_SIDED, flipped, 0.0),
        (LAMP, flipped, 1.0),
        ("Emissive(radiance: 1, opacity: 0.5)", UP, 0.5),
    ] {
        let of = |shape| floor().with_moved(shape, material, transform);
        for setup in [of(SQUARE), of(SQUARE_MESH), halves(material, transform)] {
            check_with_and_without_sampling(&setup.samples(8192), share * under_square());
        }
    }
    for height in [0, 1] {
        let block = format!("Box(min: (-1, 0, -1), max: (1, {height}, 1))");
        check_with_and_without_sampling(
            &floor().with_moved(&block, ONE_SIDED, turned),
            under_square(),
        );
    }
}

#[test]
fn patterned_lamps() {
    // By symmetry, each gives half the light of a plain lamp of radiance 2.
    for material in [
        "Emissive(radiance: Checker(colors: (0, 2), scale: 2))",
        "Emissive(radiance: 2, opacity: Checker(colors: (0, 1), scale: 4))",
        r#"Emissive(radiance: 2, opacity: "left-half.png")"#,
    ] {
        for shape in [SQUARE, SQUARE_MESH] {
            let setup = floor().with_moved(shape, material, UP).samples(8192);
            check_with_and_without_sampling(&setup, under_square());
        }
    }
    check_with_and_without_sampling(&floor().with_moved(SQUARE_MESH, "", UP), under_square());
}

#[test]
fn lamps_of_no_area_or_no_brightness_change_nothing() {
    let setup = floor()
        .with(
            "Triangle(a: (0, 0.5, 0), b: (1, 0.5, 0), c: (2, 0.5, 0))",
            "Emissive(radiance: 1000)",
        )
        .with("Triangle(a: (0, 0.5, 0), b: (0, 0.5, 0), c: (0, 0.5, 0))", LAMP)
        .with_moved(SQUARE, LAMP, UP)
        .with_moved(BALL, "Emissive(radiance: 0)", "Translate(0, 5, 0)")
        .light("Point(position: (0, 0.5, 0), intensity: 0)")
        .light("Sun(direction: (1, -0.1, 0), irradiance: 0, degrees: 5)");
    check(&setup, everywhere(under_square()));
}

#[test]
fn each_veil_lets_its_share_through() {
    let veil = "Diffuse(albedo: 0, opacity: 0.5)";
    let high = "Translate(0.03, 2, 0.01)";
    // A sun with a size, so that shadow rays differ.
    let sunlit = || floor().light("Sun(direction: (0, -1, 0), irradiance: 1, degrees: 10)");
    let cut_out = r#"Diffuse(albedo: 0, opacity: "left-half.png")"#;
    for (setup, share) in [
        (sunlit().with_moved(SQUARE, "Diffuse(albedo: 0, opacity: 0.25)", high), 0.75),
        (sunlit().with_moved(SQUARE, veil, high).with_moved(SQUARE_MESH, veil, UP), 0.25),
        (sunlit().with_moved(BALL, veil, high), 0.25),
        (sunlit().with_moved(CUBE, veil, high), 0.25),
        (sunlit().with_moved(BALL_MESH, veil, high), 0.25),
        (sunlit().with_moved(SQUARE, cut_out, "Translate(0.5, 1, 0)"), 0.0),
        (sunlit().with_moved(SQUARE_MESH, cut_out, "Translate(-0.5, 1, 0)"), 1.0),
    ] {
        for integrator in ["Path()", "Whitted()"] {
            check(&setup.integrator(integrator).samples(1 << 15), mean(share * ALBEDO / PI));
        }
    }
    let through = Setup::seen([0.0, 0.0, 5.0], [0.0; 3], 5.0).sky(UNIT_SKY).with(BALL, veil);
    check(&through.samples(1 << 15), mean(0.25));
}

#[test]
fn many_lights_of_mixed_kinds_add_up() {
    let (mut setup, mut irradiance) = (floor(), 0.0);
    for index in 0..240 {
        // A spiral over the whole sphere, so that none hides another and half are below the floor.
        let cos = (f64::from(index) + 0.5) / 120.0 - 1.0;
        let (angle, distance) = (2.4 * f64::from(index), f64::from(2 + index % 7));
        let [x, z] = [angle.cos(), angle.sin()].map(|it| it * (1.0 - cos * cos).sqrt());
        let place = (x * distance, cos * distance, z * distance);
        let power = f64::from(1 + index % 11 * (index % 3));
        let lamp = format!("Emissive(radiance: {})", 100.0 * power);
        // A square of side 0.1 at that place, which faces the origin.
        let facing = format!(
            "Scale(0.05, 1, 0.05), Translate(0, {distance}, 0), Rotate(axis: ({z}, 0, {}), degrees: {})",
            -x,
            cos.acos().to_degrees()
        );
        let head_on;
        (setup, head_on) = match index % 5 {
            0 => (setup.light(&format!("Point(position: {place:?}, intensity: {power})")), power),
            1 => {
                (setup.with(&format!("Sphere(center: {place:?}, radius: 0.1)"), &lamp), PI * power)
            }
            2 => (setup.with_moved(SQUARE, &lamp, &facing), power),
            3 => {
                let light = format!("Point(position: {place:?}, intensity: 0.1, falloff: false)");
                (setup.light(&light), 0.1 * distance * distance)
            }
            _ => {
                let way = (-x, -cos, -z);
                let light =
                    format!("Sun(direction: {way:?}, irradiance: 0.2, degrees: {})", index % 2);
                (setup.light(&light), 0.2 * distance * distance)
            }
        };
        irradiance += head_on * cos.max(0.0) / (distance * distance);
    }
    check(&setup, mean(ALBEDO / PI * irradiance));
}

#[test]
fn a_lamp_that_barely_dips_through_a_ceiling_shines_from_that_sliver_alone() {
    let (radius, dip, height) = (600.0, 3e-4, 10.0);
    let setup = Setup::floor(GREY)
        .with(&format!("Sphere(center: (0, {}, 0), radius: 1e10)", 1e10 + height), BLACK)
        .with(&format!("Sphere(center: (0, {}, 0), radius: {radius})", radius + height - dip), LAMP)
        .samples(1 << 17);
    let sliver_squared = 2.0 * radius * dip;
    check(&setup, mean(ALBEDO * sliver_squared / (sliver_squared + height * height)));
}
