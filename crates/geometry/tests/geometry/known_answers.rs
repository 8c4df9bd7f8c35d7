//! Small inputs on which ray libraries are known to go wrong.

use rayshoal_geometry::{Error, Mesh, Preset, Ray, Shape, Transform, World};
use rayshoal_math::{Random, Vec3, widen};

use crate::brute::{Twin, random_transform};
use crate::workloads::Triangles;
use crate::{at_every_level, trace};

const DOWN: [f32; 3] = [0.0, 0.0, -1.0];

fn soup(corners: impl IntoIterator<Item = [[f32; 3]; 3]>) -> Triangles {
    let positions: Vec<_> = corners.into_iter().flatten().collect();
    Triangles {
        indices: (0..positions.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        positions,
    }
}

fn square() -> Triangles {
    let positions = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    Triangles { positions, indices: vec![[0, 1, 2], [0, 2, 3]] }
}

fn lone(shape: Shape, transform: Transform) -> World {
    let mut world = World::new();
    world.edit(|world| world.add_shape(shape, transform)).unwrap();
    world
}

fn check(world: World, cases: &[(Ray, Option<f32>)]) {
    at_every_level(world, |world| {
        for &(ray, expected) in cases {
            let found = trace(world, &[ray])[0].map(|hit| hit.distance);
            assert!(
                found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() <= 1e-6 * b),
                "{ray:?}: {found:?}"
            );
        }
    });
}

#[test]
fn no_ray_leaves_a_closed_mesh_through_a_vertex_or_an_edge() {
    let mut random = Random::new(1);
    let mut room = Triangles::default();
    room.add_box([-30.0, -1.0, -1.0], [30.0, 1.0, 1.0], Transform::IDENTITY);
    // Clutter makes the builder split the room's long triangles.
    for x in -28..28 {
        room.append(
            &Triangles::blob(30),
            Transform::scale([0.1; 3]).then(Transform::translate([f64::from(x) + 0.5, 0.6, 0.6])),
        );
    }
    for (model, away) in [(Triangles::blob(1500), 0.0), (Triangles::blob(1500), 500.0), (room, 0.0)]
    {
        for transform in [Transform::IDENTITY, random_transform(&mut random, away)] {
            let mut triangles = Triangles::default();
            triangles.append(&model, transform);
            let inside = rayshoal_math::narrow(transform.translation);
            let mut rays = Vec::new();
            for (number, [a, b, _]) in
                triangles.corners().map(|corners| corners.map(Vec3::from)).enumerate()
            {
                let from = inside + random.in_cube() * [0.0, 0.05][number % 2];
                let edge =
                    (0..if number < 12 { 200 } else { 1 }).map(|_| a + (b - a) * random.unit());
                rays.extend(edge.chain([a]).map(|to| Ray::new(from, to - from)));
            }
            // In order of direction and repeated, so that they also go as packets.
            let bundles: Vec<_> = rays.iter().step_by(23).flat_map(|&ray| [ray; 32]).collect();
            at_every_level(triangles.build(Preset::QuickToTrace).into(), |world| {
                assert!(
                    trace(world, &rays).iter().chain(&trace(world, &bundles)).all(Option::is_some)
                );
                let mut all = Vec::new();
                for ray in &rays {
                    world.intersect_all(ray, &mut all);
                    assert_eq!(all.len() % 2, 1, "{ray:?}: {all:?}");
                }
            });
        }
    }
}

#[test]
fn a_ray_through_a_shared_edge_hits_once() {
    let ray = Ray::new([0.0, 0.0, 1.0], DOWN);
    let world = World::from(square().build(Preset::QuickToTrace));
    check(world.clone(), &[(ray, Some(1.0))]);
    at_every_level(world, |world| {
        let mut all = Vec::new();
        world.intersect_all(&ray, &mut all);
        assert_eq!(all.len(), 1);
    });
}

#[test]
fn rays_along_axes_and_in_the_faces_of_boxes_hit() {
    let mut tiles = Triangles::default();
    for (x, y) in (0..64).map(|i| (f64::from(i % 8), f64::from(i / 8))) {
        tiles.append(&square(), Transform::translate([2.0 * x + 1.0, 2.0 * y + 1.0, 0.0]));
    }
    let directions = [DOWN, [-0.0, -0.0, -1.0], [0.0, -0.0, -1.0]];
    let places = (0..17 * 17).map(|i| [(i % 17) as f32, (i / 17) as f32, 3.0]);
    let mut cases: Vec<_> = places
        .zip(directions.into_iter().cycle())
        .map(|(p, d)| (Ray::new(p, d), Some(3.0)))
        .collect();
    cases.push((Ray::new([-1.0, 1.0, 0.0], [1.0, 0.0, 0.0]), None));
    check(tiles.build(Preset::QuickToTrace).into(), &cases);
}

#[test]
fn awkward_meshes_build_and_agree_with_brute_force() {
    let unit = [[1.0, 0.0, 1.0], [2.0, 0.0, 1.0], [1.0, 1.0, 1.0]];
    let scaled = |k: i32| unit.map(|p: [f32; 3]| p.map(|c| c * 2f32.powi(k)));
    let at = |k: i32| Ray::new([1.2, 0.3, 2.0].map(|c| c * 2f32.powi(k)), DOWN);
    for preset in [Preset::QuickToBuild, Preset::QuickToTrace] {
        for (triangles, rays, hits) in [
            (soup([unit; 10_000]), vec![at(0), at(1)], 1),
            (soup((-30..30).map(scaled)), (-30..30).map(at).collect(), 60),
            (soup([]), vec![at(0)], 0),
        ] {
            let twin = Twin::of_mesh(&triangles, preset);
            twin.world.validate().unwrap();
            if triangles.indices.len() < 100 {
                assert_eq!(twin.check(&rays), hits);
            } else {
                check(twin.world, &[(rays[0], Some(1.0)), (rays[1], None)]);
            }
        }
    }
    check(World::new(), &[(at(0), None)]);
}

