//! Which refracting materials a path is inside, so that an interface knows the index on both sides.

use std::collections::HashMap;

use rayshoal_math::Vec3;
use rayshoal_math::lanes::{Baseline, Float, Mask, Simd, UInt};

use crate::objects::Objects;

/// A material that a path has entered, and where it was before.
#[derive(Clone, Copy, Debug)]
struct Entry {
    material: u32,
    ior: f32,
    outside: u32,
}

/// Stacks of nested dielectrics, to any depth. A path holds the number of its innermost entry.
///
/// Each thread works on its own copy, which grows as paths enter glass within glass.
#[derive(Clone, Debug)]
pub struct IorStack {
    /// First air, then each material as entered from air, then the rest.
    entries: Vec<Entry>,
    /// The rest, by the entry outside and the material entered.
    nested: HashMap<(u32, u32), u32>,
    camera: u32,
}

const AIR: u32 = 0;
/// Add this to a material's number for its entry as entered from air.
const FROM_AIR: u32 = 1;

impl IorStack {
    /// For a camera at `eye`, in render space.
    pub(crate) fn new(objects: &Objects, eye: Vec3) -> Self {
        let mut stack = Self {
            entries: vec![Entry { material: u32::MAX, ior: 1.0, outside: AIR }],
            nested: HashMap::new(),
            camera: AIR,
        };
        let materials = objects.materials.materials();
        if materials.iter().any(|material| material.refracts()) {
            let ior = |material: u32| objects.materials.ior::<Baseline>(material.into())[0];
            let from_air = |material| Entry { material, ior: ior(material), outside: AIR };
            stack.entries.extend((0..materials.len() as u32).map(from_air));
            for material in objects.materials_around(eye) {
                if materials[material as usize].refracts() {
                    stack.camera = stack.enter(stack.camera, material);
                }
            }
        }
        stack
    }

    /// Where camera rays start.
    #[inline(always)]
    pub fn at_camera(&self) -> u32 {
        self.camera
    }

    /// Forgets the entries that paths have made, if there are many. No path may be under way.
    pub fn tidy(&mut self, fresh: &Self) {
        if self.entries.len() > 2 * fresh.entries.len() + 4096 {
            self.clone_from(fresh);
        }
    }

    /// For the `live` paths, which are `inside` some entry and meet the front or back of a material
    /// of index `ior`: the far side's index over the near side's, and the entry on the far side.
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

    /// Whether a path that is `inside` some entry has entered `material`, and not left it.
    pub fn holds(&self, inside: u32, material: u32) -> bool {
        let entry = |number: u32| (number != AIR).then(|| self.entries[number as usize]);
        std::iter::successors(entry(inside), |it| entry(it.outside))
            .any(|it| it.material == material)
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
        (self.entries[far as usize].ior / self.entries[near as usize].ior, far)
    }

    fn enter(&mut self, outside: u32, material: u32) -> u32 {
        let alone = material + FROM_AIR;
        if outside == AIR {
            return alone;
        }
        *self.nested.entry((outside, material)).or_insert_with(|| {
            self.entries.push(Entry { outside, ..self.entries[alone as usize] });
            self.entries.len() as u32 - 1
        })
    }

    /// The entries without the innermost one of `material`. Where shapes overlap, others lie within it.
    fn leave(&mut self, mut inside: u32, material: u32) -> Option<u32> {
        let mut within = Vec::new();
        while inside != AIR {
            let entry = self.entries[inside as usize];
            if entry.material == material {
                let enter = |outside, material| self.enter(outside, material);
                return Some(within.into_iter().rfold(entry.outside, enter));
            }
            within.push(entry.material);
            inside = entry.outside;
        }
        None
    }
}
