//! One area light: an emissive triangle, parallelogram, sphere or ellipsoid.

use std::f32::consts::{PI, TAU};

use rayshoal_geometry::lanes::{Placement, Surfaces};
use rayshoal_math::lanes::{Float, Frame, Lanewise, Mask, Matrix, Rgb, Simd, UInt, Vector};
use rayshoal_math::lanewise;
use rayshoal_math::warp::{self, Square};

use super::quadtree::Quadtrees;
use crate::lights::sample::{Emission, EmissionSample, LightSample};
use crate::objects::Objects;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Flags: u32 {
        const TRIANGLE = 1;
        /// A sphere or an ellipsoid. Any other is flat.
        const ROUND = 1 << 1;
        /// It is also sampled from behind, or from inside.
        const TWO_SIDED = 1 << 2;
        /// Its radiance or opacity must be looked up at each point.
        const TEXTURED = 1 << 3;
        /// It is sampled by a quadtree over its texture, whose root stands above the flags.
        const WARPED = 1 << 4;
    }
}

impl Flags {
    pub const BITS: u32 = Self::all().bits().ilog2() + 1;
}

lanewise! {
    pub(in crate::lights) struct AreaLight<S> {
        pub(super) flags: UInt<S>,
        /// The mean, if it is textured.
        pub(super) radiance: Rgb<S>,
        /// A flat light's corner.
        pub(super) corner: Vector<S>,
        /// A flat light's two sides and its normal. For a round one, the map from its own
        /// coordinates to the world's.
        pub(super) axes: Matrix<S>,
        pub(super) area: Float<S>,
        /// How far rounding can move its surface.
        pub(super) ray_offset: Float<S>,
        pub(super) instance: UInt<S>,
        pub(super) part: UInt<S>,
    }
}

impl<S: Simd> AreaLight<S> {
    /// Aims the `live` lanes at their lights.
    #[inline(always)]
    pub fn sample(
        &self,
        objects: &Objects,
        quadtrees: &Quadtrees,
        live: Mask<S>,
        from: Vector<S>,
        mut u: Square<S>,
    ) -> LightSample<S> {
        let (warped, mut density) = (live & self.has(Flags::WARPED), Float::from(1.0));
        if warped.any() {
            (u, density) = quadtrees.sample(self.flags >> Flags::BITS, warped, u);
        }
        let (mut sample, mut weights) = (LightSample::zeroed(), u);
        let round = live & self.has(Flags::ROUND);
        if (live & !round).any() {
            weights = self.has(Flags::TRIANGLE).select(warp::triangle(u), u);
            let offset = self.along_sides(weights, self.corner - from);
            let distance = offset.length();
            let direction = offset * (1.0 / distance);
            let margin = distance.mul_add(16.0 * f32::EPSILON, self.ray_offset)
                / direction.dot(self.axes.z).abs();
            sample = self.towards(direction, distance - margin, self.flat_pdf(direction, distance));
        }
        if round.any() {
            let placement = objects.world.placements(self.instance);
            sample = round.select(self.sample_round(&placement, from, u), sample);
            if (round & warped).any() {
                sample =
                    (round & warped).select(self.sample_round_area(&placement, from, u), sample);
            }
        }
        sample.pdf *= density;
        let textured = live & self.has(Flags::TEXTURED) & sample.pdf.gt(0.0);
        if textured.any() {
            let position = sample.direction.mul_add(sample.distance, from);
            let radiance = self.textured_radiance(objects, position, weights, textured);
            sample.weight = textured.select(radiance * (1.0 / sample.pdf), sample.weight);
        }
        sample
    }

    /// The density with which [`Self::sample`] gives a direction that meets the light at `distance`.
    #[inline(always)]
    pub fn pdf(
        &self,
        objects: &Objects,
        quadtrees: &Quadtrees,
        live: Mask<S>,
        from: Vector<S>,
        direction: Vector<S>,
        distance: Float<S>,
    ) -> Float<S> {
        let (round, warped) = (live & self.has(Flags::ROUND), live & self.has(Flags::WARPED));
        let (mut pdf, mut u) = (self.flat_pdf(direction, distance), Square::zeroed());
        if warped.any() {
            u = self.flat_numbers(direction.mul_add(distance, from - self.corner));
        }
        if round.any() {
            let sphere = objects.world.placements(self.instance);
            let cone = Cone::of(&sphere, sphere.to_local(from));
            let stretch = 1.0 / (sphere.linear * direction).length();
            pdf = round.select(self.round_pdf(&cone, stretch), pdf);
            if (round & warped).any() {
                let local = sphere.to_local(direction.mul_add(distance, from));
                let outwards = (local + sphere.extent).normalized();
                let by_area = self.round_area_pdf(&sphere, &cone, outwards, direction, distance);
                pdf = (round & warped).select(by_area, pdf);
                u = round.select(numbers_on_sphere(outwards), u);
            }
        }
        if warped.any() {
            pdf *= quadtrees.density(self.flags >> Flags::BITS, warped, u);
        }
        pdf
    }

