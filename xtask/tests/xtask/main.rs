//! Runs the tasks as a user would, and looks at the pictures that come out.

mod classics;
mod report;

use std::path::Path;
use std::process::{Command, Output};

use rayshoal_formats::load_bitmap;
use rayshoal_materials::{Bitmap, Texels};

fn xtask(arguments: &[&str], folder: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(arguments).arg("--output").arg(folder).output().unwrap()
}

/// The folder that a task wrote.
fn run(arguments: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let output = xtask(arguments, folder.path());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder
}

/// The names in a folder that have this extension, without it and in order.
fn stems(folder: &Path, extension: &str) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut stems: Vec<_> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(extension)?.to_owned())).collect();
    stems.sort();
    stems
}

/// The width of a PNG, and its levels.
fn levels(path: &Path) -> (usize, Vec<[u8; 4]>) {
    let Bitmap { width, texels: Texels::Bytes(levels), .. } = load_bitmap(path).unwrap() else {
        panic!("{} is not a PNG", path.display());
    };
    (width as usize, levels)
}
