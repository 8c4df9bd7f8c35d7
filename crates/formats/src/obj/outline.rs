//! A quick first pass, which cuts an OBJ file into blocks that can be read in any order.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use rayon::prelude::*;

use super::statements::{Statement, boundary, statements, unquoted};
use crate::error::printable;
use crate::smoothing::{BY_ANGLE, FLAT};

/// Small enough that a block's tidied lines stay in cache.
const BLOCK_BYTES: usize = 1 << 16;

/// Statements that say nothing about how faces look.
const HARMLESS: &str =
    "o g l p vp mg lod bevel c_interp d_interp usemap maplib shadow_obj trace_obj";

/// The kinds of vertex data, in the order of a face's `v/vt/vn`. They index arrays.
pub const POSITION: usize = 0;
pub const UV: usize = 1;
pub const NORMAL: usize = 2;

pub enum Keyword {
    Vertex(usize),
    Face,
    Material,
    Smoothing,
    Library,
    Other,
}

impl Keyword {
    #[inline]
    pub fn of(statement: Statement) -> Self {
        match statement.keyword.as_bytes() {
            [b'v' | b'V'] => Self::Vertex(POSITION),
            [b'v' | b'V', b't' | b'T'] => Self::Vertex(UV),
            [b'v' | b'V', b'n' | b'N'] => Self::Vertex(NORMAL),
            [b'f' | b'F'] | [b'f' | b'F', b'o' | b'O'] => Self::Face,
            [b's' | b'S'] => Self::Smoothing,
            word if word.eq_ignore_ascii_case(b"usemtl") => Self::Material,
            word if word.eq_ignore_ascii_case(b"mtllib") => Self::Library,
            _ => Self::Other,
        }
    }
}

/// What the statements before some line mean for those after it.
#[derive(Clone, Copy, Default)]
pub struct State {
    /// How many of each kind of vertex there have been.
    pub counts: [u32; 3],
    /// An index into [`Outline::materials`].
    pub material: u32,
    /// The smoothing group, which is [`BY_ANGLE`] until the file names one.
    pub group: u32,
}

pub struct Block {
    pub span: Range<usize>,
    pub start: State,
}

#[derive(Default)]
pub struct Outline {
    pub blocks: Vec<Block>,
    /// How many of each kind of vertex the file has.
    pub totals: [u32; 3],
    /// The names of the materials that faces use; empty for faces that name none.
    pub materials: Vec<String>,
    slots: HashMap<String, u32>,
    /// The arguments of the `mtllib` statements.
    pub libraries: Vec<String>,
    /// A few of the keywords that were not understood.
    pub unknown: BTreeSet<String>,
}

/// A block's vertex counts, and its other statements with each run of faces cut to one.
fn skim(text: &str) -> ([u32; 3], Vec<Statement<'_>>) {
    let (mut counts, mut kept, mut in_faces) = ([0; 3], Vec::new(), false);
    for statement in statements(text) {
        match Keyword::of(statement) {
            Keyword::Vertex(kind) => counts[kind] += 1,
            Keyword::Face if in_faces => {}
            keyword => {
                in_faces = matches!(keyword, Keyword::Face);
                kept.push(statement);
            }
        }
    }
    (counts, kept)
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let span_from =
            |start| (start < text.len()).then(|| start..boundary(text, start + BLOCK_BYTES));
        let spans: Vec<_> =
            std::iter::successors(span_from(0), |span| span_from(span.end)).collect();
        let skimmed: Vec<_> = spans.par_iter().map(|span| skim(&text[span.clone()])).collect();

        let mut outline = Self::default();
        let (mut name, mut group) = (String::new(), BY_ANGLE);
        for (span, (counts, kept)) in spans.into_iter().zip(skimmed) {
            // Faces at the block's very start are the only ones to see this material.
            let mut start = State { counts: outline.totals, material: 0, group };
            let mut inherited = true;
            for statement in kept {
                match Keyword::of(statement) {
                    Keyword::Face if inherited => start.material = outline.enlist(&name),
                    Keyword::Face => _ = outline.enlist(&name),
                    Keyword::Material => {
                        name = material_name(statement);
                        inherited = false;
                    }
                    Keyword::Smoothing => group = smoothing_group(statement),
                    Keyword::Library => outline.libraries.push(statement.text().into()),
                    _ => outline.pass_over(statement.keyword),
                }
            }
            outline.blocks.push(Block { span, start });
            outline.totals = [POSITION, UV, NORMAL].map(|kind| outline.totals[kind] + counts[kind]);
        }
        outline
    }

    /// The index of the material that a `usemtl` names. If no face uses it, any will do.
    pub fn slot(&self, statement: Statement) -> u32 {
        self.slots.get(&material_name(statement)).copied().unwrap_or(0)
    }

    fn enlist(&mut self, name: &str) -> u32 {
        *self.slots.entry(name.into()).or_insert_with(|| {
            self.materials.push(name.into());
            self.materials.len() as u32 - 1
        })
    }

    fn pass_over(&mut self, keyword: &str) {
        let is_harmless = || HARMLESS.split(' ').any(|it| it.eq_ignore_ascii_case(keyword));
        if self.unknown.len() < 8 && !is_harmless() {
            self.unknown.insert(printable(keyword, 24));
        }
    }
}

/// The name after `usemtl` or `newmtl`. Blender writes `(null)` for no material.
pub fn material_name(statement: Statement) -> String {
    match unquoted(&statement.text()) {
        "(null)" => String::new(),
        name => name.into(),
    }
}

pub fn smoothing_group(statement: Statement) -> u32 {
    let word = statement.words().next().unwrap_or_default();
    match word.parse().unwrap_or(word.eq_ignore_ascii_case("on").into()) {
        0 => FLAT,
        group => group.min(FLAT - 1),
    }
}