    /// The point on its surface that two numbers stand for. They are uniform over a flat light or
    /// a sphere.
    #[inline(always)]
    pub(super) fn surface_at(&self, objects: &Objects, u: Square<S>) -> Surfaces<S> {
        let barycentrics = self.has(Flags::TRIANGLE).select(warp::triangle(u), u);
        let (round, mut position) =
            (self.has(Flags::ROUND), self.along_sides(barycentrics, self.corner));
        if round.any() {
            let sphere = objects.world.placements(self.instance);
            position = round.select(self.on_round(&sphere, sphere_at(u)), position);
        }
        Surfaces { position, triangle: self.part, barycentrics, ..Surfaces::zeroed() }
    }

    /// Starts paths from the `live` lanes' lights, weighted by the cosine.
    #[inline(always)]
    pub fn sample_emission(
        &self,
        objects: &Objects,
        live: Mask<S>,
        u_side: Float<S>,
        [u, u_direction]: [Square<S>; 2],
    ) -> EmissionSample<S> {
        let weights = self.has(Flags::TRIANGLE).select(warp::triangle(u), u);
        let (round, sphere) = (self.has(Flags::ROUND), objects.world.placements(self.instance));
        let (outwards, radius) = (warp::cap(u, 2.0.into()), sphere.extent.length());
        let on_round = self.on_round(&sphere, outwards);
        let position = round.select(on_round, self.along_sides(weights, self.corner));
        // A map of determinant 1 scales areas as it scales their normals.
        let gradient = sphere.linear.transposed_times(outwards);
        let area = round.select(4.0 * PI * radius.squared() * gradient.length(), self.area);
        let two_sided = self.has(Flags::TWO_SIDED);
        let normal = round.select(gradient.normalized(), self.axes.z);
        let normal = (two_sided & u_side.lt(0.5)).select(-normal, normal);

        let (textured, mut radiance) = (live & self.has(Flags::TEXTURED), self.radiance);
        if textured.any() {
            radiance = textured
                .select(self.textured_radiance(objects, position, weights, textured), radiance);
        }
        EmissionSample {
            origin: normal.mul_add(self.ray_offset, position),
            direction: Frame::around(normal).to_world(warp::cosine_hemisphere(u_direction)),
            weight: radiance * (PI * two_sided.select(2.0 * area, area)),
        }
    }

    #[inline(always)]
    pub(super) fn has(&self, flags: Flags) -> Mask<S> {
        self.flags.has(flags.bits())
    }

    #[inline(always)]
    fn along_sides(&self, [a, b]: Square<S>, start: Vector<S>) -> Vector<S> {
        self.axes.x.mul_add(a, self.axes.y.mul_add(b, start))
    }

    #[inline(always)]
    fn towards(&self, direction: Vector<S>, distance: Float<S>, pdf: Float<S>) -> LightSample<S> {
        LightSample::new(direction, distance, Emission { radiance: self.radiance, pdf })
    }

    #[inline(always)]
    fn textured_radiance(
        &self,
        objects: &Objects,
        position: Vector<S>,
        barycentrics: Square<S>,
        lanes: Mask<S>,
    ) -> Rgb<S> {
        let surfaces =
            Surfaces { position, triangle: self.part, barycentrics, ..Surfaces::zeroed() };
        objects.emission_on(&surfaces, self.instance, lanes)
    }

    /// The numbers that a flat light samples a point by, which is at `offset` from its corner.
    #[inline(always)]
    fn flat_numbers(&self, offset: Vector<S>) -> Square<S> {
        let Matrix { x, y, z } = self.axes;
        let dual = z * (1.0 / x.cross(y).dot(z));
        let [a, b] = [offset.cross(y).dot(dual), x.cross(offset).dot(dual)];
        // This undoes `warp::triangle`.
        let shift = self.has(Flags::TRIANGLE).or_zero(a.min(b));
        [a + shift, b + shift]
    }

    /// Uniform over the area, as a density over solid angle.
    #[inline(always)]
    fn flat_pdf(&self, direction: Vector<S>, distance: Float<S>) -> Float<S> {
        let cos = -direction.dot(self.axes.z);
        let cos = self.has(Flags::TWO_SIDED).select(cos.abs(), cos);
        cos.gt(0.0).or_zero(distance.squared() / (self.area * cos))
    }

