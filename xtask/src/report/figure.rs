//! What a figure is made of, and how it sits on a page.

use std::rc::Rc;

use rayshoal_scene::description::{ImageSettings, Integrator, Roulette};

use crate::raster::Raster;
use crate::shot::Shot;
use crate::typeset::{self, Block, COLUMN, Style, paragraph};

#[derive(Default)]
pub struct Figure {
    /// Its file in `scenes/`, without the extension. The figure's number comes first.
    pub scene: &'static str,
    pub title: &'static str,
    /// In the markup of [`paragraph()`].
    pub caption: &'static str,
    pub rows: Vec<Vec<Panel>>,
    /// What was measured besides time, as the rows of a table.
    pub measurements: Vec<Vec<String>>,
}

/// One picture of a figure.
pub struct Panel {
    pub shot: Shot,
    pub raster: Rc<Raster>,
    pub label: String,
    /// Whether it is a stage on the way to another panel, whose time includes its own.
    pub is_stage: bool,
}

impl Panel {
    pub fn new(shot: Shot, label: &str) -> Self {
        Self { raster: Rc::new(shot.raster()), shot, label: label.into(), is_stage: false }
    }

    fn settings(&self) -> String {
        let Shot { settings, integrator, seconds, .. } = &self.shot;
        let ImageSettings { width, height, samples, .. } = settings;
        let method = describe(integrator);
        format!("{method} · {width} × {height} · {samples} samples a pixel · {seconds:.2} s")
    }
}

impl Figure {
    /// Such as `7b`.
    pub fn number(&self) -> &'static str {
        self.scene.split_once('-').map_or(self.scene, |(number, _)| number)
    }

    /// The panels that are renders in their own right.
    pub fn main_panels(&self) -> impl Iterator<Item = &Panel> {
        self.rows.iter().flatten().filter(|panel| !panel.is_stage)
    }

    pub fn block(&self) -> Block {
        let number = self.number();
        let mut frame = typeset::Frame::default();
        for row in &self.rows {
            let row: Vec<_> = row.iter().map(|panel| (&panel.raster, &*panel.label)).collect();
            frame.stack(5.0, typeset::pictures(&row));
        }
        let caption = format!("*Figure {number}. {}.* {}", self.title, self.caption);
        frame.stack(8.0, paragraph(&caption, Style::CAPTION, COLUMN));
        for panel in self.main_panels() {
            let line = format!("`scenes/{}.ron` · {}", self.scene, panel.settings());
            frame.stack(3.0, paragraph(&line, Style::NOTE, COLUMN));
        }
        if !self.measurements.is_empty() {
            frame.stack(12.0, typeset::table(&self.measurements).frame);
        }
        Block::new(16.0, frame)
    }
}

fn describe(integrator: &Integrator) -> String {
    match integrator {
        Integrator::Normals => "Normals".into(),
        Integrator::Steps => "Steps".into(),
        Integrator::Whitted(options) => format!("Whitted, depth {}", options.depth),
        Integrator::Path(options) => {
            let sampling = if options.light_sampling { "light sampling" } else { "plain" };
            match options.roulette {
                Roulette::Throughput => format!("Path, {sampling}"),
                Roulette::MeanBounces(mean) => format!("Path, {sampling}, MeanBounces({mean})"),
            }
        }
    }
}
