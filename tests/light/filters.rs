//! POV-Ray's glass. The expected values were read off POV-Ray 3.7's own pictures.

use std::fs;

use rayshoal_formats::load;
use rayshoal_math::Color;
use rayshoal_scene::Scene;

use crate::check::{Answer, check_scene, everywhere};
use crate::files;

/// Holds the narrow view along +z to an answer.
#[track_caller]
fn check(name: &str, objects: &str, answer: Answer) {
    let (path, text) = (
        files::folder().join(format!("{name}.pov")),
        format!("camera {{ location <0, 0, -9> angle 0.1 }} {objects}"),
    );
    fs::write(&path, &text).unwrap();
    let mut scene = Scene::new(&load(path).unwrap().description).unwrap();
    (scene.image.width, scene.image.height) = (4, 3);
    check_scene(&scene, answer, text);
}

const CLEAR: &str = "finish { ambient 0 diffuse 0 }";

#[test]
fn panes_that_bend_no_ray_use_up_no_depth() {
    let pane = |z| {
        format!("box {{ <-1, -1, {z}>, <1, 1, {z}.5> pigment {{ rgbf <1, 1, 1, 0.95> }} {CLEAR} }}")
    };
    let panes = String::from_iter((0..12).map(pane));
    check("panes", &format!("background {{ rgb 1 }} {panes}"), everywhere(0.95_f64.powi(24)));
}

#[test]
fn total_reflection_is_not_filtered() {
    // The ray enters by one face, is reflected by the next, and leaves by the third.
    let glass =
        "pigment { rgbf <1, 1, 1, 0.5> } finish { ambient 0 diffuse 0 reflection 0 ior 1.5 }";
    let cube = format!(
        "background {{ rgb 1 }} box {{ -1, 1 {glass} rotate <0, 45, 0> translate <0.9, 0, 0> }}"
    );
    check("cube", &cube, everywhere(0.25));
}

#[test]
fn a_triangle_refracts_alike_from_either_side() {
    // Entering at 45 degrees turns the ray by 16.9 degrees, and leaving would reflect it.
    let target = "sphere { <-3.03, 0, 10>, 0.3 pigment { rgb 1 } finish { ambient 1 } }";
    let glass = "pigment { rgbf 1 } finish { ior 1.5 } rotate <0, -45, 0>";
    for corners in
        ["<-99, -99, 0>, <99, -99, 0>, <0, 99, 0>", "<99, -99, 0>, <-99, -99, 0>, <0, 99, 0>"]
    {
        check("triangle", &format!("{target} triangle {{ {corners} {glass} }}"), everywhere(1.0));
    }
}

#[test]
fn a_filter_tints_its_shadow() {
    let wall = "light_source { <10, 0, -10> rgb 1 } plane { <0, 0, 1>, 0 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }";
    let lit = std::f32::consts::FRAC_1_SQRT_2;
    for (pigment, color) in [
        ("rgbf <1, 0.5, 1, 0.8>", Color::new(0.64, 0.16, 0.64)),
        ("rgb <1, 0.5, 1, 0.8>", Color::new(0.64, 0.16, 0.64)),
        ("rgbf <1, 1, 1>", Color::BLACK),
    ] {
        let ball =
            format!("sphere {{ <5, 0, -5>, 1 pigment {{ {pigment} }} finish {{ ior 1.5 }} }}");
        check("shadow", &format!("{wall} {ball}"), Answer::Mean(color * lit));
    }
}