    /// Uniform in the cone that the light fills, in the coordinates in which it is a sphere.
    #[inline(always)]
    fn sample_round(
        &self,
        placement: &Placement<S>,
        from: Vector<S>,
        u: Square<S>,
    ) -> LightSample<S> {
        let origin = placement.to_local(from);
        let cone = Cone::of(placement, origin);
        let stretched = self.axes * Frame::around(cone.axis).to_world(warp::cap(u, cone.height));
        let stretch = stretched.length();
        let direction = stretched * (1.0 / stretch);
        let distance = cone.distance(placement, origin, direction);
        self.towards(direction, distance, self.round_pdf(&cone, stretch))
    }

    /// Over all of its area, as a quadtree needs. A point on the far side brings nothing.
    #[inline(always)]
    fn sample_round_area(
        &self,
        sphere: &Placement<S>,
        from: Vector<S>,
        u: Square<S>,
    ) -> LightSample<S> {
        let (origin, outwards) = (sphere.to_local(from), sphere_at(u));
        let (cone, offset) = (Cone::of(sphere, origin), self.on_round(sphere, outwards) - from);
        let direction = offset.normalized();
        let pdf = self.round_area_pdf(sphere, &cone, outwards, direction, offset.length());
        self.towards(direction, cone.distance(sphere, origin, direction), pdf)
    }

    #[inline(always)]
    fn round_area_pdf(
        &self,
        sphere: &Placement<S>,
        cone: &Cone<S>,
        outwards: Vector<S>,
        direction: Vector<S>,
        distance: Float<S>,
    ) -> Float<S> {
        // The cosine, times what the map from the sphere scales areas by.
        let cos = direction.dot(sphere.linear.transposed_times(outwards));
        let cos = cone.from_outside.select(-cos, self.has(Flags::TWO_SIDED).or_zero(cos));
        cos.gt(0.0).or_zero(distance.squared() / (4.0 * PI * sphere.extent.length_squared() * cos))
    }

    /// The point whose normal is `outwards` in the coordinates in which the light is a sphere.
    #[inline(always)]
    fn on_round(&self, sphere: &Placement<S>, outwards: Vector<S>) -> Vector<S> {
        self.axes * outwards.mul_add(sphere.extent.length(), -sphere.extent) + sphere.anchor
    }

    /// A map of determinant 1 that stretches a direction shrinks solid angles there by the cube.
    #[inline(always)]
    fn round_pdf(&self, cone: &Cone<S>, stretch: Float<S>) -> Float<S> {
        (cone.from_outside | self.has(Flags::TWO_SIDED))
            .or_zero(warp::cap_pdf(cone.height) * stretch.squared() * stretch)
    }
}

/// The directions in which a point sees a sphere: all of them, from inside.
struct Cone<S: Simd> {
    axis: Vector<S>,
    height: Float<S>,
    from_outside: Mask<S>,
}

impl<S: Simd> Cone<S> {
    #[inline(always)]
    fn of(sphere: &Placement<S>, local: Vector<S>) -> Self {
        let (from_center, power) = (local + sphere.extent, sphere.power(local));
        let per_square = 1.0 / from_center.length_squared();
        // 1 - cos, written so that a tiny sphere keeps its digits.
        let height =
            sphere.extent.length_squared() * per_square / (1.0 + (power * per_square).safe_sqrt());
        let from_outside = power.gt(0.0);
        Self {
            axis: from_outside.select(from_center * -per_square.sqrt(), Vector::new(0.0, 0.0, 1.0)),
            height: from_outside.select(height, 2.0.into()),
            from_outside,
        }
    }

    /// How far a shadow ray may go. It will solve this very equation, so it stops short at any
    /// angle. A wider margin would see past a ceiling that the light barely dips through.
    #[inline(always)]
    fn distance(&self, sphere: &Placement<S>, local: Vector<S>, direction: Vector<S>) -> Float<S> {
        let (_, enter, leave) = sphere.round_roots(local, sphere.linear * direction);
        self.from_outside.select(enter, leave) * (1.0 - 2.0 * f32::EPSILON)
    }
}

/// Lambert's equal-area map of the unit sphere, by longitude and height.
#[inline(always)]
fn sphere_at<S: Simd>([u, v]: Square<S>) -> Vector<S> {
    let ((sin, cos), y) = ((u * TAU).sin_cos(), v.mul_add(2.0, -1.0));
    let ring = (1.0 - y.squared()).safe_sqrt();
    Vector::new(ring * sin, y, ring * cos)
}

#[inline(always)]
fn numbers_on_sphere<S: Simd>(point: Vector<S>) -> Square<S> {
    [(-point.x).atan2(-point.z) / TAU + 0.5, point.y.mul_add(0.5, 0.5)]
}
