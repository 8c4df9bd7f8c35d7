//! All that gives light, and how to aim rays at it.
//!
//! Lights come in two groups, and a bounce samples one from each. *Local* lights fade with
//! distance, and a [`tree`] picks among them by their likely contribution. *Distant* ones (suns, a
//! sky map, points without falloff) are picked by their brightness. A plain or gradient sky and a
//! glowing infinite plane are in neither: they fill so much of the view that BSDF samples do best.

mod beacon;
mod cluster;
mod emitter;
mod sky;
mod tree;

use rayshoal_math::distribution::Distributions;
use rayshoal_math::lanes::{Baseline, Float, Rgb, Simd, Table, UInt, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::Square;

use crate::Objects;
use crate::description::{Description, Light};
use crate::objects::NONE;
use beacon::Beacon;
use emitter::Emitter;
pub(crate) use emitter::{Emitters, Owner};
use sky::Dome;
use tree::LightTree;

lanewise! {
    /// A point that looks for lights.
    pub struct Receiver<S> {
        /// Where shadow rays start.
        pub position: Vector<S>,
        /// The unit normal of the side that light must come from.
        pub normal: Vector<S>,
    }

    /// A way to a light.
    pub struct LightSample<S> {
        /// Of unit length.
        pub direction: Vector<S>,
        /// Where a shadow ray must stop, just short of the light.
        pub distance: Float<S>,
        /// The radiance over the pdf. For a light of no size, the irradiance head on over the
        /// chance of having picked it.
        pub weight: Rgb<S>,
        /// Over solid angle. Infinite for a light of no size, which no other ray can find.
        pub pdf: Float<S>,
    }

    /// Light that a ray has found by itself.
    pub struct Glow<S> {
        /// What it brings.
        pub radiance: Rgb<S>,
        /// The density with which light sampling would have found it too.
        pub pdf: Float<S>,
    }
}

impl<S: Simd> LightSample<S> {
    #[inline(always)]
    fn picked_with(self, chance: Float<S>) -> Self {
        Self {
            weight: chance.gt(0.0).or_zero(self.weight * (1.0 / chance)),
            pdf: self.pdf * chance,
            ..self
        }
    }
}

/// The lights of a scene.
#[derive(Debug)]
pub struct Lights {
    emitters: Table<Emitter<Baseline>>,
    tree: LightTree,
    /// Every point light and sun.
    beacons: Table<Beacon<Baseline>>,
    /// The beacons that rays can see.
    discs: Vec<u32>,
    sky: Dome,
    /// Over the beacons and then the sky; `None` if none of them is sampled.
    distant: Option<Distributions>,
    /// The chance of picking each of those.
    distant_chances: Vec<f32>,
}

impl Lights {
    pub(crate) fn new(description: &Description, mut emitters: Emitters) -> Self {
        let (eye, sky) = (description.camera.eye, Dome::new(&description.sky));
        let beacons: Table<_> =
            description.lights.iter().map(|light| Beacon::new(light, eye)).collect();
        let mut brightness = Vec::new();
        for light in &description.lights {
            brightness.push(match *light {
                Light::Point { position, intensity, falloff: true } => {
                    emitters.add_point(position - eye, intensity);
                    0.0
                }
                Light::Point { intensity: color, .. } | Light::Sun { irradiance: color, .. } => {
                    color.mean()
                }
            });
        }
        brightness.push(sky.sampled_irradiance());
        let (emitters, tree) = emitters.finish();
        let distant = brightness
            .iter()
            .any(|&b| b > 0.0)
            .then(|| Distributions::new(&brightness, brightness.len()));
        let chance = |index: u32| {
            distant.as_ref().map_or(0.0, |all| all.chance::<Baseline>(0.into(), index.into())[0])
        };
        Self {
            emitters,
            tree,
            discs: (0..beacons.len() as u32)
                .filter(|&i| beacons.row::<Baseline>(i).is_disc().any())
                .collect(),
            beacons,
            sky,
            distant_chances: (0..brightness.len() as u32).map(chance).collect(),
            distant,
        }
    }

    /// Whether [`Self::sample_local`] may be called.
    #[inline(always)]
    pub fn has_local(&self) -> bool {
        !self.tree.is_empty()
    }

    /// Aims at a local light.
    #[inline(always)]
    pub fn sample_local<S: Simd>(
        &self,
        objects: &Objects,
        from: &Receiver<S>,
        choice: Float<S>,
        u: Square<S>,
    ) -> LightSample<S> {
        let (light, chance) = self.tree.pick(from, choice);
        self.emitters.rows(light).sample(objects, from.position, u).picked_with(chance)
    }

    /// The density with which [`Self::sample_local`] gives the `direction` in which a ray from
    /// there met `light` at `distance`.
    #[inline(always)]
    pub fn local_pdf<S: Simd>(
        &self,
        objects: &Objects,
        light: UInt<S>,
        from: &Receiver<S>,
        direction: Vector<S>,
        distance: Float<S>,
    ) -> Float<S> {
        let sampled = !light.eq(NONE);
        if !sampled.any() || !self.has_local() {
            return Float::zero();
        }
        let pdf = self.emitters.rows(light).pdf(objects, from.position, direction, distance);
        let chance = self.tree.chance(light, sampled, from);
        (sampled & chance.gt(0.0)).or_zero(pdf * chance)
    }

    /// Aims at a distant light, if there is any.
    #[inline(always)]
    pub fn sample_distant<S: Simd>(
        &self,
        from: Vector<S>,
        choice: Float<S>,
        u: Square<S>,
    ) -> Option<LightSample<S>> {
        let pick = self.distant.as_ref()?.sample(0.into(), choice);
        let on_sky = pick.index.eq(self.beacons.len() as u32);
        let sample = match (on_sky.any(), on_sky.all()) {
            (false, _) => self.beacons.rows(pick.index).sample(from, u),
            (_, true) => self.sky.sample(u),
            _ => on_sky.select(self.sky.sample(u), self.beacons.rows(pick.index).sample(from, u)),
        };
        Some(sample.picked_with(pick.chance))
    }

    /// How many point lights and suns there are.
    #[inline(always)]
    pub fn beacon_count(&self) -> u32 {
        self.beacons.len() as u32
    }

    /// Aims at one point light or sun.
    #[inline(always)]
    pub fn sample_beacon<S: Simd>(
        &self,
        beacon: u32,
        from: Vector<S>,
        u: Square<S>,
    ) -> LightSample<S> {
        self.beacons.row(beacon).sample(from, u)
    }

    /// What a ray that leaves the scene sees of the sky.
    #[inline(always)]
    pub fn sky<S: Simd>(&self, direction: Vector<S>) -> Glow<S> {
        let glow = self.sky.glow(direction);
        Glow { pdf: glow.pdf * self.distant_chances[self.beacons.len()], ..glow }
    }

    /// How many suns have a size.
    #[inline(always)]
    pub fn disc_count(&self) -> usize {
        self.discs.len()
    }

    /// What a ray that leaves the scene sees of one of those.
    #[inline(always)]
    pub fn disc<S: Simd>(&self, disc: usize, direction: Vector<S>) -> Glow<S> {
        let glow = self.beacons.row(self.discs[disc]).glow(direction);
        Glow { pdf: glow.pdf * self.distant_chances[self.discs[disc] as usize], ..glow }
    }
}
