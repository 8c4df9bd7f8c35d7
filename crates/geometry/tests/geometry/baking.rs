//! Rays that start from vertices and texels.

use rayshoal_geometry::{Error, InstanceId, Preset, Shape, Transform, World};
use rayshoal_math::{DVec3, Random, Vec3, widen};

use crate::brute::{Twin, random_transform};
use crate::workloads::Triangles;
use crate::{at_every_level, trace};

#[path = "../../examples/bake.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

/// Vertices, points of edges, a point inside, and texel centres that miss the triangle.
const BARYCENTRICS: [[f32; 2]; 9] = [
    [0.0, 0.0],
    [1.0, 0.0],
    [0.0, 1.0],
    [0.3, 0.0],
    [0.0, 0.6],
    [0.5, 0.5],
    [0.2, 0.3],
    [-0.1, 0.4],
    [0.9, 0.7],
];

/// A mesh in many places: plain, turned, tiny, huge and far from the origin. Each place is once in
/// the vertices and once in the instance's transform.
fn placed(model: &Triangles) -> Vec<(Triangles, World)> {
    let turn = Transform::rotate([1.0, 2.0, 3.0], 50.0);
    let places = [
        Transform::IDENTITY,
        turn,
        turn.then(Transform::scale([1e-6; 3])),
        turn.then(Transform::scale([1e6; 3])),
        Transform::translate([3e3, 0.0, 0.0]),
        turn.then(Transform::translate([1e3, -2e3, 5e2])),
    ];
    let pairs =
        places.into_iter().flat_map(|p| [(p, Transform::IDENTITY), (Transform::IDENTITY, p)]);
    let all = pairs.map(|(of_vertices, of_instance)| {
        let (mut triangles, mut world) = (Triangles::default(), World::new());
        triangles.append(model, of_vertices);
        let mesh = triangles.build(Preset::QuickToTrace);
        world.edit(|world| world.add_mesh(mesh, of_instance)).unwrap();
        (triangles, world)
    });
    all.collect()
}

fn cube() -> Triangles {
    let mut cube = Triangles::default();
    cube.add_box([-1.0; 3], [1.0; 3], Transform::IDENTITY);
    cube
}

/// Two faces that meet at an angle, along an edge that ends in vertices 0 and 1 and has 2 in its
/// middle. Their fronts face each other.
fn crease(degrees: f32) -> Triangles {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let corners = [[0., 0., -1.], [0., 0., 1.], [0., 0., 0.], [1., 0., 0.], [cos, sin, 0.]];
    Triangles {
        positions: corners.map(|corner| corner.map(|c| c * 100.0)).to_vec(),
        indices: vec![[0, 2, 3], [2, 1, 3], [2, 0, 4], [1, 2, 4]],
    }
}

fn check_bake(model: &Triangles, vertices: std::ops::Range<usize>, expected: f32, tolerance: f32) {
    for (triangles, world) in placed(model) {
        let baked = example::bake(&world, &triangles.positions, &triangles.indices).unwrap();
        for open in &baked[vertices.clone()] {
            assert!((open - expected).abs() <= tolerance, "{open} in {:?}", world.bounds());
        }
    }
}

#[test]
fn every_vertex_of_a_convex_mesh_sees_the_whole_sky() {
    check_bake(&cube(), 0..24, 1.0, 0.0);
    let spike = Triangles {
        positions: vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 30.0]],
        indices: vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]],
    };
    check_bake(&spike, 0..4, 1.0, 0.0);
}

#[test]
fn a_vertex_in_a_crease_sees_what_the_form_factor_leaves() {
    for degrees in [20.0_f32, 60.0, 90.0, 150.0] {
        check_bake(&crease(degrees), 2..3, (1.0 - degrees.to_radians().cos()) / 2.0, 0.02);
    }
}

#[test]
fn a_vertex_in_the_corner_of_a_room_sees_a_quarter_of_the_sky() {
    let corner = Triangles {
        positions: vec![[0.0; 3], [100.0, 0.0, 0.0], [0.0, 100.0, 0.0], [0.0, 0.0, 100.0]],
        indices: vec![[0, 1, 2], [0, 2, 3], [0, 3, 1]],
    };
    check_bake(&corner, 0..1, 0.25, 0.02);
}

