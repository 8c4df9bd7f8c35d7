//! Path guiding: trial renders tell diffuse bounces where to go, and which rays to spare.
//!
//! Surfaces are cut into cells. Each holds a histogram over the square of random numbers that the
//! cosine warp takes, and an [`Outlook`] for the roulette. Drawing from the histogram and dividing
//! by its density is unbiased whatever was learnt, and so is a roulette with any odds. It matters
//! in rooms that are lit through an opening, and for caustics.

mod cells;
mod fit;
mod histogram;
mod learn;
mod notebook;

use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, Table, UInt};
use rayshoal_math::lanewise;
use rayshoal_math::sequence::Stage;
use rayshoal_math::warp::Square;

use crate::state::{Arrival, Path};
use cells::{Cells, facing};
use histogram::SIDE;
pub(crate) use learn::{first_guided_sample, learn};
pub(crate) use notebook::Notebook;

lanewise! {
    /// What rays from one cell are good for. Time is best spent when each ray's chance follows the
    /// root mean square of what it adds to its pixel, relative to that pixel's brightness. After
    /// Rath et al., "EARS: Efficiency-Aware Russian Roulette and Splitting" (2022).
    struct Outlook<S> {
        /// Of a white surface there.
        brightness: Float<S>,
        /// The chance for a bounce, for each unit of throughput in a pixel of brightness 1.
        ray_value: Float<S>,
        /// The chance for a shadow ray, for each unit of light that it may bring to such a pixel.
        shadow_value: Float<S>,
    }

    /// What the guide has looked up for an arrival.
    pub(crate) struct Lookup<S> {
        u: Square<S>,
        density: Float<S>,
        outlook: Outlook<S>,
        /// A place in a table, on the way there.
        at: UInt<S>,
    }
}

/// How to go on from a vertex.
pub(crate) struct Advice<S: Simd> {
    /// The numbers for the bounce, and the density that they were drawn with.
    pub u: Square<S>,
    pub density: Float<S>,
    /// The throughput times the albedo where the bounce is diffuse, and else zero.
    pub reflected: Float<S>,
    /// Where the guide sets the odds of the roulette.
    spares: Mask<S>,
    /// As in [`Outlook`], for this path's pixel.
    ray_value: Float<S>,
    shadow_value: Float<S>,
}

impl<S: Simd> Advice<S> {
    /// Uniform numbers as they are, and every ray traced.
    #[inline(always)]
    pub fn none(u: Square<S>, reflected: Float<S>) -> Self {
        let (one, spares) = (Float::from(1.0), false.into());
        Self { u, density: one, reflected, spares, ray_value: one, shadow_value: f32::MAX.into() }
    }

    /// The chance for a shadow ray that may bring `light` to the camera.
    #[inline(always)]
    pub fn shadow_chance(&self, light: Float<S>) -> Float<S> {
        (light * self.shadow_value).min(1.0)
    }

    /// The chance for a bounce with this `throughput`, where the plain roulette would give `plain`.
    #[inline(always)]
    pub fn survival(&self, throughput: Float<S>, plain: Float<S>) -> Float<S> {
        /// Trials can miss light altogether, so a path keeps this share of its plain chance.
        const DOUBT: f32 = 0.2;
        let advised = throughput * self.density * self.ray_value;
        self.spares.select(advised.clamp(DOUBT * plain, 1.0), plain)
    }
}

/// What was learnt of a scene.
#[derive(Debug)]
pub(crate) struct Guide {
    cells: Cells,
    outlooks: Table<Outlook<Baseline>>,
    /// For each cell's histogram, the weights of its rows, and of the bins in each row.
    rows: Distributions,
    columns: Distributions,
    /// Noise in pixels darker than this counts as if they were this bright.
    dark: f32,
}

impl Guide {
    /// Finds each arrival's cell, and draws the numbers for its bounce from that one's histogram.
    ///
    /// Every step waits on memory, so each is a loop of its own, whose turns can overlap.
    #[inline(never)]
    pub fn look_up<S: Simd>(
        &self,
        arrivals: &[Arrival<S>],
        stage: Stage<'_>,
        lookups: &mut Vec<Lookup<S>>,
    ) {
        lookups.resize(arrivals.len(), Lookup::zeroed());
        S::enter(
            #[inline(always)]
            || {
                for (lookup, arrival) in lookups.iter_mut().zip(arrivals) {
                    lookup.at = facing(arrival.point.normal, arrival.direction);
                    lookup.u = stage.draw(arrival.path.id)[0];
                }
                for _ in 0..self.cells.depth {
                    for (lookup, arrival) in lookups.iter_mut().zip(arrivals) {
                        lookup.at = self.cells.step(lookup.at, arrival.point.position);
                    }
                }
                for lookup in lookups.iter_mut() {
                    lookup.outlook = self.outlooks.rows(lookup.at);
                    let row = self.rows.sample(lookup.at, lookup.u[1]);
                    lookup.at = lookup.at * SIDE as u32 + row.index;
                    lookup.u[1] = (row.index.to_float() + row.rest) * (1.0 / SIDE as f32);
                    lookup.density = row.chance * SIDE as f32;
                }
                for lookup in lookups.iter_mut() {
                    let bin = self.columns.sample(lookup.at, lookup.u[0]);
                    lookup.u[0] = (bin.index.to_float() + bin.rest) * (1.0 / SIDE as f32);
                    lookup.density *= bin.chance * SIDE as f32;
                }
            },
        );
    }

    /// Improves the `plain` advice in the `guided` lanes. At a path's first such bounce, this also
    /// estimates how bright its pixel is.
    #[inline(always)]
    pub fn advise<S: Simd>(
        &self,
        plain: Advice<S>,
        lookup: &Lookup<S>,
        guided: Mask<S>,
        path: &mut Path<S>,
    ) -> Advice<S> {
        let (outlook, lanes) = (&lookup.outlook, guided & plain.reflected.gt(0.0));
        let estimate = 1.0 / plain.reflected.mul_add(outlook.brightness, self.dark);
        let spares = lanes & path.exposure.gt(0.0);
        path.exposure = (lanes & path.exposure.eq(0.0)).select(estimate, path.exposure);
        Advice {
            u: lanes.select(lookup.u, plain.u),
            density: lanes.select(lookup.density, plain.density),
            ray_value: path.exposure * outlook.ray_value,
            shadow_value: spares.select(path.exposure * outlook.shadow_value, plain.shadow_value),
            spares,
            ..plain
        }
    }
}
