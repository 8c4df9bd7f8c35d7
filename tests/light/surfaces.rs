//! Where the camera looks, which way surfaces face, and how pictures lie on them.

use rayshoal_math::{Color, DVec3};

use crate::check::{Answer, check, everywhere, mean};
use crate::setup::*;

#[track_caller]
fn check_normal(setup: Setup, normal: [f64; 3]) {
    let stored = DVec3::from(normal).normalized().as_array().map(|it| (it as f32 + 1.0) / 2.0);
    check(&setup.integrator("Normals").samples(1), Answer::Mean(stored.into()));
}

#[test]
fn normals_go_by_the_inverse_transpose() {
    // On x^2 / 4 + y^2 + z^2 = 1, the gradient at (1.2, 0.8, 0) is along (0.3, 0.8, 0).
    for stretch in ["Scale(2, 1, 1)", "Scale(-2, 1, 1)"] {
        let view = Setup::along([1.2, 5.0, 0.0], [1.2, 0.0, 0.0]);
        check_normal(view.with_moved(BALL, GREY, stretch), [0.3, 0.8, 0.0]);
    }
    // The mesh's normals are its positions, so its point (0, y, z) has the normal (0, y, z / 3).
    let (sin, cos) = 36_f64.to_radians().sin_cos();
    let view = Setup::along([0.0, 5.0, 3.0 * sin], [0.0, 0.0, 3.0 * sin]);
    check_normal(view.with_moved(BALL_MESH, GREY, "Scale(-1, 1, 3)"), [0.0, cos, sin / 3.0]);

    let slope = "Rotate(axis: (0, 0, 1), degrees: 135), Scale(-2, 1, 1)";
    for shape in [SQUARE, SQUARE_MESH, "Triangle(a: (-1, 0, -1), b: (1, 0, -1), c: (0, 0, 1))"] {
        let view = Setup::along([0.0, 5.0, 0.0], [0.0; 3]);
        check_normal(view.with_moved(shape, GREY, slope), [-0.5, 1.0, 0.0]);
    }
}

#[test]
fn a_normal_map_tilts_along_u_and_v() {
    for shape in [SQUARE, SQUARE_MESH] {
        for (map, transform, normal) in [
            ("tilt-u", "", [0.6, -0.8, 0.0]),
            ("tilt-v", "", [0.0, -0.8, 0.6]),
            ("tilt-u", "Scale(-2, 1, 1)", [-0.6, -0.8, 0.0]),
            ("tilt-v", "Scale(-2, 1, 1)", [0.0, -0.8, 0.6]),
        ] {
            let material = format!(r#"Diffuse(albedo: 1, normal_map: "{map}.exr")"#);
            let view = Setup::along([0.0, -5.0, 0.0], [0.1, 0.0, 0.2]);
            check_normal(view.with_moved(shape, &material, transform), normal);
        }
    }
}

#[test]
fn pictures_lie_upright_and_follow_transforms() {
    let triangle = "Triangle(a: (0, 0, 0), b: (1, 0, 0), c: (0, 1, 0))";
    let upright = "Rotate(axis: (1, 0, 0), degrees: -90)";
    for (shape, transform, [x, y], [u, v]) in [
        (SQUARE, upright, [0.5, -0.2], [0.75, 0.4]),
        (SQUARE_MESH, upright, [0.5, -0.2], [0.75, 0.4]),
        (CUBE, "", [0.5, -0.2], [0.75, 0.4]),
        (CUBE, "Scale(-2, 1, 1)", [1.0, -0.2], [0.25, 0.4]),
        (BALL, "", [0.0, 0.5], [0.5, 2.0 / 3.0]),
        (BALL, "", [0.5, 0.0], [7.0 / 12.0, 0.5]),
        ("Plane(point: (0, 0, 0), normal: (0, 0, 1))", "", [2.3, -0.4], [0.3, 0.6]),
        (triangle, "", [0.5, 0.2], [0.5, 0.2]),
        (triangle, "Scale(-1, 1, 1)", [-0.5, 0.2], [0.5, 0.2]),
    ] {
        let view = Setup::along([x, y, 5.0], [x, y, 0.0]).samples(4);
        let setup = view.with_moved(shape, r#"Emissive(radiance: "ramps.exr")"#, transform);
        check(&setup, Answer::Mean(Color::new(u, 1.0 - v, 1.0)));
    }
}

#[test]
fn a_camera_that_looks_straight_down_has_minus_z_at_the_top() {
    let setup = Setup::seen([0.0, 2.0, 0.0], [0.0; 3], 90.0).samples(1);
    let scene = setup.with_moved(SQUARE, LAMP, "Translate(1, 0, -1)").build();
    let image = crate::check::render_with(&scene, |renderer| renderer);
    for (x, y) in (0..4).flat_map(|x| (0..4).map(move |y| (x, y))) {
        assert_eq!(image.pixel(x, y)[0], f32::from(x >= 2 && y < 2), "at {x}, {y}");
    }
}

#[test]
fn a_pixel_is_the_mean_over_its_square() {
    let view = Setup::seen([0.0, 2.0, 0.0], [0.0; 3], 90.0).side(1).with(SQUARE, LAMP);
    check(&view, mean(0.25));
    check(&view.integrator("Whitted()").samples(1), everywhere(1.0));
    check(&view.integrator("Whitted()").samples(9), everywhere(1.0 / 9.0));
}

#[test]
fn vertex_colours_blend_across_a_triangle() {
    let view = Setup::along([0.3, 0.2, 5.0], [0.3, 0.2, 0.0]).sky(UNIT_SKY);
    for (material, factor) in [("", 1.0), ("Mirror(albedo: VertexColors(factor: 0.5))", 0.5)] {
        let setup = view.clone().with(r#"Mesh(file: "painted.obj")"#, material);
        check(&setup, Answer::Mean(Color::new(0.5, 0.3, 0.2) * factor));
    }
}
