//! The flags that change a scene, and the commands that make and check one.

use rayshoal::integrators::Renderer;
use rayshoal::math::SimdLevel;
use rayshoal::scene::Scene;

use crate::harness::{Folder, MIDDLE, SCENE, assert_has, assert_same};

const POV: &str = "camera { location <0, 0, 6> look_at <0, 0, 0> }
light_source { <0, 0, 100> color rgb 1 }
sphere { <1.5, 0, 0>, 1 pigment { color rgb <1, 0, 0> } }";

#[test]
fn the_command_gives_the_pixels_of_the_library_on_any_number_of_threads() {
    let folder = Folder::new();
    let scene = Scene::new(&rayshoal::formats::load(folder.path("scene.ron")).unwrap().description)
        .unwrap();
    let level = SimdLevel::best();
    let expected = Renderer::new(&scene).seed(5).render();
    for flags in ["--threads 1", "--threads 3", "--save-every 3"] {
        assert_same(
            &folder.render(&format!("scene.ron --seed 5 --simd {level} {flags}")),
            &expected,
        );
    }
    assert_ne!(folder.render("scene.ron --seed 6"), expected);
}

#[test]
fn each_flag_does_what_its_field_does() {
    let folder = Folder::new();
    let levels = |words: &str| {
        folder.ok(&format!("render {words} -o a.png"));
        folder.levels("a.png")
    };
    let plain = levels("scene.ron");
    let integrator = |text: &str| format!("integrator: {text}, sky:");
    for (flags, old, new) in [
        ("--eye -1,2,4", "eye: (0, 1, 5)", "eye: (-1, 2, 4)".into()),
        ("--look-at -1,0,0", "look_at: (0, 1, 0)", "look_at: (-1, 0, 0)".into()),
        ("--zoom 2", "eye: (0, 1, 5)", "eye: (0, 1, 2.5)".into()),
        ("--fov 30 --aperture 1 --focus 2", "fov: 40", "fov: 30, aperture: 1, focus: 2".into()),
        ("--sky 0.1,0.2,0.3", "0.25, 0.25, 0.25", "0.1, 0.2, 0.3".into()),
        ("--sky wood.png", "Color(0.25, 0.25, 0.25)", "Map(file: \"wood.png\")".into()),
        ("--size 9x7 -s 3", "41, height: 25, samples: 16", "9, height: 7, samples: 3".into()),
        ("--sampler independent", "width", "sampler: Independent, width".into()),
        ("--transparent", "width", "transparent: true, width".into()),
        ("--exposure -1 --tonemap filmic", "width", "exposure: -1, tonemap: Filmic, width".into()),
        ("--gamma 1.5", "width", "gamma: Power(1.5), width".into()),
        ("--integrator normals", "sky:", integrator("Normals")),
        ("--integrator steps", "sky:", integrator("Steps")),
        ("--light-sampling off", "sky:", integrator("Path(light_sampling: false)")),
        ("--max-bounces 1", "sky:", integrator("Path(max_bounces: 1)")),
        ("--mean-bounces 2", "sky:", integrator("Path(roulette: MeanBounces(2))")),
        (
            "--integrator whitted --depth 1 --ambient 0.1 --gather 2",
            "sky:",
            integrator("Whitted(depth: 1, ambient: 0.1, gather: 2)"),
        ),
    ] {
        folder.write("edited.ron", SCENE.replace(old, &new));
        let flagged = levels(&format!("scene.ron {flags}"));
        assert!(flagged == levels("edited.ron") && flagged != plain, "{flags}");
    }
}

