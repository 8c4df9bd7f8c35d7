//! What a trial render records of its diffuse bounces.

use rayshoal_math::Vec3;
use rayshoal_math::lanes::{Float, Lanewise, Queue, Rgb, Simd, UInt};
use rayshoal_math::warp::Square;

use super::cells::facing;
use super::histogram::bin;
use crate::queues::RayQueue;
use crate::radiance::Radiance;
use crate::vertex::Vertex;
use crate::wavefront::Wavefront;

/// Deeper bounces teach little, and a white room has very many.
const DEEPEST: u32 = 16;

/// Light is recorded up to this, so that sums of its squares stay finite.
const BRIGHTEST: f32 = 1e15;

/// A diffuse bounce. Its light is the mean of the channels, as a white surface would reflect it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub position: Vec3,
    /// What its light samples brought, and what they would have if nothing cast shadows.
    pub direct: f32,
    pub unshadowed: f32,
    /// What its ray brought, over the whole rest of the path.
    pub indirect: f32,
    /// The share of the next record's light that is part of that.
    pub share_of_next: f32,
    /// One over the density that its bin was picked with.
    pub inverse_pdf: f32,
    /// The share of its light that reaches the camera.
    pub reflected: f32,
    /// Its leaf among the cells, once those are known.
    pub cell: u32,
    /// How far on in the list the path's next record is.
    pub next: u16,
    pub facing: u8,
    pub bin: u8,
    /// Whether it is its path's first, and whether the path went on from it.
    pub is_first: bool,
    pub has_ray: bool,
}

/// What a record of the wavefront in hand needs, to work out its light from its path's.
struct Open {
    slot: usize,
    /// The throughput along its ray.
    onwards: f32,
    /// What the path had collected before.
    collected: f32,
}

/// The records of one thread.
#[derive(Default)]
pub(crate) struct TrainingBuffer {
    pub records: Vec<Record>,
    /// One for each of the last records, and how many of them are of earlier bounces.
    open: Vec<Open>,
    earlier: usize,
}

impl TrainingBuffer {
    /// Records the lanes where some light is `reflected` diffusely, along the numbers `u`.
    #[inline(always)]
    pub(super) fn add_vertices<S: Simd>(
        &mut self,
        vertex: &Vertex<S>,
        reflected: Float<S>,
        u: Square<S>,
        inverse_pdf: Float<S>,
    ) {
        let (facing, bin) = (facing(vertex.normal), bin(u));
        // Copies, as reading a lane by its number would keep the whole vertex out of registers.
        let (slot, position) = (vertex.path.slot, vertex.position);
        for lane in (reflected.gt(1.0 / BRIGHTEST) & vertex.path.depth().lt(DEEPEST)).lanes() {
            self.open.push(Open { slot: slot[lane] as usize, onwards: 0.0, collected: 0.0 });
            self.records.push(Record {
                position: position.lane(lane),
                inverse_pdf: inverse_pdf[lane],
                reflected: reflected[lane],
                facing: facing[lane] as u8,
                bin: bin[lane] as u8,
                ..Record::default()
            });
        }
    }

    /// Traces the shadow rays of the latest bounce, and records what its vertices sent out and got.
    pub fn finish_bounce<S: Simd>(&mut self, wavefront: &mut Wavefront<'_, S>, rays: &RayQueue<S>) {
        self.add_direct_light(wavefront, rays);
        if rays.is_empty() {
            self.add_indirect_light(&wavefront.radiance);
        }
    }

    fn add_direct_light<S: Simd>(&mut self, wavefront: &mut Wavefront<'_, S>, rays: &RayQueue<S>) {
        let (first, slots) = (self.records.len() - self.open.len(), wavefront.radiance.0.len());
        let earlier = std::mem::replace(&mut self.earlier, self.open.len());
        if earlier == self.open.len() {
            return wavefront.trace_shadows();
        }
        let onwards = by_slot(slots, &rays.items, |item| (item.path.slot, &item.path.throughput));
        let unshadowed =
            by_slot(slots, &wavefront.shadows.items, |item| (item.slot, &item.radiance));
        for open in &mut self.open[earlier..] {
            open.collected = wavefront.radiance.brightness(open.slot);
        }
        wavefront.trace_shadows();
        for (record, open) in self.records[first..].iter_mut().zip(&mut self.open).skip(earlier) {
            let collected = wavefront.radiance.brightness(open.slot);
            record.direct = ratio(collected - open.collected, record.reflected);
            record.unshadowed = ratio(unshadowed[open.slot], record.reflected);
            record.has_ray = onwards[open.slot] > 0.0;
            (open.collected, open.onwards) = (collected, onwards[open.slot]);
        }
    }

    fn add_indirect_light(&mut self, radiance: &Radiance) {
        let first = self.records.len() - self.open.len();
        let records = &mut self.records[first..];
        let mut last_of_slot = vec![None; radiance.0.len()];
        for (i, open) in self.open.iter().enumerate() {
            let found = radiance.brightness(open.slot) - open.collected;
            records[i].indirect = ratio(found, open.onwards);
            match last_of_slot[open.slot].replace(i) {
                None => records[i].is_first = true,
                Some(last) => {
                    records[last].next = (i - last) as u16;
                    records[last].share_of_next =
                        ratio(records[i].reflected, self.open[last].onwards);
                }
            }
        }
        self.open.clear();
        self.earlier = 0;
    }
}

/// For each slot, the sum of the means of the colours that a queue holds for it.
fn by_slot<S: Simd, T: Lanewise<S>>(
    slots: usize,
    queue: &Queue<S, T>,
    part: impl Fn(&T) -> (UInt<S>, &Rgb<S>),
) -> Vec<f32> {
    let mut sums = vec![0.0; slots];
    queue.for_each_block(
        #[inline(always)]
        |block| {
            let (slot, color) = part(&queue.blocks()[block]);
            let mean = color.mean();
            for lane in queue.live(block).lanes() {
                sums[slot[lane] as usize] += mean[lane];
            }
        },
    );
    sums
}

/// Zero for what overflowed, or was divided by zero.
fn ratio(a: f32, b: f32) -> f32 {
    Some(a / b).filter(|&ratio| ratio < BRIGHTEST).unwrap_or(0.0)
}
