//! The materials of OBJ files.

use rayshoal_materials::{
    Channel, Fresnel, Glass, ImageTexture, Material, Principled, Relief, Substance, Texture,
};
use rayshoal_math::Color;

use crate::{Folder, TRIANGLE, assert_same, default_but, model_of};

/// The first material of a one-face model with these lines, and the warnings.
fn used(folder: &Folder, lines: &str) -> (Material, Vec<String>) {
    let loaded = folder.load_text("one.obj", format!("{TRIANGLE}{lines}\nf 1 2 3"));
    ((*model_of(&loaded.description.objects[0]).materials[0].1).clone(), crate::warnings(&loaded))
}

fn mapped(folder: &Folder, entry: &str) -> Material {
    folder.write("a.mtl", format!("newmtl Material #2\n{}", entry.replace("; ", "\n")));
    let (material, warnings) = used(folder, "mtllib a.mtl\nusemtl Material #2 # note");
    assert_eq!(warnings, [""; 0]);
    material
}

fn diffuse(albedo: impl Into<Color>) -> Substance {
    Substance::Diffuse { albedo: albedo.into().into() }
}

#[track_caller]
fn texture(texture: Texture) -> ImageTexture {
    let Texture::Image(texture) = texture else { panic!("{texture:?}") };
    texture
}

#[test]
fn entries_map_to_substances() {
    let folder = Folder::new();
    let principled = |change: fn(&mut Principled)| Substance::Principled(default_but(change));
    let glass = |ior, tint: [f32; 3]| {
        Substance::Glass(default_but(|it: &mut Glass| {
            (it.ior, it.fresnel, it.tint) = (ior, Fresnel::Exact, tint.into())
        }))
    };
    for (entry, expected) in [
        ("Kd 0.5", diffuse(0.5)),
        ("\tKD 2 0.5 -1 # note; Ks 0 0 0; illum 2", diffuse([1.0, 0.5, 0.0])),
        ("Kd 0.5; Ni 1.00; Tf 1 1 1; illum 4", diffuse(0.5)),
        (
            "Kd 0; Ke 4 3 2",
            Substance::Emissive { radiance: [4.0, 3.0, 2.0].into(), one_sided: false },
        ),
        ("Kd 0.01; Ks 0.95; illum 5", Substance::Mirror { albedo: 0.95.into() }),
        ("Ni 2.5; Tf 0.1 0.1 0.1; illum 7", glass(2.5, [1.0; 3])),
        ("Tf 0.25 0.5 0.5; illum 6", glass(1.5, [0.5, 1.0, 1.0])),
        ("Ks 0.25; Ns 250; illum 2", principled(|it| it.specular = 0.25)),
        (
            "Pm 1; Pr 0.2; Ns 10; Ke 2; illum 3",
            principled(|it| {
                (it.metallic, it.roughness, it.emission) = (1.0.into(), 0.2.into(), 2.0.into())
            }),
        ),
    ] {
        assert_same(&mapped(&folder, entry).substance, &expected);
    }
}

#[test]
fn opacity_comes_from_d_tr_or_a_map() {
    let folder = Folder::new();
    for (entry, opacity) in [
        ("d 1; Tr 0", 1.0),
        ("d 0.25; Tr 0", 0.25),
        ("Tr 0.25", 0.75),
        ("Tr 1", 1.0),
        ("d 0.1; illum 7", 1.0),
        ("map_Kd wood.png", 1.0),
    ] {
        assert_same(&mapped(&folder, entry).opacity, &opacity.into());
    }
    folder.picture("leaf.png", [0.0, 0.2, 0.0, 0.5]);
    let channel = |entry| texture(mapped(&folder, entry).opacity).channel;
    assert_eq!([channel("map_Kd leaf.png"), channel("map_d leaf.png")], [Channel::Alpha; 2]);
    assert_eq!(channel("map_d wood.png"), Channel::Data);
}

