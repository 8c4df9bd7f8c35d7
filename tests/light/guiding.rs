//! Path guiding changes the noise, and nothing else.

use std::ops::ControlFlow::{Break, Continue};

use rayshoal_film::{Film, Image};
use rayshoal_integrators::Renderer;
use rayshoal_math::lanes::SimdLevel;
use rayshoal_scene::Scene;

use crate::check::{check, colors, mean_of, render, render_with};
use crate::setup::*;

/// Only the default roulette is guided. With this mean, hardly a path ends sooner than under that.
const UNGUIDED: &str = "Path(roulette: MeanBounces(100))";

/// A floor that gets all its light from a small, bright patch of a ceiling.
fn under_a_bright_patch(floor: &str) -> Setup {
    Setup::seen([0.0, 1.0, 0.5], [0.0; 3], 30.0)
        .with(FLOOR, floor)
        .with_moved(SQUARE, GREY, "Scale(0.5, 1, 0.5), Translate(1, 2, 0)")
        .with_moved(SQUARE, BLACK, "Scale(0.5, 1, 0.5), Translate(1, 1.49, 0)")
        .light("Point(position: (1, 1.5, 0), intensity: 300)")
        .side(64)
        .samples(256)
}

fn noise(setup: &Setup) -> f32 {
    noise_of(&setup.build())
}

fn noise_of(scene: &Scene) -> f32 {
    let [a, b]: [Image; 2] = [1, 2].map(|seed| render_with(scene, |it| it.seed(seed)));
    colors(&a).zip(colors(&b)).map(|(a, b)| (a.mean() - b.mean()).powi(2)).sum()
}

#[test]
fn it_keeps_the_mean_and_lowers_the_noise() {
    for floor in
        [GREY, "Principled(color: 0.5)", "Phong(diffuse: 0.5, specular: 0.1, shininess: 9)"]
    {
        let setup = under_a_bright_patch(floor);
        check(&setup, mean_of(&setup.integrator(UNGUIDED).samples(1024)));
        let setup = setup.sampler("Independent");
        let (guided, plain) = (noise(&setup), noise(&setup.integrator(UNGUIDED)));
        assert!(guided < 0.6 * plain, "{guided} against {plain}, for {floor}");
    }
}

#[test]
fn the_trials_see_the_sides_of_a_wide_picture() {
    // A black card hides the square in the middle of the view.
    let card = "Parallelogram(corner: (-0.004, 0.99, 0.48), u: (0.008, 0, 0), v: (0, 0, 0.04))";
    let setup = under_a_bright_patch(GREY).with(card, BLACK).sampler("Independent");
    let wide = |setup: Setup| {
        let mut scene = setup.build();
        (scene.image.width, scene.image.height) = (128, 32);
        noise_of(&scene)
    };
    let (plain, guided) = (wide(setup.integrator(UNGUIDED)), wide(setup));
    assert!(guided < 0.6 * plain, "{guided} against {plain}");
}

/// A room whose lamp is behind a wall with a gap, so that the roulette spares many rays.
fn behind_a_wall() -> Setup {
    Setup::seen([-0.1, 0.0, 0.9], [-1.0, -0.5, 0.0], 70.0)
        .with(CUBE, "Diffuse(albedo: (0.8, 0.7, 0.5))")
        .with("Box(min: (0, -2, -0.6), max: (0.05, 2, 2))", GREY)
        .with("Sphere(center: (0.6, 0.5, 0.3), radius: 0.1)", "Emissive(radiance: 200)")
        .side(32)
}

#[test]
fn sparing_rays_keeps_the_mean_and_saves_work() {
    let (guided, plain) = (behind_a_wall().samples(1024), "Path(roulette: MeanBounces(10))");
    check(&guided, mean_of(&guided.integrator(plain).samples(2048)));

    let (scene, mut film) = (guided.build(), Film::new(32, 32).unwrap());
    let renderer = Renderer::new(&scene);
    // The first samples of so small a picture are not guided.
    let [plain, guided] = [128, 256].map(|end| renderer.fill(&mut film, end, |_| Continue(())));
    assert!(guided.shadow_rays < plain.shadow_rays * 3 / 4, "{guided:?} against {plain:?}");
}

#[test]
fn threads_shares_and_stops_change_no_guided_pixel() {
    let (scene, level) = (under_a_bright_patch(GREY).samples(64).build(), SimdLevel::best());
    let whole = render(&scene, level);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert!(pool.install(|| render(&scene, level)) == whole);

    let mut film = Film::new(64, 64).unwrap();
    assert_eq!(Renderer::new(&scene).fill(&mut film, 64, |_| Break(())).paths, 0);
    for samples in [20, 40, 64] {
        Renderer::new(&scene).fill(&mut film, samples, |_| Continue(()));
    }
    for (found, expected) in colors(&film.image()).zip(colors(&whole)) {
        assert!((found.mean() - expected.mean()).abs() <= 1e-5 * expected.mean());
    }
}
