//! Rays that have zeros in their directions, or lie in the plane of a face: `0 * inf` is NaN there.

use rayshoal_geometry::{Aabb, BoxTree, Preset, Ray, Shape, SimdLevel, Transform, World};
use rayshoal_math::{Vec3, widen};

use crate::workloads::Triangles;
use crate::{at_every_level, trace};

/// Rays from a grid of points that includes the planes of the cube from 0 to 1, in every direction
/// whose components are -1, 1 or a zero of either sign.
fn grid_rays() -> Vec<Ray> {
    fn triples(values: &[f32]) -> impl Iterator<Item = [f32; 3]> {
        let n = values.len();
        (0..n.pow(3)).map(move |i| [i % n, i / n % n, i / n / n].map(|i| values[i]))
    }
    let directions =
        triples(&[-1.0, -0.0, 0.0, 1.0]).filter(|d| d.contains(&0.0) && *d != [0.0; 3]);
    let rays = directions.flat_map(|d| {
        triples(&[-2.25, 0.0, 0.5, 1.0, 3.125]).map(move |origin| Ray::new(origin, d))
    });
    rays.collect()
}

/// Where a ray first meets the surface of the cube from 0 to 1, faces included. It never divides by
/// zero, and is exact for [`grid_rays`].
fn distance_to_cube(ray: &Ray) -> Option<f32> {
    let axes = (0..3).filter(|&i| ray.direction[i] != 0.0);
    let planes = axes.flat_map(|i| [0.0, 1.0].map(|x| (x - ray.origin[i]) / ray.direction[i]));
    planes
        .filter(|&t| t > 0.0 && ray.at(t).iter().all(|c| (0.0..=1.0).contains(c)))
        .reduce(f32::min)
}

/// The cube as a shape or a mesh. `copies` more, where no ray goes, put it in a TLAS.
fn cubes(as_mesh: bool, copies: u32, transform: Transform) -> World {
    let (mut triangles, mut world) = (Triangles::default(), World::new());
    triangles.add_box([0.0; 3], [1.0; 3], Transform::IDENTITY);
    let mesh = triangles.build(Preset::QuickToTrace);
    world.edit(|world| {
        for copy in 0..=copies {
            let place = Transform::translate([20.0, 50.0, 90.0].map(|c| c * f64::from(copy)));
            let place = place.then(transform);
            match as_mesh {
                true => world.add_mesh(mesh.clone(), place),
                false => world.add_shape(Shape::Box { min: [0.0; 3], max: [1.0; 3] }, place),
            }
            .unwrap();
        }
    });
    world
}

/// Each ray alone, in a stream and in a packet.
fn check(world: World, rays: &[Ray], expected: &[Option<f32>]) {
    let packets: Vec<_> = rays.iter().step_by(7).flat_map(|&ray| [ray; 32]).collect();
    at_every_level(world, |world| {
        let in_packets = trace(world, &packets).into_iter().step_by(32).zip((0..).step_by(7));
        for (hit, i) in trace(world, rays).into_iter().zip(0..).chain(in_packets) {
            assert_eq!(hit.map(|hit| hit.distance), expected[i], "{:?}", rays[i]);
            if let Some(hit) = hit {
                // A face that the ray runs along is not the one that it hits.
                assert_ne!(widen(hit.normal).dot(widen(rays[i].direction)), 0.0, "{hit:?}");
                assert!((Vec3::from(hit.position) - rays[i].at(hit.distance).into()).mag() == 0.0);
            }
        }
    });
}

#[test]
fn a_cube_is_hit_within_its_edges_and_nowhere_else() {
    let rays = grid_rays();
    let expected: Vec<_> = rays.iter().map(distance_to_cube).collect();
    for (as_mesh, copies) in [(false, 0), (false, 30), (true, 0), (true, 30)] {
        check(cubes(as_mesh, copies, Transform::IDENTITY), &rays, &expected);
    }
}

#[test]
fn the_length_of_a_direction_and_the_size_of_the_world_change_nothing() {
    for (size, length) in
        [(0, -80), (0, 80), (30, -50), (-20, -90)].map(|(a, b)| (2f32.powi(a), 2f32.powi(b)))
    {
        let unit_rays = grid_rays();
        let expected: Vec<_> =
            unit_rays.iter().map(|ray| Some(distance_to_cube(ray)? * size / length)).collect();
        let rays: Vec<_> = unit_rays
            .iter()
            .map(|ray| Ray::new(ray.origin.map(|c| c * size), ray.direction.map(|c| c * length)))
            .collect();
        for as_mesh in [false, true] {
            check(cubes(as_mesh, 30, Transform::scale([size.into(); 3])), &rays, &expected);
        }
    }
}

#[test]
fn a_box_tree_offers_every_box_that_a_ray_touches() {
    let mut tree = BoxTree::new(&[Aabb { min: [0.0; 3], max: [1.0; 3] }]).unwrap();
    for level in SimdLevel::available() {
        tree.set_simd_level(level);
        for ray in grid_rays().iter().filter(|ray| distance_to_cube(ray).is_some()) {
            for length in [1.0, 1e-25] {
                let ray = Ray::new(ray.origin, ray.direction.map(|c| c * length));
                assert!(tree.occluded(&ray, |_| true), "{ray:?} at {level}");
            }
        }
    }
}

#[test]
fn flat_things_are_missed_by_rays_in_and_beside_their_planes() {
    let rays: Vec<_> = grid_rays().into_iter().filter(|ray| ray.direction[2] == 0.0).collect();
    let [corner, u, v] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let triangle = Triangles { positions: vec![corner, u, v], indices: vec![[0, 1, 2]] };
    let [corner, u, v] = [corner, u, v].map(|p| p.map(f64::from));
    let mut world = World::new();
    world.edit(|world| {
        let mesh = triangle.build(Preset::QuickToTrace);
        let plane = Shape::Plane { point: corner, normal: [0.0, 0.0, 1.0] };
        for shape in [plane, Shape::Parallelogram { corner, u, v }] {
            world.add_shape(shape, Transform::IDENTITY).unwrap();
        }
        for mesh in [mesh.clone(), mesh.vast()] {
            world.add_mesh(mesh, Transform::IDENTITY).unwrap();
        }
    });
    check(world, &rays, &vec![None; rays.len()]);
}

#[test]
fn a_ray_that_leaves_a_sphere_along_its_tangent_misses() {
    let rays = [[1.0, 0.0, 0.0], [-0.0, 0.0, -1.0]].map(|d| Ray::new([0.0, 1.0, 0.0], d));
    for transform in [Transform::IDENTITY, Transform::scale([2.0, 1.0, 0.5])] {
        let mut world = World::new();
        let ball = Shape::Sphere { center: [0.0; 3], radius: 1.0 };
        world.edit(|world| world.add_shape(ball, transform)).unwrap();
        check(world, &rays, &[None; 2]);
    }
}
