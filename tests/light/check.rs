//! Renders a scene at every SIMD level and holds it to an answer.

use std::fmt::Display;
use std::ops::ControlFlow;

use rayshoal_film::{Film, Image};
use rayshoal_integrators::Renderer;
use rayshoal_math::Color;
use rayshoal_math::lanes::SimdLevel;
use rayshoal_scene::Scene;

use crate::setup::Setup;

const TOLERANCE: f32 = 0.01;

/// What a picture must be. Values hold to 1%, so zero must be exact.
#[derive(Clone, Copy)]
pub enum Answer {
    Mean(Color),
    EveryPixel(Color),
    /// Every channel of every pixel lies between these.
    Between(f32, f32),
}

pub fn mean(value: f64) -> Answer {
    Answer::Mean(Color::grey(value as f32))
}

pub fn everywhere(value: f64) -> Answer {
    Answer::EveryPixel(Color::grey(value as f32))
}

/// The mean of another scene, rendered with other random numbers.
pub fn mean_of(setup: &Setup) -> Answer {
    let color = mean_color(&render_with(&setup.build(), |renderer| renderer.seed(1)));
    assert!(color.max_channel() > 0.0, "black proves nothing, in\n{setup}");
    Answer::Mean(color)
}

#[track_caller]
pub fn check(setup: &Setup, answer: Answer) {
    check_scene(&setup.build(), answer, setup);
}

#[track_caller]
pub fn check_scene(scene: &Scene, answer: Answer, name: impl Display) {
    for level in SimdLevel::available() {
        let image = render(scene, level);
        let (found, [low, high]) = match answer {
            Answer::Mean(color) => (vec![mean_color(&image)], around(color)),
            Answer::EveryPixel(color) => (colors(&image).collect(), around(color)),
            Answer::Between(low, high) => (colors(&image).collect(), [[low; 3], [high; 3]]),
        };
        for color in found.into_iter().map(<[f32; 3]>::from) {
            let fits = (0..3).all(|i| (low[i]..=high[i]).contains(&color[i]));
            assert!(fits, "at {level}, {color:?} is not from {low:?} to {high:?}, in\n{name}");
        }
    }
}

fn around(color: Color) -> [[f32; 3]; 2] {
    [1.0 - TOLERANCE, 1.0 + TOLERANCE].map(|factor| (color * factor).into())
}

pub fn render(scene: &Scene, level: SimdLevel) -> Image {
    render_with(scene, |renderer| renderer.simd_level(level))
}

/// The scene's picture, in which no sample may have been left out.
pub fn render_with(scene: &Scene, adjust: impl FnOnce(Renderer) -> Renderer) -> Image {
    let mut film = Film::new(scene.image.width, scene.image.height).unwrap();
    let renderer = adjust(Renderer::new(scene));
    let statistics = renderer.fill(&mut film, scene.image.samples, |_| ControlFlow::Continue(()));
    assert_eq!(statistics.invalid_samples, 0);
    film.image()
}

pub fn colors(image: &Image) -> impl Iterator<Item = Color> {
    image.pixels.iter().map(|&[r, g, b, _]| Color::new(r, g, b))
}

pub fn mean_color(image: &Image) -> Color {
    colors(image).fold(Color::BLACK, |sum, color| sum + color) * (1.0 / image.pixels.len() as f32)
}
