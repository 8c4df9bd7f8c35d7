//! Nearest points and box overlap for single primitives, in world space.

use rayshoal_math::{DMat3, DVec3};

/// A triangle, or one face of an analytic shape.
pub(crate) trait Primitive {
    /// Its point that is nearest to `to`.
    fn nearest(&self, to: DVec3) -> DVec3;

    /// Whether it shares a point with the box from `min` to `max`.
    fn touches(&self, min: DVec3, max: DVec3) -> bool;
}

/// The corners of a flat, convex polygon.
pub(crate) struct Polygon<const N: usize>(pub [DVec3; N]);

impl<const N: usize> Polygon<N> {
    /// Each edge's start, and the way to its end.
    fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        (0..N).map(|i| (self.0[i], self.0[(i + 1) % N] - self.0[i]))
    }

    fn normal(&self) -> DVec3 {
        (self.0[1] - self.0[0]).cross(self.0[2] - self.0[0])
    }
}

impl<const N: usize> Primitive for Polygon<N> {
    fn nearest(&self, to: DVec3) -> DVec3 {
        let normal = self.normal();
        if normal.mag_sq() > 0.0
            && self.edges().all(|(from, edge)| edge.cross(to - from).dot(normal) >= 0.0)
        {
            return to - normal * (normal.dot(to - self.0[0]) / normal.mag_sq());
        }
        let on_edges = self.edges().map(|(from, edge)| {
            from + edge
                * (edge.dot(to - from) / edge.mag_sq().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
        });
        on_edges
            .min_by(|a, b| (*a - to).mag_sq().total_cmp(&(*b - to).mag_sq()))
            .expect("a polygon has edges")
    }

    /// The separating axis test, on the face normals and the cross products of two edges.
    fn touches(&self, min: DVec3, max: DVec3) -> bool {
        let box_axes = DMat3::identity().cols;
        let crosses = self.edges().flat_map(|(_, edge)| box_axes.map(|axis| axis.cross(edge)));
        let mut axes = box_axes.into_iter().chain([self.normal()]).chain(crosses);
        !axes.any(|axis| separates(axis, &self.0, min, max))
    }
}

/// Whether the points and the box lie apart along `axis`.
pub(crate) fn separates(axis: DVec3, points: &[DVec3], min: DVec3, max: DVec3) -> bool {
    let (from_min, from_max) = (axis * min, axis * max);
    let sum = |v: DVec3| v.x + v.y + v.z;
    let (low, high) =
        (sum(from_min.min_by_component(from_max)), sum(from_min.max_by_component(from_max)));
    points.iter().all(|p| sum(axis * *p) < low) || points.iter().all(|p| sum(axis * *p) > high)
}
