use rayshoal_math::{DVec3, Random, Transform, widen};

#[test]
fn turns_are_anticlockwise_and_steps_go_in_order() {
    let turn = Transform::rotate([0.0, 0.0, 5.0], 90.0);
    let shift = Transform::translate([1.0, 0.0, 0.0]);
    assert_eq!(shift.then(turn).point([1.0, 0.0, 0.0]), [0.0, 2.0, 0.0].into());
    assert_eq!(turn.then(shift).point([1.0, 0.0, 0.0]), [1.0, 1.0, 0.0].into());
    let third = Transform::rotate([1.0; 3], 120.0).vector(DVec3::unit_x());
    assert!((third - DVec3::unit_y()).mag() < 1e-15);
    let rows = [[0.0, -1.0, 0.0, 1.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    assert_eq!(Transform::from_rows(rows), turn.then(shift));
}

#[test]
fn normals_stay_square_to_their_surface_and_inverses_undo() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let [factors, axis, offset, u, v] = [(); 5].map(|()| widen(random.direction()));
        let transform = Transform::rotate(axis, 70.0)
            .then(Transform::scale(factors))
            .then(Transform::translate(offset));
        let volume = factors.x * factors.y * factors.z;
        assert_eq!(transform.mirrors(), volume < 0.0);
        assert!((transform.size().powi(3) - volume.abs()).abs() < 1e-12);
        let across = transform.vector(u).cross(transform.vector(v));
        assert!((transform.normal(u.cross(v)) * volume - across).mag() < 1e-9);
        assert!((transform.inverse().unwrap().point(transform.point(u)) - u).mag() < 1e-9);
    }
    assert_eq!(Transform::scale([1.0, 0.0, 1.0]).inverse(), None);
}
