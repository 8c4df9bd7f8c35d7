//! From a shape's span to a ray's hit.

use rayshoal_math::lanes::{Float, Mask, Simd, UInt};

use crate::placement::Span;
use crate::ray::{Filter, Hits, Rays};
use crate::{Candidate, InstanceId};

impl<S: Simd> Hits<S> {
    /// Keeps the first end of each span that is in range, nearer than the hit so far, and accepted
    /// by the filter. With `CLOSEST` off, the distance becomes zero, which ends the ray's search.
    #[inline(always)]
    pub(super) fn consider<const CLOSEST: bool>(
        &mut self,
        rays: &Rays<S>,
        span: Span<S>,
        instance: UInt<S>,
        live: Mask<S>,
        (filter, source): (Filter<'_>, UInt<S>),
    ) {
        let rays = Rays { max_distance: self.distance, ..*rays };
        let (mut enters, mut leaves) =
            (live & rays.covers(span.enter), live & rays.covers(span.leave));
        if let Some(filter) = filter {
            enters = offer(enters, span.enter, true, instance, filter, source);
            leaves = offer(leaves & !enters, span.leave, false, instance, filter, source);
        }
        let distance = if CLOSEST { enters.select(span.enter, span.leave) } else { Float::zero() };
        let part = if CLOSEST { (!enters).or_zero(UInt::from(1)) } else { self.part };
        *self = (enters | leaves).select(Self { distance, instance, part }, *self);
    }
}

#[inline(always)]
fn offer<S: Simd>(
    lanes: Mask<S>,
    distance: Float<S>,
    front: bool,
    instance: UInt<S>,
    filter: &dyn Fn(&Candidate) -> bool,
    source: UInt<S>,
) -> Mask<S> {
    let mut accepted = 0;
    for lane in lanes.lanes() {
        let candidate = Candidate {
            ray: source[lane] as usize,
            distance: distance[lane],
            front,
            instance: InstanceId(instance[lane]),
            triangle: 0,
            barycentrics: [0.0; 2],
            part: u32::from(!front),
            is_neighbours: false,
        };
        accepted |= u32::from(filter(&candidate)) << lane;
    }
    Mask::from_bits(accepted)
}
