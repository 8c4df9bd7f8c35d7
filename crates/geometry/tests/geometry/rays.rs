use rayshoal_geometry::{
    Aabb, BoxTree, Candidate, Mesh, Preset, Ray, Shape, SimdLevel, Transform, World,
};
use rayshoal_math::{Random, Vec3, narrow, widen};

use crate::brute::{Twin, random_transform};
use crate::workloads::Triangles;
use crate::{at_every_level, trace};

/// Unrelated rays of all lengths and ranges, then bundles that are narrow enough to be packets.
pub fn mixed_rays(bounds: Aabb, seed: u64) -> Vec<Ray> {
    let mut random = Random::new(seed);
    let (center, half) = (Vec3::from(bounds.center()), Vec3::from(bounds.size()) / 2.0);
    let mut rays: Vec<_> = (0..640)
        .map(|i| {
            let ray = Ray::between(
                center + half * random.in_cube() * 1.3,
                center + half * random.in_cube(),
            );
            ray.within([0.0..f32::INFINITY, 0.0..1.0, 0.3..0.8][i % 3].clone())
        })
        .collect();
    for bundle in 0..12 {
        let (from, to) =
            (center + half * random.in_cube() * 1.3, center + half * random.in_cube() * 0.7);
        let spread = if bundle % 2 == 0 { 0.0 } else { 0.005 };
        rays.extend((0..64).map(|_| {
            Ray::between(
                from + half * random.in_cube() * spread,
                to + half * random.in_cube() * 0.005,
            )
        }));
    }
    // Not a whole number of vectors.
    rays.pop();
    rays
}

#[test]
fn meshes_agree_with_brute_force() {
    for triangles in [Triangles::blob(2000), Triangles::hall(2400)] {
        for preset in [Preset::QuickToBuild, Preset::QuickToTrace] {
            let twin = Twin::of_mesh(&triangles, preset);
            assert!(twin.check(&mixed_rays(twin.world.bounds(), 1)) > 300);
        }
    }
}

#[test]
fn instances_agree_with_brute_force_with_and_without_a_tree() {
    for count in [6, 12, 28, 90] {
        let twin = Twin::random(count, count as u64);
        twin.world.validate().unwrap();
        assert!(twin.check(&mixed_rays(twin.world.bounds(), 2)) > 100);
    }
}

#[test]
fn barycentrics_give_the_point_of_the_callers_triangle() {
    let triangles = Triangles::blob(500);
    let corners: Vec<_> = triangles.corners().collect();
    at_every_level(triangles.build(Preset::QuickToTrace).into(), |world| {
        let hits: Vec<_> =
            trace(world, &mixed_rays(world.bounds(), 3)).into_iter().flatten().collect();
        assert!(hits.len() > 300);
        for hit in hits {
            let ([a, b, c], [u, v]) =
                (corners[hit.triangle as usize].map(Vec3::from), hit.barycentrics);
            assert!((a + (b - a) * u + (c - a) * v - hit.position.into()).mag() < 1e-5, "{hit:?}");
        }
    });
}

#[test]
fn a_filter_gives_the_first_of_all_hits_that_it_accepts() {
    for count in [8, 60] {
        let twin = Twin::random(count, 4);
        let rays = mixed_rays(twin.world.bounds(), 5);
        let accepts =
            |ray: usize, instance: usize, front: bool| (ray + instance).is_multiple_of(2) == front;
        let filter = |candidate: &Candidate| {
            accepts(candidate.ray, candidate.instance.index(), candidate.front)
        };
        at_every_level(twin.world, |world| {
            // A short slice takes another way than a long one.
            for rays in [&rays[..], &rays[..20]] {
                let (mut hits, mut occluded, mut all) =
                    (vec![None; rays.len()], vec![false; rays.len()], Vec::new());
                world.intersect_batch_filtered(rays, &mut hits, filter);
                world.occluded_batch_filtered(rays, &mut occluded, filter);
                for (number, ray) in rays.iter().enumerate() {
                    world.intersect_all(ray, &mut all);
                    let expected = all
                        .iter()
                        .find(|hit| accepts(number, hit.instance.index(), hit.front))
                        .map(|hit| (hit.instance, hit.triangle));
                    let own = |candidate: &Candidate| filter(candidate) == number.is_multiple_of(2);
                    assert_eq!(hits[number].map(|hit| (hit.instance, hit.triangle)), expected);
                    assert_eq!(
                        world.intersect_filtered(ray, own).map(|hit| (hit.instance, hit.triangle)),
                        expected
                    );
                    assert_eq!(
                        [occluded[number], world.occluded_filtered(ray, own)],
                        [expected.is_some(); 2]
                    );
                }
            }
        });
    }
}

