//! Boxes of marks, and the ways to put them together.

use std::rc::Rc;

use super::Style;
use crate::raster::Raster;

/// Marks around an origin at the left end of a baseline. As on a page, y runs downwards.
#[derive(Clone, Default)]
pub struct Frame {
    pub width: f32,
    /// How far it reaches above its baseline.
    pub ascent: f32,
    /// How far it reaches below its baseline.
    pub descent: f32,
    pub(super) marks: Vec<([f32; 2], Mark)>,
}

/// Something to draw, up and to the right of its position.
#[derive(Clone)]
pub(super) enum Mark {
    Text(String, Style),
    Rule([f32; 2]),
    Picture(Rc<Raster>, [f32; 2]),
}

impl Frame {
    /// Plain text on one line.
    pub fn text(text: &str, style: Style) -> Self {
        let mark = Mark::Text(text.into(), style);
        Self {
            descent: 0.24 * style.size,
            ..Self::of(mark, [style.width(text), 0.74 * style.size])
        }
    }

    pub fn rule(width: f32, thickness: f32) -> Self {
        Self::of(Mark::Rule([width, thickness]), [width, thickness])
    }

    pub fn picture(raster: &Rc<Raster>, width: f32) -> Self {
        let size = [width, width / raster.aspect()];
        Self::of(Mark::Picture(raster.clone(), size), size)
    }

    fn of(mark: Mark, [width, ascent]: [f32; 2]) -> Self {
        Self { width, ascent, descent: 0.0, marks: vec![([0.0; 2], mark)] }
    }

    pub fn height(&self) -> f32 {
        self.ascent + self.descent
    }

    /// Puts the origin of `other` at a point, and grows to hold it.
    pub fn place(&mut self, [x, y]: [f32; 2], other: Self) {
        self.width = self.width.max(x + other.width);
        self.ascent = self.ascent.max(other.ascent - y);
        self.descent = self.descent.max(other.descent + y);
        let moved = |([dx, dy], mark): ([f32; 2], Mark)| ([x + dx, y + dy], mark);
        self.marks.extend(other.marks.into_iter().map(moved));
    }

    /// Adds `other` at the right, on the same baseline.
    pub fn append(&mut self, gap: f32, other: Self) {
        self.place([self.width + gap, 0.0], other);
    }

    /// Adds `other` underneath.
    pub fn stack(&mut self, gap: f32, other: Self) {
        self.place([0.0, self.descent + gap + other.ascent], other);
    }

    /// The same, in the middle of a wider frame.
    pub fn centred(self, width: f32) -> Self {
        let mut wider = Self { width, ..Self::default() };
        wider.place([(width - self.width) / 2.0, 0.0], self);
        wider
    }
}
