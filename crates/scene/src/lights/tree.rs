//! Picks a light by its likely contribution, in time logarithmic in their number. After Conty
//! Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting" (2018).

use rayon::prelude::*;
use rayshoal_math::distribution::Pick;
use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, UInt, Vector, prefetch};
use rayshoal_math::lanewise;

use super::bounds::{LightBounds, Numbered, groups};
use super::sample::LightContext;

/// The slot of the root, and of a light that is left out.
const NONE: u32 = u32::MAX;

/// The most children of a node. One vector weighs them all for one point.
const WIDTH: usize = 8;

/// Marks a link as a light's number, and not a node's.
const LIGHT: u32 = 1 << 31;

lanewise! {
    /// A [`LightBounds`], as lanes.
    struct Child<S> {
        center: Vector<S>,
        radius: Float<S>,
        per_four_radii: Float<S>,
        axis: Vector<S>,
        /// The cosine and sine of the spread.
        spread: [Float<S>; 2],
        /// -1 if light also leaves against the axis, else 1.
        back: Float<S>,
        /// As a share of its parent's.
        intensity: Float<S>,
    }
}

impl Child<Baseline> {
    fn new(bounds: &LightBounds, parents_intensity: f64) -> Self {
        let narrow = |value: f64| Float::from(value as f32);
        // The centre is rounded, and the ball must still hold the lights.
        let radius = (bounds.radius + 2e-7 * bounds.center.mag()).max(1e-15);
        Self {
            center: bounds.center.into(),
            radius: narrow(radius),
            per_four_radii: narrow(0.25 / radius),
            axis: bounds.axis.into(),
            spread: [bounds.spread.cos(), bounds.spread.sin()].map(narrow),
            back: narrow(if bounds.two_sided { -1.0 } else { 1.0 }),
            intensity: narrow(bounds.intensity / parents_intensity),
        }
    }
}

impl<S: Simd> Child<S> {
    /// About the irradiance at a point. It is zero only where the lights give none.
    ///
    /// Each factor is a mean over the ball. The paper's upper bounds cost more, and favour large
    /// groups so much that picks are two to four times as noisy.
    #[inline(always)]
    fn importance(&self, at: &LightContext<S>) -> Float<S> {
        // Cosines are kept multiplied by the distance, so that no division waits for a root.
        let offset = self.center - at.position;
        let distance_squared = offset.length_squared();
        let distance = distance_squared.sqrt();

        let (leaving, [cos_spread, sin_spread]) = (-offset.dot(self.axis), self.spread);
        let along = leaving.max(leaving * self.back);
        let across = (distance_squared - along.squared()).safe_sqrt();
        let past_spread = along.mul_add(cos_spread, across * sin_spread);
        let emitting = self.blurred(along.ge(cos_spread * distance).select(distance, past_spread));
        let receiving = self.blurred(offset.dot(at.normal));

        let falloff = 1.0 / self.radius.squared().mul_add(0.25, distance_squared).max(1e-30);
        self.intensity * (emitting * falloff) * (receiving * falloff)
    }

    /// The mean of `max(x, 0)` for `x` within a radius of `height`.
    #[inline(always)]
    fn blurred(&self, height: Float<S>) -> Float<S> {
        let reach = (height + self.radius).max(0.0);
        height.gt(self.radius).select(height, reach * (reach * self.per_four_radii))
    }
}

/// Each word of a [`Child`], for all of a node's children. Unused ones are zero.
type Node = [[u32; WIDTH]; Child::<Baseline>::WORDS];

/// A *slot* is one child of one node, and is numbered `node * WIDTH + child`. The root is node 0.
#[derive(Debug, Default)]
pub(super) struct LightTree {
    nodes: Vec<Node>,
    /// By slot, the node or light there.
    links: Vec<u32>,
    /// The slot of each node, and of each light: [`NONE`] for one that is left out.
    node_slots: Vec<u32>,
    light_slots: Vec<u32>,
    /// How many children the root has.
    root_width: usize,
}