/// A ray that leaves a convex thing outwards never meets it again, and one that goes in meets its
/// inside next, whatever the thing's size and place.
#[test]
fn spawned_rays_neither_hit_their_own_point_nor_leak() {
    let mut cube = Triangles::default();
    cube.add_box([-1.0; 3], [1.0; 3], Transform::rotate([1.0, 2.0, 3.0], 25.0));
    let shapes = [
        Some(Shape::Sphere { center: [0.0; 3], radius: 1.0 }),
        Some(Shape::Box { min: [-1.0; 3], max: [1.0; 3] }),
        Some(Shape::Parallelogram {
            corner: [-1.0, -1.0, 0.0],
            u: [2.0, 0.0, 0.0],
            v: [0.5, 2.0, 0.0],
        }),
        Some(Shape::Plane { point: [0.0; 3], normal: [0.0, 0.0, 1.0] }),
        None,
    ];
    let mut random = Random::new(6);
    for (shape, size, away) in shapes
        .into_iter()
        .flat_map(|s| [(s, 1.0, 0.0), (s, 1e-4, 3.0), (s, 1e5, 3.0), (s, 1.0, 300.0)])
    {
        let transform = random_transform(&mut random, away).then(Transform::scale([size; 3]));
        let mut world = World::new();
        world
            .edit(|world| match shape {
                Some(shape) => world.add_shape(shape, transform),
                None => world.add_mesh(cube.build(Preset::QuickToTrace), transform),
            })
            .unwrap();
        let is_solid = !matches!(shape, Some(Shape::Plane { .. } | Shape::Parallelogram { .. }));
        let rays: Vec<_> = (0..2000)
            .map(|i| {
                let [from, to] =
                    [random.direction() * [4.0, 1000.0][i % 2], random.in_cube() * 0.9]
                        .map(|p| narrow(transform.point(widen(p))));
                Ray::new(from, (to - from).normalized())
            })
            .collect();
        at_every_level(world, |world| {
            let hits: Vec<_> = trace(world, &rays).into_iter().flatten().collect();
            assert!(hits.len() > 500);
            let spawned: Vec<_> = hits
                .iter()
                .enumerate()
                .map(|(i, hit)| {
                    let (normal, direction) = (Vec3::from(hit.normal), random.direction());
                    // Half of them graze.
                    hit.spawn(
                        (direction - normal * normal.dot(direction) * [0.0, 0.98][i % 2])
                            .normalized(),
                    )
                })
                .collect();
            let mut leaks = 0;
            for ((hit, ray), next) in hits.iter().zip(&spawned).zip(trace(world, &spawned)) {
                let inwards = is_solid && Vec3::from(ray.direction).dot(hit.normal.into()) < 0.0;
                assert!(
                    next.is_none_or(
                        |next| inwards && (!next.front || next.triangle != hit.triangle)
                    ),
                    "{shape:?} of size {size}: {hit:?} then {next:?}"
                );
                leaks += usize::from(inwards && next.is_none_or(|next| next.front));
            }
            // Within rounding of an edge, stepping in through one face can step out through another.
            assert!(leaks <= 2, "{leaks} leaks from {shape:?} of size {size}");
        });
    }
}

