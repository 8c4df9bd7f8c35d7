//! The choice, within a batch of rays, between packets and a stream.

use std::ops::Range;

use rayshoal_math::lanes::Simd;

use super::packet::PACKET_RAYS;
use super::stream::STREAM_RAYS;

/// For each vector of rays in a stream, its block of the batch. Enough for the narrowest vectors.
pub(crate) type StreamBlocks = [usize; STREAM_RAYS / 4];

/// The two ways to trace a batch at one level of the hierarchy. A block is one vector of rays.
pub(crate) trait BatchTraversal<S: Simd> {
    /// Traces [`PACKET_RAYS`] rays together. False if they diverge too much for that to pay.
    fn try_packet(&mut self, blocks: Range<usize>) -> bool;

    /// Gives the stream's next `S::LANES` places to a block.
    fn add_to_stream(&mut self, block: usize);

    /// Traces the rays in the stream, and empties it.
    fn run_stream(&mut self, blocks: &StreamBlocks);

    /// Traces the first `count` rays: in packets where they are coherent, and the rest as streams.
    #[inline(always)]
    fn trace(&mut self, count: usize) {
        let (block_count, packet_blocks) = (count.div_ceil(S::LANES), PACKET_RAYS / S::LANES);
        let (mut in_stream, mut len): (StreamBlocks, _) = ([0; _], 0);
        let mut backoff = Backoff::default();
        for first in (0..block_count).step_by(packet_blocks) {
            let end = block_count.min(first + packet_blocks);
            let is_full = first * S::LANES + PACKET_RAYS <= count;
            if !(is_full && backoff.should_try() && backoff.record(self.try_packet(first..end))) {
                for block in first..end {
                    self.add_to_stream(block);
                    in_stream[len] = block;
                    len += 1;
                }
            }
            if len * S::LANES + PACKET_RAYS > STREAM_RAYS || (end == block_count && len > 0) {
                self.run_stream(&in_stream);
                len = 0;
            }
        }
    }
}

/// After each packet in a row that fails, lets twice as many go by untried.
#[derive(Default)]
struct Backoff {
    wait: u32,
    last_wait: u32,
}

impl Backoff {
    #[inline(always)]
    fn should_try(&mut self) -> bool {
        let waited = self.wait == 0;
        self.wait = self.wait.saturating_sub(1);
        waited
    }

    /// Passes `success` on.
    #[inline(always)]
    fn record(&mut self, success: bool) -> bool {
        self.wait = if success { 0 } else { self.last_wait };
        self.last_wait = if success { 0 } else { (2 * self.last_wait + 1).min(15) };
        success
    }
}
