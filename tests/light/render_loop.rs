//! However a render is cut up, it gives one picture.

use std::ops::ControlFlow::{Break, Continue};

use rayshoal_film::{Film, Image};
use rayshoal_integrators::{Aov, Renderer};
use rayshoal_math::Color;
use rayshoal_math::lanes::SimdLevel;
use rayshoal_scene::Scene;

use crate::check::{colors, mean_color, render, render_with};
use crate::materials::MATERIALS;
use crate::setup::*;

const SIDE: u32 = 19;

/// Calls `test` for a scene of all materials, under each way to render it and at each level.
fn for_every_way(samples: u32, test: impl Fn(&Scene, SimdLevel)) {
    let mut setup = Setup::seen([0.0, 4.0, 5.0], [0.0; 3], 50.0)
        .sky(r#"Map(file: "spot.exr")"#)
        .light("Point(position: (1, 3, 2), intensity: 9)")
        .with_moved(SQUARE_MESH, "", "Scale(4, 1, 4), Translate(0, -1, 0)");
    for (index, material) in (0..).zip(MATERIALS) {
        let place =
            format!("Translate({}, 0, {})", 1.5 * f64::from(index % 4) - 2.0, -index / 4 * 2);
        setup = setup.with_moved([BALL, BALL_MESH][index as usize % 2], material, &place);
    }
    let setup = setup.side(SIDE).samples(samples);
    let whitted = setup.integrator("Whitted(depth: 3, gather: 2)").samples(samples.div_ceil(2));
    for setup in [setup.clone(), setup.sampler("Independent"), whitted] {
        let scene = setup.build();
        SimdLevel::available().into_iter().for_each(|level| test(&scene, level));
    }
}

#[track_caller]
fn assert_same_but_for_rounding(found: impl Iterator<Item = Color>, expected: &Image) {
    for (found, expected) in found.zip(colors(expected)) {
        let error = (found + expected * -1.0).map(f32::abs).max_channel();
        assert!(error <= 1e-5 * expected.max_channel(), "{found:?} is not {expected:?}");
    }
}

#[test]
fn threads_change_no_pixel() {
    for_every_way(260, |scene, level| {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| render(scene, level))
        });
        assert!(one == five);
    });
}

#[test]
fn another_seed_gives_other_noise() {
    for_every_way(4, |scene, level| {
        assert!(render(scene, level) != render_with(scene, |it| it.simd_level(level).seed(7)));
    });
}

#[test]
fn a_render_can_stop_go_on_and_be_shared_out() {
    for_every_way(40, |scene, level| {
        let (renderer, samples) = (Renderer::new(scene).simd_level(level), scene.image.samples);
        let whole = render(scene, level);
        let part = |first: u32, count: u32| {
            let mut film = Film::new(SIDE, SIDE).unwrap();
            let statistics =
                renderer.clone().first_sample(first).fill(&mut film, count, |_| Continue(()));
            assert_eq!(statistics.paths, u64::from(SIDE * SIDE * count));
            film
        };

        let (head, tail) = (part(0, 7).image(), part(7, samples - 7).image());
        let share = 7.0 / samples as f32;
        let merged = colors(&head).zip(colors(&tail)).map(|(a, b)| a * share + b * (1.0 - share));
        assert_same_but_for_rounding(merged, &whole);

        let mut film = part(0, 3);
        while film.tiles().iter().any(|tile| tile.samples < samples) {
            assert!(renderer.fill(&mut film, samples, |_| Break(())).paths > 0);
        }
        assert_same_but_for_rounding(colors(&film.image()), &whole);
    });
}

#[test]
fn a_log_tells_of_the_samples_of_the_render() {
    for_every_way(3, |scene, level| {
        let (renderer, samples) = (Renderer::new(scene).simd_level(level), scene.image.samples);
        let logged = (0..SIDE * SIDE).map(|index| {
            let logs =
                (0..samples).map(|sample| renderer.log([index % SIDE, index / SIDE], sample));
            logs.fold(Color::BLACK, |sum, log| sum + log.radiance) * (1.0 / samples as f32)
        });
        assert_same_but_for_rounding(logged, &render(scene, level));
    });
}

#[test]
fn a_log_names_what_each_ray_meets() {
    let scene = Setup::floor("Mirror(albedo: 1)")
        .with("Triangle(a: (-1, 0, -2), b: (1, 0, -2), c: (0, 9, -2))", LAMP)
        .build();
    let log = Renderer::new(&scene).log([1, 2], 0);
    let hits: Vec<_> = log.rays.iter().map(|ray| ray.hit.unwrap()).collect();
    assert_eq!(hits.iter().map(|hit| hit.object).collect::<Vec<_>>(), [0, 1]);
    assert!((hits[1].position - [0.0, 2.0, -2.0].into()).mag() < 1e-3);
    assert!(log.to_string().contains("hits objects[1] (Emissive)"), "{log}");
}

#[test]
fn aovs_and_alpha_show_the_first_hit() {
    let setup = Setup::along([0.0, 0.0, 5.0], [0.0; 3]).sky(UNIT_SKY).samples(4);
    let scene = setup.with(BALL, MATERIALS[0]).build();
    let mut half_seen = Setup::seen([0.0, 1.0, 0.0], [0.0, 1.0, -1.0], 60.0)
        .sky(UNIT_SKY)
        .with(FLOOR, GREY)
        .samples(16)
        .build();
    half_seen.image.transparent = true;
    for level in SimdLevel::available() {
        for (aov, expected) in [
            (Aov::Albedo, Color::new(0.8, 0.5, 0.2)),
            (Aov::Normal, Color::new(0.0, 0.0, 1.0)),
            (Aov::Depth, Color::grey(4.0)),
        ] {
            let found = mean_color(&render_with(&scene, |it| it.simd_level(level).aov(aov)));
            assert!((found + expected * -1.0).map(f32::abs).max_channel() < 1e-3, "{found:?}");
        }
        let image = render(&half_seen, level);
        assert_eq!([image.pixel(0, 0), image.pixel(0, 3)], [[0.0; 4], [0.5, 0.5, 0.5, 1.0]]);
    }
}