/// A ray that started behind a neighbouring face would escape, or hit a back.
#[test]
fn rays_from_any_point_inside_a_closed_mesh_hit_a_front() {
    let mut room = cube();
    room.indices.iter_mut().for_each(|triangle| triangle.reverse());
    let mut wedge = crease(10.0);
    wedge.indices.extend([[0, 3, 4], [1, 4, 3]]);
    let mut random = Random::new(1);
    for (triangles, world) in [room, wedge].iter().flat_map(placed) {
        let (points, mut rays) = (world.mesh_points(InstanceId::FIRST).unwrap(), Vec::new());
        for triangle in 0..triangles.indices.len() as u32 {
            for point in BARYCENTRICS.map(|uv| points.at(triangle, uv).unwrap()) {
                let up = Vec3::from(point.normal) * 1.001;
                rays.extend((0..32).map(|_| point.spawn(up + random.direction())));
            }
        }
        at_every_level(world, |world| {
            for (ray, hit) in rays.iter().zip(trace(world, &rays)) {
                assert!(hit.is_some_and(|hit| hit.front), "{ray:?}: {hit:?}");
            }
        });
    }
}

#[test]
fn points_and_their_rays_agree_with_brute_force_under_any_transform() {
    let (blob, mut random) = (Triangles::blob(200), Random::new(2));
    for _ in 0..6 {
        let (transform, mut twin) = (random_transform(&mut random, 2.0), Twin::default());
        let mesh = blob.build(Preset::QuickToTrace);
        let id = twin.world.edit(|world| world.add_mesh(mesh, transform)).unwrap();
        twin.note_mesh(0, &blob, &transform);
        let points = twin.world.mesh_points(id).unwrap();
        for &(_, triangle, [a, b, c]) in &twin.triangles {
            let normal = (b - a).cross(c - a).normalized();
            // The twin reverses the corners of a mirrored triangle.
            let (b, c) = if transform.mirrors() { (c, b) } else { (b, c) };
            for &[u, v] in &BARYCENTRICS[..7] {
                let point = points.at(triangle, [u, v]).unwrap();
                let exact: DVec3 = a + (b - a) * f64::from(u) + (c - a) * f64::from(v);
                let tolerance = if [u, v] == [0.2, 0.3] { 2e-6 } else { 5e-3 };
                assert!((widen(point.position) - exact).mag() < tolerance, "{point:?}: {exact:?}");
                assert!((widen(point.normal) - normal).mag() < 1e-4 && point.triangle == triangle);

                // In exact arithmetic, the ray starts outside: an even number of surfaces follow.
                let ray = point.spawn(Vec3::from(point.normal) * 1.1 + random.direction());
                let crossings = twin.crossings(&ray);
                if crossings.iter().all(|crossing| !crossing.is_marginal) {
                    assert_eq!(crossings.len() % 2, 0, "{ray:?}: {crossings:?}");
                    assert_eq!(twin.world.occluded(&ray), !crossings.is_empty(), "{ray:?}");
                }
            }
        }
    }
}

#[test]
fn what_has_no_points_gives_none() {
    let (mut triangles, mut world) = (cube(), World::new());
    triangles.indices.push([0, 0, 1]);
    let [mesh, removed, ball] = world.edit(|world| {
        let [mesh, removed] = [(); 2].map(|()| {
            world.add_mesh(triangles.build(Preset::QuickToTrace), Transform::IDENTITY).unwrap()
        });
        world.remove(removed).unwrap();
        let ball = Shape::Sphere { center: [0.0; 3], radius: 1.0 };
        [mesh, removed, world.add_shape(ball, Transform::IDENTITY).unwrap()]
    });
    for (world, id) in [(&world, removed), (&world, ball), (&World::new(), mesh)] {
        assert_eq!(world.mesh_points(id).err(), Some(Error::Instance(id)));
    }
    let points = world.mesh_points(mesh).unwrap();
    for (triangle, u) in [(12, 0.1), (13, 0.1), (0, f32::NAN), (0, f32::INFINITY)] {
        assert_eq!(points.at(triangle, [u, 0.1]), None);
    }
    assert!(points.at(0, [f32::MAX, -f32::MAX]).is_some_and(|point| point.position[0] == -1.0));
}
