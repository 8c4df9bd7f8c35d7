//! Which refracting materials a path is inside, so that an interface knows the index on both sides.

use std::collections::HashMap;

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
    known: HashMap<(u32, u32), u32>,
    camera: u32,
}

const AIR: u32 = 0;

impl Media {
    pub(crate) fn new(objects: &Objects) -> Self {
        let traits = |material: u32| objects.palette.traits::<Baseline>(material.into());
        let materials = 0..objects.palette.materials().len() as u32;
        let mut media = Self {
            layers: vec![Layer { material: u32::MAX, ior: 1.0, outside: AIR }],
            known: HashMap::new(),
            camera: AIR,
        };
        if materials.clone().any(|material| traits(material).is_medium().any()) {
            media.layers.extend(materials.map(|material| Layer {
                material,
                ior: traits(material).ior[0],
                outside: AIR,
            }));
            for material in around_camera(objects)
                .into_iter()
                .filter(|&material| traits(material).is_medium().any())
            {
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
        let alone = material + 1;
        let mut eta = live.select(front.select(ior, 1.0 / ior), 1.0.into());
        let mut beyond = live.select(front.select(alone, AIR.into()), inside);
        for lane in (live & !inside.eq(front.select(AIR.into(), alone))).lanes() {
            (eta[lane], beyond[lane]) =
                self.cross(inside[lane], material[lane], front.bits() >> lane & 1 == 1);
        }
        (eta, beyond)
    }

    fn cross(&mut self, inside: u32, material: u32, front: bool) -> (f32, u32) {
        let (near, far) = match front {
            true => (inside, self.enter(inside, material)),
            // A surface that is not closed can be met from behind without having been entered.
            false => self
                .leave(inside, material)
                .map_or((material + 1, inside), |beyond| (inside, beyond)),
        };
        (self.layers[far as usize].ior / self.layers[near as usize].ior, far)
    }

    fn enter(&mut self, outside: u32, material: u32) -> u32 {
        if outside == AIR {
            return material + 1;
        }
        *self.known.entry((outside, material)).or_insert_with(|| {
            self.layers.push(Layer { outside, ..self.layers[material as usize + 1] });
            self.layers.len() as u32 - 1
        })
    }

    /// The layers without the innermost one of `material`. Where shapes overlap, others lie within it.
    fn leave(&mut self, mut inside: u32, material: u32) -> Option<u32> {
        let mut within = Vec::new();
        while inside != AIR {
            let layer = self.layers[inside as usize];
            if layer.material == material {
                return Some(
                    within
                        .into_iter()
                        .rfold(layer.outside, |outside, material| self.enter(outside, material)),
                );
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
    let mut seen: HashMap<_, (u8, f32)> = HashMap::new();
    let mut hits = Vec::new();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        objects
            .world
            .intersect_all(&Ray::new([0.0; 3], SKEW_AXES[axis].map(|c| c * sign)), &mut hits);
        let mut depths = HashMap::new();
        for hit in &hits {
            let instance = hit.instance.index() as u32;
            let key = (objects.material_of(instance, hit.triangle).0, instance);
            let (depth, distance) = depths.entry(key).or_insert((0, 0.0));
            (*depth, *distance) = (*depth + if hit.front { -1 } else { 1 }, hit.distance);
        }
        for (key, (_, distance)) in depths.into_iter().filter(|(_, (depth, _))| *depth > 0) {
            let (axes, reach) = seen.entry(key).or_default();
            (*axes, *reach) = (*axes | 1 << axis, reach.max(distance));
        }
    }
    let mut around: Vec<_> = seen.into_iter().filter(|(_, (axes, _))| *axes == 0b111).collect();
    around
        .sort_by(|(a, (_, a_reach)), (b, (_, b_reach))| b_reach.total_cmp(a_reach).then(a.cmp(b)));
    around.into_iter().map(|((material, _), _)| material).collect()
}
