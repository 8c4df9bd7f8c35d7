//! Nearest point and box overlap, held against clouds of points that cover the surfaces.

use rayshoal_geometry::{Aabb, Preset, Shape, Transform, World};
use rayshoal_math::{DVec3, Random, narrow, widen};

use crate::brute::Twin;
use crate::workloads::Triangles;

/// Points on the bounded surfaces, with their instances and triangles.
fn cloud(twin: &Twin, random: &mut Random) -> Vec<(usize, u32, DVec3)> {
    let mut points = Vec::new();
    for &(instance, number, [a, b, c]) in &twin.triangles {
        let steps = ((b - a).mag().max((c - a).mag()).max((c - b).mag()) / 0.08).ceil() as u32;
        for (i, j) in
            (0..=steps).flat_map(|i| (0..=steps - i).map(move |j| (f64::from(i), f64::from(j))))
        {
            points.push((instance, number, a + ((b - a) * i + (c - a) * j) / f64::from(steps)));
        }
    }
    for (instance, from_unit) in &twin.ellipsoids {
        points.extend(
            (0..20_000).map(|_| (*instance, 0, from_unit.point(widen(random.direction())))),
        );
    }
    points
}

#[test]
fn nearest_points_and_overlaps_agree_with_a_cloud_of_points() {
    const GAP: f64 = 0.1;
    let mut random = Random::new(1);
    let mut hall = Triangles::default();
    hall.append(&Triangles::hall(600), Transform::scale([0.3; 3]));
    for twin in
        [Twin::random(8, 2), Twin::random(36, 3), Twin::of_mesh(&hall, Preset::QuickToTrace)]
    {
        let (cloud, mut found, mut overlaps) = (cloud(&twin, &mut random), Vec::new(), 0);
        for _ in 0..60 {
            let point = widen(random.in_cube() * 4.0);
            let to_planes = twin
                .planes
                .iter()
                .map(|&(_, on, normal)| (point - on).dot(normal.normalized()).abs());
            let least = cloud
                .iter()
                .map(|&(_, _, p)| (p - point).mag())
                .chain(to_planes)
                .fold(f64::INFINITY, f64::min);
            let nearest = twin.world.nearest_point(narrow(point), f32::INFINITY).unwrap();
            assert!(
                (least - GAP..least + 1e-5).contains(&nearest.distance.into()),
                "{nearest:?} but {least}"
            );
            assert!(
                ((widen(nearest.position) - point).mag() - f64::from(nearest.distance)).abs()
                    < 1e-5
            );
            assert_eq!(twin.world.nearest_point(narrow(point), nearest.distance * 0.99), None);

            let region = Aabb::around(
                [point, point + widen(random.in_cube() * 2.0)].map(|p| narrow(p).into()),
            );
            twin.world.overlapping(&region, &mut found);
            let within = |margin: f64| {
                let is_in = move |p: DVec3| {
                    (0..3).all(|i| {
                        p[i] >= f64::from(region.min[i]) - margin
                            && p[i] <= f64::from(region.max[i]) + margin
                    })
                };
                cloud
                    .iter()
                    .filter(|&&(_, _, p)| is_in(p))
                    .map(|&(instance, number, _)| (instance, number))
                    .collect::<std::collections::BTreeSet<_>>()
            };
            let bounded = found
                .iter()
                .map(|&(id, number)| (id.index(), number))
                .filter(|&(id, _)| twin.planes.iter().all(|plane| plane.0 != id));
            let bounded = bounded.collect();
            assert!(
                within(0.0).is_subset(&bounded)
                    && within(GAP).is_superset(&bounded)
                    && found.is_sorted_by(|a, b| a < b)
            );
            overlaps += bounded.len();
        }
        assert!(overlaps > 10);
    }
}

#[test]
fn from_its_centre_an_ellipsoid_is_nearest_along_its_shortest_axis() {
    let mut world = World::new();
    let transform =
        Transform::scale([3.0, 0.5, 2.0]).then(Transform::rotate([1.0, 1.0, 1.0], 50.0));
    world
        .edit(|world| world.add_shape(Shape::Sphere { center: [0.0; 3], radius: 1.0 }, transform))
        .unwrap();
    assert!((world.nearest_point([0.0; 3], 9.0).unwrap().distance - 0.5).abs() < 1e-6);
}
