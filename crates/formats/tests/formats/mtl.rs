//! The materials of OBJ files.

use rayshoal_materials::{
    Channel, Filter, Fresnel, Glass, ImageTexture, Material, Phong, Principled, Relief, Substance,
    Texture, Wrap,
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
    let alphas = |name, alphas: &[u8]| {
        folder.levels(name, &Vec::from_iter(alphas.iter().map(|&it| [9, 9, 9, it])))
    };
    for data in [&[40, 40][..], &[0, 0], &[0, 60, 120, 180, 255], &[255, 255, 200], &[0, 0, 90]] {
        alphas("gloss.png", data);
        assert_same(&mapped(&folder, "map_Kd gloss.png").opacity, &1.0.into());
        assert_eq!(texture(mapped(&folder, "map_d gloss.png").opacity).channel, Channel::Alpha);
    }
    alphas("leaf.png", &[0, 0, 128, 255]);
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
    folder.write("a.mtl", "newmtl a\nKd 0 0 0\nmap_Kd gone.jpg\nmap_d gone.jpg");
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
fn a_map_that_cannot_be_read_leaves_its_number() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nKd 1 0 0\nmap_Kd model.obj");
    let (material, warnings) = used(&folder, "mtllib a.mtl\nusemtl a");
    assert_same(&(material, warnings.len()), &(diffuse([1.0, 0.0, 0.0]).into(), 1));
}

/// The entries are as Blender 5.0 exports them, and the values as it imports them again.
#[test]
fn blender_materials_come_back_as_they_were() {
    let folder = Folder::new();
    let common = "Kd 0.8 0.02 0.02; Ks 0.5 0.5 0.5; Ke 0 0 0; Ni 1.5";
    for (entry, metallic, roughness, opacity) in [
        ("Ns 250; Ka 1 1 1; d 1; illum 2", 0.0, 0.5, 1.0),
        ("Ns 250; Ka 1 1 1; d 1; illum 3", 1.0, 0.5, 1.0),
        ("Ns 1000; Ka 0.1 0.1 0.1; d 1; illum 3", 0.1, 0.0, 1.0),
        ("Ns 250; Ka 0.5 0.5 0.5; d 0.25; illum 6", 0.5, 0.5, 0.25),
        ("Ns 250; Ka 1 1 1; d 0.25; illum 9", 0.0, 0.5, 0.25),
        ("d 0.25; illum 6; Pr 0.8; Pm 0.5", 0.5, 0.8, 0.25),
        ("d 1; illum 2; Pr 0.8; Pm 0; Tf 0.1 0.1 0.1", 0.0, 0.8, 1.0),
    ] {
        let mut expected =
            Material::from(Substance::Principled(default_but(|it: &mut Principled| {
                (it.color, it.metallic, it.roughness) =
                    ([0.8, 0.02, 0.02].into(), metallic.into(), roughness.into());
            })));
        expected.opacity = opacity.into();
        assert_same(&mapped(&folder, &format!("{common}; {entry}")), &expected);
    }
    let glass = Substance::Glass(default_but(|it: &mut Glass| {
        (it.fresnel, it.tint, it.roughness) =
            (Fresnel::Exact, [0.8, 0.02, 0.02].into(), 0.25.into());
    }));
    let entry = format!("{common}; d 1; illum 2; Pr 0.25; Pm 0; Tf 1 1 1");
    assert_same(&mapped(&folder, &entry), &glass.into());

    // By Fresnel's equations, this index reflects 0.0337 head on.
    folder.write("a.mtl", "# Blender 5.0.1\nnewmtl a\nKs 0.5 0.5 0.5\nNi 1.45\nillum 2");
    let Substance::Principled(plastic) = used(&folder, "mtllib a.mtl\nusemtl a").0.substance else {
        panic!()
    };
    assert!((0.08 * plastic.specular - 0.0337).abs() < 1e-4);

    // Without the header, this would be a mirror.
    folder.write("a.mtl", "# Blender 5.0.1\nnewmtl a\nKa 1 1 1\nKd 0 0 0\nKs 1 1 1\nillum 3");
    assert_eq!(used(&folder, "mtllib a.mtl\nusemtl a").0.substance.name(), "Principled");
}

