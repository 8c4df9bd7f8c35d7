//! The guide's step in a bounce.

use std::sync::Arc;

use rayshoal_materials::LobeFlags;
use rayshoal_materials::bxdf::Bxdf;
use rayshoal_math::lanes::{Float, Mask, Simd};
use rayshoal_math::sequence::Sequence;
use rayshoal_math::warp::Square;

use super::field::{Guide, Lookup};
use super::training::TrainingBuffer;
use crate::queues::{HitQueue, PathFlags};
use crate::sampler::BounceSamples;
use crate::vertex::Vertex;

/// How to go on from a vertex. Without a guide, the numbers are uniform and every ray is traced.
pub(crate) struct GuidedSample<S: Simd> {
    /// The numbers for the BSDF sample, and one over the density that they were drawn with.
    pub u: Square<S>,
    pub inverse_pdf: Float<S>,
    /// Where the guide sets the odds of the roulette.
    pub sets_odds: Mask<S>,
    /// The chances for each unit of throughput, and of light that a shadow ray may bring.
    ray_value: Float<S>,
    shadow_value: Float<S>,
}

impl<S: Simd> GuidedSample<S> {
    /// The chance for a shadow ray that may bring `light` to the camera.
    #[inline(always)]
    pub fn shadow_chance(&self, light: Float<S>) -> Float<S> {
        self.sets_odds.select((light * self.shadow_value).min(1.0), 1.0.into())
    }

    /// The chance for a bounce with this `throughput`, where the plain roulette would give `plain`.
    #[inline(always)]
    pub fn bounce_chance(&self, throughput: Float<S>, plain: Float<S>) -> Float<S> {
        /// Trials can miss light altogether, so a path keeps this share of its plain chance.
        const DOUBT: f32 = 0.2;
        self.sets_odds.select((throughput * self.ray_value).clamp(DOUBT * plain, 1.0), plain)
    }
}

/// One thread's use of a guide.
pub(crate) struct Guiding<S: Simd> {
    guide: Option<Arc<Guide>>,
    /// Of the samples in hand, counted from their first, the first that is guided.
    pub first_guided: u32,
    /// Present in the trials that a guide is learnt from.
    pub training: Option<TrainingBuffer>,
    lookups: Vec<Lookup<S>>,
}

impl<S: Simd> Guiding<S> {
    pub fn new(guide: Option<Arc<Guide>>) -> Self {
        Self { guide, first_guided: 0, training: None, lookups: Vec::new() }
    }

    /// Prepares [`Self::sample`] for a whole queue, which is quicker than block by block.
    pub fn look_up(&mut self, queue: &HitQueue<S>, sequence: &mut Sequence) {
        match &self.guide {
            Some(guide) if queue.kind.lobes().contains(LobeFlags::DIFFUSE_REFLECTION) => {
                guide.look_up(queue.items.blocks(), sequence, &mut self.lookups)
            }
            _ => self.lookups.clear(),
        }
    }

    /// For the `vertex` of one `block` of that queue. At a path's first diffuse bounce, this also
    /// estimates how bright its pixel is.
    #[inline(always)]
    pub fn sample(
        &mut self,
        block: usize,
        vertex: &mut Vertex<S>,
        u: &BounceSamples<S>,
    ) -> GuidedSample<S> {
        let (one, path) = (Float::from(1.0), &mut vertex.path);
        let mut guided = GuidedSample {
            u: u.direction,
            inverse_pdf: one,
            sets_odds: false.into(),
            ray_value: one,
            shadow_value: one,
        };
        let albedo = vertex.live.or_zero(vertex.bsdf.bxdf().sampled_diffuse_albedo(u.lobe));
        let reflected = (path.throughput * albedo).mean();
        if let (Some(guide), Some(lookup)) = (&self.guide, self.lookups.get(block)) {
            let lanes = reflected.gt(0.0) & !path.id.sample.lt(self.first_guided);
            let has_exposure = path.is(PathFlags::HAS_EXPOSURE);
            let estimate = 1.0 / reflected.mul_add(lookup.cell.brightness, guide.dark);
            path.exposure = has_exposure.select(path.exposure, estimate);
            path.set(PathFlags::HAS_EXPOSURE, has_exposure | lanes);
            guided = GuidedSample {
                u: lanes.select(lookup.u, u.direction),
                inverse_pdf: lanes.select(1.0 / lookup.pdf, one),
                sets_odds: lanes & has_exposure,
                ray_value: path.exposure * lookup.cell.ray_value * lookup.pdf,
                shadow_value: path.exposure * lookup.cell.shadow_value,
            };
        }
        if let Some(training) = &mut self.training {
            training.add_vertices(vertex, reflected, guided.u, guided.inverse_pdf);
        }
        guided
    }
}
