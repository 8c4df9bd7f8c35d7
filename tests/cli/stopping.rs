//! Signals and full disks, which must lose nothing.

use std::fs;
use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::time::Duration;

use libc::{SIGALRM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};
use rayshoal::film::{Record, Render};

use crate::harness::{Folder, PIXELS, assert_has, assert_same, exits};
use crate::running::{Running, SIGINT, SIGKILL, SIGTERM, wait_until};

const ENDLESS: &str = "render scene.ron -s 1000000000 -o a.exr -o a.png";

/// Goes on a little from the file that has come furthest, which must give an unbroken render.
fn assert_resumes(folder: &Folder) {
    let read = |name| {
        let mut saved = Render::new(Record::read(&folder.path(name)).unwrap()).unwrap();
        saved.add_file(&folder.path(name)).unwrap();
        saved
    };
    let mut saved = read("a.checkpoint.exr");
    if folder.has("a.exr") {
        saved = std::cmp::max_by_key(saved, read("a.exr"), |it| it.film.total_samples());
    }
    let samples = saved.film.samples().end() + 3;
    let resumed = folder.ok(&format!("render scene.ron -s {samples} -o a.exr --resume --stats"));
    let remaining = PIXELS * u64::from(samples) - saved.film.total_samples();
    assert_eq!(resumed.stats()["paths"], remaining);
    assert_same(&folder.image("a.exr"), &folder.render(&format!("scene.ron -s {samples}")));
}

#[test]
fn a_signal_writes_the_picture_so_far_and_a_checkpoint() {
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU] {
        // A command inherits what its caller ignores, as under `nohup`. Not so what it handles.
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
        let (folder, line) = (Folder::new(), format!("{ENDLESS} --save-every 600"));
        let render = Running::start(&mut folder.command_after("ulimit -c 0", &line));
        wait_until(|| folder.has("a.png"));
        assert_has(&render.end_by(signal), "Stopped early by SIG");
        let picture = folder.image("a.exr");
        assert_eq!(picture, folder.image("a.checkpoint.exr"));
        assert_eq!(picture.pixel(0, 0), [0.25, 0.25, 0.25, 1.0]);
        assert!(picture.difference(&folder.render("scene.ron -s 600")).unwrap().rmse < 0.01);
        assert_resumes(&folder);
    }
}

#[test]
fn a_render_under_nohup_outlives_its_terminal() {
    let (folder, line) = (Folder::new(), format!("{ENDLESS} --save-every 600"));
    let render = Running::start(&mut folder.command_after("trap '' HUP", &line));
    wait_until(|| folder.has("a.png"));
    render.signal(SIGHUP);
    assert_has(&render.end_by(SIGTERM), "Stopped early by SIGTERM");
}

#[test]
fn a_second_signal_forces_the_exit_unless_it_comes_by_itself() {
    // The summary cannot be printed to a full socket, so this render never ends of its own accord.
    let (_reader, mut full) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    while full.write(b".").is_ok() {}
    full.set_nonblocking(false).unwrap();

    let folder = Folder::new();
    let mut command = folder.command(&format!("{ENDLESS} --save-every 600"));
    let render = Running::start(command.stderr(OwnedFd::from(full)));
    wait_until(|| folder.has("a.png"));
    render.signal(SIGTERM);
    wait_until(|| folder.has("a.checkpoint.exr"));
    for signal in [SIGXCPU, SIGHUP, SIGINT] {
        // Signals that come together count as one.
        std::thread::sleep(Duration::from_millis(150));
        render.signal(signal);
    }
    assert_eq!(render.wait().0.signal(), Some(SIGINT));
}

#[test]
fn samples_are_rescued_when_their_folder_is_gone() {
    // With the output's folder current, the next place is the home folder, or else the temporary.
    for (setup, flags, place) in [
        ("true", "scene.ron -o out/a.png", ""),
        ("true", "scene.ron -o out/a.png --no-checkpoint", ""),
        ("mkdir home tmp; cd out", "../scene.ron -o a.png", "home/"),
        ("mkdir tmp; cd out", "../scene.ron -o a.png", "tmp/"),
    ] {
        let folder = Folder::new();
        fs::create_dir(folder.path("out")).unwrap();
        let line = format!("render {flags} -s 1000000000 --save-every 600");
        let render = Running::start(&mut folder.command_after(setup, &line));
        wait_until(|| folder.has("out/a.png"));
        // The render may be writing into it.
        wait_until(|| fs::remove_dir_all(folder.path("out")).is_ok());
        render.signal(SIGTERM);
        let (status, said) = render.wait();
        let rescued = format!("{place}a.rescued-1.exr");
        assert_eq!(status.code(), Some(1), "{said}");
        assert_has(&said, &format!("{rescued}: `--resume --checkpoint "));
        fs::rename(folder.path(&rescued), folder.path("a.checkpoint.exr")).unwrap();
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
        std::thread::sleep(Duration::from_millis(delay));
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
    let files = || fs::read_dir(folder.path("")).unwrap().count();
    let before = (contents(), files());
    // Writes fail after one block, as they do when a disk fills.
    let line = "render scene.ron --resume -o a.exr -o a.png --checkpoint-every 1ns --time 1h";
    let said = exits(1, &mut folder.command_after("ulimit -f 1", line)).err;
    for words in ["the render goes on", "error: cannot write a.exr", "error: cannot write a.png"] {
        assert_has(&said, words);
    }
    assert_has(&said, "The samples are lost");
    let said = exits(1, &mut folder.command_after("ulimit -f 1", "merge a.exr --partial -o b.exr"));
    assert_has(&said.err, "cannot write b.exr: File too large");
    assert!(before == (contents(), files()));
    assert_resumes(&folder);
}
