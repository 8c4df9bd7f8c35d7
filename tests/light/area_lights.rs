//! Area lights that are textured, instanced, or set into another surface.

use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

use rayshoal_film::{Image, ViewTransform};
use rayshoal_materials::Substance;
use rayshoal_math::Transform;
use rayshoal_scene::Scene;
use rayshoal_scene::description::{Camera, Description, Model, Shape};

use crate::check::{Answer, check, check_scene, everywhere, mean, mean_of};
use crate::files;
use crate::setup::*;

/// A lamp that is dark but for 2 by 2 of its 128 by 128 texels, in the middle, and has a mean of 1.
fn speck() -> &'static str {
    static PICTURE: LazyLock<()> = LazyLock::new(|| {
        let is_lit = |i: u32| [i % 128, i / 128].iter().all(|it| (63..65).contains(it));
        let pixels = (0..128 * 128).map(|i| [f32::from(is_lit(i)) * 4096.0; 4]).collect();
        let image = Image { width: 128, height: 128, pixels };
        image.save(&files::folder().join("speck.exr"), ViewTransform::default(), false).unwrap();
    });
    LazyLock::force(&PICTURE);
    r#"Emissive(radiance: "speck.exr")"#
}

#[test]
fn a_lamp_is_sampled_by_its_texture() {
    // The speck has an intensity of 4, and is 2 above the floor.
    let under = 0.5 / PI;
    let triangle = "Triangle(a: (-1, 0, -1), b: (1, 0, -1), c: (-1, 0, 1))";
    for (shape, transform, radiance) in [
        (SQUARE, "Translate(0, 2, 0)", under),
        (SQUARE_MESH, "Translate(0, 2, 0)", under),
        (triangle, "Translate(0, 2, 0)", under / 2.0),
        (CUBE, "Translate(0, 3, 0)", under),
        // A ball's texture covers 2 pi by pi at its equator, and has its middle towards +z.
        (BALL, "Rotate(axis: (1, 0, 0), degrees: 90), Translate(0, 3, 0)", under * PI * PI / 2.0),
    ] {
        let setup = Setup::floor(GREY).with_moved(shape, speck(), transform);
        check(&setup.clone().samples(1024), mean(radiance));
        let radiance = radiance as f32;
        let noise = if shape == CUBE { 0.2 } else { 0.1 };
        check(
            &setup.samples(256),
            Answer::Between(radiance * (1.0 - noise), radiance * (1.0 + noise)),
        );
    }
}

#[test]
fn bsdf_samples_agree_with_a_textured_lamps_own() {
    let lamp = r#"Emissive(radiance: "spot.exr")"#;
    let triangle = "Triangle(a: (-1, 0, -1), b: (2, 0, -1), c: (-1, 0, 2))";
    for (shape, transform) in [
        (SQUARE, "Scale(2, 1, -1), Translate(0.8, 0.5, 0.4)"),
        (triangle, "Translate(0, 0.6, -1)"),
        (BALL, "Scale(2, 1, 3), Translate(0, -0.2, 0)"),
    ] {
        let setup = Setup::floor(GREY).with_moved(shape, lamp, transform).samples(1 << 17);
        check(&setup.clone().samples(8192), mean_of(&setup.integrator(NO_LIGHT_SAMPLING)));
    }
}

#[test]
fn a_flush_lamp_is_seen_in_any_order() {
    let sheet = "Parallelogram(corner: (-9, 0, -9), u: (18, 0, 0), v: (0, 0, 18))";
    let triangle = "Triangle(a: (-9, 0, -9), b: (9, 0, -9), c: (0, 0, 18))";
    let slab = "Box(min: (-9, 0, -9), max: (9, 1, 9))";
    let shade = "Box(min: (-1, 0, -1), max: (1, 0.5, 1))";
    let lamps =
        [SQUARE, SQUARE_MESH, shade, "Triangle(a: (-2, 0, -2), b: (2, 0, -2), c: (0, 0, 4))"];
    for transform in
        ["Translate(0, 1, 0)", "Rotate(axis: (1, 0, 2), degrees: 17), Translate(0.1, 1.3, 0)"]
    {
        for (ceiling, lamp) in
            [sheet, triangle, slab, FLOOR].into_iter().flat_map(|it| lamps.map(|lamp| (it, lamp)))
        {
            let below = Setup::along([0.0, -0.9, 0.1], [0.0, -1.0, 0.0]).samples(1024);
            let below = below
                .with_moved(FLOOR, GREY, "Translate(0, -1, 0)")
                .integrator("Path(max_bounces: 1)");
            let alone = mean_of(&below.clone().with_moved(lamp, LAMP, transform));
            for [first, second] in
                [[(ceiling, BLACK), (lamp, LAMP)], [(lamp, LAMP), (ceiling, BLACK)]]
            {
                let with = |it: Setup| {
                    it.with_moved(first.0, first.1, transform)
                        .with_moved(second.0, second.1, transform)
                };
                check(
                    &with(Setup::seen([0.0; 3], [0.0, 1.0, 0.0], 40.0).samples(16)),
                    everywhere(1.0),
                );
                check(&with(below.clone()), alone);
            }
        }
    }
}

