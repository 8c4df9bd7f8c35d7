//! A scene's area lights, by number.

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, Table, UInt, Vector};
use rayshoal_math::warp::Square;

use super::flush::FlushLamps;
use super::instanced::InstancedLights;
use super::light::AreaLight;
use super::quadtree::Quadtrees;
use crate::lights::sample::{EmissionSample, LightContext, LightSample};
use crate::objects::{AreaLightId, Objects};

/// First come single triangles, faces and spheres, and then whole copies of instanced meshes.
#[derive(Debug, Default)]
pub(crate) struct AreaLights {
    pub(super) single: Table<AreaLight<Baseline>>,
    pub(super) instanced: InstancedLights,
    pub(super) quadtrees: Quadtrees,
    pub flush: FlushLamps,
}

impl AreaLights {
    #[inline(always)]
    pub fn len(&self) -> u32 {
        (self.single.len() + self.instanced.instances.len()) as u32
    }

    /// Aims the `live` lanes at their lights. `u_part` picks a triangle of a copy.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        objects: &Objects,
        (light, live): (UInt<S>, Mask<S>),
        from: &LightContext<S>,
        u_part: Float<S>,
        u: Square<S>,
    ) -> (LightSample<S>, Float<S>) {
        let (mut row, copy, is_copy) = self.rows(light, live);
        let mut chance = Float::from(1.0);
        if is_copy.any() {
            let (part, own) = self.instanced.pick(copy, is_copy, *from, u_part);
            (row, chance) = (is_copy.select(part, row), is_copy.select(own, chance));
        }
        (row.sample(objects, &self.quadtrees, live, from.position, u), chance)
    }

    /// The number of a light that was hit, and the density with which [`Self::sample`] aims so at it.
    #[inline(always)]
    pub fn pdf<S: Simd>(
        &self,
        objects: &Objects,
        (AreaLightId { first, rank }, live): (AreaLightId<S>, Mask<S>),
        from: &LightContext<S>,
        direction: Vector<S>,
        distance: Float<S>,
    ) -> (UInt<S>, Float<S>) {
        let light = first + first.lt(self.single.len() as u32).or_zero(rank);
        let (mut row, copy, is_copy) = self.rows(light, live);
        let mut chance = Float::from(1.0);
        if is_copy.any() {
            let (part, own) = self.instanced.find(copy, rank, is_copy, *from);
            (row, chance) = (is_copy.select(part, row), is_copy.select(own, chance));
        }
        let pdf = row.pdf(objects, &self.quadtrees, live, from.position, direction, distance);
        (light, chance.gt(0.0).or_zero(pdf * chance))
    }

    /// Starts paths from the `live` lanes' lights. A copy's triangles are picked evenly.
    #[inline(always)]
    pub fn sample_emission<S: Simd>(
        &self,
        objects: &Objects,
        (light, live): (UInt<S>, Mask<S>),
        u_side: Float<S>,
        mut u: [Square<S>; 2],
    ) -> EmissionSample<S> {
        let (mut row, copy, is_copy) = self.rows(light, live);
        let mut parts = Float::from(1.0);
        if is_copy.any() {
            let copy = self.instanced.instances.rows(copy);
            parts = is_copy.select(copy.count.to_float(), parts);
            let place = u[0][0] * parts;
            row = is_copy
                .select(self.instanced.light(&copy, place.truncate().min(copy.count - 1)), row);
            u[0][0] = place.fract();
        }
        row.sample_emission(objects, live, u_side, u).picked_with(1.0 / parts)
    }

    /// The rows of single lights; and for copies, their numbers and lanes.
    #[inline(always)]
    fn rows<S: Simd>(&self, light: UInt<S>, live: Mask<S>) -> (AreaLight<S>, UInt<S>, Mask<S>) {
        let singles = self.single.len() as u32;
        let row = if singles > 0 { self.single.rows(light) } else { AreaLight::zeroed() };
        (row, light - singles, live & !light.lt(singles))
    }
}