#[test]
fn orbits_go_right_and_up_and_normals_have_no_gamma() {
    let folder = Folder::new();
    // The middle pixel has the sphere's normal towards the camera.
    for (orbit, expected) in [
        ("0", [128, 128, 255]),
        ("90", [255, 128, 128]),
        ("-90,30", [17, 191, 128]),
        ("0,90", [128, 255, 128]),
    ] {
        folder.ok(&format!("render scene.ron --integrator normals -s 1 --orbit {orbit}"));
        let middle = folder.levels("scene.png")[MIDDLE];
        assert!(middle.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{middle:?}");
    }
}

#[test]
fn an_orbit_of_nothing_leaves_a_vertical_camera_as_it_is() {
    let folder = Folder::new();
    folder.write("ball.ron", SCENE.replace("Plane(point: (0, 0, 0)", "Plane(point: (0, -9, 0)"));
    for eye in ["0,5,0", "0,-3,0", "1e-12,5,0"] {
        let view = format!("ball.ron --integrator normals -s 1 --eye {eye}");
        let difference =
            folder.render(&view).difference(&folder.render(&format!("{view} --orbit 0")));
        assert!(difference.unwrap().rmse < 1e-3, "from {eye}");
    }
}

#[test]
fn a_pov_file_can_be_mirrored_and_path_traced() {
    let folder = Folder::new();
    folder.write("ball.pov", POV);
    let red = |flags: &str| {
        let image = folder.render(&format!("ball.pov --size 40x30 {flags}"));
        [12, 27].map(|x| image.pixel(x, 15)[0] > 0.1)
    };
    assert_eq!((red(""), red("--right-handed")), ([true, false], [false, true]));
    let stats = folder.ok("render ball.pov --size 8x6 --integrator path --stats").stats();
    assert_eq!(stats["samples"], 256);
}

#[test]
fn a_model_needs_no_scene_and_can_be_given_one() {
    let folder = Folder::new();
    let image = folder.render("model.obj --size 32x24 -s 4 --transparent");
    let [r, _, b, alpha] = image.pixel(16, 12);
    assert!(r > 3.0 * b && alpha == 1.0 && image.pixel(0, 0) == [0.0; 4]);
    let normal = folder.render("model.obj --size 32x24 --integrator normals --up z").pixel(16, 12);
    assert!(normal[1] > 0.99, "{normal:?}");
    let dark = folder.ok("render model.obj --size 8x8 -s 1 --sky 0");
    assert_has(&dark.err, "warning: with these flags the scene has no light");

    folder.ok("new staged.ron --from model.obj");
    let summary = folder.ok("check staged.ron");
    for words in ["staged.ron is valid", "1, with 2 triangles", "wood.png"] {
        assert_has(&summary.out, words);
    }
}

#[test]
fn check_lists_bounds_materials_and_area_lights() {
    let folder = Folder::new();
    let summary = folder.ok("check scene.ron").out;
    assert_has(&summary, "bounds       -1,0,-1 to 4,6,4, without planes\n");
    assert_has(&summary, "materials    `lamp`, `red`\n");
    assert_has(&summary, "area lights  `lamp` of objects[2]\n");

    let faces = "usemtl wood\nf 1 2 3\nusemtl neon tube\nf 1 2 4";
    folder.write(
        "sign.obj",
        format!("mtllib sign.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 0.3\n{faces}"),
    );
    folder.write("sign.mtl", "newmtl wood\nKd 1 1 1\nnewmtl neon tube\nKe 5 5 5");
    let summary = folder.ok("check sign.obj --up z").out;
    assert_has(&summary, "bounds       0,0,-2 to 1,0.3,0\n");
    assert_has(&summary, "materials    `neon tube`, `wood`\n");
    assert_has(&summary, "area lights  `neon tube` of objects[0]\n");
    assert_has(&folder.ok("check model.obj").out, "area lights  none\n");
}

#[test]
fn the_built_in_example_is_the_new_scene() {
    let folder = Folder::new();
    folder.ok("new first.ron");
    folder.ok("render --example --size 32x18 -s 2");
    folder.ok("render first.ron --size 32x18 -s 2");
    assert_eq!(folder.levels("example.png"), folder.levels("first.png"));
}

#[test]
fn a_dark_scene_is_warned_of_until_a_flag_lights_it() {
    let folder = Folder::new();
    folder.write("dark.ron", "Scene(objects: [])");
    assert_has(&folder.ok("check dark.ron").err, "has no light");
    assert_eq!(folder.ok("check dark.ron --sky 1").err, "");
}

#[test]
fn one_path_is_printed_bounce_by_bounce() {
    let folder = Folder::new();
    let first = folder.ok("render scene.ron --pixel 20,12").out;
    for words in ["bounce 0: from (0.00000, 1.00000, 5.00000)", "hits objects[0]", "radiance"] {
        assert_has(&first, words);
    }
    assert_ne!(first, folder.ok("render scene.ron --pixel 20,12 --path 1").out);
    assert!(!folder.has("scene.png"));
}
