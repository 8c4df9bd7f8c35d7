//! Wavefront OBJ models and their MTL materials.
//!
//! A first pass makes an [`Outline`]. Then blocks of the file are read on all cores, while the
//! textures load, and are joined into one model.

mod colors;
mod emission;
mod faces;
mod library;
mod mapping;
mod maps;
mod mtl;
mod normals;
mod outline;
mod polygon;
mod statements;
mod vertices;

use faces::Faces;
use library::Library;
use outline::{Block, Keyword, NORMAL, Outline, POSITION, UV, smoothing_group};
use rayon::prelude::*;
use rayshoal_math::{DVec3, narrow};
use statements::Mistake;

use crate::assets::{Assets, in_order};
use crate::error::Error;
use crate::needs::Needs;
use crate::smoothing::{self, DEFAULT_CREASE};
use crate::source::Source;
use crate::warning::Warning;
use rayshoal_scene::bounds_of;
use rayshoal_scene::description::{Corners, Model};

/// Blocks that are read before their text is freed: about 32 MB.
const BATCH: usize = 512;

impl Needs {
    fn vertices(self, kind: usize) -> bool {
        [true, self.uvs, self.normals][kind]
    }

    /// A material of the scene that shows vertex colours counts as textured.
    fn colors(self) -> bool {
        self.materials || self.uvs
    }

    fn smoothing_groups(self) -> bool {
        self.normals && self.crease.is_none()
    }
}

pub(crate) fn read(source: Source, needs: Needs, assets: &Assets) -> Result<Model, Error> {
    let outline = Outline::of(&source.text);
    if outline.materials.is_empty() {
        let last = source.text.trim_end().lines().next_back().unwrap_or(&source.text[..0]);
        return Err(source.error(last, "the file ends with no faces: an OBJ model needs `f` lines"));
    }
    if !outline.unknown.is_empty() {
        let keywords = outline.unknown.iter().cloned().collect();
        assets.warn(Warning::IgnoredStatements { path: source.path.clone(), keywords });
    }
    let library = needs.materials.then(|| Library::read(&source, &outline, assets)).transpose()?;
    let uvs = needs.uvs || library.as_ref().is_some_and(Library::has_maps);
    let needs = Needs { uvs, ..needs };
    let has_color = library.as_ref().map(Library::has_color).unwrap_or_default();
    let polypaint =
        needs.colors().then(|| colors::of_zbrush(&source.text, outline.totals[POSITION]));
    let (model, materials) = rayon::join(
        || read_blocks(source, &outline, needs).map(|parts| join(parts, needs)),
        || library.map(|library| library.materials(needs.filter, assets)).unwrap_or_default(),
    );
    let mut model = model?;
    model.materials = materials;
    if model.colors.is_empty() {
        model.colors = polypaint.unwrap_or_default();
    }
    colors::apply(&mut model, &has_color);
    emission::darken_hidden_backs(&mut model);
    Ok(model)
}

/// What one block of the file holds.
struct Part {
    positions: Vec<[f64; 3]>,
    /// Empty if no position has one.
    colors: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    faces: Faces,
}

/// Works from the end of the file, so that the text can shrink as the model grows.
fn read_blocks(mut source: Source, outline: &Outline, needs: Needs) -> Result<Vec<Part>, Error> {
    let mut batches = Vec::new();
    for batch in outline.blocks.chunks(BATCH).rev() {
        let parts = batch.par_iter().map(|block| read_block(&source.text, block, outline, needs));
        batches.push(in_order(parts).map_err(|(part, problem)| source.error(part, problem))?);
        source.text.truncate(batch[0].span.start);
        source.text.shrink_to_fit();
    }
    Ok(batches.into_iter().rev().flatten().collect())
}

fn read_block<'a>(
    text: &'a str,
    block: &Block,
    outline: &Outline,
    needs: Needs,
) -> Result<Part, Mistake<'a>> {
    let (mut state, mut faces) = (block.start, Faces::new());
    let mut lines: [Vec<_>; 3] = Default::default();
    for statement in statements::statements(&text[block.span.clone()]) {
        match Keyword::of(statement) {
            Keyword::Vertex(kind) => {
                state.counts[kind] += 1;
                lines[kind].extend(needs.vertices(kind).then_some(statement));
            }
            Keyword::Face => faces.add(statement, &state, outline.totals, needs)?,
            Keyword::Material => state.material = outline.slot(statement),
            Keyword::Smoothing => state.group = smoothing_group(statement),
            Keyword::Library | Keyword::Other => {}
        }
    }
    let parse = |kind: usize| vertices::parse(&lines[kind], kind);
    let (positions, has_more) = parse(POSITION)?;
    let mut colors = Vec::new();
    if has_more && needs.colors() {
        colors.extend(
            lines[POSITION].iter().map(|&it| colors::of_vertex(it).unwrap_or(colors::ABSENT)),
        );
    }
    Ok(Part {
        positions,
        colors: if colors.iter().all(|it| *it == colors::ABSENT) { Vec::new() } else { colors },
        uvs: parse(UV)?.0.iter().map(|&[u, v, _]| [u as f32, v as f32]).collect(),
        normals: parse(NORMAL)?.0.iter().map(|&normal| normals::unit(normal.into())).collect(),
        faces,
    })
}

fn join(parts: Vec<Part>, needs: Needs) -> Model {
    let origin = origin(parts.iter().flat_map(|part| &part.positions).map(|&it| it.into()));
    let relative = |position| <[f32; 3]>::from(narrow(DVec3::from(position) - origin));
    let mut positions = Vec::with_capacity(parts.iter().map(|part| part.positions.len()).sum());
    let (mut uvs, mut normals, mut faces) = (Vec::new(), Vec::new(), Vec::new());
    let mut colors = Vec::new();
    for part in parts {
        if !part.colors.is_empty() {
            colors.resize(positions.len(), colors::ABSENT);
            colors.extend(part.colors);
        }
        positions.extend(part.positions.into_iter().map(relative));
        uvs.extend(part.uvs);
        normals.extend(part.normals);
        faces.push(part.faces);
    }
    if !colors.is_empty() {
        colors.resize(positions.len(), colors::ABSENT);
    }
    faces.par_iter_mut().for_each(|faces| faces.mend_fans(&positions));
    let faces = &mut faces[..];
    let mut model = Model::new(positions, Faces::join(faces, |it| &mut it.indices[POSITION]));
    model.origin = origin;
    model.colors = colors;
    model.normals =
        Corners { values: normals, indices: Faces::join(faces, |it| &mut it.indices[NORMAL]) };
    model.uvs = Corners { values: uvs, indices: Faces::join(faces, |it| &mut it.indices[UV]) };
    model.triangle_materials = Faces::join(faces, |it| &mut it.materials);
    if needs.normals {
        let groups = Faces::join(faces, |it| &mut it.groups);
        smoothing::add_normals(&mut model, &groups, needs.crease.unwrap_or(DEFAULT_CREASE));
        normals::drop_zeros(&mut model);
    }
    model
}

/// The middle of a model that lies far off for its size. Any other keeps its numbers as written.
fn origin(positions: impl Iterator<Item = DVec3>) -> DVec3 {
    let [min, max] = bounds_of(positions);
    let middle = (min + max) / 2.0;
    if middle.mag() > 4.0 * (max - min).mag() { middle } else { DVec3::zero() }
}
