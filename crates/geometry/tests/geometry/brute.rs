//! Textbook tests in `f64`, which share nothing with the crate's own.

use std::sync::Arc;

use rayshoal_geometry::{Preset, Ray, Shape, Transform, World};
use rayshoal_math::{DVec3, Random, widen};

use crate::workloads::Triangles;

/// A world, and the same things as plain lists.
#[derive(Default)]
pub struct Twin {
    /// The instance, the triangle's or face's number, and world corners, anticlockwise from the front.
    pub triangles: Vec<(usize, u32, [DVec3; 3])>,
    /// The instance, and the map from the unit sphere.
    pub ellipsoids: Vec<(usize, Transform)>,
    pub planes: Vec<(usize, DVec3, DVec3)>,
    pub world: World,
}

/// Where a ray crosses a surface.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub distance: f64,
    pub instance: usize,
    pub triangle: u32,
    pub normal: DVec3,
    /// So near an edge or a silhouette that `f32` may fairly differ.
    pub is_marginal: bool,
}

pub fn random_transform(random: &mut Random, reach: f32) -> Transform {
    let mut turn =
        || Transform::rotate(widen(random.direction()), random.between(0.0, 360.0).into());
    let turns = [turn(), turn()];
    let stretch = random.in_cube().map(|c| c.signum() * (0.3 + c.abs()));
    turns[0]
        .then(Transform::scale(widen(stretch)))
        .then(turns[1])
        .then(Transform::translate(widen(random.in_cube() * reach)))
}

impl Twin {
    pub fn of_mesh(triangles: &Triangles, preset: Preset) -> Self {
        let mut twin = Self { world: triangles.build(preset).into(), ..Self::default() };
        twin.note_mesh(0, triangles, &Transform::IDENTITY);
        twin
    }

    /// A plane and `count` instances of all kinds, sheared and mirrored.
    pub fn random(count: usize, seed: u64) -> Self {
        let (mut twin, mut world, mut random) = (Self::default(), World::new(), Random::new(seed));
        let models = [Triangles::blob(60), Triangles::blob(200)];
        let meshes = models.each_ref().map(|model| Arc::new(model.build(Preset::QuickToTrace)));
        world.edit(|world| {
            for instance in 0..=count {
                let mut transform = random_transform(&mut random, (count as f32).cbrt() * 1.5);
                let (a, b) = (widen(random.in_cube()), widen(random.in_cube()));
                let shape = match instance % 6 {
                    _ if instance == count => Shape::Plane { point: a.into(), normal: b.into() },
                    0 | 1 => Shape::Sphere { center: a.into(), radius: b.mag() },
                    2 => Shape::Box { min: (a - b.abs()).into(), max: (a + b.abs()).into() },
                    3 => Shape::Parallelogram {
                        corner: a.into(),
                        u: b.into(),
                        v: widen(random.direction()).into(),
                    },
                    which => {
                        world.add_mesh(Arc::clone(&meshes[which - 4]), transform).unwrap();
                        twin.note_mesh(instance, &models[which - 4], &transform);
                        continue;
                    }
                };
                if instance % 6 == 0 {
                    transform.linear = Transform::rotate(a, 30.0).linear * 0.8;
                }
                assert_eq!(world.add_shape(shape, transform).unwrap().index(), instance);
                twin.note_shape(instance, shape, &transform);
            }
        });
        Self { world, ..twin }
    }

    pub fn note_mesh(&mut self, instance: usize, triangles: &Triangles, transform: &Transform) {
        for (number, corners) in (0..).zip(triangles.corners()) {
            self.note_triangle(instance, number, corners.map(widen), transform);
        }
    }

    fn note_triangle(
        &mut self,
        instance: usize,
        number: u32,
        [a, b, c]: [DVec3; 3],
        transform: &Transform,
    ) {
        if (b - a).cross(c - a).mag_sq() > 0.0 {
            let corners = if transform.mirrors() { [a, c, b] } else { [a, b, c] };
            self.triangles.push((instance, number, corners.map(|p| transform.point(p))));
        }
    }

    fn note_shape(&mut self, instance: usize, shape: Shape, transform: &Transform) {
        let faces = match shape {
            Shape::Sphere { center, radius } => {
                let from_unit = Transform::scale([radius; 3])
                    .then(Transform::translate(center))
                    .then(*transform);
                return self.ellipsoids.push((instance, from_unit));
            }
            Shape::Plane { point, normal } => {
                return self.planes.push((
                    instance,
                    transform.point(point),
                    transform.normal(normal),
                ));
            }
            Shape::Box { min, max } => Shape::box_faces(min, max).to_vec(),
            Shape::Parallelogram { corner, u, v } => vec![[corner, u, v].map(DVec3::from)],
            _ => unimplemented!("no brute force for {shape:?}"),
        };
        for (face, [p, u, v]) in (0..).zip(faces) {
            self.note_triangle(instance, face, [p, p + u, p + u + v], transform);
            self.note_triangle(instance, face, [p, p + u + v, p + v], transform);
        }
    }

