//! From a cell's noisy findings to a density that is safe to sample.

use std::array::from_fn;

use super::notebook::Finding;

/// Bins along each side of the unit square.
pub(super) const SIDE: usize = 8;
const BINS: usize = SIDE * SIDE;

/// This share of samples stays uniform, which bounds the weight of light that the trials missed.
const UNIFORM: f32 = 0.1;

/// A density on the unit square, by rows. Its mean is 1.
pub(super) struct Histogram([f32; BINS]);

impl Histogram {
    /// Variance is least when the density follows the root of each bin's mean square.
    ///
    /// Two halves of the findings show how much of the pattern is real, and only that share is kept.
    pub fn of(findings: &[Finding]) -> Self {
        let mut halves = [[0.0; BINS]; 2];
        for finding in findings {
            halves[usize::from(finding.half)][usize::from(finding.bin)] += finding.square();
        }
        let [a, b] = halves.map(|half| excess(blurred(&half).map(f32::sqrt)));
        let pattern: [f32; BINS] = from_fn(|bin| 0.5 * (a[bin] + b[bin]));
        let dot =
            |a: &[f32; BINS], b: &[f32; BINS]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let trust = (dot(&a, &b) / dot(&pattern, &pattern).max(1e-9)).clamp(0.0, 1.0 - UNIFORM);
        Self(pattern.map(|excess| 1.0 + trust * excess))
    }

    /// The mean square of the findings' samples, had they been drawn uniformly and from this.
    pub fn mean_squares(&self, findings: &[Finding]) -> [f64; 2] {
        findings.iter().fold([0.0; 2], |[plain, guided], finding| {
            let square = f64::from(finding.square());
            [plain + square, guided + square / f64::from(self.0[usize::from(finding.bin)])]
        })
    }

    /// Running sums up to 1: over the rows, and then within each row.
    pub fn running_sums(&self) -> impl Iterator<Item = [f32; SIDE]> {
        let rows = self.0.as_chunks::<SIDE>().0;
        let over_rows: [f32; SIDE] = from_fn(|row| rows[row].iter().sum());
        std::iter::once(over_rows).chain(rows.iter().copied()).map(|weights| {
            let (total, mut sum) = (weights.iter().sum::<f32>(), 0.0);
            weights.map(|weight| {
                sum += weight;
                sum / total
            })
        })
    }
}

/// How far each weight is above the mean, as a share of it.
fn excess(weights: [f32; BINS]) -> [f32; BINS] {
    let mean = weights.iter().sum::<f32>() / BINS as f32;
    weights.map(|weight| if mean.is_normal() { weight / mean - 1.0 } else { 0.0 })
}

/// Light that the middle of a cell sees in one bin, its corners see in the next.
fn blurred(bins: &[f32; BINS]) -> [f32; BINS] {
    let along = |bins: &[f32; BINS], step: usize| -> [f32; BINS] {
        from_fn(|bin| {
            let place = bin / step % SIDE;
            let before = if place > 0 { bin - step } else { bin };
            let after = if place < SIDE - 1 { bin + step } else { bin };
            0.75 * bins[bin] + 0.125 * (bins[before] + bins[after])
        })
    };
    along(&along(bins, 1), SIDE)
}
