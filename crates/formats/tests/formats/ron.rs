//! Scene files.

use std::sync::Arc;

use rayshoal_formats::{Error, Warning};
use rayshoal_materials::{Channel, Relief, Substance, Texture};
use rayshoal_math::Color;
use rayshoal_scene::description::*;

use crate::{Folder, assert_near, assert_same, model_of};

fn bare(fields: &str) -> String {
    format!("Scene(\n{fields},\nobjects: [])")
}

fn with_objects(objects: &str) -> String {
    format!("(materials: {{ \"clay\": Diffuse(albedo: 0.5) }},\nobjects: [\n{objects}])")
}

#[test]
fn the_sample_means_what_it_says() {
    let loaded = Folder::new().load("scene.ron");
    let scene = &loaded.description;
    assert_eq!((loaded.warnings.len(), loaded.files.len()), (0, 4));
    assert_eq!((scene.camera.fov, scene.camera.focus, scene.image.width), (40.0, Some(3.0), 64));
    let roulette = Roulette::MeanBounces(5.0);
    let mut options = PathOptions::default();
    (options.light_sampling, options.roulette, options.max_bounces) = (true, roulette, Some(9));
    assert_eq!(scene.integrator, Integrator::Path(options));
    assert_near(scene.objects[5].transform.point([1.0; 3]), [-0.5, 2.0, 1.0]);

    let material = |object: usize| scene.objects[object].material.as_deref().unwrap();
    let colors = [Color::grey(0.2), Color::new(0.7, 0.6, 0.5)];
    let floor = Substance::Diffuse { albedo: Texture::Checker { colors, scale: 4.0 } };
    assert_same(&material(0).substance, &floor);
    let Substance::Phong(leaf) = &material(2).substance else { panic!() };
    assert_same(&[&leaf.reflection, &material(2).opacity], &[&0.2.into(), &0.5.into()]);
    assert!(matches!(material(2).relief, Some(Relief::Bumps { strength: 1.0, .. })));

    let Substance::Principled(wood) = &material(3).substance else { panic!() };
    let (Texture::Image(color), Texture::Image(data)) = (&wood.color, &wood.roughness) else {
        panic!()
    };
    assert_eq!(
        (color.channel, data.channel, data.scale),
        (Channel::Color, Channel::Data, [2.0, 3.0])
    );
    let Sky::Map { bitmap, scale: 2.0, degrees: 90.0 } = &scene.sky else { panic!() };
    assert!(Arc::ptr_eq(bitmap, &color.bitmap) && Arc::ptr_eq(bitmap, &data.bitmap));

    let Shape::Mesh(MeshInstance { model, materials, smooth: true, .. }) = &scene.objects[4].shape
    else {
        panic!()
    };
    assert_eq!(model.materials[materials[0].0].0, "glass");
    assert!(matches!(materials[0].1.substance, Substance::RoughMetal { exponent: 100.0, .. }));
}

#[test]
fn what_is_left_out_has_its_default() {
    let folder = Folder::new();
    let read = |fields| folder.load_text("a.ron", bare(fields)).description;
    for fields in
        ["camera: ()", "integrator: Path", "integrator: Path()", "image: (samples: 2.56e2)"]
    {
        assert_same(&read(fields), &Description::default());
    }
    assert_near(read("camera: (eye: (1, 2, 3))").camera.look_at, [1.0, 2.0, 2.0]);
    assert_eq!(read("integrator: Whitted").integrator, Integrator::Whitted(Default::default()));
    for sky in ["sky: Color(0.5)", "sky: Color(0.5, 0.5, 0.5)", "sky: Color((0.5, 0.5, 0.5))"] {
        assert_same(&read(sky).sky, &Sky::Color(Color::grey(0.5)));
    }
}

