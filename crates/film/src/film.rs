//! Running sums of samples, in tiles that threads fill independently.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use crate::scanlines::Rows;
use crate::{Image, SizeError, check_memory, check_size};

/// A picture in the making.
#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    width: u32,
    height: u32,
    tiles: Vec<Tile>,
}

/// A block of a film's pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// The column of its leftmost pixels.
    pub x: u32,
    /// The row of its top pixels.
    pub y: u32,
    /// [`Tile::SIDE`], or less at the film's right edge.
    pub width: u32,
    /// [`Tile::SIDE`], or less at the film's bottom edge.
    pub height: u32,
    /// How many samples each pixel holds. Tiles may differ, as a render can stop between them.
    pub samples: u32,
    /// Empty until it is first added to, so that a film is quick to make and to clear.
    sums: Vec<[f64; 4]>,
}

impl Tile {
    /// The side of a whole tile, in pixels.
    pub const SIDE: u32 = 16;

    /// Each pixel's sum of premultiplied red, green, blue and alpha, row by row.
    pub fn sums_mut(&mut self) -> &mut [[f64; 4]] {
        self.sums.resize((self.width * self.height) as usize, [0.0; 4]);
        &mut self.sums
    }

    /// Turns a sum into a mean.
    fn weight(&self) -> f64 {
        1.0 / f64::from(self.samples.max(1))
    }

    /// Where the film's row `y` lies in `sums`.
    fn row(&self, y: u32) -> Range<usize> {
        let start = (y - self.y) * self.width;
        start as usize..(start + self.width) as usize
    }

    /// Writes the means into the full-width `band` of pixels that starts at this tile's top row.
    fn develop(&self, band: &mut [[f32; 4]], film_width: usize) {
        let weight = self.weight();
        for (row, sums) in band.chunks_mut(film_width).zip(self.sums.chunks(self.width as usize)) {
            for (pixel, sum) in row[self.x as usize..].iter_mut().zip(sums) {
                *pixel = sum.map(|channel| (channel * weight) as f32);
            }
        }
    }
}

impl Film {
    /// The memory that a pixel takes, with its share of its tile.
    pub const PIXEL_BYTES: u64 = 33;

    /// A film with no samples yet, if its size is within the limits and there is memory to fill it.
    pub fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        check_size(width.into(), height.into())?;
        check_memory([width, height], Self::PIXEL_BYTES)?;
        let starts = |length: u32| (0..length).step_by(Tile::SIDE as usize);
        let tile = |x: u32, y: u32| {
            let (width, height) = (Tile::SIDE.min(width - x), Tile::SIDE.min(height - y));
            Tile { x, y, width, height, samples: 0, sums: Vec::new() }
        };
        let tiles = starts(height).flat_map(|y| starts(width).map(move |x| tile(x, y))).collect();
        Ok(Self { width, height, tiles })
    }

    /// Drops every sample, and keeps the memory.
    pub fn clear(&mut self) {
        for tile in &mut self.tiles {
            tile.samples = 0;
            tile.sums.clear();
        }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The tiles, row by row from the top left.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tiles, to add samples to.
    pub fn tiles_mut(&mut self) -> &mut [Tile] {
        &mut self.tiles
    }

    /// The fewest and the most samples that a pixel holds.
    pub fn samples(&self) -> RangeInclusive<u32> {
        let counts = self.tiles.iter().map(|tile| tile.samples);
        counts.clone().min().unwrap_or(0)..=counts.max().unwrap_or(0)
    }

    /// The samples of all pixels together.
    pub fn total_samples(&self) -> u64 {
        self.tiles
            .iter()
            .map(|tile| u64::from(tile.samples) * u64::from(tile.width * tile.height))
            .sum()
    }

    /// Where the tiles that row `y` crosses lie in `tiles`.
    fn band(&self, y: u32) -> Range<usize> {
        let (across, above) = (self.width.div_ceil(Tile::SIDE) as usize, (y / Tile::SIDE) as usize);
        above * across..(above + 1) * across
    }

    /// Adds to one channel of row `y` the `means` of as many samples as `counts` has for each tile.
    pub(crate) fn add_row(&mut self, y: u32, channel: usize, means: &[f32], counts: &[u32]) {
        let band = self.band(y);
        for (tile, &count) in self.tiles[band.clone()].iter_mut().zip(&counts[band]) {
            let (row, means) = (tile.row(y), &means[tile.x as usize..]);
            for (sum, &mean) in tile.sums_mut()[row].iter_mut().zip(means) {
                sum[channel] += f64::from(mean) * f64::from(count);
            }
        }
    }

    /// The mean of each pixel's samples. A pixel that has none is transparent black.
    pub fn image(&self) -> Image {
        Image { width: self.width, height: self.height, pixels: self.means(0..self.height) }
    }

    /// The means of some rows, the first of which is at the top of a tile.
    pub(crate) fn means(&self, rows: Range<u32>) -> Vec<[f32; 4]> {
        let width = self.width as usize;
        let mut pixels = vec![[0.0; 4]; width * rows.len()];
        let bands = pixels.par_chunks_mut(width * Tile::SIDE as usize);
        let first = self.band(rows.start);
        bands.zip(self.tiles[first.start..].par_chunks(first.len())).for_each(|(band, tiles)| {
            for tile in tiles {
                tile.develop(band, width);
            }
        });
        pixels
    }
}

impl Rows for Film {
    fn copy_row(&self, y: u32, channel: usize, values: &mut [f32]) {
        values.fill(0.0);
        for tile in &self.tiles[self.band(y)] {
            let (weight, sums) = (tile.weight(), tile.sums.get(tile.row(y)).unwrap_or_default());
            for (value, sum) in values[tile.x as usize..].iter_mut().zip(sums) {
                *value = (sum[channel] * weight) as f32;
            }
        }
    }
}