#[test]
fn a_lamp_just_behind_a_ceiling_stays_hidden() {
    let ceiling =
        Setup::seen([0.0; 3], [0.0, 1.0, 0.0], 40.0).with_moved(FLOOR, BLACK, "Translate(0, 1, 0)");
    let flush = ceiling.with_moved(SQUARE, LAMP, "Translate(3, 1, 0)");
    check(&flush.with_moved(SQUARE, LAMP, "Translate(0, 1.0002, 0)").samples(16), everywhere(0.0));
}

#[test]
fn copies_of_an_emissive_mesh_light_as_the_shapes_that_they_tile() {
    // 64 tiles of 512 triangles, of which the model's own materials light half at twice the radiance.
    let (mut tiles, mut checkered) = (Setup::floor(GREY), Setup::floor(GREY));
    for tile in 0..64 {
        let [x, z] = [tile % 8, tile / 8].map(|it| f64::from(it) / 4.0 - 0.875);
        let turn = [
            "Scale(0.125, 3, -0.125)",
            "Scale(0.125, 0.1, 0.125), Rotate(axis: (0, 1, 0), degrees: 90)",
        ][tile as usize % 2];
        let transform = format!("{turn}, Translate({x}, 1, {z})");
        // Materials that are written apart still share the mesh's lights.
        let lamp = format!("Emissive(radiance: 1.{:07}, one_sided: true)", tile % 3);
        tiles = tiles.with_moved(SQUARE_MESH, &lamp, &transform);
        checkered = checkered.with_moved(SQUARE_MESH, "", &transform);
        checkered =
            checkered.with_moved(SQUARE_MESH, "", &format!("{transform}, Translate(0, -9, 0)"));
    }
    let whole = mean_of(&Setup::floor(GREY).with_moved(SQUARE, LAMP, "Translate(0, 1, 0)"));
    check(&tiles, whole);
    check(&checkered.integrator("Path(max_bounces: 1)"), whole);
}

#[test]
fn ten_thousand_copies_of_ten_thousand_triangles_are_all_sampled() {
    let corners =
        (0..5001).flat_map(|i| [[i as f32 / 5000.0, 0.0, 0.0], [i as f32 / 5000.0, 0.0, 1.0]]);
    let strip =
        (0..5000).flat_map(|i| [[2 * i, 2 * i + 2, 2 * i + 1], [2 * i + 1, 2 * i + 2, 2 * i + 3]]);
    let model = Arc::new(Model::new(corners.collect(), strip.collect()));
    let mut description = Description::new(Camera::new([0.0, 0.1, 0.1], [0.0; 3], 0.01)).with(
        Shape::plane([0.0; 3], [0.0, 1.0, 0.0]).made_of(Substance::Diffuse { albedo: 0.5.into() }),
    );
    for copy in 0..10_000 {
        // Together they are a square of side 1, so far off that no BSDF sample finds it.
        let [x, z] = [copy % 100, copy / 100].map(|it| f64::from(it) / 100.0 - 0.5);
        let lamp = Substance::Emissive { radiance: 1e4.into(), one_sided: false };
        let transform = Transform::scale([0.01; 3]).then(Transform::translate([x, 100.0, z]));
        description
            .objects
            .push(Shape::mesh(Arc::clone(&model)).made_of(lamp).transformed(transform));
    }
    (description.image.width, description.image.height, description.image.samples) = (4, 4, 256);
    check_scene(&Scene::new(&description).unwrap(), mean(0.5 / PI), "10,000 copies");
}