/// The tree, before it is laid out.
enum Subtree {
    Light(u32),
    Node(Vec<(LightBounds, Subtree)>),
}

impl Subtree {
    fn children(lights: &mut [Numbered]) -> Vec<(LightBounds, Self)> {
        let child = |group: &mut [Numbered]| match *group {
            [(light, bounds)] => (bounds, Self::Light(light)),
            _ => (LightBounds::around(group), Self::Node(Self::children(group))),
        };
        let least_for_a_task = if lights.len() < 1000 { WIDTH } else { 1 };
        groups(lights, WIDTH).into_par_iter().with_min_len(least_for_a_task).map(child).collect()
    }
}

impl LightTree {
    /// The lights are numbered as their bounds are.
    pub fn new(bounds: Vec<LightBounds>) -> Self {
        let mut tree = Self { light_slots: vec![NONE; bounds.len()], ..Self::default() };
        let mut lights: Vec<_> = (0..).zip(bounds).filter(|(_, it)| it.is_sampled()).collect();
        if !lights.is_empty() {
            let children = Subtree::children(&mut lights);
            tree.root_width = children.len();
            tree.add_node(&children, NONE);
        }
        tree
    }

    fn add_node(&mut self, children: &[(LightBounds, Subtree)], own_slot: u32) -> u32 {
        let node = self.nodes.len();
        self.nodes.push([[0; WIDTH]; _]);
        self.links.extend([LIGHT; WIDTH]);
        self.node_slots.push(own_slot);
        let intensity = children.iter().map(|(bounds, _)| bounds.intensity).sum();
        for (child, (bounds, subtree)) in children.iter().enumerate() {
            let (slot, row) = (node * WIDTH + child, Child::new(bounds, intensity));
            for (words, word) in self.nodes[node].iter_mut().zip(row.words()) {
                words[child] = word[0];
            }
            self.links[slot] = match subtree {
                Subtree::Node(children) => self.add_node(children, slot as u32),
                Subtree::Light(light) => {
                    self.light_slots[*light as usize] = slot as u32;
                    light | LIGHT
                }
            };
        }
        node as u32
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// A light, and the chance of picking it: zero if none can light the point.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, at: &LightContext<S>, u: Float<S>) -> Pick<S> {
        if self.root_width == 1 {
            return Pick { index: (self.links[0] & !LIGHT).into(), chance: 1.0.into(), rest: u };
        }
        self.pick_among_several(at, u)
    }

    #[inline(never)]
    fn pick_among_several<S: Simd>(&self, at: &LightContext<S>, u: Float<S>) -> Pick<S> {
        S::enter(
            #[inline(always)]
            || {
                let mut pick = choose(&self.root_importances(at)[..self.root_width], u);
                let (mut link, mut chance) = (look_up(&self.links, pick.index), pick.chance);
                let mut rest = pick.rest;
                // Each turn uses up some of the number's bits, so new ones come in from below.
                let Vector { x, y, z } = at.position;
                let mut noise =
                    x.to_bits() ^ (y.to_bits() << 7) ^ (z.to_bits() << 14) ^ u.to_bits();
                while !link.has(LIGHT).all() {
                    let moving = !link.has(LIGHT);
                    noise = (noise + 1).hash();
                    let u = pick.rest + (noise.to_unit() - 0.5) * f32::EPSILON / pick.chance;
                    pick = choose(&self.importances(link, moving, at), u);
                    let slot = moving.or_zero(link * WIDTH as u32 + pick.index);
                    link = moving.select(look_up(&self.links, slot), link);
                    chance = moving.select(chance * pick.chance, chance);
                    rest = moving.select(pick.rest, rest);
                }
                Pick { index: link & !LIGHT, chance, rest }
            },
        )
    }

