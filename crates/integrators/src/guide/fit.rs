//! From the records of trials to a guide.

use std::array::from_fn;

use rayon::prelude::*;
use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Lanewise, Simd, UInt, Vector};

use super::cells::{Cells, FACINGS};
use super::field::{CellStatistics, Guide};
use super::histogram::{Bins, Histogram, SIDE, best_weights};
use super::training::Record;

/// About the most records in a leaf: fewer leave its bins noisy, and more make it too large.
const CELL_RECORDS: usize = 700;

/// Noise shows relative to a pixel's brightness, down to this share of the median pixel's.
const DARK: f32 = 0.5;

/// A guide must save this much of a sample's relative variance, over all its bounces, to pay for
/// its lookups. Rooms save four times as much or more, and open scenes under half.
const WORTHWHILE: f32 = 0.1;

/// A ray's chance is this times its noise over that of a typical first bounce. Shadow rays get
/// better odds, as they cost less.
const RAY_ODDS: f32 = 2.0;
const SHADOW_ODDS: f32 = 5.0;

/// Sums over the records in one cell.
#[derive(Clone)]
struct Tally {
    records: f32,
    direct: f32,
    direct_squares: f32,
    unshadowed_squares: f32,
    rays: f32,
    indirect: f32,
    /// Of what uniform rays would have brought, in two halves.
    indirect_squares: [Bins; 2],
}

impl Tally {
    const ZERO: Self = Self {
        records: 0.0,
        direct: 0.0,
        direct_squares: 0.0,
        unshadowed_squares: 0.0,
        rays: 0.0,
        indirect: 0.0,
        indirect_squares: [[0.0; _]; 2],
    };

    fn mean_indirect(&self) -> f32 {
        self.indirect / self.rays.max(1.0)
    }

    /// Uneven direct light counts for less, since noise shows in the cell's shaded part.
    fn brightness(&self) -> f32 {
        let direct = self.direct / self.records.max(1.0);
        let evenness = (direct * self.direct / self.direct_squares).min(1.0);
        direct * evenness + self.mean_indirect()
    }

    /// The root mean square of what a ray brings, if it is drawn from `histogram`.
    fn ray_size(&self, histogram: &Histogram) -> f32 {
        (histogram.sum_of_squares(&self.indirect_squares) / self.rays.max(1.0)).sqrt()
    }

    /// As if one more shadow ray had got through, since the next might.
    fn visibility(&self) -> f32 {
        (self.direct_squares / self.unshadowed_squares + 1.0 / self.records).min(1.0)
    }
}

/// The guide that `records` teach, if it is worth its cost. Each list holds whole paths.
pub(crate) fn fit<S: Simd>(records: &mut [Vec<Record>]) -> Option<Guide> {
    let cells = cut_cells(records);
    records.par_iter_mut().for_each(|records| locate::<S>(&cells, records));
    let mut tallies = tally(cells.len(), records);
    let histograms = histograms(&cells, &mut tallies);
    let picture = Picture::of(records, &tallies)?;

    let guided: Vec<_> = tallies.iter().zip(&histograms).map(|(t, h)| t.ray_size(h)).collect();
    let plain: Vec<_> = tallies.iter().map(|tally| tally.ray_size(&Histogram::EVEN)).collect();
    let noise = picture.noise(&guided);
    let saved = (picture.noise(&plain).powi(2) - noise.powi(2)) * picture.bounces;

    let statistics = tallies.iter().zip(&guided).map(|(tally, ray_size)| CellStatistics {
        brightness: tally.brightness().into(),
        ray_value: (RAY_ODDS * ray_size / noise).into(),
        shadow_value: (SHADOW_ODDS * tally.visibility().sqrt() / noise).into(),
    });
    (saved > WORTHWHILE).then(|| {
        let bins: Vec<_> = histograms.iter().flat_map(|histogram| histogram.0).collect();
        let rows: Vec<f32> = bins.chunks(SIDE).map(|row| row.iter().sum()).collect();
        Guide {
            cells,
            statistics: statistics.collect(),
            rows: Distributions::new(&rows, SIDE),
            columns: Distributions::new(&bins, SIDE),
            dark: picture.dark,
        }
    })
}

/// What the camera sees, going by the first record of each path.
struct Picture {
    /// The cell of each, and the share of its light in a pixel of brightness 1.
    firsts: Vec<(usize, f32)>,
    dark: f32,
    /// The records of a path, on average.
    bounces: f32,
}