#[test]
fn mistakes_in_settings_and_materials_are_pointed_at() {
    let folder = Folder::new();
    for (fields, cause) in [
        ("§camra: ()", "did you mean `camera`?"),
        ("camera: (fov: §180)", "below 180"),
        ("camera: (fov: §NaN)", "below 180"),
        ("camera: (fov: 40 §eye: (0, 0, 0))", "comma"),
        ("camera: (eye: (1, 2, 3), look_at: §(1, 2, 3))", "must differ"),
        ("camera: (look_at: (0, -1, 0), up: §(0, 1, 0))", "along the line of view"),
        ("image: (width: §100000, height: 100000)", "16384x8192"),
        ("image: (samples: §0)", "from 1 to"),
        ("image: (samples: §-1)", "whole number"),
        ("integrator: Whitted(depth: §65)", "from 0 to 64"),
        ("integrator: Whitted(§dept: 6)", "did you mean `depth`?"),
        ("integrator: Path(roulette: §MeanBounces(1))", "above 1"),
        ("sky: §Color(1, -1, 1)", "not -1"),
        ("sky: Map(file: §\"none.exr\")", "none.exr"),
        ("lights: [Sun(direction: §(0, 0, 0), irradiance: 1)]", "not be zero"),
        ("materials: { \"é\": Diffuse(albedo: §1.2) }", "from 0 to 1, not 1.2"),
        ("materials: { \"a\": Diffuse(albedo: §(255, 0, 0)) }", "not 255"),
        ("materials: { \"a\": Diffuse(albedo: Checker(colors: (0, §2))) }", "not 2"),
        ("materials: { \"a\": Diffuse(albedo: §Chequer(colors: (0, 1))) }", "`Checker`?"),
        ("materials: { \"a\": §Difuse(albedo: 1) }", "did you mean `Diffuse`?"),
        ("materials: { \"a\": Glass(ior: 1.5, §rougness: 1) }", "did you mean `roughness`?"),
        ("materials: { \"a\": Glass(ior: 1.5, §ior: 1) }", "duplicate field named `ior`"),
        ("materials: { \"a\": Glass(tint: 1§) }", "missing field named `ior`"),
        ("materials: { \"a\": Glass(ior: §\"x\") }", "expected a number"),
        ("materials: { \"a\": Glass(ior: 1.5, fresnel: §Exakt) }", "did you mean `Exact`?"),
        ("materials: { \"a\": Emissive(radiance: §1e39) }", "to 1e15"),
        ("materials: { \"a\": Metal(f0: 1, normal_map: §0.5) }", "file name"),
        ("materials: { \"a\": Metal(f0: 1), \"§a\": Metal(f0: 1) }", "`a` is defined twice"),
        ("materials: { §“a”: Metal(f0: 1) }", "straight double quotes"),
        ("§# note", "comments start with"),
    ] {
        folder.assert_refused("a.ron", &bare(fields), cause);
    }
}

#[test]
fn mistakes_in_objects_are_pointed_at() {
    let folder = Folder::new();
    folder.write("huge.obj", "v 0 0 0\nv 1e13 0 0\nv 0 1 0\nf 1 2 3");
    let ball = "shape: Sphere(center: (0, 0, 0), radius: 1e10)";
    for (object, cause) in [
        ("(BALL, material: §\"caly\")", "did you mean `clay`?"),
        ("§(BALL)", "needs a `material`"),
        ("(BALL, CLAY, transform: [Translate(1, 1, 1), §Scale(0, 1, 1)])", "flattens"),
        ("(BALL, CLAY, transform: §[Scale(1e6, 1, 1)])", "1e15"),
        ("(BALL, CLAY, transform: [Rotate(axis: §(0, 0, 0), degrees: 1)])", "not be zero"),
        ("(shape: Sphere(center: (0, 0, 0), radius: §-1), CLAY)", "not -1"),
        ("(shape: Sphere(center: §(0, inf, 0), radius: 1), CLAY)", "not inf"),
        ("(shape: Plane(point: (0, 0, 0), normal: §(0, 0, 0)), CLAY)", "not be zero"),
        ("(shape: Box(min: (0, 0, 0), max: §(1, -1, 1)), CLAY)", "below `min`"),
        ("(shape: Triangle(a: (0, 0, 0), b: §(1e13, 0, 0), c: (0, 1, 0)), CLAY)", "1e12"),
        ("(shape: §Parallelogram(corner: (0,0,0), u: (1e-40,0,0), v: (0,1,0)), CLAY)", "narrower"),
        ("(shape: Mesh(file: §\"huge.obj\"))", "1e12"),
        ("(shape: Mesh(file: §\"none.obj\"))", "none.obj"),
        ("(shape: Mesh(file: \"model.obj\", materials: { \"wod\": §\"clay\" }))", "`wood`?"),
    ] {
        let objects = format!("(BALL, CLAY),\n{object}");
        let objects = objects.replace("BALL", ball).replace("CLAY", "material: \"clay\"");
        folder.assert_refused("a.ron", &with_objects(&objects), cause);
    }
}