#[test]
fn triangles_that_are_points_or_lines_are_ignored() {
    let mut triangles =
        soup([[[0.0, 0.0, 0.5]; 3], [[-1.0, 0.0, 0.5], [1.0, 0.0, 0.5], [0.5, 0.0, 0.5]]]);
    triangles.append(&square(), Transform::translate([0.5, 0.0, 0.0]));
    at_every_level(triangles.build(Preset::QuickToTrace).into(), |world| {
        let hit = trace(world, &[Ray::new([0.0, 0.0, 1.0], DOWN)])[0].unwrap();
        assert_eq!((hit.distance, hit.triangle), (1.0, 3));
    });
}

#[test]
fn bad_input_is_an_error_value() {
    let Triangles { mut positions, indices } = square();
    assert_eq!(
        Mesh::new(&positions, &[[0, 1, 2], [0, 2, 4]]),
        Err(Error::Index { triangle: 1, index: 4, vertices: 4 })
    );
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        positions[3][1] = bad;
        assert!(matches!(Mesh::new(&positions, &indices), Err(Error::Vertex(3, _))));
    }
    let ball = |radius| Shape::Sphere { center: [0.0; 3], radius };
    World::new().edit(|world| {
        for radius in [0.0, -1.0, f64::NAN] {
            assert!(matches!(
                world.add_shape(ball(radius), Transform::IDENTITY),
                Err(Error::Shape(_))
            ));
        }
        for factor in [0.0, f64::NAN, 1e30] {
            assert_eq!(
                world.add_shape(ball(1.0), Transform::scale([factor, 1.0, 1.0])),
                Err(Error::Transform)
            );
        }
    });
}

#[test]
fn a_ray_that_makes_no_sense_misses() {
    let sound = Ray::new([0.1, 0.2, 0.3], DOWN);
    let rays = [
        Ray::new(sound.origin, [0.0; 3]),
        Ray::new(sound.origin, [f32::NAN, 0.0, -1.0]),
        Ray::new(sound.origin, [0.0, 0.0, f32::NEG_INFINITY]),
        Ray::new([f32::NAN, 0.0, 1.0], DOWN),
        Ray::new([0.0, 0.0, f32::INFINITY], DOWN),
        sound.within(0.0..f32::NAN),
        sound.within(f32::NAN..9.0),
        sound.within(9.0..0.0),
        sound.within(-9.0..-1.0),
    ];
    for world in [
        square().build(Preset::QuickToTrace).into(),
        Twin::random(8, 1).world,
        Twin::random(60, 1).world,
    ] {
        check(world, &rays.map(|ray| (ray, None)));
    }
}

#[test]
fn small_things_are_hit_from_afar() {
    let tiny = soup([[[-1e-4, -1e-4, 0.0], [1e-4, -1e-4, 0.0], [0.0, 1e-4, 0.0]]]);
    check(tiny.build(Preset::QuickToTrace).into(), &[(Ray::new([0.0, 0.0, 1.0], DOWN), Some(1.0))]);

    let ball = lone(Shape::Sphere { center: [0.0; 3], radius: 0.1 }, Transform::IDENTITY);
    let ray = |y: f32| Ray::new([-1e7, y, 0.0], [1.0, 0.0, 0.0]);
    check(ball.clone(), &[(ray(0.095), Some(1e7)), (ray(0.0), Some(1e7)), (ray(0.105), None)]);
    assert!((ball.intersect(&ray(0.095)).unwrap().normal[1] - 0.95).abs() < 1e-4);
}

#[test]
fn a_huge_sphere_is_exact_near_the_origin() {
    let ground =
        lone(Shape::Sphere { center: [0.0, -1e10 - 5.0, 0.0], radius: 1e10 }, Transform::IDENTITY);
    let cases =
        [([0.0, -1.0, 0.0], Some(5.0)), ([30.0, -1.0, 40.0], Some(5.0)), ([1.0, 0.0, 0.0], None)];
    check(
        ground,
        &cases.map(|(direction, distance)| (Ray::new([1.0, 0.0, 2.0], direction), distance)),
    );
}

#[test]
fn an_ellipsoids_normal_is_the_outward_gradient_of_its_equation() {
    let mut random = Random::new(2);
    let shear =
        Transform::from_rows([[-2.0, 1.5, 0.0, 0.3], [0.0, 0.5, 0.7, 0.0], [0.0, 0.0, 1.0, 0.0]]);
    let equation = |p: rayshoal_math::DVec3| shear.inverse().unwrap().point(p).mag_sq();
    at_every_level(lone(Shape::Sphere { center: [0.0; 3], radius: 1.0 }, shear), |world| {
        let rays: Vec<_> =
            (0..200).map(|_| Ray::new([0.3, 0.0, 0.0], random.direction())).collect();
        for hit in trace(world, &rays).into_iter().map(Option::unwrap) {
            let p = widen(hit.position);
            let gradient = Transform::IDENTITY
                .linear
                .cols
                .map(|axis| equation(p + axis * 1e-4) - equation(p - axis * 1e-4));
            assert!(
                (rayshoal_math::DVec3::from(gradient).normalized() - widen(hit.normal)).mag()
                    < 1e-4
                    && !hit.front
            );
        }
    });
}
