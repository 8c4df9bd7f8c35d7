//! Splitting a render into parts, and merging them.

use rayshoal::film::{Image, Record};
use rayshoal::math::SimdLevel;

use crate::harness::{Folder, SCENE, assert_has, assert_same};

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
fn timed_parts_are_not_held_to_the_scenes_samples() {
    let folder = Folder::new();
    folder.write("scene.ron", SCENE.replace("samples: 16", "samples: 3"));
    for part in 1..=3 {
        let line = format!("render scene.ron --part {part}/3 -o {part}.exr --resume --stats");
        assert_eq!(folder.ok(&format!("{line} --time 1ns")).stats()["finished"], true);
        let path = folder.path(&format!("{part}.exr"));
        assert_eq!(Record::read(&path).unwrap().samples, None);
        // However slow the machine is, one of these times is enough.
        let mut more = (7..17).map(|at| folder.ok(&format!("{line} --time {}ms", 1 << at)).stats());
        assert!(more.any(|stats| stats["samples"].as_u64() >= Some(64)));
    }
    assert_ne!(folder.image("1.exr"), folder.image("2.exr"));
    folder.ok("merge 1.exr 2.exr 3.exr -o a.exr");
    let truth = folder.render("scene.ron -s 2048 --seed 1");
    assert!((mean(&folder.image("a.exr")) / mean(&truth) - 1.0).abs() < 0.01);

    // A part that was given a number must not run into the next one.
    folder.ok("render scene.ron --part 1/3 -o fixed.exr");
    let again = folder.ok("render scene.ron --part 1/3 -o fixed.exr --resume --time 1h --stats");
    assert_eq!(again.stats()["paths"], 0);
}

fn mean(image: &Image) -> f64 {
    image.pixels.iter().map(|pixel| f64::from(pixel[0])).sum::<f64>() / image.pixels.len() as f64
}

/// A floor that gets all its light from a bright patch of a ceiling. Guiding starts at sample 32.
const GUIDED: &str = r#"Scene(
    camera: (eye: (0, 1, 0.5), look_at: (0, 0, 0), fov: 30),
    image: (width: 64, height: 64, samples: 200, sampler: Independent),
    lights: [Point(position: (1, 1.5, 0), intensity: 30)],
    materials: { "grey": Diffuse(albedo: 0.5), "black": Diffuse(albedo: 0) },
    objects: [
        (shape: Plane(point: (0, 0, 0), normal: (0, 1, 0)), material: "grey"),
        (shape: Box(min: (0.5, 2, -0.5), max: (1.5, 2.1, 0.5)), material: "grey"),
        (shape: Box(min: (0.5, 1.4, -0.5), max: (1.5, 1.49, 0.5)), material: "black"),
    ],
)"#;

#[test]
fn guided_parts_sum_to_the_picture_of_one_machine_and_across_simd_levels_to_its_mean() {
    let folder = Folder::new();
    folder.write("scene.ron", GUIDED);
    for part in 1..=3 {
        folder.ok(&format!("render scene.ron --part {part}/3 -o {part}.exr"));
    }
    folder.ok("merge 1.exr 2.exr 3.exr -o merged.exr");
    // The levels above the baseline have fused multiply-add, and so learn one guide.
    let levels = SimdLevel::available();
    for level in levels.iter().filter(|level| level.name() != "baseline" || levels.len() == 1) {
        let whole = folder.render(&format!("scene.ron --simd {level}"));
        assert_same(&folder.image("merged.exr"), &whole);
    }

    folder.ok("render scene.ron --part 2/3 -o 2.exr --simd baseline");
    folder.ok("merge 1.exr 2.exr 3.exr -o mixed.exr");
    // Only the default roulette is guided.
    let unguided = "scene.ron --mean-bounces 100";
    let truth = folder.render(&format!("{unguided} -s 2000 --seed 1"));
    let error = |image: &Image| image.difference(&truth).unwrap().rmse;
    let (mixed, plain) = (folder.image("mixed.exr"), folder.render(unguided));
    assert!(error(&mixed) < 0.8 * error(&plain), "{} of {}", error(&mixed), error(&plain));
    assert!((mean(&mixed) / mean(&truth) - 1.0).abs() < 0.02);
}

#[test]
fn wrong_parts_are_refused() {
    let folder = in_parts("");
    folder.ok("render scene.ron --part 3/3 --seed 1 -o seed.exr");
    folder.ok("render scene.ron --part 3/3 -s 32 -o more.exr");
    folder.ok("render scene.ron --part 3/3 -s 16 --time 1ns -o early.exr");
    folder.ok("render model.obj --part 3/3 -s 16 --size 41x25 -o model.exr");
    folder.write("copy.exr", folder.bytes("2.exr"));
    for (third, words) in [
        ("", "missing parts: 3/3"),
        ("copy.exr", "part 2/3 is given twice: as 2.exr and as copy.exr"),
        ("seed.exr", "the seed changed from `0` to `1`"),
        ("more.exr", "samples over all parts changed from `16` to `32`"),
        ("model.exr", "1.exr and model.exr are parts of different renders"),
        ("early.exr", "unfinished parts: early.exr"),
        ("wood.png", "cannot read wood.png"),
    ] {
        folder.refuses(1, &format!("merge 1.exr 2.exr {third} -o a.png"), words);
    }
    assert!(!folder.has("a.png"));
    folder.refuses(1, "render scene.ron --part 1/3 -o 2.exr --resume", "from `2/3` to `1/3`");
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
    task("2", &["-s", "16", "--time", "1ns"]);
    assert_eq!(task("2", &[])["paths"], PIXELS * 7);
    folder.ok("merge scene.part-1-of-2.exr scene.part-2-of-2.exr -o a.exr");
    assert_same(&folder.image("a.exr"), &folder.render("scene.ron"));

    for (flags, names) in [
        (&["-o", "b c.exr"][..], &["b c"][..]),
        (&["--output", "d.png", "--checkpoint", "e.exr"], &["d", "e"]),
        (&["--output=f.EXR", "--checkpoint=g.exr", "-oh.exr"], &["f", "g", "h"]),
        (&["-qo", "i.exr", "--sky", "wood.png", "-o=j.exr"], &["i", "j"]),
    ] {
        for number in ["1", "2"] {
            task(number, flags);
            for name in names {
                let path = folder.path(&format!("{name}.part-{number}-of-2.exr"));
                assert_eq!(Record::read(&path).unwrap().part.to_string(), format!("{number}/2"));
            }
        }
    }
}
