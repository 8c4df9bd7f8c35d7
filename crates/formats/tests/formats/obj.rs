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
        clean.replace("v 1 0 0", "v 1 0 0 1").replace("v 0 1 0", "v 0 1. 0e0"),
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
fn a_normal_that_is_not_a_number_leaves_its_face_flat() {
    for word in ["nan", "-NaN", "-nan(ind)", "inf", "1.#QNAN0", "-1.#IND00"] {
        let attributes = format!("vn 1 0 0\nvn {word} {word} {word}\nvt {word} {word}");
        let faces = "mtllib model.mtl\nusemtl wood\nf 1//1 2//1 3//1\nf 1/1/1 2/1/1 3/1/2";
        let model = model(&format!("{TRIANGLE}{attributes}\n{faces}"));
        assert_eq!([0, 1].map(|it| model.normals.of(it)), [Some([[1.0, 0.0, 0.0]; 3]), None]);
    }
}

#[test]
fn vertex_colours_are_srgb_from_0_to_1_or_to_255() {
    let with = |[a, b, c]: [&str; 3]| format!("v 0 0 0 {a}\nv 1 0 0 {b}\nv 0 1 0 {c}\nf 1 2 3\n");
    for text in [
        with(["1 0 0", "0 0.2 0", "0 0 1.01"]),
        with(["255 0 0", "0 51 0 255", "0 0 255"]),
        with([""; 3]) + "#MRGB ffff0000ff003300\n#MRGB 000000ff",
    ] {
        let model = model(&text);
        assert!(model.materials[0].1.has_vertex_colors() && model.colors.len() == 3);
        for (found, expected) in
            model.colors.iter().zip([[1.0, 0.0, 0.0], [0.0, 0.033_105, 0.0], [0.0, 0.0, 1.0]])
        {
            assert_near(found.map(f64::from), expected);
        }
    }
    let textured = model(&format!("mtllib model.mtl\nusemtl wood\n{}", with(["1 0 0"; 3])));
    assert!(!textured.materials[0].1.has_vertex_colors());
    // The colours of a late block go to the right vertices.
    let late =
        model(&(TRIANGLE.repeat(9000) + "v 0 0 1 1 0 0\nf 1 2 -1\n" + &TRIANGLE.repeat(9000)));
    assert_eq!((late.colors.len(), late.colors[27_000]), (54_001, [1.0, 0.0, 0.0]));
}

#[test]
fn a_model_of_another_format_is_named_as_such() {
    let folder = Folder::new();
    let binary_stl = [&[b' '; 80][..], &[1, 0, 0, 0], &[0; 50]].concat();
    for (name, contents, format) in [
        ("a.ply", &b"ply\n"[..], "a PLY"),
        ("a.GLTF", b"{}", "a glTF"),
        ("a.blend", b"", "a Blender"),
        ("a.obj", b"Kaydara FBX Binary", "an FBX"),
        ("a.obj", &binary_stl, "an STL"),
    ] {
        let scene = format!("Scene(objects: [(shape: Mesh(file: {name:?}))])");
        for error in [folder.try_text(name, contents), folder.try_text("a.ron", scene)] {
            let message = error.unwrap_err().to_string();
            assert!(message.contains(&format!("{name}: it is {format} file")), "{message}");
        }
    }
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
        // A second face at a right angle, which only a smoothing group rounds.
        writeln!(text, "v 0 0 {index}.5\nf -4 -1 -3").unwrap();
    }
    let model = model(&text);
    assert_eq!((model.triangles.len(), model.materials.len()), (18_000, 2));
    for (index, triangle) in (0..).zip(model.triangles.iter().step_by(2)) {
        assert_eq!(model.positions[triangle[2] as usize], [0.0, 1.0, index as f32]);
        assert_eq!(model.triangle_materials[2 * index as usize], index / 3000 % 2);
        assert_eq!(model.normals.of(2 * index).is_some(), index >= 3000);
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