#[test]
fn maps_are_found_and_scaled() {
    let folder = Folder::new();
    for name in ["my wood.JPG", "tex.jpg", "textures/deep.png", "2"] {
        folder.picture(name, [0.5; 4]);
    }
    for (map, scale, offset) in [
        ("-s 2 2 1 my wood.JPG", [2.0, 2.0], [0.0; 2]),
        ("-clamp on -o -0.5 -s 3 4 -mm 0 1 \"My Wood.jpg\"", [3.0, 4.0], [-0.5, 0.0]),
        ("-s 5 2", [5.0, 1.0], [0.0; 2]),
        (".\\tex.jpg", [1.0; 2], [0.0; 2]),
        ("C:\\Users\\me\\deep.png", [1.0; 2], [0.0; 2]),
    ] {
        let Substance::Diffuse { albedo } = mapped(&folder, &format!("map_Kd {map}")).substance
        else {
            panic!()
        };
        let found = texture(albedo);
        assert_eq!((found.scale, found.offset), (scale, offset));
    }
    let lamp = mapped(&folder, "Kd 0; Ke 9; map_Ke tex.jpg").substance;
    let Substance::Emissive { radiance, .. } = lamp else { panic!() };
    assert_eq!(texture(radiance).factor, Color::grey(9.0));
}

#[test]
fn a_bump_map_holds_heights_or_normals_by_its_colour() {
    let folder = Folder::new();
    folder.picture("blue.png", [0.21, 0.21, 1.0, 1.0]);
    let relief = |entry| mapped(&folder, entry).relief.unwrap();
    assert!(matches!(relief("bump -bm 0.5 wood.png"), Relief::Bumps { strength: 0.5, .. }));
    assert!(matches!(relief("map_Bump blue.png"), Relief::Normals { strength: 1.0, .. }));
    assert!(matches!(relief("norm wood.png"), Relief::Normals { .. }));
}

#[test]
fn libraries_are_found_however_they_are_named() {
    let folder = Folder::new();
    folder.write("sub/my red.mtl", "newmtl red\nKd 1 0 0");
    for lines in [
        "mtllib sub/my red.mtl\nusemtl red",
        "mtllib \"sub/my red.mtl\"\nusemtl red",
        "MTLLIB .\\Sub\\my red.mtl # note\nusemtl red",
        "mtllib model.mtl sub/my red.mtl\nusemtl red",
        "mtllib \"model.mtl\" \"sub/my red.mtl\"\nusemtl red",
        "usemtl red\nmtllib model.mtl\nmtllib sub/my red.mtl",
    ] {
        let (material, warnings) = used(&folder, lines);
        assert_same(&(material.substance, warnings), &(diffuse([1.0, 0.0, 0.0]), vec![]));
    }
}

#[test]
fn what_is_missing_is_grey_after_one_warning() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nKd 1 0 0\nmap_Kd gone.jpg\nmap_d gone.jpg");
    for (lines, name) in [
        ("mtllib gone.mtl\nusemtl a\nf 1 2 3\nusemtl b", "gone.mtl"),
        ("mtllib a.mtl\nusemtl gone\nf 1 2 3\nusemtl gone", "`gone`"),
        ("mtllib a.mtl\nusemtl a", "gone.jpg"),
    ] {
        let (material, warnings) = used(&folder, lines);
        assert_same(&material, &diffuse(0.5).into());
        assert!(warnings.len() == 1 && warnings[0].contains(name), "{warnings:?}");
    }
}

#[test]
fn a_bad_number_names_its_line() {
    let folder = Folder::new();
    for (line, expected) in [
        ("Kd 0,5 0,5 0,5", "model.mtl:2:4: `0,5` is not a number"),
        ("Ns 10 20", "model.mtl:2:1: `Ns` takes one number"),
    ] {
        folder.write("model.mtl", format!("newmtl wood\n{line}"));
        let message = rayshoal_formats::load(folder.path("model.obj")).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
