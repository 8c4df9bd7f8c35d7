//! What a trial render notes about its diffuse bounces.

use rayshoal_math::Vec3;
use rayshoal_math::lanes::{Float, Mask, Simd, UInt};

use super::Advice;
use super::cells::facing;
use super::histogram::bin;
use crate::radiance::Radiance;
use crate::state::Arrival;

/// Deeper bounces teach little, and a white room has very many.
const DEEPEST: u32 = 16;

/// Light is noted up to this, so that sums of its squares stay finite.
const BRIGHTEST: f32 = 1e15;

/// A diffuse bounce. Its light is the mean of the channels, as a white surface would reflect it.
#[derive(Clone, Copy, Default)]
pub(super) struct Finding {
    pub position: Vec3,
    /// What its light samples brought, and what they would have if nothing cast shadows.
    pub direct: f32,
    pub unshadowed: f32,
    /// What its ray brought, over the whole rest of the path.
    pub indirect: f32,
    /// The share of the next finding's light that is part of that.
    pub share_of_next: f32,
    /// One over the density that its bin was picked with. Zero if it sent no ray.
    pub rarity: f32,
    /// For a path's first finding, the share of its light that reaches the camera. Else zero.
    pub seen: f32,
    /// How far on in the list the path's next finding is.
    pub next: u16,
    /// Its leaf among the cells, once those are known.
    pub cell: u32,
    pub facing: u8,
    pub bin: u8,
}

/// What a finding of the wave in hand needs, to work out its light from its path's.
struct Open {
    slot: usize,
    /// The share of light that reaches the camera: from a white surface there, and along its ray.
    reflected: f32,
    onwards: f32,
    /// What the path had collected before.
    collected: f32,
}

/// The findings of one worker.
#[derive(Default)]
pub(crate) struct Notebook {
    pub(super) findings: Vec<Finding>,
    /// One for each of the last findings, and how many of them have had their direct light.
    open: Vec<Open>,
    lit: usize,
    /// By slot, the light that waits for shadow rays.
    unshadowed: Vec<f32>,
}

impl Notebook {
    /// Notes the light that some paths' shadow rays will bring if they get through.
    #[inline(always)]
    pub fn note_light<S: Simd>(&mut self, lanes: Mask<S>, slot: UInt<S>, light: Float<S>) {
        for lane in lanes.lanes() {
            let slot = slot[lane] as usize;
            self.unshadowed.resize(self.unshadowed.len().max(slot + 1), 0.0);
            self.unshadowed[slot] += light[lane];
        }
    }

    /// Notes diffuse bounces. `onwards` is the throughput along each one's ray, if it has one.
    #[inline(always)]
    pub fn note<S: Simd>(
        &mut self,
        arrival: &Arrival<S>,
        advice: &Advice<S>,
        onwards: Float<S>,
        depth: u32,
        radiance: &Radiance,
    ) {
        let (facing, bin) = (facing(arrival.point.normal, arrival.direction), bin(advice.u));
        let rarity = onwards.gt(0.0).or_zero(1.0 / advice.density);
        for lane in (advice.reflected.gt(1.0 / BRIGHTEST) & (depth < DEEPEST).into()).lanes() {
            let slot = arrival.path.slot[lane] as usize;
            self.open.push(Open {
                slot,
                reflected: advice.reflected[lane],
                onwards: onwards[lane],
                collected: radiance.brightness(slot),
            });
            self.findings.push(Finding {
                position: arrival.point.position.lane(lane),
                rarity: rarity[lane],
                facing: facing[lane] as u8,
                bin: bin[lane] as u8,
                ..Finding::default()
            });
        }
    }

    /// Call when the shadow rays of the latest bounces have been traced.
    pub fn add_direct_light(&mut self, radiance: &Radiance) {
        let first = self.findings.len() - self.open.len();
        for (finding, open) in self.findings[first..].iter_mut().zip(&mut self.open).skip(self.lit)
        {
            let collected = radiance.brightness(open.slot);
            let unshadowed = self.unshadowed.get(open.slot).copied().unwrap_or(0.0);
            finding.direct = ratio(collected - open.collected, open.reflected);
            finding.unshadowed = ratio(unshadowed, open.reflected);
            open.collected = collected;
        }
        self.unshadowed.fill(0.0);
        self.lit = self.open.len();
    }

    /// Call when every path of the wave has ended.
    pub fn add_indirect_light(&mut self, radiance: &Radiance) {
        let first = self.findings.len() - self.open.len();
        let findings = &mut self.findings[first..];
        let mut last_of_slot = vec![None; radiance.0.len()];
        for (i, open) in self.open.iter().enumerate() {
            let found = radiance.brightness(open.slot) - open.collected;
            findings[i].indirect = ratio(found, open.onwards);
            match last_of_slot[open.slot].replace(i) {
                None => findings[i].seen = open.reflected,
                Some(last) => {
                    findings[last].next = (i - last) as u16;
                    findings[last].share_of_next = ratio(open.reflected, self.open[last].onwards);
                }
            }
        }
        self.open.clear();
        self.lit = 0;
    }
}

/// Zero for what overflowed, or was divided by zero.
fn ratio(a: f32, b: f32) -> f32 {
    Some(a / b).filter(|&ratio| ratio < BRIGHTEST).unwrap_or(0.0)
}
