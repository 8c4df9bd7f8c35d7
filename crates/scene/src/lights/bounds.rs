//! Bounds on groups of lights, and how to cut a group up.

use std::f64::consts::{FRAC_PI_2, PI};

use rayshoal_math::{DVec3, largest_axis};

/// A light's number, and its own bounds.
pub(super) type Numbered = (u32, LightBounds);

/// How a light is picked.
pub(super) enum Reach {
    /// It fades with distance, and is picked by the light tree.
    Local(LightBounds),
    /// It is picked by its irradiance. It `is_visible` if rays that leave the scene can see it.
    Distant { irradiance: f32, is_visible: bool },
}

/// Bounds on some lights: where they are, which way they face, and how bright they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LightBounds {
    pub center: DVec3,
    pub radius: f64,
    /// Every normal is within `spread` radians of this, or of its opposite if `two_sided`.
    pub axis: DVec3,
    pub spread: f64,
    pub two_sided: bool,
    /// The irradiance that they would give head on at a distance of 1.
    pub intensity: f64,
}

impl LightBounds {
    /// A light that shines every way.
    pub fn ball(center: DVec3, radius: f64, intensity: f64) -> Self {
        Self {
            center,
            radius,
            axis: DVec3::unit_z(),
            spread: FRAC_PI_2,
            two_sided: true,
            intensity,
        }
    }

    pub fn flat(corners: &[DVec3; 4], normal: DVec3, two_sided: bool, intensity: f64) -> Self {
        let center = corners.iter().fold(DVec3::zero(), |sum, &corner| sum + corner) / 4.0;
        let radius = corners.iter().map(|&corner| (corner - center).mag()).fold(0.0, f64::max);
        Self { center, radius, axis: normal, spread: 0.0, two_sided, intensity }
    }

    /// Whether it gives any light, and has a normal.
    pub fn is_sampled(&self) -> bool {
        self.intensity > 0.0 && self.axis.mag() > 0.5
    }

    /// About the power of a single light.
    pub fn power(&self) -> f32 {
        let sides = if self.two_sided { 2.0 } else { 1.0 };
        (PI * self.intensity * if self.spread > 0.0 { 4.0 } else { sides }) as f32
    }

    pub fn around(lights: &[Numbered]) -> Self {
        let all = || lights.iter().map(|(_, bounds)| bounds);
        let [min, max] = extent(all().map(|c| (c.center, c.radius)));
        let (center, two_sided) = ((min + max) / 2.0, all().any(|c| c.two_sided));
        let facing = |axis: DVec3, towards: DVec3| {
            if two_sided && axis.dot(towards) < 0.0 { -axis } else { axis }
        };
        let sum = all().fold(DVec3::zero(), |sum, c| sum + facing(c.axis, sum));
        let axis = if sum.mag() > 1e-9 { sum.normalized() } else { DVec3::unit_z() };
        let least_cos = all()
            .map(|c| if c.spread > 0.0 { 0.0 } else { facing(c.axis, axis).dot(axis) })
            .fold(1.0, f64::min);
        Self {
            center,
            radius: all().map(|c| (c.center - center).mag() + c.radius).fold(0.0, f64::max),
            axis,
            spread: least_cos.clamp(-1.0, 1.0).acos().min(PI),
            two_sided,
            intensity: all().map(|c| c.intensity).sum(),
        }
    }
}

fn extent(balls: impl Iterator<Item = (DVec3, f64)>) -> [DVec3; 2] {
    let start = [f64::INFINITY, f64::NEG_INFINITY].map(DVec3::broadcast);
    balls.fold(start, |[min, max], (center, radius)| {
        let reach = DVec3::broadcast(radius);
        [min.min_by_component(center - reach), max.max_by_component(center + reach)]
    })
}

/// Cuts the lights into `most` groups, or into single lights if there are no more.
pub(super) fn groups(lights: &mut [Numbered], most: usize) -> Vec<&mut [Numbered]> {
    let mut groups = vec![lights];
    while groups.len() < most
        && let Some(largest) = (0..groups.len()).max_by_key(|&group| groups[group].len())
        && groups[largest].len() > 1
    {
        let group = groups.remove(largest);
        let middle = split(group);
        let (left, right) = group.split_at_mut(middle);
        // Neighbours stay side by side, so evenly spread numbers pick evenly spread lights.
        groups.splice(largest..largest, [left, right]);
    }
    groups
}

/// Orders the lights and gives the start of the second part, which has an eighth of them or more.
///
/// The cut across the widest axis is where the sides' intensities times their squared sizes are
/// least, which sets bright lights apart from dim ones early.
fn split(lights: &mut [Numbered]) -> usize {
    let [min, max] = extent(lights.iter().map(|(_, c)| (c.center, 0.0)));
    let axis = largest_axis((max - min).as_array());
    lights.sort_unstable_by(|a, b| a.1.center[axis].total_cmp(&b.1.center[axis]));
    let costs = |side: &mut dyn Iterator<Item = &Numbered>| -> Vec<f64> {
        let (mut bounds, mut intensity) = (extent([].into_iter()), 0.0);
        side.map(|(_, c)| {
            let [min, max] = extent([(c.center, c.radius)].into_iter());
            bounds = [bounds[0].min_by_component(min), bounds[1].max_by_component(max)];
            intensity += c.intensity;
            intensity * (bounds[1] - bounds[0]).mag_sq()
        })
        .collect()
    };
    let (left, right, count) =
        (costs(&mut lights.iter()), costs(&mut lights.iter().rev()), lights.len());
    let least = (count / 8).max(1);
    let key =
        |middle: usize| (left[middle - 1] + right[count - middle - 1], middle.abs_diff(count / 2));
    (least..=count - least)
        .min_by(|&a, &b| key(a).0.total_cmp(&key(b).0).then(key(a).1.cmp(&key(b).1)))
        .unwrap_or(count / 2)
}
