//! What is known of a path at each step of a bounce, and the queues that paths wait in.

use rayshoal_geometry::lanes::Rays;
use rayshoal_materials::bxdf::BxdfKind;
use rayshoal_math::lanes::{Float, Lanewise, Mask, Queue, Rgb, Simd, UInt, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::sequence::SampleId;
use rayshoal_scene::{Objects, SurfaceInteraction};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct PathFlags: u32 {
        /// Its last ray left the camera or a delta lobe, so no light sample could have gone that way.
        const DELTA = 1;
        /// The guide has set [`Path::exposure`].
        const HAS_EXPOSURE = 1 << 1;
    }
}

lanewise! {
    /// What a path carries from the camera.
    pub(crate) struct Path<S> {
        /// The share of the light found here that reaches the camera.
        pub throughput: Rgb<S>,
        /// What refraction has divided the throughput by.
        pub eta_scale: Float<S>,
        /// What guiding has multiplied it by.
        pub guide_scale: Float<S>,
        /// One over the guide's estimate of its pixel's brightness.
        pub exposure: Float<S>,
        /// The uniform number that all of its roulettes are played with.
        pub roulette_sample: Float<S>,
        /// Its place in the IOR stack.
        pub medium: UInt<S>,
        /// Its depth, above its flags: each word here is copied twice a bounce.
        state: UInt<S>,
        pub id: SampleId<S>,
        /// Where in the wavefront its radiance is summed.
        pub slot: UInt<S>,
    }

    /// A path between two surfaces, with what MIS needs to know of the one that it left.
    pub(crate) struct RayItem<S> {
        pub path: Path<S>,
        /// The density with which its ray was picked, over the chance that lights were sampled on
        /// that side.
        pub pdf: Float<S>,
        /// The normal that lights were sampled with.
        pub normal: Vector<S>,
    }

    /// A path at a surface that scatters.
    pub(crate) struct HitItem<S> {
        pub path: Path<S>,
        /// Of the ray that came.
        pub direction: Vector<S>,
        /// Last, so that [`HitQueue::push`] can leave out its end.
        pub surface: SurfaceInteraction<S>,
    }
}

impl<S: Simd> Path<S> {
    const FLAG_BITS: u32 = PathFlags::all().bits().ilog2() + 1;

    /// The bounces that lie behind it.
    #[inline(always)]
    pub fn depth(&self) -> UInt<S> {
        self.state >> Self::FLAG_BITS
    }

    #[inline(always)]
    pub fn count_bounce(&mut self) {
        self.state = self.state + (1 << Self::FLAG_BITS);
    }

    #[inline(always)]
    pub fn is(&self, flag: PathFlags) -> Mask<S> {
        self.state.has(flag.bits())
    }

    #[inline(always)]
    pub fn set(&mut self, flag: PathFlags, value: Mask<S>) {
        self.state = value.select(self.state | flag.bits(), self.state & !flag.bits());
    }
}

impl<S: Simd> RayItem<S> {
    /// A path as it leaves the camera.
    #[inline(always)]
    pub fn from_camera(
        id: SampleId<S>,
        slot: UInt<S>,
        roulette_sample: Float<S>,
        medium: u32,
    ) -> Self {
        let path = Path {
            throughput: Rgb::splat(1.0),
            eta_scale: 1.0.into(),
            guide_scale: 1.0.into(),
            exposure: Float::zero(),
            roulette_sample,
            medium: medium.into(),
            state: PathFlags::DELTA.bits().into(),
            id,
            slot,
        };
        Self { path, ..Self::zeroed() }
    }
}

/// Paths between surfaces, and their rays.
pub(crate) struct RayQueue<S: Simd> {
    pub rays: Queue<S, Rays<S>>,
    pub items: Queue<S, RayItem<S>>,
}

impl<S: Simd> RayQueue<S> {
    pub fn new() -> Self {
        Self { rays: Queue::default(), items: Queue::default() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.rays.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rays.is_empty()
    }

    #[inline(always)]
    pub fn push(&mut self, keep: Mask<S>, rays: &Rays<S>, items: &RayItem<S>) {
        self.rays.push(keep, rays);
        self.items.push(keep, items);
    }

    /// Each vector of rays, their paths, and the lanes that hold one.
    #[inline(always)]
    pub fn block(&self, block: usize) -> (&Rays<S>, &RayItem<S>, Mask<S>) {
        (&self.rays.blocks()[block], &self.items.blocks()[block], self.rays.live(block))
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.rays.clear();
        self.items.clear();
    }
}

/// What is the same for all hits of a queue.
#[derive(Clone, Copy)]
pub(crate) struct Shading {
    pub kind: BxdfKind,
    /// Whether any may have a shading normal.
    pub has_normals: bool,
}

/// Paths at surfaces whose BxDFs are all of one kind, so that shading has full lanes.
pub(crate) struct HitQueue<S: Simd> {
    pub kind: BxdfKind,
    pub items: Queue<S, HitItem<S>>,
}

impl<S: Simd> HitQueue<S> {
    pub fn one_for_each(kinds: &[BxdfKind]) -> Vec<Self> {
        kinds.iter().map(|&kind| Self { kind, items: Queue::default() }).collect()
    }

    #[inline(always)]
    pub fn push(&mut self, objects: &Objects, keep: Mask<S>, hits: &HitItem<S>) {
        if objects.has_shading_normals() {
            self.items.push(keep, hits);
        } else {
            self.items.push_without(keep, hits, SurfaceInteraction::<S>::SHADING_WORDS);
        }
    }

    /// Calls an `#[inline(always)]` closure with what its hits need, and with each block's number.
    ///
    /// The loop has a copy for each common case, in which all else is compiled out.
    #[inline(always)]
    pub fn for_each_block(&self, objects: &Objects, mut body: impl FnMut(Shading, usize)) {
        macro_rules! with {
            ($kind:expr, $has_normals:expr) => {
                self.items.for_each_block(
                    #[inline(always)]
                    |block| body(Shading { kind: $kind, has_normals: $has_normals }, block),
                )
            };
        }
        match (self.kind, objects.has_shading_normals()) {
            (BxdfKind::COMMONEST, false) => with!(BxdfKind::COMMONEST, false),
            (BxdfKind::COMMONEST, true) => with!(BxdfKind::COMMONEST, true),
            (kind, false) => with!(kind, false),
            (kind, true) => with!(kind, true),
        }
    }
}
