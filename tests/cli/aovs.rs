//! Aovs, and the denoiser that reads them.

use std::collections::BTreeMap;

use crate::harness::{Folder, MIDDLE, assert_has, assert_same, exits};

/// Every channel of an EXR.
fn channels(folder: &Folder, name: &str) -> BTreeMap<String, Vec<f32>> {
    let image = exr::prelude::read_first_flat_layer_from_file(folder.path(name)).unwrap();
    let list = image.layer_data.channel_data.list.into_iter();
    list.map(|it| (it.name.to_string(), it.sample_data.values_as_f32().collect())).collect()
}

#[test]
fn aovs_lie_beside_the_raw_picture_and_survive_a_merge() {
    let folder = Folder::new();
    folder.ok("render scene.ron --layers");
    assert_same(&folder.image("scene.exr"), &folder.render("scene.ron"));
    assert!(channels(&folder, "rendered.exr").keys().eq(["B", "G", "R"]));

    let mut aovs = channels(&folder, "scene.exr");
    aovs.retain(|name, _| name.contains('.'));
    let expected = [
        ("albedo.B", 0.1),
        ("albedo.G", 0.2),
        ("albedo.R", 0.8),
        ("depth.Z", 4.0),
        ("normal.X", 0.0),
        ("normal.Y", 0.0),
        ("normal.Z", 1.0),
    ];
    assert!(aovs.keys().eq(expected.map(|(name, _)| name)));
    for (name, value) in expected {
        assert!((aovs[name][MIDDLE] - value).abs() < 0.01, "{name}");
    }

    folder.ok("render scene.ron --part 1/2 -o 1.exr");
    folder.ok("render scene.ron --part 2/2 -o 2.exr --layers");
    folder.ok("merge 1.exr 2.exr -o merged.exr");
    let merged = channels(&folder, "merged.exr");
    assert!(aovs.iter().all(|(name, values)| merged[name] == *values));
}

#[test]
fn a_missing_denoiser_is_explained_before_rendering() {
    let folder = Folder::new();
    let mut command = folder.command("render scene.ron --denoise");
    let said = exits(1, command.env("RAYSHOAL_OIDN", folder.path("nowhere")));
    assert_has(&said.err, "conda install -c conda-forge openimagedenoise");
    assert!(!folder.has("scene.png"));
}

#[test]
#[ignore = "needs Open Image Denoise 2, where RAYSHOAL_OIDN says"]
fn denoising_cleans_the_png_and_leaves_the_exr_raw() {
    let folder = Folder::new();
    let scene = "scene.ron --size 96x64";
    folder.ok(&format!("render {scene} -s 1024 -o truth.png"));
    folder.ok(&format!("render {scene} -s 4 -o raw.png -o raw.exr"));
    folder.ok(&format!("render {scene} -s 4 -o clean.png -o clean.exr --denoise"));
    folder.ok(&format!("render {scene} -s 4 -o part.exr --part 1/1 --layers"));
    folder.ok("merge part.exr -o merged.png --denoise");
    let error = |name| folder.image(name).difference(&folder.image("truth.png")).unwrap().rmse;
    for name in ["clean.png", "merged.png"] {
        assert!(error(name) < 0.6 * error("raw.png"), "{} of {}", error(name), error("raw.png"));
    }
    assert_eq!(folder.image("clean.exr"), folder.image("raw.exr"));
    assert!(channels(&folder, "clean.exr").contains_key("denoised.R"));
    folder.refuses(1, "merge raw.exr -o a.png --denoise", "needs a part with --layers");
}
