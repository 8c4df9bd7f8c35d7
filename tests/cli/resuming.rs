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
        ("--size 40x25", "the size changed from `41x25` to `40x25`"),
        ("--seed 1", "the seed changed from `0` to `1`"),
        ("--orbit 1", "the camera changed from `--eye 0,1,5 "),
        ("--max-bounces 3", "the integrator changed from `path` to `path --max-bounces 3`"),
        ("--sampler independent", "the sampler changed"),
        ("--sky 1", "--sky was left out, and is now `1,1,1`"),
        ("--sky wood.png", "wood.png is read now, and was not before"),
        ("--transparent", "the background changed from `opaque` to `transparent`"),
        ("--part 1/2", "the number of parts changed from `1` to `2`"),
    ] {
        folder.refuses(1, &format!("{resume} {flags}"), reason);
    }
    folder.ok(&format!("{resume} --exposure 1 --threads 1"));
    folder.write("scene.ron", SCENE.replace("0.8", "0.7"));
    folder.refuses(1, resume, "the scene file was edited or replaced");

    folder.write("ball.pov", "sphere { <0, 0, 5>, 1 }");
    folder.ok("render ball.pov --size 8x8 -s 4 -o ball.exr");
    folder.refuses(1, "render ball.pov --size 8x8 -s 9 -o ball.exr --resume", "4 spp on a grid");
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
    here.refuses(1, "render model.obj --size 8x8 -o a.exr --resume", "木 é.png was edited");
}

#[test]
fn a_kept_checkpoint_outlives_every_other_render() {
    let folder = Folder::new();
    folder.ok("render scene.ron -s 64 --time 1h");
    let kept = folder.bytes("scene.checkpoint.exr");
    // These need no checkpoint.
    for flags in ["--seed 1", "--seed 1 -o scene.exr", "-s 4", "-s 4 -o scene.exr"] {
        assert_eq!(folder.ok(&format!("render scene.ron -q {flags}")).err, "");
        assert!(folder.bytes("scene.checkpoint.exr") == kept, "{flags}");
    }
    // These do, and so does a draft of the same picture.
    for (number, flags) in (1..).zip([
        "--seed 1 --time 1ns",
        "-s 4 --time 1h",
        "--seed 1 --checkpoint-every 1ns",
        "--seed 1 --checkpoint scene.checkpoint.exr",
    ]) {
        folder.write("scene.checkpoint.exr", &kept);
        let name = format!("scene.checkpoint-{number}.exr");
        assert_has(
            &folder.ok(&format!("render scene.ron {flags}")).err,
            &format!("kept as {name}"),
        );
        assert!(folder.bytes(&name) == kept && folder.bytes("scene.checkpoint.exr") != kept);
    }
    let resume = "render scene.ron --resume --checkpoint scene.checkpoint-1.exr -s 65 --stats";
    assert_eq!(folder.ok(resume).stats()["paths"], PIXELS);

    for flags in ["--seed 1 -s 32", "--seed 2 -s 4 --restart"] {
        folder.ok(&format!("render scene.ron --time 1h {flags}"));
        assert!(!folder.has("scene.checkpoint-5.exr"), "{flags}");
    }
}

#[test]
fn resuming_takes_the_file_with_the_most_samples_of_the_picture() {
    // What left the checkpoint, what wrote the last output, and the samples had and still to come.
    for (stale, better, had, goal) in [
        ("-s 40 --time 1ns", "-s 100", 100, 100),
        ("-s 40 --time 1ns", "-s 30", 30, 40),
        ("-s 8", "-s 20", 20, 20),
        ("-s 50 --seed 1", "-s 20", 20, 20),
        ("-s 50", "-s 20", 50, 50),
    ] {
        let folder = Folder::new();
        folder.ok(&format!("render scene.ron -o a.exr --checkpoint a.checkpoint.exr {stale}"));
        folder.ok(&format!("render scene.ron -o b.exr {better}"));
        let stats = folder.ok("render scene.ron -o a.exr -o b.exr --resume --stats").stats();
        assert_eq!(stats["paths"], PIXELS * (goal - had), "{stale} and {better}");
        assert_same(&folder.image("b.exr"), &folder.render(&format!("scene.ron -s {goal}")));
        assert_eq!(folder.has("a.checkpoint.exr"), stale.contains("--seed"));
    }
}