    /// The chance that [`Self::pick`] gives `light`, for the `live` lanes.
    #[inline(always)]
    pub fn chance<S: Simd>(&self, light: UInt<S>, live: Mask<S>, at: &LightContext<S>) -> Float<S> {
        let mut slot = look_up(&self.light_slots, live.or_zero(light));
        let live = live & !slot.eq(NONE);
        let mut chance = live.or_zero(Float::from(1.0));
        if self.root_width == 1 {
            return chance;
        }
        loop {
            let moving = live & !slot.lt(WIDTH as u32);
            if !moving.any() {
                return chance * share(&self.root_importances(at)[..self.root_width], slot);
            }
            let node = moving.or_zero(slot >> WIDTH.ilog2());
            let own = share(&self.importances(node, moving, at), slot & (WIDTH as u32 - 1));
            chance = moving.select(chance * own, chance);
            slot = moving.select(look_up(&self.node_slots, node), slot);
        }
    }

    /// All lanes are at the root, so each child is weighed for all of their points at once.
    #[inline(always)]
    fn root_importances<S: Simd>(&self, at: &LightContext<S>) -> [Float<S>; WIDTH] {
        let mut importances = [Float::zero(); WIDTH];
        for (child, importance) in importances.iter_mut().enumerate().take(self.root_width) {
            let mut bounds = Child::<S>::zeroed();
            for (word, words) in bounds.words_mut().iter_mut().zip(&self.nodes[0]) {
                *word = words[child].into();
            }
            *importance = bounds.importance(at);
        }
        importances
    }

    /// Further down, each of the `lanes` has its own node, whose children are weighed at once.
    #[inline(always)]
    fn importances<S: Simd>(
        &self,
        node: UInt<S>,
        lanes: Mask<S>,
        at: &LightContext<S>,
    ) -> [Float<S>; WIDTH] {
        for lane in lanes.lanes() {
            self.nodes[node[lane] as usize].iter().step_by(2).for_each(|words| prefetch(words));
        }
        let mut by_lane = [[0; WIDTH]; 16];
        for lane in lanes.lanes() {
            let (own, mut children) =
                (&self.nodes[node[lane] as usize], Child::<S::Eight>::zeroed());
            for (word, words) in children.words_mut().iter_mut().zip(own) {
                *word = UInt::load(words);
            }
            let importances = children.importance(&at.broadcast::<S::Eight>(lane));
            importances.to_bits().store(&mut by_lane[lane]);
        }
        // Back from a vector for each lane to a vector for each child.
        Lanewise::gather(by_lane.as_flattened(), UInt::lane_numbers() * WIDTH as u32)
    }
}

#[inline(always)]
fn look_up<S: Simd>(values: &[u32], index: UInt<S>) -> UInt<S> {
    let mut found = UInt::from(0);
    for lane in 0..S::LANES {
        found[lane] = values[index[lane] as usize];
    }
    found
}

/// Picks an entry by its weight. If all are zero, so is the chance. A `u` that rounding has put
/// outside 0 to 1 takes the first or last entry that has a weight.
#[inline(always)]
fn choose<S: Simd>(weights: &[Float<S>], u: Float<S>) -> Pick<S> {
    let total = sum(weights);
    let goal = u * total;
    let (mut index, mut start, mut own) = (UInt::from(0), Float::zero(), Float::zero());
    let mut before = Float::zero();
    for (entry, &weight) in (0..).zip(weights) {
        let reached = weight.gt(0.0) & (before.eq(0.0) | before.le(goal));
        index = reached.select(entry.into(), index);
        start = reached.select(before, start);
        own = reached.select(weight, own);
        before += weight;
    }
    Pick { index, chance: total.gt(0.0).or_zero(own / total), rest: (goal - start) / own }
}

/// The chance that [`choose`] gives `index`.
#[inline(always)]
fn share<S: Simd>(weights: &[Float<S>], index: UInt<S>) -> Float<S> {
    let (total, mut own) = (sum(weights), Float::zero());
    for (entry, &weight) in (0..).zip(weights) {
        own = index.eq(entry).select(weight, own);
    }
    total.gt(0.0).or_zero(own / total)
}

#[inline(always)]
fn sum<S: Simd>(weights: &[Float<S>]) -> Float<S> {
    let mut sum = Float::zero();
    for &weight in weights {
        sum += weight;
    }
    sum
}
