use std::f64::consts::SQRT_2;

use rayshoal_geometry::Shape;
use rayshoal_math::DVec3;

const BALL: Shape = Shape::Sphere { center: [1.0, 2.0, 3.0], radius: 2.0 };
const FLOOR: Shape = Shape::Plane { point: [1.0, 0.0, 1.0], normal: [0.0, 5.0, 0.0] };
const WALL: Shape = Shape::Plane { point: [0.0; 3], normal: [1.0, 0.0, 0.0] };
const BRICK: Shape = Shape::Box { min: [0.0; 3], max: [4.0, 2.0, 1.0] };
const SLANTED: Shape =
    Shape::Parallelogram { corner: [1.0, 0.0, 0.0], u: [2.0, 0.0, 0.0], v: [1.0, 4.0, 0.0] };

#[test]
fn texture_coordinates_are_as_documented_and_rise_along_their_directions() {
    for (shape, point, expected) in [
        (BALL, [1.0, 2.0, 5.0], [0.5, 0.5]),
        (BALL, [3.0, 2.0, 3.0], [0.75, 0.5]),
        (BALL, [1.0 - SQRT_2, 2.0 + SQRT_2, 3.0], [0.25, 0.75]),
        (FLOOR, [4.0, 0.0, -1.0], [3.0, 2.0]),
        (WALL, [0.0, 2.0, -3.0], [3.0, 2.0]),
        (SLANTED, [2.25, 3.0, 0.0], [0.25, 0.75]),
        (BRICK, [1.0, 1.5, 1.0], [0.25, 0.75]),
        (BRICK, [1.0, 1.5, 0.0], [0.75, 0.75]),
        (BRICK, [4.0, 0.5, 0.25], [0.75, 0.25]),
        (BRICK, [1.0, 2.0, 0.25], [0.25, 0.75]),
    ] {
        let (uv, directions) = shape.uv(point.into());
        for axis in 0..2 {
            assert!((uv[axis] - expected[axis]).abs() < 1e-6, "{shape:?} at {point:?}: {uv:?}");
            let (moved, _) = shape.uv(DVec3::from(point) + directions[axis].normalized() * 0.02);
            let [along, across] = [axis, 1 - axis].map(|i| moved[i] - uv[i]);
            assert!(along > 1e-3 && across.abs() < 0.01 * along, "{shape:?} at {point:?}");
        }
    }
}
