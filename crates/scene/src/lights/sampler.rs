//! Picking a light.
//!
//! Lights come in two groups, and a bounce samples one from each. *Local* lights fade with
//! distance, and the light tree picks among them by their likely contribution. *Distant* ones (suns,
//! an environment map, points without falloff) are picked by their brightness. A plain or gradient
//! sky and an emissive plane are in neither: they fill so much of the view that BSDF samples do best.

use std::f32::consts::PI;

use rayshoal_math::distribution::{Distributions, Pick};
use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, Vector};
use rayshoal_math::warp::Square;
use rayshoal_math::{DVec3, Vec3};

use super::area::{AreaLights, FlushLamps};
use super::bounds::{LightBounds, Reach};
use super::environment::{Environment, Sky};
use super::punctual::{Light, PunctualLights};
use super::sample::{Emission, EmissionSample, LightContext, LightSample};
use super::tree::LightTree;
use crate::objects::{AreaLightId, Objects};

/// The lights of a scene. They are numbered: area lights, then punctual ones, then the environment.
#[derive(Debug)]
pub struct Lights {
    area: AreaLights,
    punctual: PunctualLights,
    environment: Environment,
    tree: LightTree,
    /// Over the punctual lights and the environment; `None` if none of them is distant and sampled.
    distant: Option<Distributions>,
    /// The punctual lights that rays can see, and the chance of picking each.
    visible: Vec<(u32, f32)>,
    environment_chance: f32,
    /// By number, the power of each local light, and the irradiance of each distant one.
    powers: Vec<f32>,
    irradiances: Vec<f32>,
}

impl Lights {
    /// For render space, whose origin is at `origin`.
    pub(crate) fn new(
        (area, mut bounds): (AreaLights, Vec<LightBounds>),
        lights: &[Light],
        sky: &Sky,
        origin: DVec3,
        previous: Option<&Self>,
    ) -> Self {
        let environment = Environment::new(sky, previous.map(|it| &it.environment));
        let (mut irradiances, mut visible) = (Vec::new(), Vec::new());
        for (number, light) in (0..).zip(lights) {
            let (own_bounds, irradiance) = match light.reach(origin) {
                Reach::Local(bounds) => (bounds, 0.0),
                Reach::Distant { irradiance, is_visible } => {
                    visible.extend(is_visible.then_some(number));
                    (LightBounds::ball(DVec3::zero(), 0.0, 0.0), irradiance)
                }
            };
            bounds.push(own_bounds);
            irradiances.push(irradiance);
        }
        let distant = distribution(&[&irradiances[..], &[environment.irradiances()[0]]].concat());
        let chance = |light: u32| {
            distant.as_ref().map_or(0.0, |all| all.chance::<Baseline>(0.into(), light.into())[0])
        };
        Self {
            area,
            punctual: PunctualLights::new(lights, origin),
            environment,
            visible: visible.into_iter().map(|light| (light, chance(light))).collect(),
            environment_chance: chance(lights.len() as u32),
            distant,
            powers: bounds.iter().map(LightBounds::power).collect(),
            irradiances,
            tree: LightTree::new(bounds),
        }
    }

    /// Aims at a local light, if there is any.
    #[inline(always)]
    pub fn sample_local<S: Simd>(
        &self,
        objects: &Objects,
        from: &LightContext<S>,
        u_choice: Float<S>,
        u: Square<S>,
    ) -> Option<LightSample<S>> {
        if self.tree.is_empty() {
            return None;
        }
        let Pick { index: light, mut chance, rest } = self.tree.pick(from, u_choice);
        let (areas, mut sample) = (self.area.len(), LightSample::zeroed());
        let is_area = light.lt(areas);
        if !is_area.all() {
            sample = self.punctual.sample(light - areas, !is_area, from.position, u);
        }
        if is_area.any() {
            let (area, part_chance) = self.area.sample(objects, (light, is_area), from, rest, u);
            (sample, chance) = (is_area.select(area, sample), chance * part_chance);
        }
        Some(sample.picked_with(chance))
    }

    /// The density with which [`Self::sample_local`] gives the `direction` in which a ray from
    /// there met an area light at `distance`, for the `live` lanes.
    #[inline(always)]
    pub fn area_pdf<S: Simd>(
        &self,
        objects: &Objects,
        (light, live): (AreaLightId<S>, Mask<S>),
        from: &LightContext<S>,
        direction: Vector<S>,
        distance: Float<S>,
    ) -> Float<S> {
        let live = live & light.first.lt(self.area.len());
        if !live.any() || self.tree.is_empty() {
            return Float::zero();
        }
        let (light, pdf) = self.area.pdf(objects, (light, live), from, direction, distance);
        let chance = self.tree.chance(light, live, from);
        chance.gt(0.0).or_zero(pdf * chance)
    }