#[test]
fn illum_alone_makes_no_mirror_and_no_glass() {
    let folder = Folder::new();
    for (entry, name) in [
        ("illum 4; Kd 0 0 0; Tf 1 1 1; map_Kd wood.png; Ni 1.8; Ks 0.5", "Principled"),
        ("illum 4; Kd 1 1 1; Ka 0 0 0; Tf 1 1 1; Ni 1.5", "Diffuse"),
        ("illum 6; Kd 0.8 0.1 0.1; d 0.9", "Diffuse"),
        ("illum 7; Kd 0.8 0.1 0.1; Tf 1 1 1; Ni 1.5", "Diffuse"),
        ("illum 3; Kd 0.8 0.1 0.1; Ks 0", "Diffuse"),
        ("illum 7; Ka 0.01; Kd 0.01; Ks 0.3; Tf 0.1; Ni 2.5", "Glass"),
        ("illum 7; Kd 0; Ks 1; Tf 1 1 1; Ni 1.5", "Glass"),
        ("illum 7; Kd 0.3 0.3 0.7; Tf 0.1; Ni 1.33", "Glass"),
        ("illum 4; Kd 0.6; d 0.1; Ni 1.5", "Glass"),
        ("illum 3; Ka 0.2; Kd 0; Ks 0.9", "Mirror"),
    ] {
        assert_eq!(mapped(&folder, entry).substance.name(), name, "{entry}");
    }
    let polished = Substance::Phong(default_but(|it: &mut Phong| {
        (it.diffuse, it.reflection) = ([0.75, 0.0, 0.0].into(), 0.25.into());
    }));
    assert_same(&mapped(&folder, "illum 3; Kd 0.75 0 0; Ks 0.5").substance, &polished);
    let textured = mapped(&folder, "illum 3; Kd 0.8; Ks 0.5; map_Kd wood.png").substance;
    assert!(matches!(textured, Substance::Phong(Phong { diffuse: Texture::Image(_), .. })));
}

#[test]
fn an_opacity_of_zero_is_ignored_with_a_warning() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nd 0\nnewmtl b\nd 1\nnewmtl c\nd 0\nillum 7");
    let (material, warnings) =
        used(&folder, "mtllib a.mtl\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl c");
    assert!(!material.has_cutouts());
    assert!(
        warnings.len() == 1 && warnings[0].contains("`d 0` would hide `a`, so"),
        "{warnings:?}"
    );
}

#[test]
fn a_library_of_one_material_needs_no_usemtl() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nKd 1 0 0");
    assert_same(&used(&folder, "mtllib a.mtl").0.substance, &diffuse([1.0, 0.0, 0.0]));
    assert_same(&used(&folder, "mtllib a.mtl\nf 1 2 3\nusemtl a").0.substance, &diffuse(0.5));
    assert_same(&used(&folder, "mtllib model.mtl").0.substance, &diffuse(0.5));
}

#[test]
fn the_options_of_a_map_apply() {
    let folder = Folder::new();
    folder.levels("two.png", &[[255, 51, 0, 102], [0, 0, 255, 255]]);
    for (options, u, expected) in [
        ("-imfchan r", 1.25, 1.0),
        ("-imfchan r -clamp on", 1.25, 0.0),
        ("-imfchan r -clamp off", 0.375, 0.75),
        ("-imfchan r -blendu off -blendv off", 0.375, 1.0),
        ("-imfchan G", 0.25, 0.2),
        ("-imfchan b", 0.75, 1.0),
        ("-imfchan m", 0.25, 0.4),
        ("-imfchan l", 0.75, 0.0722),
        ("-imfchan g -mm 0.5 2", 0.25, 0.9),
        ("-imfchan g -mm 1 -1", 0.25, 0.8),
    ] {
        let found = mapped(&folder, &format!("map_d {options} two.png")).opacity.at([u, 0.5]);
        assert!((found.mean() - expected).abs() < 1e-6, "{options}: {found:?}");
    }
    let Substance::Diffuse { albedo } =
        mapped(&folder, "map_Kd -mm 0 0.2 -clamp on two.png").substance
    else {
        panic!()
    };
    assert_eq!((albedo.at([0.25, 0.5]).r, texture(albedo).wrap), (0.2, [Wrap::Clamp; 2]));

    let mut options = rayshoal_formats::Options::default();
    options.filter = Some(Filter::Nearest);
    let scene = rayshoal_formats::load_with(folder.path("one.obj"), options).unwrap().description;
    let Substance::Diffuse { albedo } =
        &model_of(&scene.objects[0]).materials[0].1.substance.clone()
    else {
        panic!()
    };
    assert_eq!(albedo.at([0.45, 0.5]).r, 0.2);
}

#[test]
fn colours_may_be_xyz_or_spectral() {
    let folder = Folder::new();
    // The XYZ of sRGB's red, from the standard.
    let Substance::Diffuse { albedo } = mapped(&folder, "Kd xyz 0.4124 0.2126 0.0193").substance
    else {
        panic!()
    };
    let Color { r, g, b } = albedo.constant().unwrap();
    assert!(r > 0.999 && g < 1e-3 && b < 1e-3, "{albedo:?}");
    folder.write("a.mtl", "newmtl a\nKd 1 0 0\nKa spectral a.rfl\nTf spectral a.rfl 1");
    let (material, warnings) = used(&folder, "mtllib a.mtl\nusemtl a");
    assert_same(&material.substance, &diffuse([1.0, 0.0, 0.0]));
    assert!(warnings.len() == 1 && warnings[0].contains("`Tf spectral`"), "{warnings:?}");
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
