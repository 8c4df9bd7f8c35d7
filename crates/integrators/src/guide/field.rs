//! What was learnt of a scene, and how it is looked up.

use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Baseline, Float, Lanewise, Simd, Table, UInt};
use rayshoal_math::lanewise;
use rayshoal_math::sequence::Sequence;
use rayshoal_math::warp::Square;

use super::cells::{Cells, facing};
use super::histogram::SIDE;
use crate::queues::HitItem;
use crate::sampler::BounceSamples;

lanewise! {
    /// What rays from one cell are good for. Time is best spent when each ray's chance follows the
    /// root mean square of what it adds to its pixel, relative to that pixel's brightness. After
    /// Rath et al., "EARS: Efficiency-Aware Russian Roulette and Splitting" (2022).
    pub(super) struct CellStatistics<S> {
        /// Of a white surface there.
        pub brightness: Float<S>,
        /// The chance for a bounce, for each unit of throughput in a pixel of brightness 1.
        pub ray_value: Float<S>,
        /// The chance for a shadow ray, for each unit of light that it may bring to such a pixel.
        pub shadow_value: Float<S>,
    }

    /// What the guide has for one hit.
    pub(super) struct Lookup<S> {
        /// The numbers for its bounce, and the density that they were drawn with.
        pub u: Square<S>,
        pub pdf: Float<S>,
        pub cell: CellStatistics<S>,
        /// A place in a table, on the way there.
        at: UInt<S>,
    }
}

#[derive(Debug)]
pub(crate) struct Guide {
    pub(super) cells: Cells,
    pub(super) statistics: Table<CellStatistics<Baseline>>,
    /// For each cell's histogram, the weights of its rows, and of the bins in each row.
    pub(super) rows: Distributions,
    pub(super) columns: Distributions,
    /// Noise in pixels darker than this counts as if they were this bright.
    pub(super) dark: f32,
}

impl Guide {
    /// Finds each hit's cell, and draws the numbers for its bounce from that one's histogram.
    ///
    /// Every step waits on memory, so each is a loop of its own, whose turns can overlap.
    #[inline(never)]
    pub(super) fn look_up<S: Simd>(
        &self,
        hits: &[HitItem<S>],
        sequence: &mut Sequence,
        lookups: &mut Vec<Lookup<S>>,
    ) {
        lookups.resize(hits.len(), Lookup::zeroed());
        S::enter(
            #[inline(always)]
            || {
                for (lookup, hit) in lookups.iter_mut().zip(hits) {
                    let normal = hit.surface.normal;
                    lookup.at = facing(normal.flip_by(-normal.dot(hit.direction)));
                    lookup.u = BounceSamples::draw(sequence, &hit.path).direction;
                }
                for _ in 0..self.cells.depth {
                    for (lookup, hit) in lookups.iter_mut().zip(hits) {
                        lookup.at = self.cells.step(lookup.at, hit.surface.position);
                    }
                }
                for lookup in lookups.iter_mut() {
                    lookup.cell = self.statistics.rows(lookup.at);
                    let row = self.rows.sample(lookup.at, lookup.u[1]);
                    lookup.at = lookup.at * SIDE as u32 + row.index;
                    lookup.u[1] = (row.index.to_float() + row.rest) * (1.0 / SIDE as f32);
                    lookup.pdf = row.chance * SIDE as f32;
                }
                for lookup in lookups.iter_mut() {
                    let bin = self.columns.sample(lookup.at, lookup.u[0]);
                    lookup.u[0] = (bin.index.to_float() + bin.rest) * (1.0 / SIDE as f32);
                    lookup.pdf *= bin.chance * SIDE as f32;
                }
            },
        );
    }
}
