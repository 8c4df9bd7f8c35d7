//! What a trial render notes about its diffuse bounces.

use rayshoal_math::Vec3;
use rayshoal_math::lanes::{Mask, Simd};

use super::histogram::SIDE;
use super::{Steered, facing};
use crate::wave::Arrival;

/// Deeper bounces teach little, and a white room has very many.
const DEEPEST: u32 = 16;

/// Noise shows relative to a pixel's brightness, down to about this sum of its channels.
const DARK: f32 = 0.3;

/// A bounce that led to light.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub position: Vec3,
    /// What the rest of the path gave, relative to its pixel's brightness.
    value: f32,
    /// With which the bin was picked.
    density: f32,
    slot: u16,
    pub facing: u8,
    pub bin: u8,
    /// Splits the findings at random.
    pub half: bool,
}

impl Finding {
    /// Its share of the mean square that unguided samples would have.
    #[inline]
    pub fn square(&self) -> f32 {
        self.value * self.value * self.density
    }
}

/// The findings of one worker.
#[derive(Default)]
pub(crate) struct Notebook {
    pub(super) findings: Vec<Finding>,
    /// How many have been through [`Self::mark`], and through [`Self::finish`].
    marked: usize,
    finished: usize,
}

impl Notebook {
    #[inline(always)]
    pub fn note<S: Simd>(
        &mut self,
        lanes: Mask<S>,
        arrival: &Arrival<S>,
        steered: &Steered<S>,
        depth: u32,
    ) {
        let (slot, [x, y], last) = (arrival.path.slot, steered.u, SIDE as u32 - 1);
        let bin = (y * SIDE as f32).truncate().min(last) * SIDE as u32
            + (x * SIDE as f32).truncate().min(last);
        let (facing, half) = (facing(arrival), slot.hash());
        for lane in (lanes & (depth < DEEPEST).into()).lanes() {
            self.findings.push(Finding {
                position: arrival.point.position.lane(lane),
                value: 0.0,
                density: steered.density[lane],
                slot: slot[lane] as u16,
                facing: facing[lane] as u8,
                bin: bin[lane] as u8,
                half: half[lane] & 1 == 1,
            });
        }
    }

    /// Call once the latest bounces have had their direct light, which owes nothing to their rays.
    pub fn mark(&mut self, radiance: &[[f32; 4]]) {
        for finding in &mut self.findings[self.marked..] {
            finding.value = -brightness(&radiance[usize::from(finding.slot)]);
        }
        self.marked = self.findings.len();
    }

    /// Call when a wave, of `samples` for each pixel, has ended. Bounces that found nothing go.
    pub fn finish(&mut self, radiance: &[[f32; 4]], samples: usize) {
        let mean = |own: &[[f32; 4]]| own.iter().map(brightness).sum::<f32>() / samples as f32;
        let (pixels, mut kept): (Vec<_>, _) =
            (radiance.chunks(samples).map(mean).collect(), self.finished);
        for next in self.finished..self.findings.len() {
            let (mut finding, slot) = (self.findings[next], usize::from(self.findings[next].slot));
            finding.value =
                (finding.value + brightness(&radiance[slot])) / (pixels[slot / samples] + DARK);
            self.findings[kept] = finding;
            kept += usize::from(finding.value > 0.0 && finding.value.is_finite());
        }
        self.findings.truncate(kept);
        (self.marked, self.finished) = (kept, kept);
    }
}

fn brightness([r, g, b, _]: &[f32; 4]) -> f32 {
    r + g + b
}
