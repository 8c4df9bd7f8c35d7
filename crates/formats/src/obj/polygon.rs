//! Cutting concave faces into triangles.

use rayshoal_math::DVec3;

/// The most corners of one face. Ear clipping takes more than linear time.
pub const MAX_CORNERS: usize = 10_000;

/// Triangles that cover a polygon and wind as it does, or `None` if a fan will do.
pub fn triangulate_unless_fan(ring: &[DVec3]) -> Option<Vec<[usize; 3]>> {
    let area = |[a, b, c]: [usize; 3]| (ring[b] - ring[a]).cross(ring[c] - ring[a]);
    let fan = || (2..ring.len()).map(|last| area([0, last - 1, last]));
    let normal: DVec3 = fan().sum();
    if fan().all(|part| part.dot(normal) >= 0.0) {
        return None;
    }
    // Dropping the normal's largest axis is exact, so corners in a line stay in one.
    let along = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs()))?;
    let flat = ring.iter().map(|point| [point[(along + 1) % 3], point[(along + 2) % 3]]);
    let mut corners = Vec::<usize>::new();
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    let wound = |&[a, b, c]: &[usize; 3]| {
        if area([a, b, c])[along] * normal[along] < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    Some(corners.as_chunks().0.iter().map(wound).collect())
}
