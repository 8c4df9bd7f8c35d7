//! A render as the window shows it.

use rayshoal::film::Render;

use crate::messages::describe_film;

/// A larger picture is shrunk by a whole factor, to fit a common screen.
const LARGEST: [u32; 2] = [1600, 1000];

pub struct Frame {
    pub title: String,
    pub width: usize,
    pub height: usize,
    /// `0x00RRGGBB`, row by row.
    pub pixels: Vec<u32>,
}

impl Frame {
    /// Black, for a picture of this size.
    pub fn blank(size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side.div_ceil(shrinkage(size)) as usize);
        Self { title: "rayshoal".into(), width, height, pixels: vec![0; width * height] }
    }

    pub fn of(render: &Render) -> Self {
        let factor = shrinkage(render.record.size);
        let image = match &render.denoised {
            Some(denoised) => denoised.shrunk(factor),
            None => render.film.image().shrunk(factor),
        };
        let levels = image.levels(render.record.look).into_iter();
        let state = if render.record.finished { ", finished" } else { "" };
        Self {
            title: format!("rayshoal: {}{state}", describe_film(&render.film)),
            width: image.width as usize,
            height: image.height as usize,
            pixels: levels.map(|[r, g, b, _]| u32::from_be_bytes([0, r, g, b])).collect(),
        }
    }
}

fn shrinkage([width, height]: [u32; 2]) -> u32 {
    width.div_ceil(LARGEST[0]).max(height.div_ceil(LARGEST[1]))
}
