//! Builds a scene in code, and renders it to `copper.png`.

use rayshoal::scene::description::{Camera, Description, Light, Shape};
use rayshoal::{integrators::Renderer, materials::Substance, scene::Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clay = Substance::Diffuse { albedo: 0.6.into() };
    let copper = Substance::Metal { f0: [0.95, 0.64, 0.54].into() };
    let description = Description::new(Camera::new([0.0, 3.0, 4.0], [0.0, 0.8, 0.0], 40.0))
        .with_light(Light::sun([-1.0, -2.0, -1.0], 3.0))
        .with(Shape::plane([0.0; 3], [0.0, 1.0, 0.0]).made_of(clay))
        .with(Shape::sphere([0.0, 1.0, 0.0], 1.0).made_of(copper));
    let scene = Scene::new(&description)?;
    let image = Renderer::new(&scene).render();
    Ok(image.save("copper.png".as_ref(), scene.image.look, false)?)
}
