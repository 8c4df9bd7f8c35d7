//! Finished pictures.

use std::array::from_fn;

use rayon::prelude::*;

use crate::ViewTransform;
use crate::scanlines::Rows;

/// A picture in linear radiance.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Premultiplied red, green, blue and alpha, row by row from the top left.
    pub pixels: Vec<[f32; 4]>,
}

impl Image {
    /// The memory that a pixel takes.
    pub const PIXEL_BYTES: u64 = 16;

    /// The pixel in column `x` and row `y`, which must be in the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.row(y)[x as usize]
    }

    pub(crate) fn row(&self, y: u32) -> &[[f32; 4]] {
        &self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    /// Every pixel's [`ViewTransform::levels`].
    pub fn levels(&self, view: ViewTransform) -> Vec<[u8; 4]> {
        self.pixels.par_iter().map(|&pixel| view.levels(pixel)).collect()
    }

    /// The means of squares of `factor` pixels a side, which must be at least 1.
    pub fn shrunk(&self, factor: u32) -> Self {
        let (width, height) = (self.width.div_ceil(factor), self.height.div_ceil(factor));
        let span = |at: u32, side: u32| at * factor..side.min((at + 1) * factor);
        let mean = |index: u32| {
            let columns = span(index % width, self.width);
            let rows = span(index / width, self.height);
            let weight = 1.0 / (columns.len() * rows.len()) as f32;
            let add = |sum: [f32; 4], pixel: [f32; 4]| from_fn(|at| sum[at] + pixel[at] * weight);
            rows.flat_map(|y| columns.clone().map(move |x| self.pixel(x, y))).fold([0.0; 4], add)
        };
        Self { width, height, pixels: (0..width * height).into_par_iter().map(mean).collect() }
    }
}

impl Rows for Image {
    fn copy_row(&self, y: u32, channel: usize, values: &mut [f32]) {
        values.iter_mut().zip(self.row(y)).for_each(|(value, pixel)| *value = pixel[channel]);
    }
}
