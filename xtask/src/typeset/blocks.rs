//! The parts of a document, and how they flow on to pages.

use std::rc::Rc;

use super::math::formula;
use super::{Font, Frame, Style, paragraph};
use crate::raster::Raster;

/// A4, in points.
pub(super) const PAGE: [f32; 2] = [595.28, 841.89];
/// The width of the text.
pub const COLUMN: f32 = 440.0;
/// Above the text and below it.
const MARGIN: f32 = 62.0;

/// Something as wide as the column, which is never split between pages.
pub struct Block {
    pub space_before: f32,
    pub frame: Frame,
    /// Whether the next block must be on the same page.
    pub holds_next: bool,
}

impl Block {
    pub fn new(space_before: f32, frame: Frame) -> Self {
        Self { space_before, frame, holds_next: false }
    }

    pub fn holding_next(self) -> Self {
        Self { holds_next: true, ..self }
    }
}

fn heading(text: &str) -> Block {
    let style = Style::BODY.in_font(Font::Semibold).scaled(1.25);
    Block::new(22.0, Frame::text(text, style)).holding_next()
}

/// Sets text whose parts are separated by blank lines. A part is a `# heading`, a `- list item`, a
/// `$$ displayed formula $$` with an optional number after it, or a [`paragraph()`].
pub fn prose(markup: &str) -> Vec<Block> {
    let markup = markup.replace("\r\n", "\n");
    let block = |part: &str| match part.split_once(' ') {
        Some(("#", title)) => heading(title),
        Some(("-", item)) => list_item(item),
        Some(("$$", rest)) => {
            let (source, number) = rest.split_once("$$").expect("a formula is not closed");
            displayed(source, number.trim())
        }
        // A paragraph that stops short of a full stop leads into what follows.
        _ => Block {
            holds_next: !part.ends_with('.'),
            ..Block::new(8.0, paragraph(part, Style::BODY, COLUMN))
        },
    };
    markup.trim().split("\n\n").map(block).collect()
}

fn list_item(markup: &str) -> Block {
    const INDENT: f32 = 14.0;
    let mut item = Frame::text("•", Style::BODY);
    item.place([INDENT, 0.0], paragraph(markup, Style::BODY, COLUMN - INDENT));
    Block::new(5.0, item)
}

fn displayed(source: &str, number: &str) -> Block {
    let mut line = formula(source, Style::BODY).centred(COLUMN);
    let number = Frame::text(number, Style::BODY);
    line.place([COLUMN - number.width, 0.0], number);
    Block::new(8.0, line)
}

/// Pictures side by side, each over its label if it has one.
pub fn pictures(row: &[(&Rc<Raster>, &str)]) -> Frame {
    const GUTTER: f32 = 5.0;
    let width = (COLUMN + GUTTER) / row.len() as f32 - GUTTER;
    let mut frame = Frame::default();
    for (index, (raster, label)) in row.iter().enumerate() {
        let mut panel = Frame::picture(raster, width);
        if !label.is_empty() {
            panel.stack(4.0, paragraph(label, Style::NOTE, width).centred(width));
        }
        frame.place([index as f32 * (width + GUTTER), 0.0], panel);
    }
    frame
}

/// A table as wide as the column. The first row is its head, and the first column names the rows.
pub fn table(rows: &[Vec<String>]) -> Block {
    let set = |cell: &String| paragraph(cell, Style::CAPTION, COLUMN);
    let cells: Vec<Vec<Frame>> = rows.iter().map(|row| row.iter().map(set).collect()).collect();
    let widest = |column: usize| cells.iter().map(|row| row[column].width).fold(0.0, f32::max);
    let widths: Vec<f32> = (0..rows[0].len()).map(widest).collect();
    let gap = (COLUMN - widths.iter().sum::<f32>()) / (widths.len() - 1) as f32;

    let mut table = Frame::rule(COLUMN, 0.8);
    for (number, row) in cells.into_iter().enumerate() {
        let mut line = Frame::default();
        for (column, cell) in row.into_iter().enumerate() {
            let right = widths[..=column].iter().sum::<f32>() + column as f32 * gap;
            line.place([if column == 0 { 0.0 } else { right - cell.width }, 0.0], cell);
        }
        table.stack(4.0, line);
        if number == 0 {
            table.stack(4.0, Frame::rule(COLUMN, 0.4));
        }
    }
    table.stack(4.0, Frame::rule(COLUMN, 0.8));
    Block::new(12.0, table)
}

/// Fills numbered pages, whose origins are at their top left. Each part starts a page.
pub fn pages(parts: impl IntoIterator<Item = Vec<Block>>) -> Vec<Frame> {
    let mut columns: Vec<Frame> = Vec::new();
    for part in parts {
        for (index, Block { space_before, frame, .. }) in joined(part).into_iter().enumerate() {
            let room = PAGE[1] - 2.0 * MARGIN - space_before - frame.height();
            match columns.last_mut() {
                Some(column) if index > 0 && column.height() <= room => {
                    column.stack(space_before, frame);
                }
                _ => columns.push(frame),
            }
        }
    }
    let page = |(column, number): (Frame, usize)| {
        let mut page = Frame::default();
        page.place([(PAGE[0] - COLUMN) / 2.0, MARGIN + column.ascent], column);
        let folio = Frame::text(&number.to_string(), Style::NOTE).centred(PAGE[0]);
        page.place([0.0, PAGE[1] - 0.55 * MARGIN], folio);
        page
    };
    columns.into_iter().zip(1..).map(page).collect()
}

/// Makes one block of each run that must stay together.
fn joined(blocks: Vec<Block>) -> Vec<Block> {
    let mut joined: Vec<Block> = Vec::new();
    for block in blocks {
        match joined.last_mut() {
            Some(last) if last.holds_next => {
                last.frame.stack(block.space_before, block.frame);
                last.holds_next = block.holds_next;
            }
            _ => joined.push(block),
        }
    }
    joined
}
