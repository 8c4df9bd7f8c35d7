//! `rayshoal new`.

use std::io::Write;

use anyhow::{Result, ensure};
use rayshoal::formats::starter_scene;
use rayshoal_film::write_atomically;

use crate::flags::NewFlags;
use crate::messages;
use crate::outputs::has_extension;

pub fn run(NewFlags { scene, from, up }: &NewFlags) -> Result<()> {
    let name = scene.display();
    ensure!(has_extension(scene, "ron"), "cannot write {name}: the name must end in .ron");
    ensure!(scene.symlink_metadata().is_err(), "cannot write {name}: it exists already");
    let text = starter_scene(scene, from.as_deref(), up.unwrap_or_default())?;
    write_atomically(scene, |file| Ok(file.write_all(text.as_bytes())?))?;
    messages::note(format!("Wrote {name}. `rayshoal render --preview` shows it while you edit."));
    Ok(())
}
