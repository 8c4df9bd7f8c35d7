//! From a patch of pixels and a range of samples to wavefronts of camera rays.

use std::ops::Range;

use rayshoal_math::lanes::{Float, Mask, Simd, UInt};
use rayshoal_math::sequence::SampleId;

use crate::queues::{RayItem, RayQueue};
use crate::sampler::CameraSamples;
use crate::wavefront::Wavefront;

/// The paths that start together. Many keep the last bounces' lanes full; few stay in the cache.
const WAVEFRONT_PATHS: u32 = 2048;

/// Some samples of each pixel of a rectangle.
#[derive(Clone)]
pub(crate) struct Patch {
    pub corner: [u32; 2],
    pub size: [u32; 2],
    /// The size of the whole picture.
    pub picture: [u32; 2],
    /// The size of a picture of square pixels that has the same view. Only a trial's differs.
    pub frame: [u32; 2],
    /// At most a wavefront of them.
    pub samples: Range<u32>,
    /// The side of the regular grid that a pixel's samples lie on, if they do.
    pub grid: Option<u32>,
}

impl Patch {
    /// The pixels of each wavefront, counted row by row.
    pub fn wavefronts(&self) -> impl Iterator<Item = Range<u32>> {
        let (pixels, step) =
            (self.size[0] * self.size[1], WAVEFRONT_PATHS / self.samples.len() as u32);
        (0..pixels).step_by(step as usize).map(move |first| first..pixels.min(first + step))
    }

    /// Starts one of those. A pixel's samples lie side by side, so they travel as packets.
    #[inline(never)]
    pub fn generate<S: Simd>(
        &self,
        pixels: Range<u32>,
        wavefront: &mut Wavefront<'_, S>,
        rays: &mut RayQueue<S>,
    ) {
        let Self { corner, size, picture, frame, ref samples, grid } = *self;
        let Wavefront { scene, sequence, ior_stack, radiance, .. } = wavefront;
        let paths = pixels.len() * samples.len();
        let pixel_size = [0, 1].map(|axis| frame[axis] as f32 / picture[axis] as f32);
        sequence.prepare(samples.clone());
        ior_stack.tidy(scene.ior_stack());
        radiance.reset(paths);
        rays.clear();
        S::enter(
            #[inline(always)]
            || {
                for first in (0..paths).step_by(S::LANES) {
                    let slot = UInt::<S>::lane_numbers() + first as u32;
                    let (pixel, sample) = divide(slot, samples.len() as u32);
                    let (row, column) = divide(pixel + pixels.start, size[0]);
                    let (x, y) = (column + corner[0], row + corner[1]);
                    let id = SampleId { pixel: sequence.pixel_key(y * picture[0] + x), sample };
                    let mut u = CameraSamples::draw(sequence, id);
                    if let Some(side) = grid {
                        let (down, across) = divide(sample + samples.start % (side * side), side);
                        u.pixel = [middle(across, side), middle(divide(down, side).1, side)];
                    }
                    let place = [
                        (x.to_float() + u.pixel[0]) * pixel_size[0],
                        (y.to_float() + u.pixel[1]) * pixel_size[1],
                    ];
                    let ray = scene.lens().rays(place, frame.map(|side| side as f32), u.lens);
                    let item = RayItem::from_camera(id, slot, u.roulette, ior_stack.at_camera());
                    rays.push(Mask::first(paths - first), &ray, &item);
                }
            },
        );
    }
}

/// The quotient and remainder of small numbers.
#[inline(always)]
fn divide<S: Simd>(number: UInt<S>, by: u32) -> (UInt<S>, UInt<S>) {
    let quotient = ((number.to_float() + 0.5) * (1.0 / by as f32)).truncate();
    (quotient, number - quotient * by)
}

#[inline(always)]
fn middle<S: Simd>(cell: UInt<S>, cells: u32) -> Float<S> {
    (cell.to_float() + 0.5) / cells as f32
}
