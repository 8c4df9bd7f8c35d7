//! Signals and full disks, which must lose nothing.

use rayshoal::film::{Record, Render};

use crate::harness::{Folder, PIXELS, RAYSHOAL, assert_has, assert_same, exits};
use crate::running::{Running, SIGINT, SIGKILL, SIGTERM, wait_until};

const ENDLESS: &str = "render scene.ron -s 1000000000 -o a.exr -o a.png";

/// Goes on a little from the checkpoint, which must give the picture of an unbroken render.
fn assert_resumes(folder: &Folder) {
    let path = folder.path("a.checkpoint.exr");
    let mut saved = Render::new(Record::read(&path).unwrap()).unwrap();
    saved.add_file(&path).unwrap();
    let samples = saved.film.samples().end() + 3;
    let resumed = folder.ok(&format!("render scene.ron -s {samples} -o a.exr --resume --stats"));
    let remaining = PIXELS * u64::from(samples) - saved.film.total_samples();
    assert_eq!(resumed.stats()["paths"], remaining);
    assert_same(&folder.image("a.exr"), &folder.render(&format!("scene.ron -s {samples}")));
}

#[test]
fn a_signal_writes_the_picture_so_far_and_a_checkpoint() {
    for signal in [SIGINT, SIGTERM] {
        let folder = Folder::new();
        let render = Running::start(&mut folder.command(&format!("{ENDLESS} --save-every 600")));
        wait_until(|| folder.has("a.png"));
        assert_has(&render.end_by(signal), "Stopped early");
        let picture = folder.image("a.exr");
        assert_eq!(picture, folder.image("a.checkpoint.exr"));
        assert_eq!(picture.pixel(0, 0), [0.25, 0.25, 0.25, 1.0]);
        assert!(picture.difference(&folder.render("scene.ron -s 600")).unwrap().rmse < 0.01);
        assert_resumes(&folder);
    }
}

#[test]
fn a_kill_amid_constant_writing_leaves_whole_files() {
    for delay in 0..8 {
        let folder = Folder::new();
        let line = format!("{ENDLESS} --save-every 1 --checkpoint-every 1ns");
        let render = Running::start(&mut folder.command(&line));
        wait_until(|| folder.has("a.png") && folder.has("a.checkpoint.exr"));
        std::thread::sleep(std::time::Duration::from_millis(delay));
        render.end_by(SIGKILL);
        assert_eq!((folder.image("a.png").width, folder.image("a.exr").width), (41, 41));
        assert_resumes(&folder);
    }
}

#[test]
fn a_full_disk_leaves_the_last_good_files() {
    let folder = Folder::new();
    folder.ok("render scene.ron -s 8 --time 1ns -o a.exr -o a.png");
    let contents = || ["a.png", "a.exr", "a.checkpoint.exr"].map(|name| folder.bytes(name));
    let files = || std::fs::read_dir(folder.path("")).unwrap().count();
    let before = (contents(), files());
    // Writes fail after one block, as they do when a disk fills.
    let limit = r#"trap "" XFSZ; ulimit -f 1; exec "$0" "$@""#;
    let line = "render scene.ron --resume -o a.exr -o a.png --checkpoint-every 1ns --time 1h";
    let mut cramped = folder.program("sh");
    cramped.args(["-c", limit, RAYSHOAL]).args(line.split(' '));
    let said = exits(1, &mut cramped);
    for words in ["the render goes on", "error: cannot write a.exr", "error: cannot write a.png"] {
        assert_has(&said.err, words);
    }
    assert!(before == (contents(), files()));
    assert_resumes(&folder);
}
