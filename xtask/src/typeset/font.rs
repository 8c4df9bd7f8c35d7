//! The three faces of the report, and their metrics.

use std::sync::LazyLock;

use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{Face, GlyphId};

/// A face of Libertinus Serif.
#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    Regular,
    Italic,
    Semibold,
}

/// How a run of text looks.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub font: Font,
    /// In points.
    pub size: f32,
    /// 0 is black, and 1 white.
    pub grey: f32,
}

impl Style {
    pub const BODY: Self = Self { font: Font::Regular, size: 11.0, grey: 0.0 };
    pub const CAPTION: Self = Self { size: 10.0, ..Self::BODY };
    pub const NOTE: Self = Self { size: 9.0, grey: 0.35, ..Self::BODY };

    pub fn in_font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { size: self.size * factor, ..self }
    }

    /// In points.
    pub fn width(self, text: &str) -> f32 {
        let advance = |(glyph, kerning)| self.font.advance(glyph) + kerning;
        self.font.shape(text).map(advance).sum::<f32>() * self.size / UNITS_PER_EM
    }
}

/// The unit of these fonts' metrics, which is also PDF's.
pub const UNITS_PER_EM: f32 = 1000.0;

impl Font {
    pub const ALL: [Self; 3] = [Self::Regular, Self::Italic, Self::Semibold];

    pub fn name(self) -> &'static str {
        match self {
            Self::Regular => "LibertinusSerif-Regular",
            Self::Italic => "LibertinusSerif-Italic",
            Self::Semibold => "LibertinusSerif-Semibold",
        }
    }

    pub fn file(self) -> &'static [u8] {
        match self {
            Self::Regular => include_bytes!("../../fonts/LibertinusSerif-Regular.otf"),
            Self::Italic => include_bytes!("../../fonts/LibertinusSerif-Italic.otf"),
            Self::Semibold => include_bytes!("../../fonts/LibertinusSerif-Semibold.otf"),
        }
    }

    pub fn face(self) -> &'static Face<'static> {
        static FACES: LazyLock<[Face<'static>; 3]> = LazyLock::new(|| {
            Font::ALL.map(|font| Face::parse(font.file(), 0).expect("the fonts are well formed"))
        });
        &FACES[self as usize]
    }

    pub fn glyph(self, character: char) -> GlyphId {
        let glyph = self.face().glyph_index(character);
        glyph.unwrap_or_else(|| panic!("{} lacks {character:?}: see xtask/fonts", self.name()))
    }

    pub fn advance(self, glyph: GlyphId) -> f32 {
        self.face().glyph_hor_advance(glyph).unwrap_or(0).into()
    }

    /// The glyphs of `text`, each with the kerning that follows it.
    pub fn shape(self, text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let mut glyphs = text.chars().map(move |character| self.glyph(character)).peekable();
        std::iter::from_fn(move || {
            let glyph = glyphs.next()?;
            let kerning = glyphs.peek().and_then(|&next| self.kerning(glyph, next));
            Some((glyph, kerning.unwrap_or(0).into()))
        })
    }

    /// Kerning is the only feature left in these files, so any pair that they list applies.
    fn kerning(self, left: GlyphId, right: GlyphId) -> Option<i16> {
        let lookups = self.face().tables().gpos?.lookups.into_iter();
        let mut tables = lookups.flat_map(|lookup| lookup.subtables.into_iter());
        let (adjustment, _) = tables.find_map(|table| {
            let PositioningSubtable::Pair(pairs) = table else { return None };
            let index = pairs.coverage().get(left)?;
            match pairs {
                PairAdjustment::Format1 { sets, .. } => sets.get(index)?.get(right),
                PairAdjustment::Format2 { classes, matrix, .. } => {
                    matrix.get((classes.0.get(left), classes.1.get(right)))
                }
            }
        })?;
        Some(adjustment.x_advance)
    }
}
