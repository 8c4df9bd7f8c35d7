//! Local lights: glowing triangles, parallelograms, spheres and ellipsoids, and points.

use std::collections::HashMap;

use rayshoal_geometry::Shape;
use rayshoal_geometry::lanes::{Placement, Surfaces};
use rayshoal_materials::Material;
use rayshoal_math::lanes::{
    Baseline, Float, Frame, Lanewise, Mask, Matrix, Rgb, Simd, Table, UInt, Vector,
};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{Color, DVec3, Transform, lanewise};

use super::LightSample;
use super::beacon::point_light;
use super::cluster::Cluster;
use super::tree::LightTree;
use crate::Objects;

const TRIANGLE: u32 = 1;
const PARALLELOGRAM: u32 = 2;
const ROUND: u32 = 4;
const POINT: u32 = 8;
/// It is also sampled from behind, or from inside.
const TWO_SIDED: u32 = 16;
/// Its radiance or opacity must be looked up at each point.
const VARIES: u32 = 32;

/// Objects past this many lights still glow, but only rays that hit them find out.
const MAX_LIGHTS: usize = 1 << 24;

lanewise! {
    pub(super) struct Emitter<S> {
        flags: UInt<S>,
        /// A point's intensity; the mean radiance if it varies.
        radiance: Rgb<S>,
        /// A flat light's corner, or a point's position.
        corner: Vector<S>,
        /// A flat light's two sides and its normal. For a round one, the map from its own
        /// coordinates to the world's.
        axes: Matrix<S>,
        area: Float<S>,
        /// How far rounding can move a flat light's surface.
        clearance: Float<S>,
        instance: UInt<S>,
        part: UInt<S>,
    }
}

impl<S: Simd> Emitter<S> {
    #[inline(always)]
    pub fn sample(&self, objects: &Objects, from: Vector<S>, u: Square<S>) -> LightSample<S> {
        let (mut sample, mut weights) = (LightSample::zeroed(), u);
        let (flat, round, point) = (
            self.flags.has(TRIANGLE | PARALLELOGRAM),
            self.flags.has(ROUND),
            self.flags.has(POINT),
        );
        if flat.any() {
            weights = self.flags.has(TRIANGLE).select(warp::triangle(u), u);
            let offset = self
                .axes
                .x
                .mul_add(weights[0], self.axes.y.mul_add(weights[1], self.corner - from));
            let distance = offset.length();
            let direction = offset * (1.0 / distance);
            let margin = distance.mul_add(16.0 * f32::EPSILON, self.clearance)
                / direction.dot(self.axes.z).abs();
            sample = self.towards(direction, distance - margin, self.flat_pdf(direction, distance));
        }
        if round.any() {
            sample = round.select(
                self.sample_round(&objects.world.placements(self.instance), from, u),
                sample,
            );
        }
        if point.any() {
            sample =
                point.select(point_light(self.corner, self.radiance, true.into(), from), sample);
        }
        let varies = self.flags.has(VARIES) & sample.pdf.gt(0.0);
        if varies.any() {
            let position = sample.direction.mul_add(sample.distance, from);
            let surfaces = Surfaces {
                position,
                triangle: self.part,
                barycentrics: weights,
                ..Surfaces::zeroed()
            };
            sample.weight = varies.select(
                radiance_at(objects, &surfaces, self.instance, varies) * (1.0 / sample.pdf),
                sample.weight,
            );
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
        let (round, pdf) = (self.flags.has(ROUND), self.flat_pdf(direction, distance));
        if !round.any() {
            return pdf;
        }
        let placement = objects.world.placements(self.instance);
        let cone = Cone::of(&placement, placement.to_local(from));
        round.select(self.round_pdf(&cone, 1.0 / (placement.linear * direction).length()), pdf)
    }

    #[inline(always)]
    fn towards(&self, direction: Vector<S>, distance: Float<S>, pdf: Float<S>) -> LightSample<S> {
        LightSample {
            direction,
            distance,
            weight: pdf.gt(0.0).or_zero(self.radiance * (1.0 / pdf)),
            pdf,
        }
    }

    /// Uniform over the area, as a density over solid angle.
    #[inline(always)]
    fn flat_pdf(&self, direction: Vector<S>, distance: Float<S>) -> Float<S> {
        let cos = -direction.dot(self.axes.z);
        let cos = self.flags.has(TWO_SIDED).select(cos.abs(), cos);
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
        (cone.from_outside | self.flags.has(TWO_SIDED))
            .or_zero(warp::cap_pdf(cone.height) * stretch.squared() * stretch)
    }
}

/// The radiance at points of lights, times their opacity.
#[inline(never)]
fn radiance_at<S: Simd>(
    objects: &Objects,
    surfaces: &Surfaces<S>,
    instance: UInt<S>,
    lanes: Mask<S>,
) -> Rgb<S> {
    S::enter(
        #[inline(always)]
        || {
            let (spot, mut opacity) =
                (objects.points_on(surfaces, instance, lanes).0.spot, Float::zero());
            for lane in lanes.lanes() {
                let material = &objects.palette.materials()[spot.material[lane] as usize];
                opacity[lane] =
                    material.opacity.at([spot.uv[0][lane], spot.uv[1][lane]]).mean().min(1.0);
            }
            objects.palette.emission(&spot) * opacity
        },
    )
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

/// The part of an instance that a light stands for, and its material with that one's number.
#[derive(Clone, Copy)]
pub(crate) struct Owner<'a> {
    pub instance: u32,
    pub part: u32,
    pub number: u32,
    pub material: &'a Material,
}

/// Collects the local lights while a scene is built.
#[derive(Default)]
pub(crate) struct Emitters {
    rows: Table<Emitter<Baseline>>,
    clusters: Vec<Cluster>,
    mean_radiances: HashMap<u32, Color>,
}

impl Emitters {
    /// Adds the lights of a shape if it glows and can be sampled, and gives the first one's number.
    pub fn add_shape(
        &mut self,
        shape: &Shape,
        transform: &Transform,
        owner: Owner<'_>,
    ) -> Option<u32> {
        let (_, two_sided) = owner.material.emission()?;
        let (first, has_cutouts) = (self.room_for(6)?, owner.material.has_cutouts());
        match *shape {
            // Through holes, a ray can reach the far side of a sphere, which a cone never samples.
            Shape::Sphere { .. } if has_cutouts => return None,
            Shape::Plane { .. } => return None,
            Shape::Sphere { center, radius } => {
                let size = transform.size();
                let linear = Placement::sphere_from_world(transform).inversed();
                let row = Emitter { axes: linear.into(), ..self.row(ROUND, two_sided, owner) };
                // No stretch is greater than the root of the largest row sum of A^T A.
                let gram = (transform.linear.transposed() * transform.linear)
                    .cols
                    .map(|c| c.abs().dot(DVec3::one()));
                let reach = radius * DVec3::from(gram).component_max().sqrt();
                let intensity = f64::from(row.radiance.lane(0).mean())
                    * std::f64::consts::PI
                    * (radius * size).powi(2);
                self.push(row, Cluster::ball(transform.point(center), reach, intensity));
            }
            Shape::Parallelogram { corner, u, v } => {
                self.add_flat(
                    PARALLELOGRAM,
                    [corner, u, v].map(DVec3::from),
                    transform,
                    two_sided,
                    owner,
                );
            }
            Shape::Box { min, max } => {
                // From outside, a face's back is hidden by the rest of the box.
                for (part, face) in (0..).zip(Shape::box_faces(min, max)) {
                    self.add_flat(
                        PARALLELOGRAM,
                        face,
                        transform,
                        two_sided && has_cutouts,
                        Owner { part, ..owner },
                    );
                }
            }
        }
        Some(first)
    }

