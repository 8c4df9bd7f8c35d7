//! Nearest points and box overlap for single pieces of surface, in world space.

use rayshoal_math::{DMat3, DVec3};

/// A piece of surface.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Primitive {
    Triangle([DVec3; 3]),
    Parallelogram([DVec3; 4]),
    Plane { point: DVec3, normal: DVec3 },
    Ellipsoid(Ellipsoid),
}

impl Primitive {
    pub fn nearest(&self, to: DVec3) -> DVec3 {
        match self {
            Self::Triangle(corners) => nearest_on_polygon(corners, to),
            Self::Parallelogram(corners) => nearest_on_polygon(corners, to),
            Self::Plane { point, normal } => to - *normal * normal.dot(to - *point),
            Self::Ellipsoid(ellipsoid) => ellipsoid.nearest(to),
        }
    }

    /// Whether it shares a point with the box from `min` to `max`.
    pub fn touches(&self, min: DVec3, max: DVec3) -> bool {
        match self {
            Self::Triangle(corners) => polygon_touches(corners, min, max),
            Self::Parallelogram(corners) => polygon_touches(corners, min, max),
            Self::Plane { point, normal } => !separates(*normal, &[*point], min, max),
            Self::Ellipsoid(ellipsoid) => ellipsoid.touches(min, max),
        }
    }
}

fn edges(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| (from, to - from))
}

fn normal_of(corners: &[DVec3]) -> DVec3 {
    (corners[1] - corners[0]).cross(corners[2] - corners[0])
}

/// For a flat, convex polygon.
fn nearest_on_polygon(corners: &[DVec3], to: DVec3) -> DVec3 {
    let normal = normal_of(corners);
    if normal.mag_sq() > 0.0
        && edges(corners).all(|(from, edge)| edge.cross(to - from).dot(normal) >= 0.0)
    {
        return to - normal * (normal.dot(to - corners[0]) / normal.mag_sq());
    }
    let on_edges = edges(corners).map(|(from, edge)| {
        from + edge * (edge.dot(to - from) / edge.mag_sq().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    });
    on_edges
        .min_by(|a, b| (*a - to).mag_sq().total_cmp(&(*b - to).mag_sq()))
        .expect("a polygon has edges")
}

/// Whether the points and the box lie apart along `axis`.
fn separates(axis: DVec3, points: &[DVec3], min: DVec3, max: DVec3) -> bool {
    let (from_min, from_max) = (axis * min, axis * max);
    let sum = |v: DVec3| v.x + v.y + v.z;
    let (low, high) =
        (sum(from_min.min_by_component(from_max)), sum(from_min.max_by_component(from_max)));
    points.iter().all(|p| sum(axis * *p) < low) || points.iter().all(|p| sum(axis * *p) > high)
}

/// Two convex things are apart just when a face normal, or the cross of two edges, separates them.
fn polygon_touches(corners: &[DVec3], min: DVec3, max: DVec3) -> bool {
    let box_axes = DMat3::identity().cols;
    let crosses = edges(corners).flat_map(|(_, edge)| box_axes.map(|axis| axis.cross(edge)));
    !box_axes
        .into_iter()
        .chain([normal_of(corners)])
        .chain(crosses)
        .any(|axis| separates(axis, corners, min, max))
}

/// The points `center + axes * u` for unit vectors `u`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ellipsoid {
    pub center: DVec3,
    pub axes: DMat3,
}

impl Ellipsoid {
    /// Three perpendicular semi-axes, by Jacobi rotations of the given ones.
    fn principal_axes(&self) -> [DVec3; 3] {
        let mut axes = self.axes.cols;
        for (i, j) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(24) {
            let (a, b) = (axes[i], axes[j]);
            if a.dot(b).abs() > 1e-15 * a.mag() * b.mag() {
                let (sin, cos) =
                    (0.5 * (2.0 * a.dot(b) / (a.mag_sq() - b.mag_sq())).atan()).sin_cos();
                (axes[i], axes[j]) = (a * cos + b * sin, b * cos - a * sin);
            }
        }
        axes
    }

    /// Along the principal axes, the nearest point is `y e^2 / (e^2 + t)` for the one `t` above
    /// `-min(e^2)` that puts it on the surface, and bisection finds that.
    fn nearest(&self, to: DVec3) -> DVec3 {
        let mut axes = self.principal_axes();
        axes.sort_by(|a, b| a.mag_sq().total_cmp(&b.mag_sq()));
        let along = DVec3::from(axes.map(|axis| axis.dot(to - self.center)));
        let gaps = DVec3::from(axes.map(|axis| axis.mag_sq() - axes[0].mag_sq()));
        let on_sphere = |shift: f64| along / (gaps + DVec3::broadcast(shift));
        let (mut low, mut high) = (axes[0].mag_sq() * 1e-100, along.mag() + axes[0].mag_sq());
        for _ in 0..64 {
            let middle = low.sqrt() * high.sqrt();
            *(if on_sphere(middle).mag_sq() > 1.0 { &mut low } else { &mut high }) = middle;
        }
        let mut unit = on_sphere(high);
        // Deep inside and in the plane of the longer axes, the shortest axis makes up the rest.
        if unit.mag_sq() < 1.0 - 1e-9 {
            unit.x = (1.0 - unit.y * unit.y - unit.z * unit.z).sqrt().copysign(unit.x);
        }
        self.center + axes[0] * unit.x + axes[1] * unit.y + axes[2] * unit.z
    }

    /// Where the ellipsoid is a unit sphere, the box must have a point within 1 and a corner beyond.
    fn touches(&self, min: DVec3, max: DVec3) -> bool {
        let inverse = self.axes.inversed();
        let faces = crate::Shape::box_faces(min.into(), max.into()).map(|[corner, u, v]| {
            [corner, corner + u, corner + u + v, corner + v].map(|p| inverse * (p - self.center))
        });
        let holds_center = (0..3).all(|i| (min[i]..=max[i]).contains(&self.center[i]));
        let reaches_in = holds_center
            || faces.iter().any(|face| nearest_on_polygon(face, DVec3::zero()).mag_sq() <= 1.0);
        reaches_in && faces.as_flattened().iter().any(|corner| corner.mag_sq() >= 1.0)
    }
}
