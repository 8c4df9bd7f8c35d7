//! The geometry of OBJ files.

use std::fmt::Write;
use std::sync::Arc;

use rayshoal_math::DVec3;
use rayshoal_scene::description::Model;

use crate::{Folder, TRIANGLE, assert_near, assert_same, model_of};

fn model(text: &str) -> Arc<Model> {
    model_of(&Folder::new().load_text("a.obj", text).description.objects[0])
}

/// Each triangle's normal, as long as its area.
fn areas(model: &Model) -> impl Iterator<Item = DVec3> {
    model.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|at| DVec3::from(model.positions[at as usize].map(f64::from)));
        (b - a).cross(c - a) / 2.0
    })
}

#[test]
fn other_spellings_read_as_the_clean_file() {
    let clean = format!("{TRIANGLE}vt 0.5 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n");
    for spelt in [
        clean.replace("v 1 0 0", "v 1 \\\n0 \\ \r\n 0").replace("2/1/1 ", "2/1/1\\\n"),
        clean.replace('\n', " # C:\\folder\\\n"),
        clean.replace('\n', "#note\n"),
        clean.to_uppercase(),
        clean.replace("1/1/1 2/1/1 3/1/1", "-3/-1/-1 -2/1/-1 +3/-1/1"),
        clean.replace("v 1 0 0", "v 1 0 0 1").replace("v 0 1 0", "v 0 1. 0e0 0.2 0.3 0.4"),
        clean.replace("vt 0.5 0", "vt .5"),
        clean.replace("vt 0.5 0", "vt 0.5 0 7").replace("vn 0 0 1", "vn 0 0 9"),
        clean.replace("v 1", "\u{feff}v 1"),
        format!("{clean}l 1 2 3\np 1 2 3\no\ng two names"),
        format!("f 1/1/1 2/1/1 3/1/1\n{TRIANGLE}vt 0.5 0\nvn 0 0 1"),
    ] {
        assert_same(&model(&spelt), &model(&clean));
    }
}

#[test]
fn each_face_keeps_its_own_normals_and_coordinates() {
    let faces = "f 1 2 3\nf 1//1 2//1 3//1\nf 1/1 2/1 3/1\nf 1//1 2 3\nf 1//1 2//1 3//2";
    let model = model(&format!(
        "{TRIANGLE}vt 0.5 1\nvn 1 0 0\nvn 0 0 0\nmtllib model.mtl\nusemtl wood\n{faces}"
    ));
    let normals = [0, 1, 2, 3, 4].map(|triangle| model.normals.of(triangle));
    assert_eq!(normals, [None, Some([[1.0, 0.0, 0.0]; 3]), None, None, None]);
    let uvs = [0, 1, 2, 3].map(|triangle| model.uvs.of(triangle));
    assert_eq!(uvs, [None, None, Some([[0.5, 1.0]; 3]), None]);
}

#[test]
fn concave_faces_keep_their_area_winding_and_attributes() {
    let dart: &[[i32; 2]] = &[[0, 0], [2, 1], [4, 0], [2, 4]];
    let straight_edged: &[_] = &[[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 1]];
    let keyhole: &[_] =
        &[[0, 0], [4, 0], [4, 4], [0, 4], [0, 0], [1, 1], [1, 3], [3, 3], [3, 1], [1, 1]];
    for (ring, area) in [(dart, 6.0), (straight_edged, 3.0), (keyhole, 12.0)] {
        for (start, sign) in (0..ring.len()).flat_map(|start| [(start, 1), (start, -1)]) {
            let (mut text, mut face) =
                ("mtllib model.mtl\nusemtl wood\n".to_owned(), "f".to_owned());
            for (index, [y, z]) in (1..).zip(ring.iter().cycle().skip(start).take(ring.len())) {
                writeln!(text, "v 5 {y} {0}\nvt {y} {0}", sign * z).unwrap();
                write!(face, " {index}/{index}").unwrap();
            }
            let model = model(&(text + &face));
            assert_eq!(areas(&model).map(|area| area.mag()).sum::<f64>(), area);
            assert_eq!(areas(&model).sum::<DVec3>().x, f64::from(sign) * area);
            assert_eq!(model.uvs.indices, model.triangles);
        }
    }
}

