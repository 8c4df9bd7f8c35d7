//! Rays against analytic shapes: from a shape's span to a ray's hit.

use rayshoal_math::lanes::{Float, Mask, Simd, UInt};

use super::World;
use crate::ray::{Candidate, Filter, Hits, InstanceId, Rays};
use crate::shapes::Span;

impl<S: Simd> Hits<S> {
    /// Keeps the first end of each span that is in range, nearer than the hit so far, and accepted
    /// by the filter. With `CLOSEST` off, the distance becomes zero, which ends the ray's search.
    #[inline(always)]
    pub(super) fn record_span<const CLOSEST: bool>(
        &mut self,
        rays: &Rays<S>,
        span: Span<S>,
        instance: UInt<S>,
        live: Mask<S>,
        (filter, ray_index): (Filter<'_>, UInt<S>),
    ) {
        let rays = Rays { max_distance: self.distance, ..*rays };
        let (mut enters, mut leaves) =
            (live & rays.covers(span.enter), live & rays.covers(span.leave));
        if let Some(filter) = filter {
            enters = run_filter(enters, span.enter, true, instance, filter, ray_index);
            leaves = run_filter(leaves & !enters, span.leave, false, instance, filter, ray_index);
        }
        let distance = if CLOSEST { enters.select(span.enter, span.leave) } else { Float::zero() };
        let primitive = if CLOSEST { (!enters).or_zero(UInt::from(1)) } else { self.primitive };
        *self = (enters | leaves).select(Self { distance, instance, primitive }, *self);
    }
}

#[inline(always)]
fn run_filter<S: Simd>(
    lanes: Mask<S>,
    distance: Float<S>,
    front: bool,
    instance: UInt<S>,
    filter: &dyn Fn(&Candidate) -> bool,
    ray_index: UInt<S>,
) -> Mask<S> {
    let mut accepted = 0;
    for lane in lanes.lanes() {
        let candidate = Candidate {
            ray: ray_index[lane] as usize,
            distance: distance[lane],
            front,
            instance: InstanceId(instance[lane]),
            triangle: 0,
            barycentrics: [0.0; 2],
            primitive: u32::from(!front),
            is_duplicate: false,
        };
        accepted |= u32::from(filter(&candidate)) << lane;
    }
    Mask::from_bits(accepted)
}

impl World {
    /// Tests the shapes that are not in the TLAS.
    #[inline(always)]
    pub(super) fn test_shapes<S: Simd, const CLOSEST: bool>(
        &self,
        rays: &Rays<S>,
        live: Mask<S>,
        filter: (Filter<'_>, UInt<S>),
        best: &mut Hits<S>,
    ) {
        for &(instance, kind) in &self.top_level.shapes {
            let span = kind.span(&self.placements.row::<S>(instance), rays);
            best.record_span::<CLOSEST>(rays, span, instance.into(), live, filter);
        }
    }
}
