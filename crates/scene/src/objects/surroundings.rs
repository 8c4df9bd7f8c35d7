//! What lies around the camera, felt out with a few rays.

use std::collections::BTreeMap;

use rayshoal_geometry::{Hit, Ray};
use rayshoal_math::Vec3;

use super::lookup::Objects;

/// Nearly at right angles, and along no wall.
const SKEW_AXES: [Vec3; 3] =
    [Vec3::new(0.83, 0.37, 0.41), Vec3::new(-0.43, 0.89, 0.13), Vec3::new(-0.31, -0.29, 0.91)];

/// The largest ray offset that does not show, over its distance from the camera.
const COARSEST: f32 = 1e-4;

impl Objects {
    /// Whether `f32` is fine enough for a camera that has moved from the origin to `eye`.
    ///
    /// Rounding grows with the distance from the origin and with a triangle's size, and shows most
    /// on what is nearest.
    pub(crate) fn is_precise_from(&self, eye: Vec3) -> bool {
        let is_precise = |hit: &Hit| {
            let position = Vec3::from(hit.position);
            let offset = Vec3::from(hit.spawn(hit.normal).origin) - position;
            offset.mag() <= COARSEST * (position - eye).mag()
        };
        // Further off than this, the camera's move cannot matter.
        let nearest = self.world.nearest_point(eye, eye.mag() / 16.0);
        let (mut hits, mut directions) =
            (Vec::new(), [SKEW_AXES, SKEW_AXES.map(|it| -it)].concat());
        directions.extend(nearest.map(|it| Vec3::from(it.position) - eye));
        // A ray to the nearest point can miss an edge, so the distance counts by itself too.
        nearest.is_none_or(|it| 4.0 * f32::EPSILON * eye.mag() <= COARSEST * it.distance)
            && directions.into_iter().all(|direction| {
                self.world.intersect_all(&Ray::new(eye, direction), &mut hits);
                hits.iter().all(is_precise)
            })
    }

    /// The materials that enclose `eye`, outermost first: those that it sees from behind in every
    /// direction, or in one of every two opposite directions, as it does the surface of a sea.
    pub(crate) fn materials_around(&self, eye: Vec3) -> Vec<u32> {
        let mut seen = BTreeMap::<Body, Sighting>::new();
        for (axis, way) in SKEW_AXES.into_iter().enumerate() {
            for direction in [way, -way] {
                for (body, distance) in bodies_left(self, Ray::new(eye, direction)) {
                    let sighting = seen.entry(body).or_default();
                    sighting.along_axes[axis] = true;
                    sighting.reach = sighting.reach.max(distance);
                }
            }
        }
        let mut around: Vec<_> =
            seen.into_iter().filter(|(_, it)| it.along_axes == [true; 3]).collect();
        around.sort_by(|(_, a), (_, b)| b.reach.total_cmp(&a.reach));
        around.into_iter().map(|(body, _)| body.material).collect()
    }
}

/// The part of an instance that is of one material.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Body {
    material: u32,
    instance: u32,
}

/// Where the camera sees a body from behind.
#[derive(Default)]
struct Sighting {
    along_axes: [bool; 3],
    reach: f32,
}

/// The bodies that a ray from the camera leaves more often than it enters, and how far off it last
/// meets each.
fn bodies_left(objects: &Objects, ray: Ray) -> impl Iterator<Item = (Body, f32)> {
    let mut hits = Vec::new();
    objects.world.intersect_all(&ray, &mut hits);
    let mut tallies = BTreeMap::new();
    for hit in hits {
        let instance = hit.instance.index() as u32;
        let (material, _) = objects.material_of(instance, hit.triangle);
        let (exits, distance) = tallies.entry(Body { material, instance }).or_insert((0, 0.0));
        *exits += if hit.front { -1 } else { 1 };
        *distance = hit.distance;
    }
    tallies
        .into_iter()
        .filter_map(|(body, (exits, distance))| (exits > 0).then_some((body, distance)))
}
