//! Lamps that lie in the plane of another surface, as one that is set into a ceiling does.
//!
//! Rounding decides which of two such surfaces a ray meets first. The lamp is what was meant, so
//! rays that end near one look again, for emitters alone.

use rayshoal_geometry::{Aabb, Ray};
use rayshoal_math::Vec3;
use rayshoal_math::lanes::{Baseline, Float, Mask, Simd, Vector};

use super::light::{AreaLight, Flags};
use crate::objects::Objects;

/// Each hit is tested against them all, so further ones are merged.
const MAX_REGIONS: usize = 8;

/// Where on a light to feel for another surface: the middle first, and then near each corner.
pub(super) const PROBES: [[f32; 2]; 5] =
    [[0.5, 0.5], [0.02, 0.02], [0.98, 0.02], [0.02, 0.98], [0.98, 0.98]];

/// Where a scene has flush lamps.
#[derive(Debug, Default)]
pub struct FlushLamps {
    regions: Vec<Aabb>,
    tolerance: f32,
}

/// A lamp that was found to be flush.
pub(super) struct FlushLamp {
    pub bounds: Aabb,
    /// How far from its plane the other surface may be.
    pub tolerance: f32,
}

impl FlushLamp {
    pub fn probe(
        objects: &Objects,
        light: &AreaLight<Baseline>,
        probes: &[[f32; 2]],
    ) -> Option<Self> {
        let (corner, [u, v, normal]) =
            (light.corner.lane(0), [light.axes.x, light.axes.y, light.axes.z].map(|it| it.lane(0)));
        let far = corner + if light.has(Flags::TRIANGLE).any() { u } else { u + v };
        let tolerance =
            4.0 * light.ray_offset[0] + 32.0 * f32::EPSILON * corner.mag().max(far.mag());
        let is_covered = |probe: &[f32; 2]| {
            let point = light.surface_at(objects, probe.map(Float::from)).position.lane(0);
            let ray = Ray::new(point + normal * tolerance, -normal).within(0.0..2.0 * tolerance);
            objects.world.occluded_filtered(&ray, |candidate| !objects.is_emissive(candidate))
        };
        let is_flat = !light.has(Flags::ROUND).any() && light.area[0] > 0.0;
        (is_flat && probes.iter().any(is_covered)).then(|| {
            let bounds = Aabb::around([corner, corner + u, corner + v, far].map(Into::into));
            Self { bounds, tolerance }
        })
    }
}

impl FlushLamps {
    pub(super) fn add(&mut self, FlushLamp { bounds, tolerance }: FlushLamp) {
        self.tolerance = self.tolerance.max(tolerance);
        if self.regions.len() < MAX_REGIONS {
            return self.regions.push(bounds);
        }
        let volume =
            |it: &Aabb| it.size().iter().map(|&side| f64::from(side + tolerance)).product::<f64>();
        let growth = |region: &Aabb| volume(&region.union(&bounds)) - volume(region);
        if let Some(region) = self.regions.iter_mut().min_by(|a, b| growth(a).total_cmp(&growth(b)))
        {
            *region = region.union(&bounds);
        }
    }

    /// Whether there are none, as is usual.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    /// How far behind a surface a lamp may be, and still count as lying in it.
    #[inline(always)]
    pub fn tolerance(&self) -> f32 {
        self.tolerance
    }

    /// Where a `point` may be on one, that a ray came to from `distance` away.
    #[inline(always)]
    pub fn may_hold<S: Simd>(&self, point: Vector<S>, distance: Float<S>) -> Mask<S> {
        let (margin, mut lanes) =
            (distance.mul_add(16.0 * f32::EPSILON, 2.0 * self.tolerance), false.into());
        for region in &self.regions {
            let [min, max] = [Vector::from(Vec3::from(region.min)), Vec3::from(region.max).into()];
            lanes = (min - point).max(point - max).max_component().le(margin) | lanes;
        }
        lanes
    }
}
