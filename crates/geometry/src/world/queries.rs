//! The ray queries, on plain rays.

use std::cell::RefCell;

use rayshoal_math::lanes::{Kernel, Mask, Queue, Simd};

use super::World;
use super::tracer::Tracer;
use crate::ray::{Candidate, Filter, Hit, Hits, NONE, Ray, Rays};

/// Rays that go through a [`Tracer`] together: enough to keep it busy, few enough for the cache.
const BATCH: usize = 1024;

/// A slice shorter than this is traced ray by ray, which needs no set-up.
const FEW_RAYS: usize = 48;

impl World {
    /// The closest hit along a ray.
    #[inline]
    pub fn intersect(&self, ray: &Ray) -> Option<Hit> {
        self.closest_hit(ray, None, &mut 0)
    }

    /// Whether the ray hits anything. It stops at any hit, which makes it the query for shadows.
    #[inline]
    pub fn occluded(&self, ray: &Ray) -> bool {
        self.any_hit(ray, None)
    }

    /// [`World::intersect`] for each ray, about twice as fast as one by one.
    ///
    /// Coherent rays, such as a camera's, go faster still if each run of 32 is a compact
    /// tile. It works on the calling thread: give each thread some thousands of rays.
    ///
    /// # Panics
    ///
    /// If the slices differ in length.
    pub fn intersect_batch(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        self.closest_hits(rays, None, hits);
    }

    /// [`World::occluded`] for each ray. See [`World::intersect_batch`].
    pub fn occluded_batch(&self, rays: &[Ray], occluded: &mut [bool]) {
        self.any_hits(rays, None, occluded);
    }

    /// The closest hit that `accept` says yes to: for cut-outs, masks and one-sided surfaces.
    pub fn intersect_filtered(
        &self,
        ray: &Ray,
        accept: impl Fn(&Candidate) -> bool,
    ) -> Option<Hit> {
        self.closest_hit(ray, Some(&accept), &mut 0)
    }

    /// Whether `accept` says yes to any surface along a ray.
    pub fn occluded_filtered(&self, ray: &Ray, accept: impl Fn(&Candidate) -> bool) -> bool {
        self.any_hit(ray, Some(&accept))
    }

    /// [`World::intersect_filtered`] for each ray. See [`World::intersect_batch`].
    pub fn intersect_batch_filtered(
        &self,
        rays: &[Ray],
        hits: &mut [Option<Hit>],
        accept: impl Fn(&Candidate) -> bool,
    ) {
        self.closest_hits(rays, Some(&accept), hits);
    }

    /// [`World::occluded_filtered`] for each ray. See [`World::intersect_batch`].
    pub fn occluded_batch_filtered(
        &self,
        rays: &[Ray],
        occluded: &mut [bool],
        accept: impl Fn(&Candidate) -> bool,
    ) {
        self.any_hits(rays, Some(&accept), occluded);
    }

    /// Replaces the contents of `hits` with every surface along a ray, nearest first.
    ///
    /// Where the ray passes exactly through an edge or corner of a mesh, one of the triangles there
    /// counts. So a point is inside a closed mesh just when a ray from it has an odd number of
    /// hits.
    pub fn intersect_all(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        hits.clear();
        let all = RefCell::new(hits);
        let record_and_reject = |candidate: &Candidate| {
            if !candidate.is_duplicate {
                all.borrow_mut().extend(self.level.run(CompleteHit(self, ray, candidate)));
            }
            false
        };
        self.closest_hit(ray, Some(&record_and_reject), &mut 0);
        let key = |hit: &Hit| (hit.distance.to_bits(), hit.instance, hit.triangle, !hit.front);
        all.borrow_mut().sort_unstable_by_key(key);
        all.borrow_mut().dedup_by_key(|hit| key(hit));
    }

    /// How many nodes, leaves and shapes [`World::intersect`] tests for a ray.
    pub fn count_steps(&self, ray: &Ray) -> u32 {
        let mut steps = 0;
        self.closest_hit(ray, None, &mut steps);
        steps
    }

    // These four are not generic, so that the kernels are compiled here and not in callers' crates.

    fn closest_hit(&self, ray: &Ray, filter: Filter<'_>, steps: &mut u32) -> Option<Hit> {
        self.level.run(ClosestHit(self, ray, filter, steps))
    }

    fn any_hit(&self, ray: &Ray, filter: Filter<'_>) -> bool {
        self.level.run(AnyHit(self, ray, filter))
    }

    #[inline(never)]
    fn closest_hits(&self, rays: &[Ray], filter: Filter<'_>, hits: &mut [Option<Hit>]) {
        self.batch(rays, filter, hits);
    }

    #[inline(never)]
    fn any_hits(&self, rays: &[Ray], filter: Filter<'_>, occluded: &mut [bool]) {
        self.batch(rays, filter, occluded);
    }

