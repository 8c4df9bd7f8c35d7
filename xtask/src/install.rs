//! Installs the command as users will, and renders with it outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rayshoal_formats::load_image;
use tempfile::TempDir;

use crate::in_workspace;
use crate::process::{cargo, output_of};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run() -> Result<()> {
    let folder = TempDir::new()?;
    let target = in_workspace("target/install");
    let install = |name: &str, source: &mut Command| -> Result<PathBuf> {
        let root = folder.path().join(name);
        // Outside the checkout, so that none of its Cargo settings apply.
        source.current_dir(&folder).arg("--root").arg(&root).arg("--target-dir").arg(&target);
        output_of(source)?;
        Ok(root.join(format!("bin/rayshoal{EXE_SUFFIX}")))
    };

    let mut package = cargo(["package", "--workspace", "--allow-dirty", "--target-dir"]);
    output_of(package.arg(&target))?;
    let packaged =
        install("packaged", &mut from_packages(&target.join("package"), folder.path())?)?;
    let url = format!("file://{}", in_workspace("").display());
    let head =
        output_of(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(in_workspace("")))?;
    let mut from_git = cargo(["install", "rayshoal", "--locked", "--git", &url, "--rev", &head]);
    let cloned = install("cloned", &mut from_git)?;

    for (source, command) in [("the packages", packaged), ("git", cloned)] {
        let empty = TempDir::new()?;
        let mut render = Command::new(command);
        println!("Installed from {source}:");
        output_of(render.args(["render", "--example", "--samples", "64"]).current_dir(&empty))?;
        let picture = load_image(&empty.path().join("example.png"))?;
        ensure!(picture.pixels.iter().any(|pixel| pixel[0] > 0.1), "the example is black");
    }
    Ok(())
}

/// Unpacks the packages, and has them stand in for the registry's.
fn from_packages(packages: &Path, folder: &Path) -> Result<Command> {
    let mut install = cargo(["install", "--path", &format!("rayshoal-{VERSION}")]);
    let suffix = format!("-{VERSION}.crate");
    for entry in fs::read_dir(packages)? {
        let file = entry?.path();
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(&suffix));
        let Some(name) = name.filter(|name| name.starts_with("rayshoal")) else { continue };
        output_of(Command::new("tar").arg("-xzf").arg(&file).current_dir(folder))?;
        if name != "rayshoal" {
            install.args(["--config", &format!("patch.crates-io.{name}.path='{name}-{VERSION}'")]);
        }
    }
    Ok(install)
}
