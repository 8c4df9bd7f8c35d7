//! What holds for every kind of text file.

use crate::{Folder, SAMPLES, TRIANGLE, assert_same, model_of};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let folder = Folder::new();
    let scenes = || {
        ["scene.ron", "model.obj", "scene.pov"].map(|name| {
            let loaded = folder.load(name);
            (
                loaded.description,
                loaded.warnings,
                Vec::from_iter(loaded.files.into_iter().map(|it| it.path)),
            )
        })
    };
    let clean = scenes();
    for (name, text) in SAMPLES {
        let (comment, rest) = text.split_once('\n').unwrap();
        for saved in [
            format!("\u{feff}{rest}").into_bytes(),
            utf16(text, u16::to_le_bytes),
            utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace(' ', "\t").into_bytes(),
            text.replace('\n', "  \n\n \t").into_bytes(),
            text.replace(' ', "\u{a0}").into_bytes(),
            text.trim_end().into(),
            [comment.as_bytes(), b" caf\xe9\n", rest.as_bytes()].concat(),
        ] {
            folder.write(name, saved);
            assert_same(&scenes(), &clean);
        }
    }
}

#[test]
fn latin_1_names_match_between_obj_and_mtl() {
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl caf\xe9\nKd 1 0 0");
    let text = [TRIANGLE.as_bytes(), b"mtllib a.mtl\nusemtl caf\xe9\nf 1 2 3"].concat();
    let loaded = folder.load_text("é b.OBJ", text);
    assert_eq!(crate::warnings(&loaded), [""; 0]);
    assert_eq!(model_of(&loaded.description.objects[0]).materials[0].0, "caf\u{fffd}");
}

#[test]
fn what_is_not_a_readable_scene_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("folder.ron/inside", "");
    let mut cases = vec![
        ("folder.ron", "it is a folder"),
        ("missing.obj", "cannot read"),
        ("model.mtl", ".ron, .pov or .obj"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::net::UnixListener::bind(folder.path("socket.pov")).unwrap();
        std::fs::File::create(folder.path("huge.obj")).unwrap().set_len(5 << 30).unwrap();
        cases.extend([("socket.pov", "not a regular file"), ("huge.obj", "4 GiB")]);
    }
    for (name, cause) in cases {
        let message = rayshoal_formats::load(folder.path(name)).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn empty_files_are_refused() {
    for (name, cause) in [("a.ron", "is empty"), ("a.obj", "no faces"), ("a.pov", "no objects")] {
        Folder::new().assert_refused(name, "§", cause);
    }
}

#[test]
fn an_error_shows_its_line_and_cuts_a_long_one() {
    let message =
        |text: &str| rayshoal_formats::parse_ron(text, "a.ron".as_ref()).unwrap_err().to_string();
    let expected = "\
a.ron:2:19: camera.fov: must be above 0 and below 180 degrees
  |
2 |     camera: (fov: 180),
  |                   ^^^";
    assert_eq!(message("Scene(\n    camera: (fov: 180),\n    objects: [],\n)"), expected);
    let filler = format!("/* {} */", "é".repeat(100_000));
    let long = message(&format!("({filler} camera: (fov: {filler} 180), {filler} objects: [])"));
    assert!(long.len() < 600 && long.contains("*/ 180),") && long.ends_with(" ^^^"), "{long}");
}