#[test]
fn smoothing_groups_round_only_their_own_edges() {
    let normals = |first: &str, second: &str| {
        let text = format!("{TRIANGLE}v 0 0 5\ns {first}\nf 1 2 3\ns {second}\nf 1 4 2");
        model(&text).normals.of(0).map(|normals| normals.map(|normal| normal.map(f64::from)))
    };
    let half = 0.5_f64.sqrt();
    assert_near(normals("1", "1").unwrap()[0], [0.0, half, half]);
    assert_near(normals("on", "1").unwrap()[2], [0.0, 0.0, 1.0]);
    assert_near(normals("1", "2").unwrap()[0], [0.0, 0.0, 1.0]);
    assert_eq!((normals("off", "1"), normals("0", "0")), (None, None));
}

#[test]
fn a_far_off_model_keeps_its_digits() {
    let model = model("v 4000000.001 0 0\nv 4000000.003 0 0\nv 4000000.001 0.002 0\nf 1 2 3");
    assert!((model.origin.x + f64::from(model.positions[1][0]) - 4_000_000.003).abs() < 1e-8);
}

#[test]
fn state_carries_across_the_blocks_of_a_long_file() {
    let mut text = "mtllib model.mtl\n".to_owned();
    for index in 0..9000 {
        if index % 3000 == 0 {
            let material = ["wood", "lamp", "wood"][index / 3000];
            writeln!(text, "usemtl unused\nusemtl {material}\ns {}", index / 3000).unwrap();
        }
        writeln!(text, "v 0 0 {index}\nv 1 \\\n0 {index}\nv 0 1 \\\n{index}\nf -3 \\\n-2 -1")
            .unwrap();
    }
    let model = model(&text);
    assert_eq!((model.triangles.len(), model.materials.len()), (9000, 2));
    for (index, triangle) in (0..).zip(&model.triangles) {
        assert_eq!(model.positions[triangle[2] as usize], [0.0, 1.0, index as f32]);
        assert_eq!(model.triangle_materials[index as usize], index / 3000 % 2);
        assert_eq!(model.normals.of(index).is_some(), index >= 3000);
    }
}

#[test]
fn mistakes_name_their_line_and_cause() {
    let folder = Folder::new();
    for (lines, cause) in [
        ("f 1 2 §0", "indices start at 1"),
        ("f 1 2 §4", "the file has 3 `v` lines"),
        ("f 1 2 §-4", "3 `v` lines come before it"),
        ("f 1 \\\n§2//1 3", "the file has 0 `vn` lines"),
        ("f 1 2 §3.5", "whole numbers"),
        ("f 1 2 §99999999999999999999999", "whole numbers"),
        ("§f 1 2", "3 to"),
        (&format!("§f{}", " 1".repeat(10_001)), "10000 corners"),
        ("v 0 §nan 0\nf 1 2 3", "not a finite number"),
        ("v §1,5 0 0\nf 1 2 3", "decimals take a point"),
        ("v §1e300 0 0\nf 1 2 3", "1e15"),
        ("§v 1 2\nf 1 2 3", "too few numbers"),
        ("§l 1 2", "no faces"),
    ] {
        folder.assert_refused("a.obj", &format!("{TRIANGLE}{lines}\n"), cause);
    }
}

#[test]
fn curved_surfaces_are_warned_of() {
    let loaded = Folder::new().load_text("a.obj", format!("{TRIANGLE}f 1 2 3\nsurf 0 1 0 1 1 2 3"));
    assert!(crate::warnings(&loaded)[0].contains("`surf` are ignored"));
}

#[test]
fn a_model_loads_by_itself_with_all_that_it_has() {
    let folder = Folder::new();
    let (model, warnings) = rayshoal_formats::load_model(folder.path("model.obj")).unwrap();
    assert_eq!(
        (model.triangles.len(), model.normals.indices.len(), model.uvs.indices.len()),
        (6, 6, 6)
    );
    assert!(warnings.is_empty() && model.materials.iter().any(|(name, _)| name == "wood"));
    let error = rayshoal_formats::load_model(folder.path("scene.ron")).unwrap_err();
    assert!(error.to_string().ends_with("the name must end in .obj"), "{error}");
}
