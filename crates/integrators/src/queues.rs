//! What is known of a path at each stage of a bounce, and the queues that paths wait in.

use rayshoal_geometry::lanes::Rays;
use rayshoal_materials::Kind;
use rayshoal_math::lanes::{Float, Lanewise, Mask, Queue, Rgb, Simd, UInt, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::sequence::SampleId;
use rayshoal_scene::Point;

lanewise! {
    /// What a path carries from the camera.
    pub(crate) struct Path<S> {
        /// The share of the light found here that reaches the camera.
        pub throughput: Rgb<S>,
        /// The part of `throughput` that comes from crossing into other media.
        pub refraction_gain: Float<S>,
        /// The part that comes from the guide.
        pub guide_gain: Float<S>,
        /// One over the guide's estimate of its pixel's brightness, or zero before there is one.
        pub exposure: Float<S>,
        /// The uniform number that its roulettes are played with.
        pub luck: Float<S>,
        pub medium: UInt<S>,
        pub id: SampleId<S>,
        /// Where in the wave its radiance is summed.
        pub slot: UInt<S>,
    }

    /// A path between two surfaces.
    pub(crate) struct Flight<S> {
        pub path: Path<S>,
        /// The density with which its ray was picked, over the chance that lights were sampled on
        /// that side. Zero if no light sample could have taken the same way.
        pub pdf: Float<S>,
        /// The normal that light was sampled with, where the ray left.
        pub normal: Vector<S>,
    }

    /// A path at a surface that scatters.
    pub(crate) struct Arrival<S> {
        pub path: Path<S>,
        pub point: Point<S>,
        /// Of the ray that came.
        pub direction: Vector<S>,
    }
}

/// The `pdf` of a spread ray that skimmed off a face. Light samples leave such ways out, so it must
/// too, or it would make fireflies of small lights; this gives it no weight where they could look.
pub(crate) const SKIMMED: f32 = -1e-30;

impl<S: Simd> Path<S> {
    /// Multiplies the throughput by two factors that the roulette must know of.
    #[inline(always)]
    pub fn scale(&mut self, refraction_gain: Float<S>, guide_gain: Float<S>) {
        self.refraction_gain *= refraction_gain;
        self.guide_gain *= guide_gain;
        self.throughput *= refraction_gain * guide_gain;
    }
}

impl<S: Simd> Flight<S> {
    /// Where the light that it finds must be weighed against light samples.
    #[inline(always)]
    pub fn has_rival(&self) -> Mask<S> {
        !self.pdf.eq(0.0)
    }

    /// Lets it keep all the light that it would have shared with light samples.
    #[inline(always)]
    pub fn forget_light_sampling(&mut self) {
        self.pdf = self.pdf.min(0.0);
    }

    /// A path as it leaves the camera.
    #[inline(always)]
    pub fn from_camera(id: SampleId<S>, slot: UInt<S>, luck: Float<S>, medium: u32) -> Self {
        let path = Path {
            throughput: Rgb::splat(1.0),
            refraction_gain: 1.0.into(),
            guide_gain: 1.0.into(),
            exposure: Float::zero(),
            luck,
            medium: medium.into(),
            id,
            slot,
        };
        Self { path, ..Self::zeroed() }
    }
}

/// Paths in flight, and their rays.
pub(crate) struct Batch<S: Simd> {
    pub rays: Queue<S, Rays<S>>,
    pub flights: Queue<S, Flight<S>>,
}

impl<S: Simd> Batch<S> {
    pub fn new() -> Self {
        Self { rays: Queue::default(), flights: Queue::default() }
    }

    #[inline(always)]
    pub fn push(&mut self, keep: Mask<S>, rays: &Rays<S>, flights: &Flight<S>) {
        self.rays.push(keep, rays);
        self.flights.push(keep, flights);
    }

    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = (&Rays<S>, &Flight<S>)> {
        self.rays.blocks().iter().zip(self.flights.blocks())
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.rays.clear();
        self.flights.clear();
    }
}

/// Paths at surfaces, in one queue for each [`Kind`] of BSDF, so that shading has full lanes.
pub(crate) type Arrivals<S> = [Queue<S, Arrival<S>>; Kind::ALL.len()];
