//! Going on from a checkpoint, and refusing to.

use rayshoal::film::Record;

use crate::harness::{Folder, PIXELS, SCENE, assert_has, assert_same, exits};

#[test]
fn a_finished_render_goes_on_to_more_samples() {
    let folder = Folder::new();
    for (flags, store) in [("", "-o a.exr"), ("--transparent", "-o b.png --checkpoint c.exr")] {
        folder.ok(&format!("render scene.ron {flags} {store} -s 5"));
        let resume = format!("render scene.ron {flags} {store} -o d.exr -s 300 --resume --stats");
        assert_eq!(folder.ok(&resume).stats()["paths"], PIXELS * 295);
        assert_same(&folder.image("d.exr"), &folder.render(&format!("scene.ron {flags} -s 300")));
    }
}

#[test]
fn time_alone_lifts_the_limit_on_samples_and_leaves_no_pixel_empty() {
    let folder = Folder::new();
    let stats = folder.ok("render scene.ron --time 1ns --size 200x100 --stats").stats();
    assert_eq!((&stats["samples"], &stats["finished"]), (&1.into(), &true.into()));
    let checkpoint = folder.image("scene.checkpoint.exr");
    assert_same(&checkpoint, &folder.render("scene.ron --size 200x100 -s 1"));
    let record = Record::read(&folder.path("scene.checkpoint.exr")).unwrap();
    assert_eq!(record.samples, None);
    // Whichever limit comes first.
    assert_eq!(folder.ok("render scene.ron --time 1000y -s 3 --stats").stats()["samples"], 3);
}

#[test]
fn constant_checkpoints_do_not_stall_a_guided_render() {
    let folder = Folder::new();
    // Guiding starts at 128 samples here. The time only ends a render that stalls.
    let paused = folder.render("scene.ron -s 256 --checkpoint-every 1ns --time 2m");
    assert_same(&paused, &folder.render("scene.ron -s 256"));
}

#[test]
fn a_plain_rerun_spares_an_unfinished_checkpoint() {
    let folder = Folder::new();
    let stop_early = || folder.ok("render scene.ron -s 40 --time 1ns -o a.exr");
    assert_has(&stop_early().err, "--resume to go on from a.checkpoint.exr");
    let before = folder.bytes("a.checkpoint.exr");
    folder.refuses(1, "render scene.ron -o a.exr", "a.checkpoint.exr holds an unfinished render");
    folder.ok("render scene.ron -o a.exr --no-checkpoint");
    assert!(before == folder.bytes("a.checkpoint.exr"));

    // It remembers what was asked of it. In the end the output is all that is needed.
    assert_eq!(folder.ok("render scene.ron -o a.exr --resume --stats").stats()["samples"], 40);
    assert!(!folder.has("a.checkpoint.exr"));
    stop_early();
    let restarted = folder.ok("render scene.ron -o a.exr --restart --stats");
    assert_eq!(restarted.stats()["paths"], PIXELS * 16);
}

#[test]
fn a_change_is_refused_with_its_reason() {
    let folder = Folder::new();
    folder.ok("render scene.ron -o a.exr");
    let resume = "render scene.ron -o a.exr --resume";
    for (flags, reason) in [
        ("--size 40x25", "size: 41x25, against 40x25"),
        ("--seed 1", "seed: 0, against 1"),
        ("--orbit 1", "camera: "),
        ("--max-bounces 3", "integrator: path, against path --max-bounces 3"),
        ("--sampler independent", "sampler: "),
        ("--sky 1", "--sky: none, against 1,1,1"),
        ("--transparent", "transparent: "),
        ("--part 1/2", "parts: 1, against 2"),
    ] {
        folder.refuses(1, &format!("{resume} {flags}"), reason);
    }
    folder.ok(&format!("{resume} --exposure 1 --threads 1"));
    folder.write("scene.ron", SCENE.replace("0.8", "0.7"));
    folder.refuses(1, resume, "the scene file's contents");

    folder.write("ball.pov", "sphere { <0, 0, 5>, 1 }");
    folder.ok("render ball.pov --size 8x8 -s 4 -o ball.exr");
    folder.refuses(1, "render ball.pov --size 8x8 -s 9 -o ball.exr --resume", "on a grid: 4");
}

#[test]
fn a_render_may_move_but_its_textures_may_not_change() {
    let (here, there) = (Folder::new(), Folder::new());
    for folder in [&here, &there] {
        folder.write("model.mtl", "newmtl wood\nmap_Kd 木 é.png\n");
        folder.paint("木 é.png", [0.5; 3]);
    }
    here.ok("render model.obj --size 8x8 -s 2 -o a.exr");
    let mut moved = here.command("render --size 8x8 -s 4 -o a.exr --resume");
    assert_has(&exits(0, moved.arg(there.path("model.obj"))).err, "Resuming");
    here.paint("木 é.png", [0.4; 3]);
    here.refuses(1, "render model.obj --size 8x8 -o a.exr --resume", "木 é.png's contents");
}

/// Never make this file again: it stands for those that users have.
const VERSION_1: &[u8] = include_bytes!("version-1.exr");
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
