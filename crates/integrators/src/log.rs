//! The story of one sample, for teaching and debugging.

use std::fmt::{self, Display};

use rayshoal_geometry::lanes::{Hits, Rays};
use rayshoal_materials::Kind;
use rayshoal_math::lanes::Simd;
use rayshoal_math::{Color, DVec3, Vec3, widen};
use rayshoal_scene::Scene;

use crate::state::Batch;

/// One ray of a sample. Positions are in the scene file's space.
#[derive(Clone, Copy, Debug)]
pub struct Bounce {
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
    pub landing: Option<Landing>,
}

/// Where a [`Bounce`] ends.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    /// The object's place in the scene's list, from 0.
    pub object: u32,
    /// Its BSDF; `None` if it only glows.
    pub kind: Option<Kind>,
    /// The point.
    pub position: DVec3,
    /// On the surface's front.
    pub normal: Vec3,
}

/// Every ray of one sample but its shadow rays, and the radiance that it came to.
#[derive(Clone, Debug, Default)]
pub struct PathLog {
    /// In the order in which they were traced.
    pub bounces: Vec<Bounce>,
    /// What the sample adds to its pixel's mean.
    pub radiance: Color,
}

impl PathLog {
    #[cold]
    pub(crate) fn record<S: Simd>(
        &mut self,
        scene: &Scene,
        batch: &Batch<S>,
        hits: &[Hits<S>],
        depth: u32,
        [r, g, b, _]: [f32; 4],
    ) {
        for (block, (rays, flights)) in batch.blocks().enumerate() {
            let landings = landings(scene, rays, &hits[block]);
            self.bounces.extend((0..S::LANES.min(batch.rays.len() - block * S::LANES)).map(
                |lane| Bounce {
                    depth,
                    origin: widen(rays.origin.lane(lane)) + scene.eye,
                    direction: rays.direction.lane(lane),
                    throughput: flights.path.throughput.lane(lane),
                    collected: Color::new(r, g, b),
                    landing: landings[lane],
                },
            ));
        }
    }
}

/// By lane.
fn landings<S: Simd>(scene: &Scene, rays: &Rays<S>, hits: &Hits<S>) -> [Option<Landing>; 16] {
    let (objects, mut landings) = (&scene.objects, [None; 16]);
    S::enter(
        #[inline(always)]
        || {
            let surfaces = objects.world.surfaces(rays, hits);
            for lane in hits.found().lanes() {
                let (point, _) = objects.points_on(&surfaces, hits.instance, hits.found());
                landings[lane] = Some(Landing {
                    object: objects.object_number(hits.instance[lane], surfaces.triangle[lane]),
                    kind: objects.palette.kind(point.spot.material[lane]),
                    position: widen(point.position.lane(lane)) + scene.eye,
                    normal: point.shading_normal.lane(lane),
                });
            }
        },
    );
    landings
}

impl Display for PathLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = |p: DVec3| format!("({:.5}, {:.5}, {:.5})", p.x, p.y, p.z);
        let color = |c: Color| format!("({:.5}, {:.5}, {:.5})", c.r, c.g, c.b);
        for bounce in &self.bounces {
            writeln!(
                f,
                "bounce {}: from {} along {}",
                bounce.depth,
                point(bounce.origin),
                point(widen(bounce.direction))
            )?;
            writeln!(
                f,
                "  throughput {}, light so far {}",
                color(bounce.throughput),
                color(bounce.collected)
            )?;
            match bounce.landing {
                None => writeln!(f, "  leaves for the sky")?,
                Some(Landing { object, kind, position, normal }) => {
                    let kind = kind.map_or("Emissive".to_owned(), |kind| format!("{kind:?}"));
                    writeln!(
                        f,
                        "  hits objects[{object}] ({kind}) at {}, normal {}",
                        point(position),
                        point(widen(normal))
                    )?;
                }
            }
        }
        write!(f, "radiance {}", color(self.radiance))
    }
}
