//! The scenes that are made around bare models.

use std::fmt::Write;

use rayshoal_formats::{Options, Up, load_with, starter_scene};
use rayshoal_math::DVec3;
use rayshoal_scene::description::{Description, Light, PointLight};

use crate::{Folder, assert_near, assert_same, model_of};

/// The faces of a cube, anticlockwise from outside: -x, +x, -y, +y, -z, +z.
const FACES: [[u32; 4]; 6] =
    [[1, 5, 7, 3], [2, 4, 8, 6], [1, 2, 6, 5], [3, 7, 8, 4], [1, 3, 4, 2], [5, 6, 8, 7]];

fn cube(center: f64, half: f64, faces: impl IntoIterator<Item = [u32; 4]>) -> String {
    let mut text = String::new();
    for bits in 0..8 {
        let [x, y, z] = [1, 2, 4].map(|bit| center + if bits & bit == 0 { -half } else { half });
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    faces.into_iter().fold(text, |text, [a, b, c, d]| format!("{text}f {a} {b} {c} {d}\n"))
}

fn inward([a, b, c, d]: [u32; 4]) -> [u32; 4] {
    [d, c, b, a]
}

/// The share of the view that the model takes up, along its fuller axis.
fn fill(scene: &Description) -> f64 {
    let (camera, model) = (scene.camera, model_of(&scene.objects[0]));
    let view = (camera.look_at - camera.eye).normalized();
    let right = view.cross(DVec3::unit_y()).normalized();
    let aspect = f64::from(scene.image.width) / f64::from(scene.image.height);
    let slopes = model.positions.iter().map(|position| {
        let point = scene.objects[0].transform.point(model.origin + position.map(f64::from).into());
        let offset = point - camera.eye;
        assert!(offset.dot(view) > 0.0);
        (offset.dot(right).abs() / aspect).max(offset.dot(right.cross(view)).abs())
            / offset.dot(view)
    });
    slopes.fold(0.0, f64::max) / (camera.fov / 2.0).to_radians().tan()
}

#[test]
fn an_object_is_framed_and_lit_whatever_its_size_place_and_up_axis() {
    let folder = Folder::new();
    for (center, half) in [(0.0, 1.0), (0.0, 1e-6), (5.0, 1e9), (1e7, 0.01)] {
        folder.write("a.obj", cube(center, half, FACES));
        for (up, axis, size) in [
            (Up::X, [1.0, 0.0, 0.0], None),
            (Up::Y, [0.0, 1.0, 0.0], Some([300, 900])),
            (Up::Z, [0.0, 0.0, 1.0], Some([900, 300])),
            (Up::NegativeX, [-1.0, 0.0, 0.0], None),
            (Up::NegativeY, [0.0, -1.0, 0.0], None),
            (Up::NegativeZ, [0.0, 0.0, -1.0], None),
        ] {
            let mut options = Options::default();
            (options.up, options.size) = (up, size);
            let scene = load_with(folder.path("a.obj"), options).unwrap().description;
            assert!((fill(&scene) - 0.88).abs() < 1e-3 && scene.has_light());
            assert_near(scene.objects[0].transform.vector(axis), [0.0, 1.0, 0.0]);
        }
    }
}

#[test]
fn a_room_is_seen_from_its_open_side() {
    let folder = Folder::new();
    for (open, side) in [(0, [-1.0, 0.0, 0.0]), (1, [1.0, 0.0, 0.0]), (5, [0.0, 0.0, 1.0])] {
        let walls = FACES.into_iter().filter(|face| *face != FACES[open]).map(inward);
        let scene = folder.load_text("a.obj", cube(0.0, 3.0, walls)).description;
        assert_near(scene.camera.eye.normalized(), side);
        assert!((fill(&scene) - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_closed_room_is_seen_from_within_and_lit_by_its_own_lamp_if_it_has_one() {
    let folder = Folder::new();
    let room = cube(0.0, 3.0, FACES.map(inward));
    let lamp = "mtllib model.mtl\nusemtl lamp\nv 0 2.9 0\nv 1 2.9 0\nv 0 2.9 1\nf -3 -2 -1";
    for (text, lights) in [(room.clone(), 2), (room + lamp, 0)] {
        let scene = folder.load_text("a.obj", text).description;
        assert!(scene.camera.eye.abs().component_max() < 3.0);
        assert!(scene.has_light() && scene.lights.len() == lights);
    }
}

#[test]
fn emissive_details_change_neither_the_view_nor_the_light() {
    let folder = Folder::new();
    let mut eye = [[0, 0, 0, 255]; 200];
    eye[7] = [255; 4];
    folder.levels("eye.png", &eye);
    folder.write("a.mtl", "newmtl eye\nmap_Ke eye.png\nnewmtl led\nKe 100\nnewmtl all\nKe 1");
    // Few models are watertight.
    let shell = cube(0.0, 3.0, FACES.into_iter().skip(1));
    let led = "usemtl led\nv 0 0 3\nv 0.5 0 3\nv 0 0.5 3\nf -3 -2 -1";
    let plain = folder.load_text("b.obj", &shell).description;
    for (text, lights) in [
        (format!("usemtl eye\n{shell}"), 1),
        (format!("{shell}{led}"), 1),
        (format!("usemtl all\n{shell}"), 0),
    ] {
        let scene = folder.load_text("b.obj", format!("mtllib a.mtl\n{text}")).description;
        assert_same(&(scene.camera, scene.lights.len()), &(plain.camera, lights));
    }
}

#[test]
fn a_lamp_over_a_floor_and_a_room_that_is_inside_out_light_themselves() {
    let folder = Folder::new();
    let lamp = "mtllib model.mtl\nusemtl lamp\nv 0 -1 0\nv 2 -1 0\nv 0 -1 2\nf -3 -2 -1";
    let floor = cube(0.0, 3.0, [inward(FACES[2])]);
    assert!(folder.load_text("a.obj", floor + lamp).description.lights.is_empty());
    let room = folder.load_text("a.obj", cube(0.0, 3.0, FACES) + lamp).description;
    assert!(room.lights.is_empty() && room.camera.eye.abs().component_max() < 3.0);
}

#[test]
fn what_stands_on_a_vast_ground_is_framed_as_without_it() {
    let (folder, object) = (Folder::new(), cube(0.0, 1.0, FACES));
    let alone = folder.load_text("a.obj", &object).description.camera;
    let sheet = |[near, far]: [f64; 2]| {
        format!(
            "v -90 {far} -90\nv -90 {near} 200\nv 200 {near} 200\nv 200 {far} -90\nf -4 -3 -2 -1\n"
        )
    };
    for ground in [sheet([-1.0; 2]), sheet([-1.0; 2]) + &sheet([-3.0; 2]), sheet([-1.2, -0.9])] {
        let camera = folder.load_text("a.obj", object.clone() + &ground).description.camera;
        assert_near(camera.eye, alone.eye.into());
    }
}

#[test]
fn the_lamp_of_an_unlit_room_hangs_in_its_middle() {
    let scene = Folder::new().load_text("a.obj", cube(5.0, 3.0, FACES.map(inward))).description;
    let Light::Point(PointLight { position, .. }) = scene.lights[1] else {
        panic!("{:?}", scene.lights)
    };
    assert!((position - DVec3::broadcast(5.0)).mag() < 1e-3, "{position:?}");
}

#[test]
fn a_lamp_right_under_a_ceiling_emits_only_downwards() {
    let (folder, room) = (Folder::new(), cube(0.0, 3.0, FACES.map(inward)));
    // The last faces the ceiling, so its back is all that lights the room.
    for (y, corners, two_sided) in
        [(2.97, "-3 -2 -1", false), (2.0, "-3 -2 -1", true), (2.97, "-1 -2 -3", true)]
    {
        let lamp = format!("usemtl lamp\nv 0 {y} 0\nv 1 {y} 0\nv 0 {y} 1\nf {corners}");
        let scene =
            folder.load_text("a.obj", format!("mtllib model.mtl\n{room}{lamp}")).description;
        let materials = &model_of(&scene.objects[0]).materials;
        let emission = materials.iter().find_map(|(_, material)| material.emission());
        assert_eq!(emission.unwrap().1, two_sided, "at {y}");
    }
}

#[test]
fn starter_scenes_load_and_match_the_bare_model() {
    let folder = Folder::new();
    let plain = starter_scene(&folder.path("new.ron"), None, Up::Y).unwrap();
    assert_eq!(crate::warnings(&folder.load_text("new.ron", plain)), [""; 0]);

    let model = folder.path("my models/é.obj");
    folder.write("my models/é.obj", cube(1e7, 0.01, FACES));
    folder.write("scenes/new.ron", "");
    let text = starter_scene(&folder.path("scenes/new.ron"), Some(&model), Up::Z).unwrap();
    assert!(text.contains("\"../my models/é.obj\""), "{text}");
    let scene = folder.load_text("scenes/new.ron", text).description;
    let mut options = Options::default();
    options.up = Up::Z;
    let bare = load_with(model, options).unwrap().description;
    assert!((fill(&scene) - fill(&bare)).abs() < 0.01);
    assert_same(&(scene.sky, scene.image, scene.objects), &(bare.sky, bare.image, bare.objects));
}
