//! Telling a room from an object, and finding where to stand in it.

use std::f64::consts::{PI, TAU};

use rayon::prelude::*;
use rayshoal_math::DVec3;

use super::probe::Probe;
use crate::description::Camera;

const RAYS: usize = 48;

/// A place with walls on most sides, and much space between them.
pub struct Room<'a> {
    probe: &'a Probe,
    /// The point from which the most space is in sight.
    pub heart: DVec3,
    /// The radius of a ball of that much space.
    pub radius: f64,
}

impl<'a> Room<'a> {
    /// Inside a solid object rays meet only the backs of faces, which is how it differs from a
    /// room, unless it is `lit` from within.
    pub fn find(probe: &'a Probe, lit: bool) -> Option<Self> {
        let at = |index: usize, of: usize| ((index % of) as f64 + 0.5) / of as f64;
        let places =
            (0..75).into_par_iter().map(|i| probe.across([at(i, 5), at(i / 25, 3), at(i / 5, 5)]));
        let spaces: Vec<_> =
            places.filter_map(|it| Some((it, space_around(probe, it, lit)?))).collect();
        let (heart, space) = spaces.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let size = probe.size();
        let roomy = space > 0.1 * size.x * size.y * size.z;
        roomy.then(|| Self { probe, heart, radius: (0.75 * space / PI).cbrt() })
    }

    /// The outward axis of a side that has no wall. The front is tried first.
    pub fn open_side(&self) -> Option<DVec3> {
        let (x, z) = (DVec3::unit_x(), DVec3::unit_z());
        [z, x, -x, -z].into_iter().find(|&side| {
            let across = side.cross(DVec3::unit_y());
            let escapes = (0..25).filter(|index| {
                let [a, b] = [index % 5, index / 5].map(|step| 0.2 * f64::from(step - 2));
                let shares = DVec3::broadcast(0.5) + side / 2.0 + across * a + DVec3::unit_y() * b;
                self.probe.cast(self.heart, self.probe.across(shares) - self.heart).is_none()
            });
            escapes.count() >= 15
        })
    }

    /// Stands near a wall at about eye height, and looks level at as much detail as it can.
    pub fn view_from_within(&self, fov: f64) -> Camera {
        let reach = |from, way| self.probe.cast(from, way).map_or(self.radius, |hit| hit.distance);
        let up = DVec3::unit_y();
        let (below, above) = (reach(self.heart, -up), reach(self.heart, up));
        let height = (0.5 * (below + above)).min(0.6 * self.radius);
        let middle = self.heart + up * (height - below);
        let views: Vec<_> = (0..16)
            .into_par_iter()
            .map(|step| {
                let (sin, cos) = (TAU * f64::from(step) / 16.0).sin_cos();
                let way = DVec3::new(-sin, 0.0, -cos);
                let eye = middle - way * 0.85 * reach(middle, -way);
                let depth = reach(eye, way);
                let in_sight = |speck: &&DVec3| {
                    let towards = **speck - eye;
                    towards.normalized().dot(way) > 0.8
                        && self.probe.cast(eye, towards).is_none_or(|hit| hit.distance > 0.95)
                };
                let detail = self.probe.specks.iter().step_by(8).filter(in_sight).count();
                (depth * (1 + detail) as f64, Camera::new(eye, eye + way * depth, fov))
            })
            .collect();
        views
            .into_iter()
            .reduce(|best, view| if view.0 > best.0 { view } else { best })
            .unwrap_or_default()
            .1
    }
}

/// The volume in sight of `place`, if it seems to be in a room.
fn space_around(probe: &Probe, place: DVec3, lit: bool) -> Option<f64> {
    let mut hits = Vec::new();
    for index in 0..RAYS {
        // A Fibonacci spiral spreads the rays evenly.
        let y = 1.0 - (2 * index + 1) as f64 / RAYS as f64;
        let (sin, cos) = (index as f64 * PI * (3.0 - 5_f64.sqrt())).sin_cos();
        let radius = (1.0 - y * y).sqrt();
        hits.extend(probe.cast(place, DVec3::new(radius * cos, y, radius * sin)));
        if index + 1 - hits.len() > RAYS * 3 / 10 {
            return None;
        }
    }
    let fronts = hits.iter().filter(|hit| hit.front).count();
    let cubes: f64 = hits.iter().map(|hit| hit.distance.powi(3)).sum();
    let open = hits.len() < RAYS;
    (4 * fronts >= hits.len() || (lit && (open || fronts > 0)))
        .then_some(4.0 / 3.0 * PI * cubes / RAYS as f64)
}
