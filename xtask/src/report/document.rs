//! The order of the report: a title page, the figures with the text around them, and the limits.

use rayshoal_math::lanes::SimdLevel;

use super::figure::Figure;
use super::rough_metal;
use crate::typeset::{self, Block, COLUMN, Frame, Style, paragraph, prose};

const SHOWPIECE: &str = "8";

pub fn pages(figures: &[Figure], draft: bool) -> Vec<Frame> {
    let (mut body, mut last_page) = (Vec::new(), Vec::new());
    for figure in figures {
        let part = if figure.number() == SHOWPIECE { &mut last_page } else { &mut body };
        part.extend(lead_in(figure).map(prose).unwrap_or_default());
        part.push(figure.block());
        if figure.number() == "7c" {
            part.extend(prose(include_str!("text/proof.md")));
            part.push(rough_metal::albedo_table());
        }
    }
    last_page.extend(prose(include_str!("text/limits.md")));
    typeset::pages([title_page(figures, draft), body, last_page])
}

/// The text that opens a section, if this figure is the first of one.
fn lead_in(figure: &Figure) -> Option<&'static str> {
    match figure.number() {
        "1" => Some(include_str!("text/shapes.md")),
        "3" => Some(include_str!("text/whitted.md")),
        "6" => Some(include_str!("text/path.md")),
        "7a" => Some("# Three extensions"),
        SHOWPIECE => Some("# Everything at once"),
        _ => None,
    }
}

fn title_page(figures: &[Figure], draft: bool) -> Vec<Block> {
    let mut subtitle = String::from("A path tracer for the CPU, in eight figures");
    if draft {
        subtitle += " (draft)";
    }
    let mut blocks = vec![
        Block::new(0.0, Frame::text("rayshoal", Style::BODY.scaled(3.2))),
        Block::new(4.0, Frame::text(&subtitle, Style::NOTE.scaled(1.4))),
    ];
    let showpiece = figures.iter().filter(|figure| figure.number() == SHOWPIECE);
    for panel in showpiece.flat_map(Figure::main_panels) {
        blocks.push(Block::new(16.0, Frame::picture(&panel.raster, COLUMN)));
    }
    blocks.push(Block::new(6.0, Frame::default()));
    blocks.extend(prose(include_str!("text/introduction.md")));
    blocks.push(times(figures));
    let machine = format!(
        "Times are of wall clock, from a picture's first ray to its last, on {} threads with {}.",
        rayon::current_num_threads(),
        SimdLevel::best().name(),
    );
    blocks.push(Block::new(5.0, paragraph(&machine, Style::NOTE, COLUMN)));
    blocks
}

fn times(figures: &[Figure]) -> Block {
    let head = ["Figure", "Pixels", "Samples a pixel", "Seconds", "Million samples a second"];
    let row = |figure: &Figure| {
        let shots: Vec<_> = figure.main_panels().map(|panel| &panel.shot).collect();
        let settings = shots[0].settings;
        let seconds: f64 = shots.iter().map(|shot| shot.seconds).sum();
        let pixels: usize = shots.iter().map(|shot| shot.image.pixels.len()).sum();
        vec![
            format!("{}. {}", figure.number(), figure.title),
            format!("{} × {}", settings.width, settings.height),
            settings.samples.to_string(),
            format!("{seconds:.2}"),
            format!("{:.1}", pixels as f64 * f64::from(settings.samples) / seconds / 1e6),
        ]
    };
    let rows = [head.map(String::from).to_vec()].into_iter().chain(figures.iter().map(row));
    typeset::table(&rows.collect::<Vec<_>>())
}
