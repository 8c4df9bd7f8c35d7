//! The dimensions of the sample sequence, by name.

use rayshoal_math::lanes::{Float, Simd};
use rayshoal_math::sequence::{SampleId, Sequence};
use rayshoal_math::warp::Square;

use crate::queues::Path;

/// The numbers that start a path.
pub(crate) struct CameraSamples<S: Simd> {
    pub pixel: Square<S>,
    pub lens: Square<S>,
    pub roulette: Float<S>,
}

impl<S: Simd> CameraSamples<S> {
    #[inline(always)]
    pub fn draw(sequence: &mut Sequence, id: SampleId<S>) -> Self {
        let [pixel, lens, [roulette, _], _] = sequence.draw(id, 0.into());
        Self { pixel, lens, roulette }
    }
}

/// The numbers for one bounce, best spread first. [`Sequence::draw`] tells how to add more.
#[derive(Clone, Copy)]
pub(crate) struct BounceSamples<S: Simd> {
    pub direction: Square<S>,
    pub light: Square<S>,
    pub lobe: Float<S>,
    pub roulette: Float<S>,
    pub light_choice: Float<S>,
    pub side: Float<S>,
}

impl<S: Simd> BounceSamples<S> {
    #[inline(always)]
    pub fn draw(sequence: &mut Sequence, path: &Path<S>) -> Self {
        let [direction, light, [lobe, roulette], [light_choice, side]] =
            sequence.draw(path.id, path.depth() + 1);
        Self { direction, light, lobe, roulette, light_choice, side }
    }
}
