//! A picture of where two pictures differ.

use crate::{Gamma, Image};

/// Each pixel's error as a colour, from black through red and yellow to white.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// The colours.
    pub image: Image,
    /// The error from which a pixel is white.
    pub white: f32,
}

impl Image {
    /// Where this picture is far from `reference`, or `None` if their sizes differ.
    ///
    /// A pixel's error is that of its worst channel. The worst hundredth of the pixels that differ
    /// are white, so that a few fireflies do not leave the rest black.
    pub fn heat_map(&self, reference: &Self) -> Option<HeatMap> {
        if (self.width, self.height) != (reference.width, reference.height) {
            return None;
        }
        let errors = self.pixels.iter().zip(&reference.pixels).map(|(pixel, expected)| {
            // `min` makes NaN the largest error.
            (0..3).map(|at| (pixel[at] - expected[at]).abs().min(f32::MAX)).fold(0.0, f32::max)
        });
        let mut ranked: Vec<_> = errors.clone().filter(|&error| error > 0.0).collect();
        let white = match ranked.len() {
            0 => 0.0,
            count => *ranked.select_nth_unstable_by(count * 99 / 100, f32::total_cmp).1,
        };
        let color = |error: f32| {
            let heat = if error > 0.0 { error / white * 3.0 } else { 0.0 };
            let ramp = |start: f32| Gamma::Srgb.decode((heat - start).clamp(0.0, 1.0));
            [ramp(0.0), ramp(1.0), ramp(2.0), 1.0]
        };
        let image =
            Self { width: self.width, height: self.height, pixels: errors.map(color).collect() };
        Some(HeatMap { image, white })
    }
}
