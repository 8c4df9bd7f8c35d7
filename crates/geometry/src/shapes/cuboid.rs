//! The box. In its own coordinates it runs from the placement's `-extent` to its `rest`.

use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Simd, Vector};
use rayshoal_math::{DVec3, Transform, largest_axis, narrow, widen};

use super::interface::{Analytic, HitPoints, Intersect, Span, TangentPlane, are_finite};
use super::parallelogram::Parallelogram;
use super::plane::{planar_uv, upright};
use crate::aabb::Aabb;
use crate::placement::Placement;
use crate::primitive::Primitive;
use crate::ray::Rays;

pub(super) struct Cuboid {
    pub min: DVec3,
    pub max: DVec3,
}

impl Cuboid {
    /// In the order -x, +x, -y, +y, -z, +z, with their fronts outside.
    pub fn faces(&self) -> [Parallelogram; 6] {
        let sides = Transform::scale(self.max - self.min).linear.cols;
        std::array::from_fn(|face| {
            let [across, u, v] = [0, 1, 2].map(|turn| sides[(face / 2 + turn) % 3]);
            match face % 2 {
                0 => Parallelogram { corner: self.min, u: v, v: u },
                _ => Parallelogram { corner: self.min + across, u, v },
            }
        })
    }
}

impl Analytic for Cuboid {
    fn check(&self) -> Result<(), &'static str> {
        let &Self { min, max } = self;
        let is_valid = are_finite(&[min, max]) && (0..3).all(|i| min[i] <= max[i]);
        is_valid.then_some(()).ok_or("a box needs finite numbers and min <= max")
    }

    fn bounds(&self, transform: &Transform) -> Option<Aabb> {
        Some(Aabb::around_box(self.min, self.max, transform))
    }

    fn placement(&self, transform: &Transform) -> Placement<Baseline> {
        // Dividing out the transform's size keeps every length near the world's.
        let (&Self { min, max }, size) = (self, transform.size());
        let inverse = transform.linear.inversed() * size;
        let own = |point: DVec3| inverse * (point - transform.translation) / size;
        let anchor = widen(narrow(transform.point(own(DVec3::zero()).clamped(min, max))));
        let (extent, rest) = ((own(anchor) - min) * size, (max - own(anchor)) * size);
        Placement { rest: rest.into(), ..Placement::new(inverse, anchor, extent) }
    }

    fn for_each_primitive(
        &self,
        transform: &Transform,
        visit: &mut dyn FnMut(u32, &dyn Primitive),
    ) {
        for (number, face) in (0..).zip(self.faces()) {
            visit(number, &face.polygon(|p| transform.point(p)));
        }
    }

    fn uv(&self, point: DVec3) -> ([f32; 2], [DVec3; 2]) {
        let (center, size) = ((self.min + self.max) / 2.0, self.max - self.min);
        let beyond = (point - center).abs() - size / 2.0;
        let axis = largest_axis(beyond.as_array());
        let mut normal = DVec3::zero();
        normal[axis] = (point - center)[axis].signum();
        let [right, up] = upright(normal).map(|side| side * size);
        planar_uv(point - (center - (right + up) / 2.0), [right, up])
    }
}

impl Intersect for Cuboid {
    #[inline(always)]
    fn span<S: Simd>(placement: &Placement<S>, rays: &Rays<S>) -> Span<S> {
        let (enter, leave) = slabs(placement, &placement.rays_to_local(rays));
        let (enter, leave) = (greatest(enter), least(leave));
        Span::solid(enter.le(leave), enter, leave)
    }

    #[inline(always)]
    fn tangent_plane<S: Simd>(at: &mut HitPoints<'_, S>, _: Mask<S>) -> TangentPlane<S> {
        let &mut HitPoints { placement, rays, local, enters, .. } = at;
        // The face is that of the last slab to be entered, or the first to be left.
        let rays = placement.rays_to_local(rays);
        let (enter, leave) = slabs(placement, &rays);
        let rank = enters.select(enter, -leave);
        let top_rank = greatest(rank);
        let is_x = rank.x.eq(top_rank);
        let is_y = !is_x & rank.y.eq(top_rank);
        let one = Float::from(1.0);
        let axis = Vector::new(is_x.or_zero(one), is_y.or_zero(one), (!is_x & !is_y).or_zero(one));
        let side = enters.select(-one, one).flip_by(axis.dot(rays.direction));
        let gradient = axis * side;
        let height = axis.dot(side.gt(0.0).select(placement.rest, placement.extent));
        let face = axis.y.mul_add(2.0, axis.z * 4.0) + side.max(0.0);
        TangentPlane {
            gradient,
            residual: gradient.dot(local) - height,
            magnitude: height.abs(),
            triangle: face.truncate(),
            ..TangentPlane::zeroed()
        }
    }
}

/// The distances at which local rays enter and leave each pair of a box's planes.
///
/// A ray that lies in a plane gets `0 * inf = NaN` for it. Faces belong to the box, so that plane
/// sets no limit.
#[inline(always)]
fn slabs<S: Simd>(placement: &Placement<S>, local: &Rays<S>) -> (Vector<S>, Vector<S>) {
    let inverse = 1.0 / local.direction;
    let low = (-placement.extent - local.origin) * inverse;
    let high = (placement.rest - local.origin) * inverse;
    // By sign, since `min` and `max` would put the other plane's distance in place of a NaN.
    let [x, y, z] = [inverse.x.lt(0.0), inverse.y.lt(0.0), inverse.z.lt(0.0)];
    (
        Vector::new(x.select(high.x, low.x), y.select(high.y, low.y), z.select(high.z, low.z)),
        Vector::new(x.select(low.x, high.x), y.select(low.y, high.y), z.select(low.z, high.z)),
    )
}

/// The greatest component that is not NaN.
#[inline(always)]
fn greatest<S: Simd>(v: Vector<S>) -> Float<S> {
    v.x.max(v.y.max(v.z.max(f32::NEG_INFINITY)))
}

/// The least component that is not NaN.
#[inline(always)]
fn least<S: Simd>(v: Vector<S>) -> Float<S> {
    v.x.min(v.y.min(v.z.min(f32::INFINITY)))
}