    /// All crossings in or near the ray's range, nearest first.
    pub fn crossings(&self, ray: &Ray) -> Vec<Crossing> {
        let (origin, direction, mut all) = (widen(ray.origin), widen(ray.direction), Vec::new());
        let mut add = |distance: f64, instance, triangle, normal: DVec3, is_marginal: bool| {
            let (normal, ends) =
                (normal.normalized(), [ray.min_distance, ray.max_distance].map(f64::from));
            let near_an_end = ends.iter().any(|end| (distance - end).abs() < 1e-4 * distance.abs());
            let is_marginal =
                is_marginal || near_an_end || normal.dot(direction.normalized()).abs() < 0.01;
            if near_an_end || distance > ends[0] && distance < ends[1] {
                all.push(Crossing { distance, instance, triangle, normal, is_marginal });
            }
        };
        for &(instance, number, [a, b, c]) in &self.triangles {
            let (normal, across) = ((b - a).cross(c - a), (origin - a).cross(direction));
            let [u, v, t] = [(c - a).dot(across), -(b - a).dot(across), (origin - a).dot(normal)]
                .map(|x| -x / direction.dot(normal));
            let inset = u.min(v).min(1.0 - u - v);
            if inset > -1e-3 {
                add(t, instance, number, normal, inset < 1e-3);
            }
        }
        for (instance, from_unit) in &self.ellipsoids {
            let to_unit = from_unit.inverse().unwrap();
            let (o, d) = (to_unit.point(origin), to_unit.vector(direction));
            let middle = -o.dot(d) / d.mag_sq();
            let depth = 1.0 - (o + d * middle).mag_sq();
            for t in [-1.0, 1.0].map(|side| middle + side * (depth.max(0.0) / d.mag_sq()).sqrt()) {
                if depth > -1e-3 {
                    add(t, *instance, 0, from_unit.normal(o + d * t), depth < 1e-3);
                }
            }
        }
        for &(instance, point, normal) in &self.planes {
            add((point - origin).dot(normal) / direction.dot(normal), instance, 0, normal, false);
        }
        all.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        all
    }

    /// Holds closest hit, occlusion and all-hits against brute force. Returns how many rays hit.
    pub fn check(&self, rays: &[Ray]) -> usize {
        let truths: Vec<_> = rays.iter().map(|ray| self.crossings(ray)).collect();
        let mut all = Vec::new();
        crate::at_every_level(self.world.clone(), |world| {
            for ((ray, hit), truth) in rays.iter().zip(crate::trace(world, rays)).zip(&truths) {
                let is = |hit: &rayshoal_geometry::Hit, crossing: &Crossing| {
                    let close = (f64::from(hit.distance) - crossing.distance).abs()
                        < 1e-3 * crossing.distance;
                    (hit.instance.index(), hit.triangle) == (crossing.instance, crossing.triangle)
                        && (close || crossing.is_marginal)
                };
                let first_sure = truth.iter().find(|crossing| !crossing.is_marginal);
                assert!(
                    first_sure.is_none_or(|sure| hit
                        .is_some_and(|hit| f64::from(hit.distance) < sure.distance * 1.001)),
                    "{ray:?} missed {first_sure:?}: {hit:?}"
                );
                world.intersect_all(ray, &mut all);
                assert!(all.is_sorted_by_key(|hit| hit.distance));
                for crossing in truth.iter().filter(|crossing| !crossing.is_marginal) {
                    assert_eq!(
                        all.iter().filter(|hit| is(hit, crossing)).count(),
                        1,
                        "{ray:?}: {crossing:?} in {all:?}"
                    );
                }
                for hit in all.iter().chain(&hit) {
                    let crossing = truth
                        .iter()
                        .find(|crossing| is(hit, crossing))
                        .unwrap_or_else(|| panic!("{ray:?} made up {hit:?}"));
                    if !crossing.is_marginal {
                        assert!(
                            (widen(hit.normal) - crossing.normal).mag() < 5e-3,
                            "{hit:?} but {crossing:?}"
                        );
                        assert_eq!(hit.front, crossing.normal.dot(widen(ray.direction)) < 0.0);
                        let on_ray = widen(ray.origin) + widen(ray.direction) * crossing.distance;
                        assert!(
                            (widen(hit.position) - on_ray).mag()
                                < 1e-3 * (on_ray.mag() + widen(ray.origin).mag())
                        );
                    }
                }
            }
        });
        truths.iter().filter(|truth| !truth.is_empty()).count()
    }
}
