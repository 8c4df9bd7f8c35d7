//! The normals of meshes that have none.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::sync::Arc;

use rayshoal_math::widen;
use rayshoal_scene::description::Model;

use crate::{Folder, TRIANGLE, assert_near, model_of};

fn model(text: &str, fields: &str) -> Arc<Model> {
    let folder = Folder::new();
    folder.write("a.obj", text);
    let scene = format!(r#"Scene(objects: [(shape: Mesh(file: "a.obj", {fields}))])"#);
    model_of(&folder.load_text("a.ron", scene).description.objects[0])
}

/// A prism of radius 1 about the y axis, with a lid. No two faces share a vertex's number.
fn prism(sides: u32) -> String {
    let corner = |side: u32, y: u32| {
        let (x, z) = (TAU * f64::from(side % sides) / f64::from(sides)).sin_cos();
        format!("v {x} {y} {z}\n")
    };
    let mut text = String::new();
    for side in 0..sides {
        text.extend([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(ahead, y)| corner(side + ahead, y)));
        writeln!(text, "f -4 -3 -2 -1\nv 0 1 0\nf -3 -1 -2").unwrap();
    }
    text.replace("f -3 -1 -2", "f -2 -3 -1")
}

#[test]
fn gentle_edges_are_smooth_and_the_rest_stay_sharp() {
    for (text, fields, is_round) in [
        (prism(10), "", true),
        (prism(8), "", false),
        (prism(8), "crease: 45", true),
        (prism(40), "crease: 0", false),
        (prism(40), "smooth: false", false),
        (format!("s off\n{}", prism(40)), "", false),
        (format!("s off\n{}", prism(40)), "crease: 30", true),
    ] {
        let model = model(&text, fields);
        assert_eq!(model.normals.indices.is_empty(), !is_round, "{fields}");
        for triangle in (0..model.triangles.len() as u32).filter(|_| is_round) {
            let normals = model.normals.of(triangle);
            assert_eq!(normals.is_none(), triangle % 3 == 2, "only the lid is flat");
            for (normal, corner) in normals.into_iter().flatten().zip(model.corners(triangle)) {
                assert_near(widen(normal), [corner.x, 0.0, corner.z]);
            }
        }
    }
}

#[test]
fn smoothing_groups_round_only_their_own_edges() {
    let normals = |first: &str, second: &str| {
        let text = format!("{TRIANGLE}v 0 0 5\ns {first}\nf 1 2 3\ns {second}\nf 1 4 2");
        model(&text, "").normals.of(0).map(|normals| normals.map(widen))
    };
    let half = 0.5_f64.sqrt();
    assert_near(normals("1", "1").unwrap()[0], [0.0, half, half]);
    assert_near(normals("on", "1").unwrap()[2], [0.0, 0.0, 1.0]);
    assert_eq!([normals("1", "2"), normals("off", "1"), normals("0", "0")], [None; 3]);
}

#[test]
fn a_crease_angle_leaves_a_files_own_normals() {
    let model = model(&format!("{TRIANGLE}vn 1 0 0\nf 1//1 2//1 3//1"), "crease: 90");
    assert_eq!(model.normals.of(0), Some([[1.0, 0.0, 0.0]; 3]));
}

#[test]
fn each_copy_has_its_own_crease_angle() {
    let folder = Folder::new();
    folder.write("a.obj", prism(6));
    let objects =
        ["61", "59", "61"].map(|it| format!(r#"(shape: Mesh(file: "a.obj", crease: {it}))"#));
    let scene = format!("Scene(objects: [{}])", objects.join(", "));
    let objects = folder.load_text("a.ron", &scene).description.objects;
    let [round, sharp, again] = [0, 1, 2].map(|index| model_of(&objects[index]));
    assert!(round.normals.of(0).is_some() && sharp.normals.of(0).is_none());
    assert!(Arc::ptr_eq(&round, &again));
    folder.assert_refused("a.ron", &scene.replace("59", "§181"), "0 to 180");
}