    /// Aims at a distant light, if there is any.
    #[inline(always)]
    pub fn sample_distant<S: Simd>(
        &self,
        from: &LightContext<S>,
        u_choice: Float<S>,
        u: Square<S>,
    ) -> Option<LightSample<S>> {
        let pick = self.distant.as_ref()?.sample(0.into(), u_choice);
        let (is_punctual, mut sample) = (pick.index.lt(self.punctual.len()), LightSample::zeroed());
        if !is_punctual.all() {
            sample = self.environment.sample(u);
        }
        if is_punctual.any() {
            sample = is_punctual
                .select(self.punctual.sample(pick.index, is_punctual, from.position, u), sample);
        }
        Some(sample.picked_with(pick.chance))
    }

    /// The area lights that lie in the plane of another surface.
    #[inline(always)]
    pub fn flush_lamps(&self) -> &FlushLamps {
        &self.area.flush
    }

    /// How many punctual lights there are.
    #[inline(always)]
    pub fn punctual_count(&self) -> u32 {
        self.punctual.len()
    }

    /// Aims at one of them.
    #[inline(always)]
    pub fn sample_punctual<S: Simd>(
        &self,
        light: u32,
        from: Vector<S>,
        u: Square<S>,
    ) -> LightSample<S> {
        self.punctual.sample(light.into(), true.into(), from, u)
    }

    /// What a ray that leaves the scene sees of the environment.
    #[inline(always)]
    pub fn environment<S: Simd>(&self, direction: Vector<S>) -> Emission<S> {
        let emission = self.environment.emission(direction);
        Emission { pdf: emission.pdf * self.environment_chance, ..emission }
    }

    /// Calls an `#[inline(always)]` closure with what such a ray sees of each sun that has a size.
    #[inline(always)]
    pub fn for_each_visible<S: Simd>(
        &self,
        direction: Vector<S>,
        mut visit: impl FnMut(Emission<S>),
    ) {
        for &(light, chance) in &self.visible {
            let emission = self.punctual.emission(light, direction);
            visit(Emission { pdf: emission.pdf * chance, ..emission });
        }
    }

    /// For paths that start at the lights. Distant ones shine on the ball of `radius` around
    /// `center`, which must hold all that can cast a shadow. `None` if no light can start a path.
    pub fn emission_sampler(&self, center: Vec3, radius: f32) -> Option<EmissionSampler<'_>> {
        let (area, mut powers) = (PI * radius * radius, self.powers.clone());
        for (power, irradiance) in
            powers[self.area.len() as usize..].iter_mut().zip(&self.irradiances)
        {
            *power += area * irradiance;
        }
        powers.push(4.0 * area * self.environment.irradiances()[1]);
        Some(EmissionSampler {
            lights: self,
            target: (center, radius),
            by_power: distribution(&powers)?,
        })
    }
}

/// Picks lights by their power, and starts paths from them.
#[derive(Debug)]
pub struct EmissionSampler<'a> {
    lights: &'a Lights,
    target: (Vec3, f32),
    by_power: Distributions,
}

impl EmissionSampler<'_> {
    /// `u` places the origin, and then the direction.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        objects: &Objects,
        u_choice: Float<S>,
        u: [Square<S>; 2],
    ) -> EmissionSample<S> {
        let (Lights { area, punctual, environment, .. }, target) = (self.lights, self.target);
        let pick = self.by_power.sample(0.into(), u_choice);
        let (light, areas) = (pick.index, area.len());
        let (is_area, is_punctual) = (light.lt(areas), (light - areas).lt(punctual.len()));
        let mut sample = environment.sample_whole(pick.rest, u[1]).entering(target, u[0]);
        if is_punctual.any() {
            sample = is_punctual
                .select(punctual.sample_emission(light - areas, is_punctual, target, u), sample);
        }
        if is_area.any() {
            sample = is_area
                .select(area.sample_emission(objects, (light, is_area), pick.rest, u), sample);
        }
        sample.picked_with(pick.chance)
    }
}

/// `None` if all of the weights are zero.
fn distribution(weights: &[f32]) -> Option<Distributions> {
    weights.iter().any(|&weight| weight > 0.0).then(|| Distributions::new(weights, weights.len()))
}
