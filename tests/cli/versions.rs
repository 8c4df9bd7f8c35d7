//! Files of the first release, which must go on opening, and files that are damaged.

use rayshoal::film::Record;

use crate::harness::{Folder, assert_has, assert_same};

/// Never make these files again: they stand for those that users have.
const VERSION_1: &[u8] = include_bytes!("version-1.exr");
/// Part 1/2 of [`EXAMPLE`], stopped after one sample.
const VERSION_1_EXAMPLE: &[u8] = include_bytes!("version-1-example.exr");
const EXAMPLE: &str = "--example --size 16x9 -s 8 --orbit 20,5";
const VERSION_1_SCENE: &str =
    "Scene(image: (width: 20, height: 2, samples: 8), sky: Color(1, 0.5, 0.25), objects: [])";

#[test]
fn a_version_1_checkpoint_still_resumes() {
    let folder = Folder::new();
    folder.write("sky.ron", VERSION_1_SCENE);
    folder.write("sky.checkpoint.exr", VERSION_1);
    let stats = folder.ok("render sky.ron -o sky.exr --resume --stats").stats();
    assert_eq!(stats["paths"], 20 * 2 * 7);
    assert_eq!(folder.image("sky.exr").pixels, [[1.0, 0.5, 0.25, 1.0]; 40]);
}

#[test]
fn a_part_of_the_first_release_resumes_and_merges_with_a_warning() {
    let warning = concat!(
        "warning: this blends the samples of rayshoal 0.1.0 and ",
        env!("CARGO_PKG_VERSION")
    );
    let folder = Folder::new();
    let versions = |name| Vec::from_iter(Record::read(&folder.path(name)).unwrap().versions);
    folder.write("1.checkpoint.exr", VERSION_1_EXAMPLE);
    assert!(!folder.ok("merge 1.checkpoint.exr --partial -o old.exr").err.contains("blends"));
    assert_eq!(versions("old.exr"), ["0.1.0"]);
    assert_eq!(folder.ok(&format!("render {EXAMPLE} --part 2/2 -o 2.exr -q")).err, "");
    assert_eq!(versions("2.exr"), [env!("CARGO_PKG_VERSION")]);
    for parts in ["1.checkpoint.exr 2.exr", "2.exr 1.checkpoint.exr"] {
        assert_has(&folder.ok(&format!("merge {parts} --partial -o a.exr")).err, warning);
    }
    let (mut mean, new) = (folder.image("old.exr"), folder.image("2.exr"));
    for (old, new) in mean.pixels.as_flattened_mut().iter_mut().zip(new.pixels.as_flattened()) {
        *old = (*old + 4.0 * new) / 5.0;
    }
    assert_same(&folder.image("a.exr"), &mean);

    let resumed = folder.ok(&format!("render {EXAMPLE} --part 1/2 -o 1.exr --resume --stats"));
    assert_has(&resumed.err, warning);
    assert_eq!(resumed.stats()["paths"], 16 * 9 * 3);
    assert_eq!(versions("1.exr"), ["0.1.0", env!("CARGO_PKG_VERSION")]);
    assert_has(&folder.ok("merge 1.exr 2.exr -o a.exr").err, warning);
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused() {
    let folder = Folder::new();
    folder.write("sky.ron", VERSION_1_SCENE);
    let edited = |old: &[u8], new: &[u8]| {
        let at = VERSION_1.windows(old.len()).position(|bytes| bytes == old).unwrap();
        [&VERSION_1[..at], new, &VERSION_1[at + old.len()..]].concat()
    };
    let version = |digit: &[u8]| [b"version\0string\0\x01\0\0\0", digit].concat();
    folder.paint("plain.exr", [1.0; 3]);
    for (bytes, words) in [
        (edited(&version(b"1"), &version(b"2")), "its format is version 2"),
        (edited(b"2*1", b"9*1"), "tileSamples is missing or damaged"),
        (edited(&0.25_f32.to_le_bytes(), &f32::NAN.to_le_bytes()), "not a number"),
        (VERSION_1[..VERSION_1.len() - 9].to_vec(), "cannot read sky.checkpoint.exr"),
        (Vec::new(), "cannot read sky.checkpoint.exr"),
        (folder.bytes("plain.exr"), "it is no checkpoint"),
    ] {
        folder.write("sky.checkpoint.exr", bytes);
        folder.refuses(1, "render sky.ron --resume", words);
    }
    folder.refuses(1, "render sky.ron", "--restart");
}
