//! The flags for bare models, and pictures that do not fit in memory.

use rayshoal::film::Image;

use crate::harness::Folder;

const VIEW: &str = "--size 9x9 --spp 1 --integrator normals";

fn middle(image: &Image) -> [f32; 4] {
    image.pixel(4, 4)
}

#[test]
fn up_takes_a_negative_axis() {
    let folder = Folder::new();
    // The square faces +z, so with -z up it faces down.
    assert!(middle(&folder.render(&format!("model.obj {VIEW} --up -z")))[1] < 1e-6);
    folder.ok("new made.ron --from model.obj --up -z");
    assert!(middle(&folder.render(&format!("made.ron {VIEW}")))[1] < 1e-6);
}

#[test]
fn a_crease_angle_rounds_a_bare_model() {
    let folder = Folder::new();
    folder.write("ridge.obj", "v 0 -1 1\nv 0 1 1\nv -1 0 0\nv 1 0 0\nf 1 2 3\nf 2 1 4");
    let near_ridge = format!("ridge.obj {VIEW} --eye 0.1,0,5 --look-at 0.1,0,0");
    let x = |flag| 2.0 * middle(&folder.render(&format!("{near_ridge} {flag}")))[0] - 1.0;
    assert!((x("") - 0.707).abs() < 1e-3 && (x("--crease 90") - 0.073).abs() < 1e-3);
    folder.refuses(2, "render ridge.obj --crease -1", "from 0");
    folder.refuses(1, "render scene.ron --crease 30", "--crease is for a bare model");
    folder.refuses(1, "render scene.ron --texture-filter nearest", "is for a bare model");
}

#[cfg(target_os = "linux")]
#[test]
fn a_texture_that_does_not_fit_in_memory_is_left_out() {
    use crate::harness::{RAYSHOAL, assert_has, exits};
    let folder = Folder::new();
    folder.write("wood.png", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8192 +X 16384\n");
    let mut command = folder.program("sh");
    command.args(["-c", r#"ulimit -v 1500000 && "$0" check model.obj"#, RAYSHOAL]);
    let said = exits(0, command.env("RAYON_NUM_THREADS", "2"));
    for words in ["wood.png", "16384x8192", "memory", "the texture is left out"] {
        assert_has(&said.err, words);
    }
}
