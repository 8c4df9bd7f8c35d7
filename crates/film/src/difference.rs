//! How far apart two pictures are, and where.

use crate::{Gamma, Image};

/// The error of a picture, over the red, green and blue of all its pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The root of the mean of `(value - reference)^2`.
    pub rmse: f64,
    /// The mean of `(value - reference)^2 / (reference^2 + 0.01)`, which bright pixels do not swamp.
    pub relative_mse: f64,
}

/// Each pixel's error as a colour, from black through red and yellow to white.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// The colours.
    pub image: Image,
    /// The error from which a pixel is white.
    pub white: f32,
}

impl Image {
    /// How far this picture is from `reference`, or `None` if their sizes differ.
    pub fn difference(&self, reference: &Self) -> Option<Difference> {
        let (mut squared, mut relative) = (0.0, 0.0);
        for (pixel, expected) in self.beside(reference)? {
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

    /// Where this picture is far from `reference`, or `None` if their sizes differ.
    ///
    /// A pixel's error is that of its worst channel. The worst hundredth of the pixels that differ
    /// are white, so that a few fireflies do not leave the rest black.
    pub fn heat_map(&self, reference: &Self) -> Option<HeatMap> {
        let errors = self.beside(reference)?.map(|(pixel, expected)| {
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
        let pixels = errors.map(color).collect();
        Some(HeatMap { image: Self { pixels, ..*self }, white })
    }

    /// Each pixel with its counterpart in `other`, or `None` if their sizes differ.
    fn beside(&self, other: &Self) -> Option<impl Iterator<Item = ([f32; 4], [f32; 4])> + Clone> {
        let pairs = self.pixels.iter().copied().zip(other.pixels.iter().copied());
        (self.width == other.width && self.height == other.height).then_some(pairs)
    }
}
