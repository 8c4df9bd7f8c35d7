//! One thread's share of a render: from patches to the sums of their radiance.

use std::ops::Range;
use std::sync::Arc;

use rayshoal_math::lanes::Simd;
use rayshoal_scene::Scene;
use rayshoal_scene::description::Integrator;

use crate::aov::{self, Aov};
use crate::camera_rays::Patch;
use crate::guide::{Guide, Guiding};
use crate::path;
use crate::queues::{HitQueue, RayQueue};
use crate::statistics::Statistics;
use crate::trials::first_guided_sample;
use crate::wavefront::Wavefront;
use crate::whitted::Whitted;

/// What all the workers of a render are told.
#[derive(Clone)]
pub(crate) struct Task<'a> {
    pub scene: &'a Scene,
    pub seed: u64,
    /// Rendered in place of the scene's light.
    pub aov: Option<Aov>,
    pub guide: Option<Arc<Guide>>,
    /// The size of the picture.
    pub picture: [u32; 2],
}

/// All that one thread keeps from patch to patch.
pub(crate) struct Worker<'a, S: Simd> {
    task: Task<'a>,
    pub wavefront: Wavefront<'a, S>,
    rays: RayQueue<S>,
    spare_rays: RayQueue<S>,
    queues: Vec<HitQueue<S>>,
    guiding: Guiding<S>,
    whitted: Whitted<S>,
    statistics: Statistics,
}

impl<'a, S: Simd> Worker<'a, S> {
    pub fn new(task: Task<'a>) -> Self {
        Self {
            wavefront: Wavefront::new(task.scene, task.seed),
            rays: RayQueue::new(),
            spare_rays: RayQueue::new(),
            queues: HitQueue::one_for_each(task.scene.objects().materials.kinds()),
            guiding: Guiding::new(task.guide.clone()),
            whitted: Whitted::new(),
            statistics: Statistics::default(),
            task,
        }
    }

    /// For each pixel of a rectangle, in rows, the sum of its `samples`.
    pub fn sums(&mut self, corner: [u32; 2], size: [u32; 2], samples: Range<u32>) -> Vec<[f64; 4]> {
        let Self {
            task: Task { scene, aov, picture, .. },
            wavefront,
            rays,
            spare_rays,
            queues,
            guiding,
            whitted,
            statistics,
        } = self;
        let grid = match aov {
            None => scene.integrator.grid_side(scene.image.samples),
            Some(aov) => (*aov == Aov::Depth).then_some(1),
        };
        guiding.first_guided = first_guided_sample(scene).saturating_sub(samples.start);
        let patch = Patch { corner, size, picture: *picture, frame: *picture, samples, grid };
        let mut sums = Vec::with_capacity((size[0] * size[1]) as usize);
        for pixels in patch.wavefronts() {
            patch.generate(pixels, wavefront, rays);
            match (*aov, &scene.integrator) {
                (None, Integrator::Path(options)) => {
                    while !rays.is_empty() {
                        path::bounce(*options, wavefront, guiding, rays, queues);
                        wavefront.trace_shadows();
                    }
                }
                (None, Integrator::Whitted(options)) => whitted.trace(options, wavefront, rays),
                (None, Integrator::Steps) => aov::trace_steps(wavefront, rays),
                (None, Integrator::Normals) | (Some(_), _) => {
                    aov::trace(*aov, wavefront, rays, spare_rays)
                }
            }
            let radiance = &wavefront.radiance;
            sums.extend(radiance.pixel_sums(patch.samples.len(), &mut statistics.invalid_samples));
            statistics.paths += radiance.0.len() as u64;
        }
        sums
    }

    pub fn statistics(&self) -> Statistics {
        let intersector = &self.wavefront.intersector;
        Statistics {
            rays: intersector.rays,
            shadow_rays: intersector.shadow_rays,
            ..self.statistics
        }
    }
}
