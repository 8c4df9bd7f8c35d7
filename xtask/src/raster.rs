//! Pictures as they are shown, and sheets of them.

use std::path::Path;

use anyhow::Result;
use rayshoal_film::{Gamma, Image, ViewTransform};

/// Eight-bit red, green and blue, row by row from the top left.
pub struct Raster {
    pub width: usize,
    pub height: usize,
    pub levels: Vec<[u8; 3]>,
}

impl Raster {
    pub fn new(image: &Image, look: ViewTransform) -> Self {
        let levels = image.levels(look).into_iter().map(|[r, g, b, _]| [r, g, b]).collect();
        Self { width: image.width as usize, height: image.height as usize, levels }
    }

    pub fn aspect(&self) -> f32 {
        self.width as f32 / self.height as f32
    }

    /// The mean light over the pixel at `position`, were this picture scaled to `size`.
    fn scaled_pixel(&self, position: [usize; 2], size: [usize; 2]) -> [f32; 4] {
        /// Points along each side of the pixel.
        const TAPS: usize = 4;
        let source = |axis: usize, tap: usize, length: usize| {
            (2 * (position[axis] * TAPS + tap) + 1) * length / (2 * size[axis] * TAPS)
        };
        let mut mean = [0.0, 0.0, 0.0, 1.0];
        for tap in 0..TAPS * TAPS {
            let (x, y) = (source(0, tap % TAPS, self.width), source(1, tap / TAPS, self.height));
            for (channel, level) in mean.iter_mut().zip(self.levels[y * self.width + x]) {
                *channel += Gamma::Srgb.decode(f32::from(level) / 255.0) / (TAPS * TAPS) as f32;
            }
        }
        mean
    }
}

/// Writes a PNG of this width, in which each row of pictures is as tall as fills that width.
pub fn save_sheet(path: &Path, width: usize, rows: &[&[&Raster]]) -> Result<()> {
    const PAPER: [f32; 4] = [1.0; 4];
    let gutter = width.div_ceil(160);
    let mut pixels = vec![PAPER; width * gutter];
    for row in rows {
        let room = width - gutter * (row.len() + 1);
        let scale = room as f32 / row.iter().map(|raster| raster.aspect()).sum::<f32>();
        let top = pixels.len() / width;
        let height = scale.round() as usize;
        pixels.resize((top + height + gutter) * width, PAPER);
        let mut edge = gutter as f32;
        for raster in *row {
            let [left, right] = [edge, edge + scale * raster.aspect()].map(|x| x.round() as usize);
            for y in 0..height {
                let line = &mut pixels[(top + y) * width..][left..right];
                for (x, pixel) in line.iter_mut().enumerate() {
                    *pixel = raster.scaled_pixel([x, y], [right - left, height]);
                }
            }
            edge += scale * raster.aspect() + gutter as f32;
        }
    }
    let sheet = Image { width: width as u32, height: (pixels.len() / width) as u32, pixels };
    Ok(sheet.save(path, ViewTransform::default(), false)?)
}

/// Writes `contact-sheet.png`: all the pictures, in their order, in rows of about equal height.
pub fn save_contact_sheet(folder: &Path, rasters: &[&Raster]) -> Result<()> {
    /// The width of a row over its height.
    const ROW_ASPECT: f32 = 5.5;
    let total: f32 = rasters.iter().map(|raster| raster.aspect()).sum();
    let share = total / (total / ROW_ASPECT).ceil();
    // A picture belongs to the row in which its middle would fall, were all set end to end.
    let mut rows = vec![Vec::new(); (total / share).round() as usize];
    let mut start = 0.0;
    for &raster in rasters {
        rows[((start + raster.aspect() / 2.0) / share) as usize].push(raster);
        start += raster.aspect();
    }
    let rows: Vec<_> = rows.iter().map(Vec::as_slice).filter(|row| !row.is_empty()).collect();
    let widest = rasters.iter().map(|raster| raster.width).fold(0, usize::max);
    save_sheet(&folder.join("contact-sheet.png"), widest * 3 / 2, &rows)
}
