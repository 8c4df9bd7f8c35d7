//! The story of one sample, for teaching and debugging.

use std::fmt::{self, Display};

use rayshoal_geometry::lanes::Hits;
use rayshoal_math::lanes::Simd;
use rayshoal_math::{Color, DVec3, Vec3, widen};
use rayshoal_scene::Scene;

use crate::queues::RayQueue;

/// One ray of a sample. Positions are in the scene file's space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoggedRay {
    /// The bounces that lie behind it.
    pub depth: u32,
    /// Where it starts.
    pub origin: DVec3,
    /// Of unit length.
    pub direction: Vec3,
    /// The share of what it finds that reaches the camera.
    pub throughput: Color,
    /// The light that the sample had collected before it.
    pub collected: Color,
    /// What it meets, unless it leaves the scene.
    pub hit: Option<LoggedHit>,
}

/// Where a [`LoggedRay`] ends.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoggedHit {
    /// The object's place in the scene's list, from 0.
    pub object: u32,
    /// Its kind of material, as a scene file names it.
    pub material: &'static str,
    /// The point.
    pub position: DVec3,
    /// On the surface's front.
    pub normal: Vec3,
}

/// Every ray of one sample but its shadow rays, and the radiance that it came to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PathLog {
    /// In the order in which they were traced.
    pub rays: Vec<LoggedRay>,
    /// What the sample adds to its pixel's mean.
    pub radiance: Color,
}

impl PathLog {
    #[cold]
    pub(crate) fn record<S: Simd>(
        &mut self,
        scene: &Scene,
        queue: &RayQueue<S>,
        hits: &[Hits<S>],
        [r, g, b, _]: [f32; 4],
    ) {
        let objects = scene.objects();
        queue.rays.for_each_block(
            #[inline(always)]
            |block| {
                let ((rays, item, live), hits) = (queue.block(block), &hits[block]);
                let surfaces = objects.world.surfaces(rays, hits);
                for lane in live.lanes() {
                    let mut hit = None;
                    if hits.found().lanes().any(|found| found == lane) {
                        let (surface, _) =
                            objects.interactions_on(&surfaces, hits.instance, hits.found());
                        let material = surface.context.material[lane] as usize;
                        hit = Some(LoggedHit {
                            object: objects
                                .object_number(hits.instance[lane], surfaces.triangle[lane]),
                            material: objects.materials.materials()[material].substance.name(),
                            position: widen(surface.position.lane(lane)) + scene.origin(),
                            normal: objects.shading_normal(&surface, hits.found()).lane(lane),
                        });
                    }
                    self.rays.push(LoggedRay {
                        depth: item.path.depth()[lane],
                        origin: widen(rays.origin.lane(lane)) + scene.origin(),
                        direction: rays.direction.lane(lane),
                        throughput: item.path.throughput.lane(lane),
                        collected: Color::new(r, g, b),
                        hit,
                    });
                }
            },
        );
    }
}

impl Display for PathLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = |p: DVec3| format!("({:.5}, {:.5}, {:.5})", p.x, p.y, p.z);
        let color = |c: Color| format!("({:.5}, {:.5}, {:.5})", c.r, c.g, c.b);
        for ray in &self.rays {
            writeln!(
                f,
                "bounce {}: from {} along {}",
                ray.depth,
                point(ray.origin),
                point(widen(ray.direction))
            )?;
            writeln!(
                f,
                "  throughput {}, light so far {}",
                color(ray.throughput),
                color(ray.collected)
            )?;
            match ray.hit {
                None => writeln!(f, "  leaves for the sky")?,
                Some(LoggedHit { object, material, position, normal }) => {
                    writeln!(
                        f,
                        "  hits objects[{object}] ({material}) at {}, normal {}",
                        point(position),
                        point(widen(normal))
                    )?;
                }
            }
        }
        write!(f, "radiance {}", color(self.radiance))
    }
}
