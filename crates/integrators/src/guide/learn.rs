//! The trial renders that a guide is learnt from.
//!
//! They have their own seeds and a size that depends on the picture's alone, so every thread count,
//! resumed render and share of a split render learns the same guide.

use std::ops::ControlFlow;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_math::lanes::{Float, Lanewise, Simd};
use rayshoal_math::largest_axis;
use rayshoal_scene::Scene;

use super::histogram::{Histogram, SIDE};
use super::notebook::{Finding, Notebook};
use super::{Guide, Node};
use crate::worker::{Patch, Worker};

/// The samples for each pixel of each trial. The second is guided by the first.
const TRIALS: [u32; 2] = [8, 24];

/// The most findings in a cell: fewer leave its bins noisy, and more make it too large.
const CELL_FINDINGS: usize = 1000;

/// Guiding is dropped unless it brings the mean square of a bounce under this share.
const WORTHWHILE: f64 = 0.93;

/// The side of the trials' square picture.
fn trial_side(scene: &Scene) -> u32 {
    (pixels(scene).isqrt() / 4).clamp(64, 192) as u32 / 16 * 16
}

fn pixels(scene: &Scene) -> u64 {
    u64::from(scene.image.width) * u64::from(scene.image.height)
}

/// The samples before this one are not guided, so a quick render never waits for longer trials.
pub(crate) fn first_guided_sample(scene: &Scene) -> u32 {
    let paths = u64::from(trial_side(scene).pow(2) * TRIALS.iter().sum::<u32>());
    (paths.div_ceil(pixels(scene).max(1)) as u32).next_power_of_two()
}

/// Renders the trials, unless `go_on` breaks first. Gives `None` for a scene in which guiding would
/// cost more than it saves.
pub(crate) fn learn<S: Simd>(
    scene: &Scene,
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> ControlFlow<(), Option<Arc<Guide>>> {
    const STRIP: u32 = 4;
    let (side, mut by_facing, mut guide) =
        (trial_side(scene), <[Vec<Finding>; 6]>::default(), None);
    for (trial, samples) in (0..).zip(TRIALS) {
        let strips = (0..side / STRIP).into_par_iter().map_init(
            || Worker::<S>::for_trial(scene, u64::MAX - trial, guide.clone()),
            |worker, strip| {
                go_on().continue_value()?;
                worker.wave.notebook = Some(Notebook::default());
                worker.sums(
                    Patch { corner: [0, strip * STRIP], size: [side, STRIP], picture: [side; 2] },
                    0..samples,
                );
                worker.wave.notebook.take().map(|notebook| notebook.findings)
            },
        );
        let Some(strips) = strips.collect::<Option<Vec<_>>>() else {
            return ControlFlow::Break(());
        };
        for finding in strips.into_iter().flatten() {
            by_facing[usize::from(finding.facing)].push(finding);
        }
        guide = Guide::fit(&mut by_facing).map(Arc::new);
        if guide.is_none() {
            break;
        }
    }
    ControlFlow::Continue(guide)
}

enum Subtree {
    Cell { histogram: Box<Histogram>, mean_squares: [f64; 2] },
    Split { axis: usize, place: f32, sides: Box<[Subtree; 2]> },
}

impl Subtree {
    /// Halves the findings across their widest axis, until few are left.
    fn new(findings: &mut [Finding]) -> Self {
        if findings.len() <= CELL_FINDINGS {
            let histogram = Box::new(Histogram::of(findings));
            return Self::Cell { mean_squares: histogram.mean_squares(findings), histogram };
        }
        // Without the outermost, since a few findings on an endless floor lie very far out.
        let width = |axis: usize| {
            let mut places: [f32; 32] =
                std::array::from_fn(|i| findings[i * findings.len() / 32].position[axis]);
            places.sort_unstable_by(f32::total_cmp);
            places[28] - places[3]
        };
        let axis = largest_axis(&[0, 1, 2].map(width));
        let middle = findings.len() / 2;
        findings
            .select_nth_unstable_by(middle, |a, b| a.position[axis].total_cmp(&b.position[axis]));
        let place = findings[middle].position[axis];
        let (below, above) = findings.split_at_mut(middle);
        Self::Split {
            axis,
            place,
            sides: Box::new(rayon::join(|| Self::new(below), || Self::new(above)).into()),
        }
    }
}

impl Guide {
    fn fit(by_facing: &mut [Vec<Finding>; 6]) -> Option<Self> {
        let roots: Vec<_> =
            by_facing.par_iter_mut().map(|findings| Subtree::new(findings)).collect();
        let mut guide =
            Self { nodes: roots.iter().map(|_| Node::zeroed()).collect(), ..Self::default() };
        let [plain, guided] =
            (0..).zip(&roots).map(|(node, root)| guide.write(node, 0, root)).fold([0.0; 2], add);
        (guided < WORTHWHILE * plain).then_some(guide)
    }

    /// Returns the sums of the cells' [`Histogram::mean_squares`].
    fn write(&mut self, node: u32, depth: u32, subtree: &Subtree) -> [f64; 2] {
        self.depth = self.depth.max(depth);
        match subtree {
            Subtree::Cell { histogram, mean_squares } => {
                let cell = ((self.sums.len() / (SIDE + 1)) as u32).into();
                self.nodes.set(
                    node,
                    Node { axis: 0.into(), place: f32::INFINITY.into(), next: node.into(), cell },
                );
                for sums in histogram.running_sums() {
                    self.sums.push(sums.map(Float::from));
                }
                *mean_squares
            }
            Subtree::Split { axis, place, sides } => {
                let [below, above] = [(); 2].map(|()| self.nodes.push(Node::zeroed()));
                self.nodes.set(
                    node,
                    Node {
                        axis: (*axis as u32).into(),
                        place: (*place).into(),
                        next: below.into(),
                        cell: 0.into(),
                    },
                );
                add(
                    self.write(below, depth + 1, &sides[0]),
                    self.write(above, depth + 1, &sides[1]),
                )
            }
        }
    }
}

fn add(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
