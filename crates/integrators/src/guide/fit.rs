//! From the findings of trials to a guide.

use std::array::from_fn;

use rayon::prelude::*;
use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Lanewise, Simd, UInt, Vector};

use super::cells::{Cells, FACINGS};
use super::histogram::{Bins, Histogram, SIDE, best_weights};
use super::notebook::Finding;
use super::{Guide, Outlook};

/// About the most findings in a leaf: fewer leave its bins noisy, and more make it too large.
const CELL_FINDINGS: usize = 700;

/// Noise shows relative to a pixel's brightness, down to this share of the median pixel's.
const DARK: f32 = 0.5;

/// A guide must save this much of a sample's relative variance, over all its bounces, to pay for
/// its lookups. Rooms save four times as much or more, and open scenes under half.
const WORTHWHILE: f32 = 0.1;

/// A ray's chance is this times its noise over that of a typical first bounce. Shadow rays get
/// better odds, as they cost less.
const RAY_ODDS: f32 = 2.0;
const SHADOW_ODDS: f32 = 5.0;

/// Sums over the findings in one cell.
#[derive(Clone)]
struct Tally {
    findings: f32,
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
        findings: 0.0,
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
        let direct = self.direct / self.findings.max(1.0);
        let evenness = (direct * self.direct / self.direct_squares).min(1.0);
        direct * evenness + self.mean_indirect()
    }

    /// The root mean square of what a ray brings, if it is drawn from `histogram`.
    fn ray_size(&self, histogram: &Histogram) -> f32 {
        (histogram.sum_of_squares(&self.indirect_squares) / self.rays.max(1.0)).sqrt()
    }

    /// As if one more shadow ray had got through, since the next might.
    fn visibility(&self) -> f32 {
        (self.direct_squares / self.unshadowed_squares + 1.0 / self.findings).min(1.0)
    }
}

/// The guide that `findings` teach, if it is worth its cost. Each list holds whole paths.
pub(super) fn guide<S: Simd>(findings: &mut [Vec<Finding>]) -> Option<Guide> {
    let cells = cut_cells(findings);
    findings.par_iter_mut().for_each(|findings| locate::<S>(&cells, findings));
    let mut tallies = tally(cells.len(), findings);
    let histograms = histograms(&cells, &mut tallies);
    let picture = Picture::of(findings, &tallies)?;

    let guided: Vec<_> = tallies.iter().zip(&histograms).map(|(t, h)| t.ray_size(h)).collect();
    let plain: Vec<_> = tallies.iter().map(|tally| tally.ray_size(&Histogram::EVEN)).collect();
    let noise = picture.noise(&guided);
    let saved = (picture.noise(&plain).powi(2) - noise.powi(2)) * picture.bounces;

    let outlooks = tallies.iter().zip(&guided).map(|(tally, ray_size)| Outlook {
        brightness: tally.brightness().into(),
        ray_value: (RAY_ODDS * ray_size / noise).into(),
        shadow_value: (SHADOW_ODDS * tally.visibility().sqrt() / noise).into(),
    });
    (saved > WORTHWHILE).then(|| {
        let bins: Vec<_> = histograms.iter().flat_map(|histogram| histogram.0).collect();
        let rows: Vec<f32> = bins.chunks(SIDE).map(|row| row.iter().sum()).collect();
        Guide {
            cells,
            outlooks: outlooks.collect(),
            rows: Distributions::new(&rows, SIDE),
            columns: Distributions::new(&bins, SIDE),
            dark: picture.dark,
        }
    })
}

/// What the camera sees, going by the first finding of each path.
struct Picture {
    /// The cell of each, and the share of its light in a pixel of brightness 1.
    firsts: Vec<(usize, f32)>,
    dark: f32,
    /// The findings of a path, on average.
    bounces: f32,
}

impl Picture {
    /// `None` if it is all black.
    fn of(findings: &[Vec<Finding>], tallies: &[Tally]) -> Option<Self> {
        let all = || findings.iter().flatten();
        let firsts: Vec<_> = all().filter(|finding| finding.seen > 0.0).collect();
        let brightness = |first: &Finding| first.seen * tallies[first.cell as usize].brightness();
        let lit = firsts.iter().map(|first| brightness(first)).filter(|&b| b > 0.0);
        let dark = DARK * median(lit.collect())?;
        let weigh =
            |first: &Finding| (first.cell as usize, first.seen / (brightness(first) + dark));
        let bounces = all().count() as f32 / firsts.len() as f32;
        Some(Self { firsts: firsts.into_iter().map(weigh).collect(), dark, bounces })
    }

    /// The relative noise of a sample, given each cell's [`Tally::ray_size`].
    fn noise(&self, ray_sizes: &[f32]) -> f32 {
        let sum: f32 = self.firsts.iter().map(|&(cell, share)| share * ray_sizes[cell]).sum();
        sum / self.firsts.len() as f32
    }
}

fn cut_cells(findings: &[Vec<Finding>]) -> Cells {
    // A few of them place the cuts as well as all would.
    const ONE_IN: usize = 13;
    let mut by_facing: [_; FACINGS] = from_fn(|_| Vec::new());
    for finding in findings.iter().flat_map(|findings| findings.iter().step_by(ONE_IN)) {
        by_facing[usize::from(finding.facing)].push(finding.position);
    }
    Cells::new(by_facing, CELL_FINDINGS / ONE_IN)
}

fn locate<S: Simd>(cells: &Cells, findings: &mut [Finding]) {
    S::enter(
        #[inline(always)]
        || {
            for findings in findings.chunks_mut(S::LANES) {
                let (mut cell, mut position) = (UInt::<S>::zeroed(), Vector::zeroed());
                for (lane, finding) in findings.iter().enumerate() {
                    cell[lane] = finding.facing.into();
                    position.set_lane(lane, finding.position);
                }
                for _ in 0..cells.depth {
                    cell = cells.step(cell, position);
                }
                for (lane, finding) in findings.iter_mut().enumerate() {
                    finding.cell = cell[lane];
                }
            }
        },
    );
}

/// Sums up the findings of each leaf.
fn tally(cells: usize, findings: &[Vec<Finding>]) -> Vec<Tally> {
    let mut tallies = vec![Tally::ZERO; cells];
    for finding in findings.iter().flatten() {
        let tally = &mut tallies[finding.cell as usize];
        tally.findings += 1.0;
        tally.direct += finding.direct;
        tally.direct_squares += finding.direct.powi(2);
        tally.unshadowed_squares += finding.unshadowed.powi(2);
        tally.rays += f32::from(finding.rarity > 0.0);
        tally.indirect += finding.indirect * finding.rarity;
    }
    // What a path found past its next bounce is mostly luck, so that cell's mean stands in for it,
    // as in Dahm and Keller, "Learning Light Transport the Reinforced Way" (2017).
    let means: Vec<_> = tallies.iter().map(Tally::mean_indirect).collect();
    for findings in findings {
        for (i, finding) in findings.iter().enumerate() {
            let next = &findings[i + usize::from(finding.next)];
            let luck = finding.share_of_next * (next.indirect - means[next.cell as usize]);
            let squares = &mut tallies[finding.cell as usize].indirect_squares[i % 2];
            squares[usize::from(finding.bin)] += (finding.indirect - luck).powi(2) * finding.rarity;
        }
    }
    tallies
}

/// Each cell's histogram refines its parent's, so a cell with few findings borrows its neighbours'.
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
