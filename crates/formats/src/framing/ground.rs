//! Telling what stands on a wide ground from the ground.

use rayshoal_math::{DVec3, Transform};
use rayshoal_scene::bounds_of;
use rayshoal_scene::description::Model;

use crate::proxy::Proxy;

/// Rays along each side of the grid that measures the ground's height.
const GRID: u32 = 16;
/// A ground is this many times as wide as what stands on it, and as it is thick.
const WIDTH_OVER_SUBJECT: f64 = 3.0;
const WIDTH_OVER_THICKNESS: f64 = 20.0;

/// The triangles that rise above the ground, if the model has one that dwarfs them.
pub fn subject(model: &Model, placed: &Transform, proxy: &Proxy) -> Option<Vec<u32>> {
    let width = |size: DVec3| size.x.max(size.z);
    let (bottom, top) = (proxy.across([0.0; 3]).y, proxy.across([1.0; 3]).y);
    let height_at = |index: u32| {
        let [x, z] = [index % GRID, index / GRID].map(|it| (f64::from(it) + 0.5) / f64::from(GRID));
        let from = proxy.across([x, 2.0, z]);
        Some(from.y - proxy.cast(from, -DVec3::unit_y())?.distance)
    };
    let mut heights: Vec<_> = (0..GRID * GRID).filter_map(height_at).collect();
    if 3 * heights.len() < (GRID * GRID) as usize {
        return None;
    }
    heights.sort_unstable_by(f64::total_cmp);
    let (low, high) = (heights[heights.len() / 8], heights[heights.len() * 7 / 8]);
    // Above the bumps and the slope of the ground, and the rounding of the rays.
    let level = high + (high - low) + 0.02 * (top - high) + 1e-6 * width(proxy.size());
    if WIDTH_OVER_THICKNESS * (level - bottom) > width(proxy.size()) {
        return None;
    }
    let corners = |triangle: u32| model.corners(triangle).map(|corner| placed.point(corner));
    let rises = |triangle: &u32| corners(*triangle).iter().any(|corner| corner.y > level);
    let subject: Vec<_> = (0..model.triangles.len() as u32).filter(rises).collect();
    let [min, max] = bounds_of(subject.iter().flat_map(|&triangle| corners(triangle)));
    let is_dwarfed = WIDTH_OVER_SUBJECT * width(max - min) < width(proxy.size());
    (is_dwarfed && !subject.is_empty()).then_some(subject)
}
