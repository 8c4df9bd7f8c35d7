//! Finding the MTL files of a model, and in them the materials that it uses.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::{Filter, Material, Substance};

use super::maps::Role;
use super::mtl::{self, Entry};
use super::outline::Outline;
use super::statements::unquoted;
use crate::assets::{Assets, GREY, find, identity};
use crate::error::Error;
use crate::source::Source;
use crate::warning::Warning;

/// For each material that a model's faces use, its name and its entry, if it has one.
pub struct Library(Vec<(String, Option<Entry>)>);

impl Library {
    pub fn read(model: &Source, outline: &Outline, assets: &Assets) -> Result<Self, Error> {
        let (mut entries, mut complete) = (HashMap::new(), true);
        for path in paths(model, outline) {
            match assets.text(&path) {
                Ok(source) => {
                    for (name, entry) in mtl::parse(&source, assets)? {
                        entries.entry(name).or_insert(entry);
                    }
                }
                Err(error) => {
                    assets.warn(Warning::MissingMaterialLibrary(error));
                    complete = false;
                }
            }
        }
        let mut used: Vec<_> = if outline.materials == [""] && entries.len() == 1 {
            // A scanner's one material needs no `usemtl`.
            entries.into_iter().map(|(name, entry)| (name, Some(entry))).collect()
        } else {
            outline.materials.iter().map(|name| (name.clone(), entries.remove(name))).collect()
        };
        let path = || model.path.clone();
        for (name, entry) in &used {
            if entry.is_none() && complete && !name.is_empty() {
                assets.warn(Warning::UndefinedMaterial { path: path(), name: name.clone() });
            }
        }
        // Some exporters write `d` the wrong way round, and nobody exports faces to hide them.
        let mut names = Vec::new();
        for (name, entry) in &mut used {
            let Some(entry) = entry.as_mut().filter(|it| it.d == Some(0.0)) else { continue };
            entry.d = Some(1.0);
            if !entry.is_classic_glass() && !entry.maps.contains_key(&Role::Opacity) {
                names.push(name.clone());
            }
        }
        if !names.is_empty() {
            assets.warn(Warning::ZeroOpacity { path: path(), names });
        }
        Ok(Self(used))
    }

    pub fn has_maps(&self) -> bool {
        self.0.iter().flat_map(|(_, entry)| entry).any(|entry| !entry.maps.is_empty())
    }

    /// For each material, whether the file gives its colour.
    pub fn has_color(&self) -> Vec<bool> {
        self.0.iter().map(|(_, entry)| entry.as_ref().is_some_and(|it| it.kd.is_some())).collect()
    }

    /// Loads the pictures, and makes the materials.
    pub fn materials(
        self,
        filter: Option<Filter>,
        assets: &Assets,
    ) -> Vec<(String, Arc<Material>)> {
        let material = |entry: Option<Entry>| match entry {
            Some(entry) => super::mapping::material(&entry, filter, assets),
            None => Substance::Diffuse { albedo: GREY.into() }.into(),
        };
        self.0
            .into_par_iter()
            .with_max_len(1)
            .map(|(name, entry)| (name, Arc::new(material(entry))))
            .collect()
    }
}

/// The files that `mtllib` names. If none is there, the one that is named like the model: both
/// are often renamed together.
fn paths(model: &Source, outline: &Outline) -> Vec<PathBuf> {
    let (mut lines, mut files) = (HashSet::new(), HashSet::new());
    let paths: Vec<_> = (outline.libraries.iter())
        .filter(|line| lines.insert(*line))
        .flat_map(|line| named_by(line, model.folder()))
        .filter(|path| files.insert(identity(path)))
        .collect();
    let twin = model.path.with_extension("mtl");
    if !paths.iter().any(|path| path.exists()) && twin.is_file() { vec![twin] } else { paths }
}

/// Spaces part names, but names hold spaces too: so a name ends at a quote or after `.mtl`.
fn named_by(line: &str, folder: &Path) -> Vec<PathBuf> {
    let whole = find(folder, unquoted(line));
    if whole.is_file() {
        return vec![whole];
    }
    let spaced = line.to_ascii_lowercase().replace('\t', " ");
    let mut names = Vec::new();
    let mut rest = line;
    for piece in spaced.split_inclusive(".mtl ") {
        let (written, after) = rest.split_at(piece.len());
        names.extend(written.split('"').map(str::trim).filter(|name| !name.is_empty()));
        rest = after;
    }
    names.into_iter().map(|name| find(folder, name)).collect()
}
