//! The window, on an X server of the test's own.

use std::fs::File;
use std::io::{BufRead, BufReader};

use crate::harness::{Folder, assert_has};
use crate::running::{Running, SIGTERM, wait_until};

#[test]
fn with_no_display_it_says_so_and_renders_on() {
    let folder = Folder::new();
    assert_has(&folder.ok("render scene.ron --preview").err, "warning: there is no display");
    assert_eq!(folder.image("scene.png").width, 41);
}

/// Red, green and blue in the middle of the screen, from the XWD file that Xvfb draws into.
fn middle_of_screen(folder: &Folder) -> [u8; 3] {
    let file = folder.bytes("Xvfb_screen0");
    let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
    let (width, height) = (field(4), field(5));
    let row_bytes = field(12);
    // After the header and the colour map.
    let first_pixel = field(0) + 12 * field(19);
    let pixel = &file[first_pixel + height / 2 * row_bytes + width / 2 * 4..];
    [pixel[2], pixel[1], pixel[0]]
}

#[test]
#[ignore = "needs Xvfb, libX11 and libXcursor"]
fn the_window_follows_the_scene_file_and_outlives_a_mistake() {
    let folder = Folder::new();
    let options = "-displayfd 1 -screen 0 160x120x24 -fbdir . -nolisten tcp -nocursor";
    let mut server = Running::start(folder.program("Xvfb").args(options.split(' ')));
    let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let save = |sky: &str, samples: u32| {
        let image = format!("image: (width: 160, height: 120, samples: {samples})");
        folder.write("sky.ron", format!("Scene({image}, sky: Color({sky}), objects: [])"));
    };
    let log = || String::from_utf8(folder.bytes("log")).unwrap();
    save("1, 0, 0", 1_000_000_000);
    let mut command = folder.command("render sky.ron --preview --threads 1");
    command.env("DISPLAY", format!(":{display}")).stderr(File::create(folder.path("log")).unwrap());
    let render = Running::start(&mut command);
    wait_until(|| middle_of_screen(&folder) == [255, 0, 0]);

    save("0, 1, 0", 4);
    wait_until(|| middle_of_screen(&folder) == [0, 255, 0] && log().contains("Waiting"));
    assert_eq!(folder.levels("sky.png")[0], [0, 255, 0, 255]);

    save("0, 0, oops", 4);
    wait_until(|| log().contains("error: sky.ron:1:"));
    assert_eq!(middle_of_screen(&folder), [0, 255, 0]);

    save("0, 0, 1", 1_000_000_000);
    wait_until(|| middle_of_screen(&folder) == [0, 0, 255]);
    render.end_by(SIGTERM);
    assert_eq!(folder.levels("sky.png")[0], [0, 0, 255, 255]);
    // So that it removes its socket.
    server.signal(SIGTERM);
    server.0.wait().unwrap();
}