    /// As [`Self::add_shape`], for the glowing triangles of a mesh.
    pub fn add_triangles<'a>(
        &mut self,
        triangles: impl ExactSizeIterator<Item = ([DVec3; 3], Owner<'a>)>,
        transform: &Transform,
    ) -> Option<u32> {
        let first = self.room_for(triangles.len()).filter(|_| triangles.len() > 0)?;
        for ([a, b, c], owner) in triangles {
            let two_sided = owner.material.emission().is_some_and(|(_, two_sided)| two_sided);
            self.add_flat(TRIANGLE, [a, b - a, c - a], transform, two_sided, owner);
        }
        Some(first)
    }

    pub(super) fn add_point(&mut self, position: DVec3, intensity: Color) {
        let row = Emitter {
            flags: POINT.into(),
            radiance: intensity.into(),
            corner: position.into(),
            ..Emitter::zeroed()
        };
        self.push(row, Cluster::ball(position, 0.0, intensity.mean().into()));
    }

    pub(super) fn finish(self) -> (Table<Emitter<Baseline>>, LightTree) {
        (self.rows, LightTree::new(self.clusters))
    }

    fn add_flat(
        &mut self,
        kind: u32,
        [corner, u, v]: [DVec3; 3],
        transform: &Transform,
        two_sided: bool,
        owner: Owner<'_>,
    ) {
        let normal = transform.normal(u.cross(v)).normalized();
        let (corner, u, v) = (transform.point(corner), transform.vector(u), transform.vector(v));
        let area = u.cross(v).mag() * if kind == TRIANGLE { 0.5 } else { 1.0 };
        let reach = corner.abs() + u.abs() + v.abs() + transform.translation.abs();
        // The triangle test also rounds by the triangle's size.
        let size = if kind == TRIANGLE { u.mag().max(v.mag()) } else { 0.0 };
        let clearance = 8.0 * f32::EPSILON * (normal.abs().dot(reach) + size) as f32;
        let row = Emitter {
            corner: corner.into(),
            axes: Matrix { x: u.into(), y: v.into(), z: normal.into() },
            area: (area as f32).into(),
            clearance: clearance.into(),
            ..self.row(kind, two_sided, owner)
        };
        let corners = [
            corner,
            corner + u,
            corner + v,
            if kind == TRIANGLE { corner } else { corner + u + v },
        ];
        self.push(
            row,
            Cluster::flat(
                &corners,
                normal,
                two_sided,
                f64::from(row.radiance.lane(0).mean()) * area,
            ),
        );
    }

    fn row(
        &mut self,
        kind: u32,
        two_sided: bool,
        Owner { instance, part, number, material }: Owner<'_>,
    ) -> Emitter<Baseline> {
        let mean = || {
            material.emission().map_or(Color::BLACK, |(radiance, _)| radiance.approximate_mean())
        };
        let varies = material.is_textured() || material.has_cutouts();
        let flags = kind | if two_sided { TWO_SIDED } else { 0 } | if varies { VARIES } else { 0 };
        let radiance = (*self.mean_radiances.entry(number).or_insert_with(mean)).into();
        Emitter {
            flags: flags.into(),
            radiance,
            instance: instance.into(),
            part: part.into(),
            ..Emitter::zeroed()
        }
    }

    fn push(&mut self, row: Emitter<Baseline>, cluster: Cluster) {
        self.rows.push(row);
        self.clusters.push(cluster);
    }

    fn room_for(&self, count: usize) -> Option<u32> {
        (self.rows.len() + count <= MAX_LIGHTS).then_some(self.rows.len() as u32)
    }
}
