//! What the albedo and the normal show of mirrors and glass.

use rayshoal_integrators::Aov;
use rayshoal_math::Color;
use rayshoal_math::lanes::SimdLevel;

use crate::check::{mean_color, render_with};
use crate::setup::*;

#[test]
fn the_albedo_and_the_normal_follow_delta_lobes() {
    let view = Setup::along([0.0, 1.0, 1.0], [0.0; 3]).samples(4);
    let (wall, red) =
        ("Plane(point: (0, 0, -3), normal: (0, 0, 1))", "Diffuse(albedo: (0.8, 0.2, 0.1))");
    let (albedo, up, back) =
        (Color::new(0.8, 0.2, 0.1), Color::new(0.0, 1.0, 0.0), Color::new(0.0, 0.0, 1.0));
    for (setup, albedo, normal) in [
        (view.clone().with(FLOOR, "Mirror(albedo: 0.5)").with(wall, red), albedo * 0.5, back),
        // Both the reflected and the refracted ray meet the wall.
        (view.clone().with(FLOOR, GLASS).with(wall, red), albedo, back),
        (view.clone().with(FLOOR, "Mirror(albedo: 0.5)"), Color::grey(0.5), up),
        (
            view.with(FLOOR, "Principled(color: 0.5, roughness: 0)").with(wall, red),
            Color::grey(0.5),
            up,
        ),
    ] {
        let (scene, depth) = (setup.build(), Color::grey(2_f32.sqrt()));
        for level in SimdLevel::available() {
            for (aov, expected) in
                [(Aov::Albedo, albedo), (Aov::Normal, normal), (Aov::Depth, depth)]
            {
                let found = mean_color(&render_with(&scene, |it| it.simd_level(level).aov(aov)));
                let error = (found + expected * -1.0).map(f32::abs).max_channel();
                assert!(error < 1e-3, "{aov:?} is {found:?} at {level}, in\n{setup}");
            }
        }
    }
}
