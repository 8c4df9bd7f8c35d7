//! Which refracting materials a path is inside, so that an interface knows the index on both sides.

use std::collections::{BTreeMap, HashMap};

use rayshoal_geometry::Ray;
use rayshoal_math::lanes::{Baseline, Float, Mask, Simd, UInt};

use crate::Objects;

/// A material that a path has entered, and where it was before.
#[derive(Clone, Copy, Debug)]
struct Layer {
    material: u32,
    ior: f32,
    outside: u32,
}

/// Lists of nested materials, to any depth. A path holds the number of its innermost layer.
///
/// Each thread works on its own copy, which grows as paths enter glass within glass.
#[derive(Clone, Debug)]
pub struct Media {
    /// First air, then each material as entered from air, then the rest.
    layers: Vec<Layer>,
    /// The rest, by the layer outside and the material entered.
    nested: HashMap<(u32, u32), u32>,
    camera: u32,
}

const AIR: u32 = 0;
/// Add this to a material's number for its layer as entered from air.
const FROM_AIR: u32 = 1;

impl Media {
    pub(crate) fn new(objects: &Objects) -> Self {
        let traits = |material: u32| objects.palette.traits::<Baseline>(material.into());
        let materials = 0..objects.palette.materials().len() as u32;
        let mut media = Self {
            layers: vec![Layer { material: u32::MAX, ior: 1.0, outside: AIR }],
            nested: HashMap::new(),
            camera: AIR,
        };
        let is_medium = |material: &u32| traits(*material).is_medium().any();
        if materials.clone().any(|material| is_medium(&material)) {
            let from_air =
                |material| Layer { material, ior: traits(material).ior[0], outside: AIR };
            media.layers.extend(materials.map(from_air));
            for material in around_camera(objects).into_iter().filter(is_medium) {
                media.camera = media.enter(media.camera, material);
            }
        }
        media
    }

    /// Where camera rays start.
    #[inline(always)]
    pub fn at_camera(&self) -> u32 {
        self.camera
    }

    /// Forgets the layers that paths have made, if there are many. No path may be under way.
    pub fn tidy(&mut self, fresh: &Self) {
        if self.layers.len() > 2 * fresh.layers.len() + 4096 {
            self.clone_from(fresh);
        }
    }

    /// For the `live` paths, which are `inside` some layer and meet the front or back of a material
    /// of index `ior`: the far side's index over the near side's, and the layer on the far side.
    #[inline(always)]
    pub fn across<S: Simd>(
        &mut self,
        inside: UInt<S>,
        material: UInt<S>,
        ior: Float<S>,
        front: Mask<S>,
        live: Mask<S>,
    ) -> (Float<S>, UInt<S>) {
        // Most crossings are between air and one material, and need no look-up.
        let alone = material + FROM_AIR;
        let mut eta = live.select(front.select(ior, 1.0 / ior), 1.0.into());
        let mut beyond = live.select(front.select(alone, AIR.into()), inside);
        for lane in (live & !inside.eq(front.select(AIR.into(), alone))).lanes() {
            (eta[lane], beyond[lane]) =
                self.cross(inside[lane], material[lane], front.bits() >> lane & 1 == 1);
        }
        (eta, beyond)
    }

    fn cross(&mut self, inside: u32, material: u32, front: bool) -> (f32, u32) {
        let (near, far) = if front {
            (inside, self.enter(inside, material))
        } else if let Some(beyond) = self.leave(inside, material) {
            (inside, beyond)
        } else {
            // A surface that is not closed can be met from behind without having been entered.
            (material + FROM_AIR, inside)
        };
        (self.layers[far as usize].ior / self.layers[near as usize].ior, far)
    }

    fn enter(&mut self, outside: u32, material: u32) -> u32 {
        let alone = material + FROM_AIR;
        if outside == AIR {
            return alone;
        }
        *self.nested.entry((outside, material)).or_insert_with(|| {
            self.layers.push(Layer { outside, ..self.layers[alone as usize] });
            self.layers.len() as u32 - 1
        })
    }

    /// The layers without the innermost one of `material`. Where shapes overlap, others lie within it.
    fn leave(&mut self, mut inside: u32, material: u32) -> Option<u32> {
        let mut within = Vec::new();
        while inside != AIR {
            let layer = self.layers[inside as usize];
            if layer.material == material {
                let enter = |outside, material| self.enter(outside, material);
                return Some(within.into_iter().rfold(layer.outside, enter));
            }
            within.push(layer.material);
            inside = layer.outside;
        }
        None
    }
}

/// The materials that enclose the camera, outermost first: those that it sees from behind in every
/// direction, or in one of every two opposite directions, as it does the surface of a sea.
fn around_camera(objects: &Objects) -> Vec<u32> {
    const SKEW_AXES: [[f32; 3]; 3] =
        [[0.83, 0.37, 0.41], [-0.43, 0.89, 0.13], [-0.31, -0.29, 0.91]];
    let mut seen = BTreeMap::<Body, Sighting>::new();
    for (axis, way) in SKEW_AXES.into_iter().enumerate() {
        for direction in [way, way.map(|coordinate| -coordinate)] {
            for (body, distance) in bodies_left(objects, direction) {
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
fn bodies_left(objects: &Objects, direction: [f32; 3]) -> impl Iterator<Item = (Body, f32)> {
    let mut hits = Vec::new();
    objects.world.intersect_all(&Ray::new([0.0; 3], direction), &mut hits);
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
