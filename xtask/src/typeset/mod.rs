//! A small typesetter for the report: paragraphs, formulas, tables and pictures, on A4 pages.
//!
//! Everything is laid out as a [`Frame`], in points. The text that it sets is the repository's own,
//! so a mistake in the markup, or a character that the fonts lack, is a bug and panics.

mod blocks;
mod font;
mod frame;
mod math;
mod paragraph;
mod pdf;

pub use blocks::{Block, COLUMN, pages, pictures, prose, table};
pub use font::{Font, Style};
pub use frame::Frame;
pub use paragraph::paragraph;
pub use pdf::to_pdf;
