//! The draft report: its files, and what its pictures are meant to show.

use std::collections::HashSet;
use std::path::Path;

use rayshoal_formats::load_image;

use crate::{levels, run, stems, xtask};

#[test]
fn the_draft_report_has_all_its_parts() {
    let report = run(&["report", "--draft"]);
    let folder = report.path();
    let (pngs, exrs) = (stems(folder, ".png"), stems(folder, ".exr"));
    for figure in ["1-", "2-", "3-", "4-", "5-", "6-", "7a-", "7b-", "7c-", "8-"] {
        assert!(exrs.iter().any(|name| name.starts_with(figure)), "{figure} is not in {exrs:?}");
    }
    let sheets: Vec<_> = pngs.iter().filter(|name| !exrs.contains(name)).collect();
    assert_eq!(sheets, ["6-cornell-box-strip", "contact-sheet"]);
    assert_eq!(pngs.len(), exrs.len() + sheets.len());
    for name in &pngs {
        let colors: HashSet<_> =
            levels(&folder.join(format!("{name}.png"))).1.into_iter().collect();
        assert!(colors.len() > 20, "{name} is blank");
    }

    the_sphere_is_round(folder);
    noise_falls_along_the_strip(folder);
    light_sampling_lowers_the_error(folder);

    let pdf = pdf(folder);
    assert!(pdf.starts_with("%PDF-") && pdf.ends_with("%%EOF"));
    // Every picture but the reference of figure 7a.
    assert_eq!(pdf.matches("/Subtype /Image").count(), exrs.len() - 1);
    assert_eq!(pdf.matches("/FontFile3").count(), 3);
}

fn the_sphere_is_round(folder: &Path) {
    let (width, levels) = levels(&folder.join("1-normals.png"));
    let height = levels.len() / width;
    let [r, g, b, _] = levels[height / 2 * width + width / 2];
    assert!(r.abs_diff(128) <= 2 && g.abs_diff(128) <= 2 && b == 255, "{r} {g} {b} is not +z");

    // The sphere is centred, and stands against the black sky at its sides and its top.
    let is_hit = |x: usize, y: usize| levels[y * width + x][..3] != [0; 3];
    let across = (0..width / 2).filter(|&x| is_hit(x, height / 2)).count();
    let upwards = (0..height / 2).filter(|&y| is_hit(width / 2, y)).count();
    assert!(width > height && across.abs_diff(upwards) <= 1, "{across} by {upwards}");
}

fn noise_falls_along_the_strip(folder: &Path) {
    let stage = |samples| error(folder, &format!("6-cornell-box-at-{samples:04}"), "6-cornell-box");
    let errors = [1, 4, 16, 64].map(stage);
    assert!(errors.is_sorted_by(|before, after| *after < 0.5 * before), "{errors:?}");
}

fn light_sampling_lowers_the_error(folder: &Path) {
    let [without, with] = ["without", "with"]
        .map(|name| format!("7a-light-sampling-{name}"))
        .map(|name| error(folder, &name, "7a-light-sampling-reference"));
    assert!(with < 0.1 * without, "{with} against {without}");
}

fn error(folder: &Path, name: &str, reference: &str) -> f64 {
    let read = |name| load_image(&folder.join(format!("{name}.exr"))).unwrap();
    read(name).difference(&read(reference)).unwrap().relative_mse
}

fn pdf(folder: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(folder.join("report.pdf")).unwrap()).into()
}

#[test]
fn only_makes_the_figures_that_it_names() {
    let report = run(&["report", "--draft", "--only", "3,1"]);
    assert_eq!(stems(report.path(), ".png"), ["1-normals", "3-point-lights", "contact-sheet"]);
    assert_eq!(pdf(report.path()).matches("/Subtype /Image").count(), 2);
}

#[test]
fn a_figure_that_does_not_exist_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let output = xtask(&["report", "--only", "9"], folder.path());
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("9 is not in 1..=8"));
}
