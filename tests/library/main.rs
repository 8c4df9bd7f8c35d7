//! The library, used as a viewer would use it.

mod editing;
mod sessions;

use rayshoal::film::Image;
use rayshoal::integrators::Renderer;
use rayshoal::materials::Substance;
use rayshoal::scene::Scene;
use rayshoal::scene::description::{Camera, Description, Light, Model, Shape};

fn grey() -> Substance {
    Substance::Diffuse { albedo: 0.5.into() }
}

/// A level square of side 2.
fn square() -> Shape {
    let corners = vec![[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0]];
    Shape::mesh(Model::new(corners, vec![[0, 1, 2], [0, 2, 3]]))
}

/// A mesh, a triangle and a ball, under a point light and an area light.
fn still_life() -> Description {
    let lamp = Substance::Emissive { radiance: 5.0.into(), one_sided: false };
    let mut description = Description::new(Camera::new([0.0, 2.0, 3.0], [0.0; 3], 40.0))
        .with_light(Light::point([1.0, 2.0, 1.0], 3.0))
        .with(square().made_of(grey()))
        .with(
            Shape::triangle([-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [0.0, 1.0, -1.0]).made_of(grey()),
        )
        .with(Shape::sphere([0.0, 0.3, 0.0], 0.3).made_of(grey()))
        .with(Shape::sphere([-1.0, 2.0, 0.0], 0.4).made_of(lamp));
    (description.image.width, description.image.height, description.image.samples) = (40, 24, 20);
    description
}

fn render(scene: &Scene) -> Image {
    Renderer::new(scene).render()
}

/// Rounding may send a few paths another way.
#[track_caller]
fn assert_alike(found: &Image, expected: &Image) {
    let sum = |image: &Image| image.pixels.iter().map(|pixel| pixel[0]).sum::<f32>();
    let pairs = found.pixels.iter().zip(&expected.pixels);
    let error: f32 = pairs.map(|(a, b)| (a[0] - b[0]).abs()).sum();
    assert_eq!((found.width, found.height), (expected.width, expected.height));
    assert!(error < 1e-3 * sum(expected), "{error} of {}", sum(expected));
}
