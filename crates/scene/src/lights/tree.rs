//! Picks a light by its likely contribution, in time logarithmic in their number. After Conty
//! Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting" (2018).

use std::f64::consts::{FRAC_PI_2, PI};

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, Table, UInt, Vector};
use rayshoal_math::{DVec3, lanewise, largest_axis};

use crate::objects::NONE;

/// Marks a link as a light's number, and not a node's.
const LIGHT: u32 = 1 << 31;

/// Bounds on some lights: where they are, which way they face, and how bright they are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cluster {
    center: DVec3,
    radius: f64,
    /// Every normal is within `spread` radians of this, or of its opposite if `two_sided`.
    axis: DVec3,
    spread: f64,
    two_sided: bool,
    /// The irradiance that they would give head on at a distance of 1.
    intensity: f64,
}

impl Cluster {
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

    fn around(clusters: &[(u32, Self)]) -> Self {
        let all = || clusters.iter().map(|(_, cluster)| cluster);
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

lanewise! {
    /// A [`Cluster`], and the node or light that it bounds.
    struct Child<S> {
        center: Vector<S>,
        radius: Float<S>,
        axis: Vector<S>,
        /// The cosine and sine of the spread.
        spread: [Float<S>; 2],
        /// -1 if light also leaves against the axis, else 1.
        back: Float<S>,
        /// As a share of its parent's.
        intensity: Float<S>,
        link: UInt<S>,
    }
}

impl<S: Simd> Child<S> {
    /// About the irradiance at a point. It is zero only where the lights give none.
    ///
    /// Each factor is a mean over the ball. The paper's upper bounds cost more, and favour large
    /// clusters so much that picks are two to four times as noisy.
    #[inline(always)]
    fn importance(&self, from: Vector<S>, normal: Vector<S>) -> Float<S> {
        let offset = self.center - from;
        let distance_squared = offset.length_squared().max(1e-30);
        let per_distance = 1.0 / distance_squared.sqrt();
        let size = (self.radius * per_distance).clamp(1e-9, 2.0);

        let leaving = -offset.dot(self.axis) * per_distance;
        let (cos, [cos_spread, sin_spread]) = (leaving.max(leaving * self.back), self.spread);
        let past_spread = cos.mul_add(cos_spread, (1.0 - cos.squared()).safe_sqrt() * sin_spread);
        let emitting = blurred(cos.ge(cos_spread).select(1.0.into(), past_spread), size);
        let receiving = blurred(offset.dot(normal) * per_distance, size);
        self.intensity * emitting * receiving
            / self.radius.squared().mul_add(0.25, distance_squared)
    }
}

/// The mean of `max(x, 0)` for `x` within `size` of `cos`.
#[inline(always)]
fn blurred<S: Simd>(cos: Float<S>, size: Float<S>) -> Float<S> {
    cos.gt(size).select(cos, (cos + size).max(0.0).squared() * (0.25 / size))
}

#[derive(Debug)]
pub(super) struct LightTree {
    nodes: Table<[Child<Baseline>; 2]>,
    /// [`NONE`] if no light gives any light.
    root: u32,
    /// For each light, its turns from the root, lowest bit first, under a closing 1; 0 if left out.
    routes: Table<UInt<Baseline>>,
}

impl LightTree {
    /// The lights are numbered as the clusters are.
    pub fn new(clusters: Vec<Cluster>) -> Self {
        let routes = clusters.iter().map(|_| UInt::from(0)).collect();
        let mut tree = Self { nodes: Table::default(), root: NONE, routes };
        let mut lights: Vec<_> =
            (0..).zip(clusters).filter(|(_, c)| c.intensity > 0.0 && c.axis.mag() > 0.5).collect();
        if !lights.is_empty() {
            tree.root = tree.add(&mut lights, 0, 0);
        }
        tree
    }

    fn add(&mut self, lights: &mut [(u32, Cluster)], route: u32, depth: u32) -> u32 {
        if let [(light, _)] = *lights {
            self.routes.set(light, (route | 1 << depth).into());
            return light | LIGHT;
        }
        let node = self.nodes.push(Lanewise::zeroed());
        let middle = split(lights, 31 - depth);
        let (left, right) = lights.split_at_mut(middle);
        let clusters = [Cluster::around(left), Cluster::around(right)];
        let links =
            [self.add(left, route, depth + 1), self.add(right, route | 1 << depth, depth + 1)];
        let total = clusters[0].intensity + clusters[1].intensity;
        let narrow = |value: f64| Float::from(value as f32);
        let child = |(cluster, link): (Cluster, u32)| Child {
            center: cluster.center.into(),
            // The centre is rounded, and the ball must still hold the lights.
            radius: narrow(cluster.radius + 2e-7 * cluster.center.mag()),
            axis: cluster.axis.into(),
            spread: [cluster.spread.cos(), cluster.spread.sin()].map(narrow),
            back: narrow(if cluster.two_sided { -1.0 } else { 1.0 }),
            intensity: narrow(cluster.intensity / total),
            link: link.into(),
        };
        self.nodes.set(node, [0, 1].map(|side| child((clusters[side], links[side]))));
        node
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.root == NONE
    }

    /// A light, and the chance of picking it: zero if none can light the point.
    #[inline(always)]
    pub fn pick<S: Simd>(
        &self,
        from: Vector<S>,
        normal: Vector<S>,
        mut u: Float<S>,
    ) -> (UInt<S>, Float<S>) {
        let (mut link, mut chance) = (UInt::from(self.root), Float::from(1.0));
        // Each turn uses up some of the number's bits, so new ones come in from below.
        let mut noise = (from.x.to_bits()
            ^ from.y.to_bits().reverse_bits()
            ^ u.to_bits()
            ^ (from.z.to_bits() << 11))
            | 1;
        while !link.has(LIGHT).all() {
            let (links, shares) = self.branch(link, from, normal);
            let (moving, right) = (!link.has(LIGHT), u.ge(shares[0]));
            let share = right.select(shares[1], shares[0]);
            noise = noise * 0x2c92_77b5;
            let rest =
                (u - right.or_zero(shares[0]) + (noise.to_unit() - 0.5) * f32::EPSILON) / share;
            u = share.gt(0.0).or_zero(rest.clamp(0.0, 1.0 - f32::EPSILON));
            chance = moving.select(chance * share, chance);
            link = moving.select(right.select(links[1], links[0]), link);
        }
        (link & !LIGHT, chance)
    }

    /// The chance that [`Self::pick`] gives `light`, for the `live` lanes.
    #[inline(always)]
    pub fn chance<S: Simd>(
        &self,
        light: UInt<S>,
        live: Mask<S>,
        from: Vector<S>,
        normal: Vector<S>,
    ) -> Float<S> {
        let mut route = live.or_zero(self.routes.rows(light));
        let (mut link, mut chance) =
            (UInt::from(self.root), (!route.eq(0)).or_zero(Float::from(1.0)));
        while route.has(!1).any() {
            let ((links, shares), right) = (self.branch(link, from, normal), route.has(1));
            chance = route.has(!1).select(chance * right.select(shares[1], shares[0]), chance);
            (link, route) = (right.select(links[1], links[0]), route >> 1);
        }
        chance
    }

    /// A node's two links, and the chance of taking each.
    #[inline(always)]
    fn branch<S: Simd>(
        &self,
        node: UInt<S>,
        from: Vector<S>,
        normal: Vector<S>,
    ) -> ([UInt<S>; 2], [Float<S>; 2]) {
        let [left, right] = self.nodes.rows(node);
        let importances = [left.importance(from, normal), right.importance(from, normal)];
        let total = importances[0] + importances[1];
        (
            [left.link, right.link],
            total.gt(0.0).or_zero([importances[0] / total, importances[1] / total]),
        )
    }
}

/// Orders the lights and gives the start of the second half, each half within `levels - 1` levels.
///
/// The cut across the widest axis is where the sides' intensities times their squared sizes are
/// least, which sets bright lights apart from dim ones early.
fn split(lights: &mut [(u32, Cluster)], levels: u32) -> usize {
    let [min, max] = extent(lights.iter().map(|(_, c)| (c.center, 0.0)));
    let axis = largest_axis((max - min).as_array());
    lights.sort_unstable_by(|a, b| a.1.center[axis].total_cmp(&b.1.center[axis]));
    let costs = |side: &mut dyn Iterator<Item = &(u32, Cluster)>| -> Vec<f64> {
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
    let least = (count / 8).max(count.saturating_sub(1 << (levels - 1))).max(1);
    let key =
        |middle: usize| (left[middle - 1] + right[count - middle - 1], middle.abs_diff(count / 2));
    (least..=count - least)
        .min_by(|&a, &b| key(a).0.total_cmp(&key(b).0).then(key(a).1.cmp(&key(b).1)))
        .unwrap_or(count / 2)
}
