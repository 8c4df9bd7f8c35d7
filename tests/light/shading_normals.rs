//! Smooth meshes and normal maps lose no light, and let none in.

use std::f64::consts::PI;

use rayshoal_math::Vec3;

use crate::check::{Answer, check, colors, everywhere, mean, mean_of, render_with};
use crate::setup::*;

#[test]
fn a_normal_map_keeps_the_albedo_however_the_sky_is_sampled() {
    let tilted = r#"Diffuse(albedo: 0.5, normal_map: "tilt-u.exr")"#;
    let floor = Setup::floor(tilted);
    for sky in [UNIT_SKY, r#"Map(file: "even.exr")"#] {
        check(&floor.clone().sky(sky), mean(0.5));
    }
    let dome = "Sphere(center: (0, 0, 0), radius: 9)";
    check(&floor.with(dome, LAMP), mean(0.5));
}

#[test]
fn light_samples_find_what_a_normal_map_folds() {
    for material in [
        r#"Diffuse(albedo: 0.5, normal_map: "tilt-u.exr")"#,
        r#"Principled(color: 0.7, metallic: 1, roughness: 0.6, normal_map: "tilt-u.exr")"#,
    ] {
        for direction in ["(1, -0.5, 0)", "(-1, -0.5, 0)", "(0, -0.5, 1)"] {
            let sun = format!("Sun(direction: {direction}, irradiance: 1, degrees: 50)");
            let setup = Setup::floor(material).light(&sun).samples(16384);
            check(&setup, mean_of(&setup.integrator(NO_LIGHT_SAMPLING)));
        }
    }
}

#[test]
fn a_coarse_ball_is_lit_as_its_normals_say() {
    let towards = Vec3::new(-1.0, 0.5, 0.35).normalized();
    let (x, y, z) = (-towards).into();
    let sun = format!("Sun(direction: ({x}, {y}, {z}), irradiance: {PI})");
    let far = towards * 1e3;
    let point = format!("Point(position: {:?}, intensity: {})", (far.x, far.y, far.z), 1e6 * PI);
    for transform in ["", "Scale(-1, 0.6, 1), Rotate(axis: (1, 2, 3), degrees: 40)"] {
        let view = Setup::seen([0.0, 0.0, 5.0], [0.0; 3], 25.0).side(64).samples(1);
        let ball = view.with_moved(BALL_MESH, WHITE, transform);
        let normals = render_with(&ball.integrator("Normals").build(), |it| it);
        for light in [&sun, &point] {
            let image = render_with(&ball.integrator("Whitted()").light(light).build(), |it| it);
            let mut near_the_terminator = 0;
            for (normal, color) in
                colors(&normals).zip(colors(&image)).filter(|it| it.0.mean() > 0.0)
            {
                let cos =
                    (Vec3::new(normal.r, normal.g, normal.b) * 2.0 - Vec3::one()).dot(towards);
                assert!((color.r - cos.max(0.0)).abs() < 0.02, "{color:?} at a cosine of {cos}");
                near_the_terminator += u32::from((0.02..0.3).contains(&cos));
            }
            assert!(near_the_terminator > 100);
        }
    }
}

#[test]
fn a_path_sees_no_steps_either() {
    // The face in view is turned from the sun, but the normal at this corner of it is not.
    let (sin, cos) = 2_f64.to_radians().sin_cos();
    let ball = Setup::along([sin, 0.01, 5.0], [sin, 0.01, cos]).with(BALL_MESH, GREY);
    let normal = colors(&render_with(&ball.integrator("Normals").build(), |it| it)).next().unwrap();
    let towards = Vec3::new(-1.0, 0.0, 0.2).normalized();
    let cos = (Vec3::new(normal.r, normal.g, normal.b) * 2.0 - Vec3::one()).dot(towards);
    for degrees in [0, 8] {
        let sun = format!("Sun(direction: (1, 0, -0.2), irradiance: {PI}, degrees: {degrees})");
        let direct = ball.integrator("Path(max_bounces: 1)").light(&sun);
        check(&direct, mean(0.5 * f64::from(cos)));
    }
}

#[test]
fn a_bulge_reaches_through_no_wall() {
    // The box hugs the ball's faces, and the true sphere would stick out of it.
    let shell = "Sphere(center: (0, 0, 0), radius: 1.002)";
    let ball = Setup::seen([0.3, 0.15, 0.935], [0.28, 0.14, 0.87], 120.0).side(16).samples(64);
    let closed = ball.with(BALL_MESH, WHITE).with(shell, GREY).sky(r#"Map(file: "spot.exr")"#);
    check(&closed, everywhere(0.0));
    check(&closed.light("Sun(direction: (1, 0, -0.3), irradiance: 9)"), Answer::Between(0.0, 0.0));
}
