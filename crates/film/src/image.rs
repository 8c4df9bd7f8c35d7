//! Finished pictures, and how far apart two of them are.

use rayon::prelude::*;

use crate::Look;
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

/// The error of a picture, over the red, green and blue of all its pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The root of the mean of `(value - reference)^2`.
    pub rmse: f64,
    /// The mean of `(value - reference)^2 / (reference^2 + 0.01)`, which bright pixels do not swamp.
    pub relative_mse: f64,
}

impl Image {
    /// The pixel in column `x` and row `y`, which must be in the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.row(y)[x as usize]
    }

    pub(crate) fn row(&self, y: u32) -> &[[f32; 4]] {
        &self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    /// Every pixel's [`Look::levels`].
    pub fn levels(&self, look: Look) -> Vec<[u8; 4]> {
        self.pixels.par_iter().map(|&pixel| look.levels(pixel)).collect()
    }

    /// The means of squares of `factor` pixels a side, which must be at least 1.
    pub fn shrunk(&self, factor: u32) -> Self {
        let (width, height) = (self.width.div_ceil(factor), self.height.div_ceil(factor));
        let span = |at: u32, side: u32| at * factor..side.min((at + 1) * factor);
        let mean = |index: u32| {
            let (columns, rows) =
                (span(index % width, self.width), span(index / width, self.height));
            let weight = 1.0 / (columns.len() * rows.len()) as f32;
            let square = rows.flat_map(|y| columns.clone().map(move |x| self.pixel(x, y)));
            square
                .fold([0.0; 4], |sum, pixel| std::array::from_fn(|at| sum[at] + pixel[at] * weight))
        };
        Self { width, height, pixels: (0..width * height).into_par_iter().map(mean).collect() }
    }

    /// How far this picture is from `reference`, or `None` if their sizes differ.
    pub fn difference(&self, reference: &Self) -> Option<Difference> {
        if (self.width, self.height) != (reference.width, reference.height) {
            return None;
        }
        let (mut squared, mut relative) = (0.0, 0.0);
        for (pixel, expected) in self.pixels.iter().zip(&reference.pixels) {
            for channel in 0..3 {
                let expected = f64::from(expected[channel]);
                let error = (f64::from(pixel[channel]) - expected).powi(2);
                squared += error;
                relative += error / (expected * expected + 0.01);
            }
        }
        let count = 3.0 * self.pixels.len() as f64;
        Some(Difference { rmse: (squared / count).sqrt(), relative_mse: relative / count })
    }
}

impl Rows for Image {
    fn copy_row(&self, y: u32, channel: usize, values: &mut [f32]) {
        values.iter_mut().zip(self.row(y)).for_each(|(value, pixel)| *value = pixel[channel]);
    }
}
