//! What any command should do: help, exit codes, pipes, and care for the user's files.

use crate::harness::{Folder, PIXELS, SCENE, assert_has, exits};

#[test]
fn help_has_examples_and_completions_have_the_flags() {
    let folder = Folder::new();
    for command in ["", "render", "new", "check", "merge", "diff", "completions"] {
        assert_has(&folder.ok(&format!("{command} --help")).out, "Example");
    }
    assert_has(&folder.ok("--version").out, env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&folder.ok(&format!("completions {shell}")).out, "save-every");
    }
}

#[test]
fn a_render_in_a_pipe_says_one_plain_line_or_nothing() {
    let folder = Folder::new();
    let said = folder.ok("render scene.ron");
    assert!(said.err.starts_with("scene.png: 41x25, 16 samples, "), "{}", said.err);
    assert!(said.out.is_empty() && !said.err.trim_end().contains(char::is_control));
    assert_eq!(folder.image("scene.png").width, 41);
    assert!(!folder.has("scene.checkpoint.exr"));
    assert_eq!(folder.ok("render scene.ron --quiet").err, "");
}

#[test]
fn statistics_are_json() {
    let stats = Folder::new().ok("render scene.ron --stats --threads 3 --simd baseline").stats();
    assert_eq!(stats["paths"], PIXELS * 16);
    assert_eq!((&stats["threads"], &stats["simd"]), (&3.into(), &"baseline".into()));
    assert!(stats["rays"].as_u64() > stats["paths"].as_u64());
}

#[test]
fn no_color_wins() {
    let folder = Folder::new();
    let mut command = folder.command("render missing.ron");
    assert_has(&exits(1, command.env("CLICOLOR_FORCE", "1")).err, "\x1b[");
    assert!(exits(1, command.env("NO_COLOR", "1")).err.starts_with("error: cannot read"));
}

#[cfg(unix)]
#[test]
fn no_escape_code_of_the_user_reaches_the_terminal() {
    // A window title, a colour, the 8-bit form of another, and a backspace.
    let evil = "\x1b]0;x\x07\x1b[35m\u{9b}2J\x08";
    let folder = Folder::new();
    let model = format!("mtllib {evil}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl {evil}\nf 1 2 3\n");
    folder.write(&format!("{evil}.obj"), format!("{model}usemtl no{evil}\nf 3 2 1\n"));
    folder.write(&format!("{evil}.mtl"), format!("newmtl {evil}\nKe 1 1 1\nmap_Kd {evil}.jpg"));
    folder.write(&format!("{evil}.ron"), format!("Scene({evil})"));
    for (code, line) in [
        (0, "check @.obj"),
        (1, "check @.ron"),
        (0, "new new@.ron"),
        (0, "render @.obj --size 8x8 -s 9 --time 1ns -o @.exr"),
        (1, "render @.obj --size 8x8 -o @.exr"),
        (1, "render @.obj --size 9x9 -o @.exr --resume"),
        (0, "merge @.exr --partial -o @.png"),
        (1, "merge @.exr @.exr -o a.png"),
        (1, "diff @.png wood.png"),
        (1, "diff @.gif wood.png"),
        (2, "render --size @"),
        (2, "merge --@"),
    ] {
        // Colours are on, as on a terminal.
        let said = exits(code, folder.command(&line.replace('@', evil)).env("CLICOLOR_FORCE", "1"));
        let own_colours = ["\x1b[0m", "\x1b[1m", "\x1b[31m", "\x1b[33m", "\n"];
        let text = own_colours.iter().fold(said.out + &said.err, |text, it| text.replace(it, ""));
        assert!(!text.is_empty() && !text.contains(char::is_control), "{line}: {text:?}");
    }
}

#[test]
fn closed_pipes_are_no_failure() {
    let folder = Folder::new();
    for line in ["completions zsh", "check scene.ron", "render scene.ron --stats", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        exits(0, folder.command(line).stdout(writer.try_clone().unwrap()).stderr(writer));
    }
    assert!(folder.has("scene.png"));
}