    fn batch<A: QueryResult>(&self, rays: &[Ray], filter: Filter<'_>, results: &mut [A]) {
        assert_eq!(rays.len(), results.len(), "each ray needs one place for its answer");
        if rays.len() >= FEW_RAYS {
            return self.level.run(Batch(self, rays, filter, results));
        }
        for (number, (ray, result)) in rays.iter().zip(results).enumerate() {
            let renumbered = counting_from(number, filter);
            *result = A::for_one(self, ray, renumbered.as_ref().map(|filter| filter as _));
        }
    }
}

/// The filter for a part of a caller's batch, which starts at its ray number `first`.
fn counting_from(first: usize, filter: Filter<'_>) -> Option<impl Fn(&Candidate) -> bool> {
    let filter = filter?;
    Some(move |candidate: &Candidate| {
        filter(&Candidate { ray: first + candidate.ray, ..*candidate })
    })
}

struct ClosestHit<'a>(&'a World, &'a Ray, Filter<'a>, &'a mut u32);

impl Kernel for ClosestHit<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Option<Hit> {
        let Self(world, ray, filter, steps) = self;
        let ray = Rays::<S::Eight>::splat(ray);
        // Two copies, so that the usual one has no call in its loop.
        let hit = match filter {
            None => world.trace_one::<_, true>(&ray, None, steps),
            _ => world.trace_one::<_, true>(&ray, filter, steps),
        };
        world.complete_hit(&ray, &hit)
    }
}

struct AnyHit<'a>(&'a World, &'a Ray, Filter<'a>);

impl Kernel for AnyHit<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self) -> bool {
        let Self(world, ray, filter) = self;
        let ray = Rays::<S::Eight>::splat(ray);
        let hit = match filter {
            None => world.trace_one::<_, false>(&ray, None, &mut 0),
            _ => world.trace_one::<_, false>(&ray, filter, &mut 0),
        };
        hit.instance[0] != NONE
    }
}

struct CompleteHit<'a>(&'a World, &'a Ray, &'a Candidate);

impl Kernel for CompleteHit<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Option<Hit> {
        let Self(world, ray, &Candidate { distance, instance, primitive, .. }) = self;
        let hits = Hits {
            distance: distance.into(),
            instance: instance.0.into(),
            primitive: primitive.into(),
        };
        world.complete_hit(&Rays::<S::Eight>::splat(ray), &hits)
    }
}

/// What a batch query gives for each ray.
trait QueryResult: Sized {
    /// Whether it needs the closest hit, or any will do.
    const CLOSEST: bool;

    fn for_one(world: &World, ray: &Ray, filter: Filter<'_>) -> Self;
    fn write<S: Simd>(world: &World, rays: &Rays<S>, hits: &Hits<S>, results: &mut [Self]);
}

impl QueryResult for Option<Hit> {
    const CLOSEST: bool = true;

    fn for_one(world: &World, ray: &Ray, filter: Filter<'_>) -> Self {
        world.closest_hit(ray, filter, &mut 0)
    }

    #[inline(always)]
    fn write<S: Simd>(world: &World, rays: &Rays<S>, hits: &Hits<S>, results: &mut [Self]) {
        results.fill(None);
        let surfaces = world.surfaces(rays, hits);
        let front = surfaces.normal.dot(rays.direction).lt(0.0);
        for lane in hits.found().lanes() {
            results[lane] = Some(surfaces.hit(lane, hits, front));
        }
    }
}

impl QueryResult for bool {
    const CLOSEST: bool = false;

    fn for_one(world: &World, ray: &Ray, filter: Filter<'_>) -> Self {
        world.any_hit(ray, filter)
    }

    #[inline(always)]
    fn write<S: Simd>(_: &World, _: &Rays<S>, hits: &Hits<S>, results: &mut [Self]) {
        let found = hits.found().bits();
        for (lane, result) in results.iter_mut().enumerate() {
            *result = found >> lane & 1 == 1;
        }
    }
}

struct Batch<'a, A>(&'a World, &'a [Ray], Filter<'a>, &'a mut [A]);

impl<A: QueryResult> Kernel for Batch<'_, A> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self(world, rays, filter, results) = self;
        let (mut tracer, mut queue, mut hits) =
            (Tracer::<S>::new(world), Queue::default(), Vec::new());
        for (batch, (rays, results)) in
            rays.chunks(BATCH).zip(results.chunks_mut(BATCH)).enumerate()
        {
            queue.clear();
            for rays in rays.chunks(S::LANES) {
                queue.push(Mask::first(rays.len()), &Rays::load(rays));
            }
            let renumbered = counting_from(batch * BATCH, filter);
            let filter = renumbered.as_ref().map(|filter| filter as _);
            if A::CLOSEST {
                tracer.intersect(&queue, filter, &mut hits);
            } else {
                tracer.occluded(&queue, filter, &mut hits);
            }
            for (block, results) in results.chunks_mut(S::LANES).enumerate() {
                A::write(world, &queue.blocks()[block], &hits[block], results);
            }
        }
    }
}