#[test]
fn a_colour_is_no_channel_of_another() {
    for inner in ["(1, 0, 1)", "(1, 1, 0)"] {
        let error = Folder::new().try_text("a.ron", bare(&format!("sky: Color({inner}, 0, 0)")));
        assert!(error.unwrap_err().to_string().contains("three colours"));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let error = Folder::new().try_text("a.ron", bare(&format!("sky: {}", "[".repeat(100_000))));
    assert!(error.unwrap_err().to_string().contains("nested past the limit"));
}

#[test]
fn shapes_of_no_area_are_legal() {
    let objects = r#"(shape: Box(min: (0, 0, 0), max: (1, 0, 1)), material: "clay"),
        (shape: Triangle(a: (0, 0, 0), b: (0, 0, 0), c: (0, 0, 0)), material: "clay"),
        (shape: Parallelogram(corner: (0, 0, 0), u: (1, 0, 0), v: (2, 0, 0)), material: "clay")"#;
    assert_eq!(
        Folder::new().load_text("a.ron", with_objects(objects)).description.objects.len(),
        3
    );
}

#[test]
fn a_model_is_read_once_and_only_for_what_is_used() {
    let folder = Folder::new();
    let flat = r#"(shape: Mesh(file: "model.obj", smooth: false), material: "clay"),"#;
    let loaded = folder.load_text("a.ron", with_objects(flat));
    let model = model_of(&loaded.description.objects[0]);
    assert_eq!((loaded.files.len(), model.triangles.len()), (2, 6));
    assert!(model.normals.indices.is_empty() && model.uvs.indices.is_empty());

    let both = with_objects(&format!(r#"{flat} (shape: Mesh(file: ".\\MODEL.obj"))"#));
    let objects = folder.load_text("a.ron", both).description.objects;
    assert!(Arc::ptr_eq(&model_of(&objects[0]), &model_of(&objects[1])));
    assert_eq!(model_of(&objects[0]).normals.indices.len(), 6);
}

#[test]
fn a_scene_is_dark_if_it_needs_light_and_has_none() {
    let folder = Folder::new();
    let is_dark = |fields| folder.load_text("a.ron", bare(fields)).description.is_dark();
    assert!(is_dark("materials: { \"unused\": Emissive(radiance: 1) }"));
    assert!(!is_dark("integrator: Normals") && !is_dark("sky: Color(1)"));
}

#[test]
fn a_missing_texture_is_warned_of_once() {
    let fields = r#"materials: { "a": Phong(diffuse: "x.jpg", specular: "x.jpg") }"#;
    let missing = Folder::new().load_text("a.ron", bare(fields)).warnings;
    let [Warning::MissingTexture(Error::File(error))] = &missing[..] else { panic!("{missing:?}") };
    assert!(error.path().ends_with("x.jpg") && missing[0].to_string().contains("x.jpg"));
    assert_eq!(error.io_error().map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}

#[test]
fn models_built_in_code_are_checked() {
    let flaw = |x: f32, last: u32| {
        let positions = vec![[0.0; 3], [x, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let model = Model::new(positions, vec![[0, 1, last]]);
        let object = Shape::mesh(model).made_of(Substance::Mirror { albedo: 1.0.into() });
        Description::default().with(object).check().map_err(|flaw| flaw.to_string())
    };
    assert_eq!(flaw(1.0, 2), Ok(()));
    assert!(flaw(f32::NAN, 2).unwrap_err().ends_with("positions: must be finite"));
    assert!(flaw(1.0, 3).unwrap_err().contains("out of range"));
}

#[test]
fn an_error_gives_its_place_as_numbers() {
    let error = Folder::new().try_text("a.ron", bare("camera: (fov: 180)")).unwrap_err();
    assert!(matches!(error, Error::Text { line: 2, column: 15, .. }), "{error}");
    let error = Folder::new().try_text("a.txt", "").unwrap_err();
    assert!(matches!(error, Error::UnknownFormat { .. }));
    assert!(error.to_string().ends_with("a.txt: the name must end in .ron, .pov or .obj"));
}

#[test]
fn optional_fields_of_a_material_may_be_written_as_options() {
    let read = |material: &str| {
        let objects = r#"objects: [(shape: Sphere(center: (0, 0, 0), radius: 1), material: "a")]"#;
        let text = format!(r#"Scene(materials: {{ "a": {material} }}, {objects})"#);
        Folder::new().load_text("a.ron", text).description.objects
    };
    let spelt_out =
        "Phong(diffuse: 1, specular: Some(0.5), shininess: Some(9), ior: None, relief: None)";
    assert_same(
        &read(spelt_out),
        &read("Phong(diffuse: 1, specular: 0.5, reflection: 0.5, shininess: 9)"),
    );
}

#[test]
fn a_texture_has_a_wrap_mode_a_filter_and_a_channel() {
    use rayshoal_materials::{Filter, Wrap};
    let folder = Folder::new();
    let scene = |material: &str| {
        let ball = r#"(shape: Sphere(center: (0, 0, 0), radius: 1), material: "a")"#;
        format!(r#"Scene(materials: {{ "a": {material} }}, objects: [{ball}])"#)
    };
    let fields =
        r#"file: "wood.png", wrap: Mirror, wrap_v: Clamp, filter: Nearest, channel: Green"#;
    let loaded = folder
        .load_text("a.ron", scene(&format!("Diffuse(albedo: 1, opacity: Texture({fields}))")));
    let opacity = &loaded.description.objects[0].material.as_ref().unwrap().opacity;
    let Texture::Image(image) = opacity else { panic!("{opacity:?}") };
    assert_eq!(
        (image.wrap, image.filter, image.channel),
        ([Wrap::Mirror, Wrap::Clamp], Filter::Nearest, Channel::Green)
    );
    for material in [
        r#"Diffuse(albedo: §VertexColors(), bump_map: "wood.png")"#,
        "Emissive(radiance: §VertexColors())",
    ] {
        folder.assert_refused("a.ron", &scene(material), "vertex colours must be the main colour");
    }
}