#[test]
fn bad_flags_exit_with_2_and_bad_input_with_1() {
    let folder = Folder::new();
    for (code, flags, words) in [
        (2, "--size 100000x100000", "16384x8192"),
        (2, "--size 64", "such as 1280x720"),
        (2, "--samples 0", "--samples"),
        (2, "--threads 0", "--threads"),
        (2, "--part 3/2", "K from 1 to N"),
        (2, "--time soon", "90s, 5m"),
        (2, "--time 0", "above 0"),
        (2, "--exposure nan", "--exposure"),
        (2, "--simd mmx", "baseline"),
        (2, "--resume --restart", "cannot be used with"),
        (1, "--fov 180", "camera.fov"),
        (1, "--eye 0,1,0 --orbit 10", "camera.look_at"),
        (1, "--eye nan,0,0", "camera.eye"),
        (1, "--sky=-1", "sky"),
        (1, "--sky nowhere.exr", "cannot read nowhere.exr"),
        (1, "--gather 4", "--integrator whitted"),
        (1, "--up z", "for a bare model"),
        (1, "--pixel 41,0", "outside a picture of 41x25"),
        (1, "--part 1/17", "16 samples cannot be shared"),
        (1, "--layers -o a.png", "ends in .exr"),
        (1, "-o a.exr --checkpoint ./a.exr", "both an output and the checkpoint"),
    ] {
        folder.refuses(code, &format!("render scene.ron {flags}"), words);
    }
    folder.write(
        "scene.ron",
        SCENE.replace("radius: 1), material: \"lamp", "radios: 1), material: \"lamp"),
    );
    folder.refuses(1, "render scene.ron", "scene.ron:9:");
    folder.refuses(1, "check scene.ron", "did you mean `radius`");
}

#[test]
fn outputs_are_checked_before_the_scene_is_read() {
    let folder = Folder::new();
    folder.refuses(1, "render missing.ron -o nowhere/a.png", "its folder does not exist");
    folder.refuses(1, "render missing.ron -o a.tiff", "must end in .png or .exr");
}

#[test]
fn no_output_overwrites_an_input() {
    let folder = Folder::new();
    folder.paint("sky.exr", [1.0; 3]);
    folder.ok("render scene.ron --part 1/1 -o part.exr");
    std::fs::hard_link(folder.path("wood.png"), folder.path("link.png")).unwrap();
    let contents = || ["wood.png", "sky.exr", "part.exr", "scene.ron"].map(|it| folder.bytes(it));
    let before = contents();
    for line in [
        "render model.obj -o ./wood.png",
        "render model.obj -o link.png",
        "render scene.ron --sky sky.exr -o sky.exr",
        "render scene.ron --sky sky.exr --checkpoint sky.exr --restart",
        "merge part.exr -o part.exr",
        "diff wood.png sky.exr --heat-map sky.exr",
    ] {
        folder.refuses(1, line, "would overwrite the input");
    }
    folder.refuses(1, "new scene.ron", "exists already");
    assert!(before == contents());
}

#[test]
fn diff_prints_the_error_and_paints_where_it_is() {
    let folder = Folder::new();
    folder.paint("a.exr", [0.5; 3]);
    let mut image = folder.image("a.exr");
    image.pixels[1] = [1.5, 1.5, 1.5, 1.0];
    image.pixels[2] = [1.0, 1.0, 1.0, 1.0];
    image.save(&folder.path("b.exr"), Default::default(), false).unwrap();
    // The root of (1 + 1/4) / 8.
    assert_has(&folder.ok("diff b.exr a.exr --heat-map heat.png").out, "rmse          3.9528e-1");
    let heat = folder.levels("heat.png");
    assert_eq!(heat[..2], [[0, 0, 0, 255], [255; 4]]);
    assert!(matches!(heat[2], [255, 127 | 128, 0, 255]));
    folder.ok("render scene.ron");
    folder.refuses(1, "diff a.exr scene.png", "a.exr is 4x2, and scene.png is 41x25");
}
