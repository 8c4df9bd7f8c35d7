//! Area lights: emissive triangles, parallelograms, spheres and ellipsoids.

use std::collections::HashMap;
use std::f32::consts::PI;

use rayshoal_geometry::lanes::{Placement, Surfaces};
use rayshoal_math::lanes::{
    Baseline, Float, Frame, Lanewise, Mask, Matrix, Rgb, Simd, Table, UInt, Vector,
};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{Color, DVec3, Transform, lanewise};

use super::bounds::LightBounds;
use super::sample::{Emission, EmissionSample, LightSample};
use crate::objects::{EmissivePrimitive, Objects};
use crate::shape::Emitter;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Flags: u32 {
        const TRIANGLE = 1;
        /// A sphere or an ellipsoid. Any other is flat.
        const ROUND = 1 << 1;
        /// It is also sampled from behind, or from inside.
        const TWO_SIDED = 1 << 2;
        /// Its radiance or opacity must be looked up at each point.
        const TEXTURED = 1 << 3;
    }
}

lanewise! {
    pub(super) struct AreaLight<S> {
        flags: UInt<S>,
        /// The mean, if it is textured.
        radiance: Rgb<S>,
        /// A flat light's corner.
        corner: Vector<S>,
        /// A flat light's two sides and its normal. For a round one, the map from its own
        /// coordinates to the world's.
        axes: Matrix<S>,
        area: Float<S>,
        /// How far rounding can move its surface.
        ray_offset: Float<S>,
        instance: UInt<S>,
        part: UInt<S>,
    }
}

impl<S: Simd> AreaLight<S> {
    /// Aims the `live` lanes at their lights.
    #[inline(always)]
    pub fn sample(
        &self,
        objects: &Objects,
        live: Mask<S>,
        from: Vector<S>,
        u: Square<S>,
    ) -> LightSample<S> {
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
        }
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
        from: Vector<S>,
        direction: Vector<S>,
        distance: Float<S>,
    ) -> Float<S> {
        let (round, pdf) = (self.has(Flags::ROUND), self.flat_pdf(direction, distance));
        if !round.any() {
            return pdf;
        }
        let placement = objects.world.placements(self.instance);
        let cone = Cone::of(&placement, placement.to_local(from));
        round.select(self.round_pdf(&cone, 1.0 / (placement.linear * direction).length()), pdf)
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
        let on_round = self.axes * outwards.mul_add(radius, -sphere.extent) + sphere.anchor;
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
    fn has(&self, flags: Flags) -> Mask<S> {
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
        // The shadow ray will solve this very equation, so it stops short at any angle. A wider
        // margin would see past a ceiling that the light barely dips through.
        let (_, enter, leave) = placement.round_roots(origin, placement.linear * direction);
        self.towards(
            direction,
            cone.from_outside.select(enter, leave) * (1.0 - 2.0 * f32::EPSILON),
            self.round_pdf(&cone, stretch),
        )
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
}

/// Collects the area lights while a scene is built.
#[derive(Default)]
pub(crate) struct AreaLights {
    pub(super) rows: Table<AreaLight<Baseline>>,
    pub(super) bounds: Vec<LightBounds>,
    /// By material, as they take a while to find.
    materials: HashMap<u32, (Flags, Color)>,
}

impl AreaLights {
    pub fn add(&mut self, primitive: EmissivePrimitive<'_>) {
        let EmissivePrimitive { emitter, transform, instance, part, material_number, material } =
            primitive;
        let (mut flags, radiance) = *self.materials.entry(material_number).or_insert_with(|| {
            let (radiance, two_sided) = material.emission().expect("the primitive is emissive");
            let mut flags = Flags::empty();
            flags.set(Flags::TWO_SIDED, two_sided);
            flags.set(Flags::TEXTURED, material.is_textured() || material.has_cutouts());
            (flags, radiance.approximate_mean())
        });
        let brightness = radiance.mean().into();
        let (row, bounds) = match emitter {
            Emitter::Triangle(frame) => flat(flags | Flags::TRIANGLE, frame, transform, brightness),
            Emitter::Parallelogram { frame, has_hidden_back } => {
                if has_hidden_back {
                    flags.remove(Flags::TWO_SIDED);
                }
                flat(flags, frame, transform, brightness)
            }
            Emitter::Sphere { center, radius } => {
                round(flags, center, radius, transform, brightness)
            }
        };
        self.rows.push(AreaLight {
            radiance: radiance.into(),
            instance: instance.into(),
            part: part.into(),
            ..row
        });
        self.bounds.push(bounds);
    }
}

fn flat(
    flags: Flags,
    [corner, u, v]: [DVec3; 3],
    transform: &Transform,
    radiance: f64,
) -> (AreaLight<Baseline>, LightBounds) {
    let is_triangle = flags.contains(Flags::TRIANGLE);
    let normal = transform.normal(u.cross(v)).normalized();
    let (corner, u, v) = (transform.point(corner), transform.vector(u), transform.vector(v));
    let area = u.cross(v).mag() * if is_triangle { 0.5 } else { 1.0 };
    let reach = corner.abs() + u.abs() + v.abs() + transform.translation.abs();
    // The triangle test also rounds by the triangle's size.
    let size = if is_triangle { u.mag().max(v.mag()) } else { 0.0 };
    let row = AreaLight {
        flags: flags.bits().into(),
        corner: corner.into(),
        axes: Matrix { x: u.into(), y: v.into(), z: normal.into() },
        area: (area as f32).into(),
        ray_offset: ray_offset(normal.abs().dot(reach) + size),
        ..AreaLight::zeroed()
    };
    let corners =
        [corner, corner + u, corner + v, if is_triangle { corner } else { corner + u + v }];
    (row, LightBounds::flat(&corners, normal, flags.contains(Flags::TWO_SIDED), radiance * area))
}

fn round(
    flags: Flags,
    center: DVec3,
    radius: f64,
    transform: &Transform,
    radiance: f64,
) -> (AreaLight<Baseline>, LightBounds) {
    // No stretch is greater than the root of the largest row sum of A^T A.
    let gram = (transform.linear.transposed() * transform.linear).cols;
    let reach =
        radius * DVec3::from(gram.map(|it| it.abs().dot(DVec3::one()))).component_max().sqrt();
    let center = transform.point(center);
    let row = AreaLight {
        flags: (flags | Flags::ROUND).bits().into(),
        axes: Placement::sphere_from_world(transform).inversed().into(),
        ray_offset: ray_offset(2.0 * (center.mag() + reach)),
        ..AreaLight::zeroed()
    };
    let intensity = radiance * std::f64::consts::PI * (radius * transform.size()).powi(2);
    (row, LightBounds::ball(center, reach, intensity))
}

/// For a surface whose equation adds up terms of this `magnitude`.
fn ray_offset(magnitude: f64) -> Float<Baseline> {
    (8.0 * f32::EPSILON * magnitude as f32).into()
}