impl Picture {
    /// `None` if it is all black.
    fn of(records: &[Vec<Record>], tallies: &[Tally]) -> Option<Self> {
        let all = || records.iter().flatten();
        let firsts: Vec<_> = all().filter(|record| record.is_first).collect();
        let brightness =
            |first: &Record| first.reflected * tallies[first.cell as usize].brightness();
        let lit = firsts.iter().map(|first| brightness(first)).filter(|&b| b > 0.0);
        let dark = DARK * median(lit.collect())?;
        let weigh =
            |first: &Record| (first.cell as usize, first.reflected / (brightness(first) + dark));
        let bounces = all().count() as f32 / firsts.len() as f32;
        Some(Self { firsts: firsts.into_iter().map(weigh).collect(), dark, bounces })
    }

    /// The relative noise of a sample, given each cell's [`Tally::ray_size`].
    fn noise(&self, ray_sizes: &[f32]) -> f32 {
        let sum: f32 = self.firsts.iter().map(|&(cell, share)| share * ray_sizes[cell]).sum();
        sum / self.firsts.len() as f32
    }
}

fn cut_cells(records: &[Vec<Record>]) -> Cells {
    // A few of them place the cuts as well as all would.
    const ONE_IN: usize = 13;
    let mut by_facing: [_; FACINGS] = from_fn(|_| Vec::new());
    for record in records.iter().flat_map(|records| records.iter().step_by(ONE_IN)) {
        by_facing[usize::from(record.facing)].push(record.position);
    }
    Cells::new(by_facing, CELL_RECORDS / ONE_IN)
}

fn locate<S: Simd>(cells: &Cells, records: &mut [Record]) {
    S::enter(
        #[inline(always)]
        || {
            for records in records.chunks_mut(S::LANES) {
                let (mut cell, mut position) = (UInt::<S>::zeroed(), Vector::zeroed());
                for (lane, record) in records.iter().enumerate() {
                    cell[lane] = record.facing.into();
                    position.set_lane(lane, record.position);
                }
                for _ in 0..cells.depth {
                    cell = cells.step(cell, position);
                }
                for (lane, record) in records.iter_mut().enumerate() {
                    record.cell = cell[lane];
                }
            }
        },
    );
}

/// Sums up the records of each leaf.
fn tally(cells: usize, records: &[Vec<Record>]) -> Vec<Tally> {
    let mut tallies = vec![Tally::ZERO; cells];
    for record in records.iter().flatten() {
        let tally = &mut tallies[record.cell as usize];
        tally.records += 1.0;
        tally.direct += record.direct;
        tally.direct_squares += record.direct.powi(2);
        tally.unshadowed_squares += record.unshadowed.powi(2);
        tally.rays += f32::from(record.has_ray);
        tally.indirect += record.indirect * record.inverse_pdf;
    }
    // What a path found past its next bounce is mostly chance, so that cell's mean stands in for it,
    // as in Dahm and Keller, "Learning Light Transport the Reinforced Way" (2017).
    let means: Vec<_> = tallies.iter().map(Tally::mean_indirect).collect();
    for records in records {
        for (i, record) in records.iter().enumerate().filter(|(_, record)| record.has_ray) {
            let next = &records[i + usize::from(record.next)];
            let noise = record.share_of_next * (next.indirect - means[next.cell as usize]);
            let squares = &mut tallies[record.cell as usize].indirect_squares[i % 2];
            squares[usize::from(record.bin)] +=
                (record.indirect - noise).powi(2) * record.inverse_pdf;
        }
    }
    tallies
}

/// Each cell's histogram refines its parent's, so a cell with few records borrows its neighbours'.
fn histograms(cells: &Cells, tallies: &mut [Tally]) -> Vec<Histogram> {
    for cell in (0..cells.len()).rev() {
        if let Some(halves) = cells.halves(cell) {
            let [a, b] = halves.map(|half| &tallies[half].indirect_squares);
            tallies[cell].indirect_squares = from_fn(|i| from_fn(|bin| a[i][bin] + b[i][bin]));
        }
    }
    let mut histograms = vec![Histogram::EVEN; cells.len()];
    let weights: Vec<_> = tallies
        .par_iter()
        .map(|tally| tally.indirect_squares.each_ref().map(best_weights))
        .collect();
    for (cell, weights) in weights.iter().enumerate() {
        let histogram = histograms[cell].refined(weights);
        histograms[cell] = histogram.made_safe();
        for half in cells.halves(cell).into_iter().flatten() {
            histograms[half] = histogram.clone();
        }
    }
    histograms
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