#[test]
fn rays_spawned_from_needles_do_not_hit_them_again() {
    let mut random = Random::new(7);
    for width in [1e-2, 1e-3, 1e-4] {
        let (mut needle, place) = (Triangles::default(), random_transform(&mut random, 2.0));
        let positions = vec![[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.5, width, 0.0]];
        needle.append(&Triangles { positions, indices: vec![[0, 1, 2]] }, place);
        let rays: Vec<_> = (0..4000)
            .map(|_| {
                let to = narrow(place.point(widen([random.between(-1.0, 1.0), 0.2 * width, 0.0])));
                Ray::between(to + random.direction(), to).within(0.0..2.0)
            })
            .collect();
        let mesh = needle.build(Preset::QuickToTrace);
        for mesh in [mesh.clone(), mesh.vast()] {
            at_every_level(mesh.into(), |world| {
                let hits = trace(world, &rays).into_iter().flatten();
                let spawned: Vec<_> = hits
                    .map(|hit| hit.spawn(Vec3::from(hit.normal) * 1.01 + random.direction()))
                    .collect();
                assert!(spawned.len() > 3000 && trace(world, &spawned).iter().all(Option::is_none));
            });
        }
    }
}

#[test]
fn rays_start_close_to_a_vast_triangle_and_clear_it() {
    // In the plane x + y + z = 0.
    let corners = [[1e6, -1e6, 0.0], [0.0, 1e6, -1e6], [-1e6, 0.0, 1e6]];
    let (ground, mut random) = (Mesh::new(&corners, &[[0, 1, 2]]).unwrap(), Random::new(8));
    let rays: Vec<_> =
        (0..2000).map(|_| Ray::new([1.0; 3], random.direction() - Vec3::one())).collect();
    at_every_level(ground.vast().into(), |world| {
        let hits = trace(world, &rays).into_iter().map(Option::unwrap);
        let spawned: Vec<_> = hits.map(|hit| hit.spawn(Vec3::one() + random.direction())).collect();
        assert!(spawned.iter().all(|ray| (0.0..1e-5).contains(&ray.origin.iter().sum::<f32>())));
        assert!(trace(world, &spawned).iter().all(Option::is_none));
    });
}

#[test]
fn a_box_tree_finds_what_a_loop_over_the_boxes_finds() {
    let mut random = Random::new(8);
    let balls: Vec<_> =
        (0..500).map(|_| (random.in_cube() * 5.0, random.between(0.05, 0.5))).collect();
    let boxes: Vec<_> = balls
        .iter()
        .map(|&(c, r)| Aabb::around([-r, r].map(|r| (c + Vec3::broadcast(r)).into())))
        .collect();
    let enter = |ball: usize, ray: &Ray| {
        let (o, d) = (Vec3::from(ray.origin) - balls[ball].0, Vec3::from(ray.direction));
        let t = (-o.dot(d)
            - (o.dot(d).powi(2) - d.mag_sq() * (o.mag_sq() - balls[ball].1.powi(2))).sqrt())
            / d.mag_sq();
        (t > ray.min_distance && t < ray.max_distance).then_some(t)
    };
    let least =
        |all: &mut dyn Iterator<Item = (usize, f32)>| all.min_by(|a, b| a.1.total_cmp(&b.1));
    let mut tree = BoxTree::new(&boxes).unwrap();
    for level in SimdLevel::available() {
        tree.set_simd_level(level);
        for ray in &mixed_rays(Aabb { min: [-5.0; 3], max: [5.0; 3] }, 9)[..600] {
            let expected = least(&mut (0..500).filter_map(|ball| Some((ball, enter(ball, ray)?))));
            assert_eq!(tree.intersect(ray, enter), expected);
            assert_eq!(tree.occluded(ray, |ball| enter(ball, ray).is_some()), expected.is_some());

            let away = |ball: usize| (balls[ball].0 - ray.origin.into()).mag();
            assert_eq!(
                tree.nearest(ray.origin, f32::INFINITY, away),
                least(&mut (0..500).map(|ball| (ball, away(ball))))
            );

            let (region, mut found) = (Aabb::around([ray.origin, ray.at(0.3)]), Vec::new());
            tree.overlapping(&region, |ball| {
                found.extend(boxes[ball].overlaps(&region).then_some(ball))
            });
            found.sort_unstable();
            assert!(found.into_iter().eq((0..500).filter(|&ball| boxes[ball].overlaps(&region))));
        }
    }
    assert!(BoxTree::new(&[Aabb { min: [f32::NAN; 3], max: [1.0; 3] }]).is_err());
}
