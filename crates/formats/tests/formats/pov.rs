//! POV-Ray files. The expected values were read off POV-Ray 3.7's own pictures.

use std::f32::consts::PI;
use std::sync::Arc;

use rayshoal_formats::{Options, load_with};
use rayshoal_materials::{Phong, Substance};
use rayshoal_math::Color;
use rayshoal_scene::description::{Description, Integrator, Light, PointLight, Shape};

use crate::{Folder, assert_near, assert_same};

/// Where the first object, a sphere, is seen: its offsets to the right and up.
fn on_screen(scene: &Description) -> [f64; 3] {
    let (camera, object) = (scene.camera, &scene.objects[0]);
    let Shape::Sphere { center, .. } = object.shape else { panic!() };
    let view = (camera.look_at - camera.eye).normalized();
    let right = view.cross(camera.up.unwrap()).normalized();
    let offset = object.transform.point(center) - camera.eye;
    [offset.dot(right), offset.dot(right.cross(view)), 0.0]
}

#[test]
fn the_sample_means_what_pov_ray_takes_it_to() {
    let folder = Folder::new();
    let scene = folder.load("scene.pov").description;
    assert!((scene.camera.fov - 53.130_102).abs() < 1e-5);
    assert_eq!((scene.camera.aspect, scene.image.width, scene.image.height), (Some(1.5), 900, 600));
    assert!(matches!(scene.integrator, Integrator::Whitted(options) if options.depth == 4));
    let intensity = Color::new(1.0, 0.5, 0.25) * PI;
    let mut light = PointLight::new([10.0; 3], intensity);
    light.falloff = false;
    assert_eq!(scene.lights[0], Light::Point(light));
    assert_near(on_screen(&scene), [-3.0, 2.0, 0.0]);
    let Shape::Plane { point, .. } = scene.objects[1].shape else { panic!() };
    assert_near(point, [0.0, -4.0, 0.0]);
    assert_same(&scene.objects[2].shape, &Shape::cuboid([-1.0; 3], [2.0, 1.0, 1.0]));

    let material = |index: usize| scene.objects[index].material.as_ref().unwrap();
    let pigment = Color::new(0.8, 0.4, 0.2);
    let mut filtering = Phong::default();
    filtering.diffuse = (pigment * 0.6 * 0.5).into();
    filtering.specular = 0.4.into();
    filtering.shininess = 100.0;
    filtering.reflection = 0.25.into();
    filtering.ambient = Some(pigment * 0.6);
    (filtering.transmission, filtering.filter) = (Color::grey(0.5), Some(pigment * 0.5));
    filtering.ior = 1.33;
    assert_same(&material(0).substance, &Substance::Phong(filtering));
    let ambient = Some(Color::grey(0.1));
    let mut plain = Phong::default();
    (plain.diffuse, plain.shininess, plain.ambient) = (0.6.into(), 20.0, ambient);
    assert_same(&material(1).substance, &Substance::Phong(plain));
    assert!(Arc::ptr_eq(material(1), material(2)));

    let mut options = Options::default();
    options.right_handed = true;
    let mirrored = load_with(folder.path("scene.pov"), options).unwrap().description;
    assert_near(on_screen(&mirrored), [3.0, 2.0, 0.0]);
}

#[test]
fn handedness_comes_from_the_vectors_before_look_at() {
    let folder = Folder::new();
    for (camera, [right, up]) in [
        ("location <0, 0, -9>", [1.0, 2.0]),
        ("location <0, 0, 9> look_at 0", [-1.0, 2.0]),
        ("location <0, 0, 9> right <-1, 0, 0> look_at 0", [1.0, 2.0]),
        ("look_at 0 location <9, 0, 0>", [3.0, 2.0]),
        ("location <9, 0, 0> right <0, 0, -1> look_at 0", [-3.0, 2.0]),
        ("location <9, 0, 0> right <0, 0, 1> look_at 0", [-3.0, 2.0]),
        ("location <0, 9, 0> look_at 0", [1.0, 3.0]),
        ("location <0, 9, 0> right <-1, 0, 0> look_at 0", [1.0, -3.0]),
        ("location <0, -9, 0> look_at 0", [1.0, -3.0]),
    ] {
        let text = format!("camera {{ {camera} }} sphere {{ <1, 2, 3>, 1 }}");
        assert_near(on_screen(&folder.load_text("a.pov", text).description), [right, up, 0.0]);
    }
}

#[test]
fn what_is_outside_the_subset_is_named() {
    let folder = Folder::new();
    for (text, cause) in [
        ("§cone { 0, 1, 1, 0 }", "`cone` is outside"),
        ("§#include \"colors.inc\"", "`#include` is outside"),
        ("sphere { 0, 1 finish { §phong 1 } }", "`phong` is outside"),
        ("sphere { 0, 1 pigment { color §Red } }", "`Red` is outside"),
        ("sphere { 0, §inf }", "`inf` is outside"),
        ("camera { §orthographic }", "`orthographic` is outside"),
        ("plane { <0, 1, 0> §-4 }", "arithmetic"),
        ("sphere { <0§>, 1 }", "expected a number"),
        ("sphere { 0, 1§", "ends too soon"),
        ("§/* /* */", "never closed"),
        ("§sphere { 0, 1 finish { reflection 2 } }", "reflection: must be from 0 to 1"),
        ("§triangle { 0, 1, 2 scale 1e13 }", "within 1e12 of the camera"),
        ("§plane { 0, 1 }", "normal: must not be zero"),
        ("§camera { look_at 0 }", "must differ"),
    ] {
        folder.assert_refused("a.pov", &format!("box {{ 0, 1 }}\n{text}"), cause);
    }
}
