//! Splitting a render into parts, and merging them.

use crate::harness::{Folder, assert_has, assert_same};

/// With `1.exr`, `2.exr` and `3.exr`.
fn in_parts(flags: &str) -> Folder {
    let folder = Folder::new();
    for part in 1..=3 {
        folder.ok(&format!("render scene.ron {flags} --part {part}/3 -o {part}.exr"));
    }
    folder
}

#[test]
fn parts_sum_to_the_picture_of_one_machine() {
    for flags in ["--exposure 1 --tonemap filmic", "--transparent", "--integrator normals -s 4"] {
        let folder = in_parts(flags);
        folder.ok("merge 3.exr 1.exr 2.exr -o merged.exr -o merged.png");
        folder.ok(&format!("render scene.ron {flags} -o whole.exr -o whole.png"));
        assert_same(&folder.image("merged.exr"), &folder.image("whole.exr"));
        let difference = folder.image("merged.png").difference(&folder.image("whole.png"));
        assert!(difference.unwrap().rmse < 1e-3);
    }
}

#[test]
fn a_merged_picture_can_be_resumed_unless_it_has_gaps() {
    let folder = in_parts("");
    folder.ok("merge 1.exr 2.exr 3.exr -o a.exr");
    folder.ok("render scene.ron -o a.exr --resume -s 20");
    assert_same(&folder.image("a.exr"), &folder.render("scene.ron -s 20"));

    assert_has(
        &folder.ok("merge 1.exr 2.exr -o a.exr --partial").err,
        "warning: missing parts: 3/3",
    );
    assert_same(&folder.image("a.exr"), &folder.render("scene.ron -s 10"));
    folder.refuses(1, "render scene.ron -o a.exr --resume", "incomplete parts");
}

#[test]
fn wrong_parts_are_refused() {
    let folder = in_parts("");
    folder.ok("render scene.ron --part 3/3 --seed 1 -o seed.exr");
    folder.ok("render scene.ron --part 3/3 -s 32 -o more.exr");
    folder.ok("render scene.ron --part 3/3 --time 1ns -o early.exr");
    folder.ok("render model.obj --part 3/3 -s 16 --size 41x25 -o model.exr");
    folder.write("copy.exr", folder.bytes("2.exr"));
    for (third, words) in [
        ("", "missing parts: 3/3"),
        ("copy.exr", "part 2/3 is given twice: as 2.exr and as copy.exr"),
        ("seed.exr", "seed: 0, against 1"),
        ("more.exr", "samples over all parts: 16, against 32"),
        ("model.exr", "1.exr and model.exr are parts of different renders"),
        ("early.exr", "unfinished parts: early.exr"),
        ("wood.png", "cannot read wood.png"),
    ] {
        folder.refuses(1, &format!("merge 1.exr 2.exr {third} -o a.png"), words);
    }
    assert!(!folder.has("a.png"));
    folder.refuses(1, "render scene.ron --part 1/3 -o 2.exr --resume", "part: 2/3, against 1/3");
}

/// The script alone, with the variable that Slurm would set. `cargo xtask slurm` has a real one.
#[cfg(unix)]
#[test]
fn the_slurm_script_goes_on_where_a_task_stopped() {
    use crate::harness::{PIXELS, RAYSHOAL, exits};

    let folder = Folder::new();
    let task = |number: &str, flags: &[&str]| {
        let mut script = folder.program("sh");
        script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/render.sbatch"));
        script.env("RAYSHOAL", RAYSHOAL).env("SLURM_ARRAY_TASK_ID", number);
        exits(0, script.args(["2", "scene.ron", "--stats"]).args(flags)).stats()
    };
    task("1", &[]);
    task("2", &["--time", "1ns"]);
    assert_eq!(task("2", &[])["paths"], PIXELS * 7);
    folder.ok("merge scene.part-1-of-2.exr scene.part-2-of-2.exr -o a.exr");
    assert_same(&folder.image("a.exr"), &folder.render("scene.ron"));
}
