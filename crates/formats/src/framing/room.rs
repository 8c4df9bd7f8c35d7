//! Telling a room from an object, and finding where to stand in it.

use std::f64::consts::{PI, TAU};

use rayon::prelude::*;
use rayshoal_math::DVec3;

use crate::proxy::Proxy;
use rayshoal_scene::description::Camera;

/// Rays that feel out the space around a point.
const RAYS: usize = 256;
/// With more of them meeting nothing, the point is out of doors.
const MAX_ESCAPES: usize = RAYS * 3 / 10;
/// Compass directions that a camera may face.
const HEADINGS: u32 = 24;

/// A place with walls on most sides, and much space between them.
pub struct Room<'a> {
    proxy: &'a Proxy,
    /// The point from which the most space is in sight.
    heart: DVec3,
    /// The radius of a ball of that much space.
    pub radius: f64,
}

impl<'a> Room<'a> {
    /// Inside a solid object rays meet only the backs of faces, which is how it differs from a
    /// room, unless it is `lit` from within.
    pub fn find(proxy: &'a Proxy, lit: bool) -> Option<Self> {
        // The middles of a grid of 5 by 3 by 5 cells.
        let at = |index: usize, of: usize| ((index % of) as f64 + 0.5) / of as f64;
        let places =
            (0..75).into_par_iter().map(|i| proxy.across([at(i, 5), at(i / 25, 3), at(i / 5, 5)]));
        let spaces: Vec<_> =
            places.filter_map(|it| Some((it, space_around(proxy, it, lit)?))).collect();
        let (heart, space) = spaces.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let size = proxy.size();
        let roomy = 6.0 * space > size.x * size.y * size.z;
        roomy.then(|| Self { proxy, heart, radius: (0.75 * space / PI).cbrt() })
    }

    /// The outward axis of a side that has no wall. The front is tried first.
    pub fn open_side(&self) -> Option<DVec3> {
        let (x, z) = (DVec3::unit_x(), DVec3::unit_z());
        [z, x, -x, -z].into_iter().find(|&side| {
            let across = side.cross(DVec3::unit_y());
            // Rays to a grid of 5 by 5 points on that side.
            let escapes = (0..25).filter(|index| {
                let [a, b] = [index % 5, index / 5].map(|step| 0.2 * f64::from(step - 2));
                let shares = DVec3::broadcast(0.5) + side / 2.0 + across * a + DVec3::unit_y() * b;
                self.proxy.cast(self.heart, self.proxy.across(shares) - self.heart).is_none()
            });
            escapes.count() >= 15
        })
    }

    /// A place for a lamp, well clear of the walls: from the heart, half way across each axis.
    pub fn middle(&self) -> DVec3 {
        [DVec3::unit_x(), DVec3::unit_z(), DVec3::unit_y()]
            .into_iter()
            .fold(self.heart, |at, axis| {
                at + axis * (self.reach(at, axis) - self.reach(at, -axis)) / 2.0
            })
    }

    fn reach(&self, from: DVec3, way: DVec3) -> f64 {
        self.proxy.cast(from, way).map_or(self.radius, |hit| hit.distance)
    }

    /// The best level view from near a wall, at about eye height.
    pub fn view_from_within(&self, fov: f64) -> Camera {
        let heading = |step: u32| {
            let (sin, cos) = (TAU * f64::from(step) / f64::from(HEADINGS)).sin_cos();
            DVec3::new(-sin, 0.0, -cos)
        };
        let up = DVec3::unit_y();
        let (below, above) = (self.reach(self.heart, -up), self.reach(self.heart, up));
        let middle = self.heart + up * ((0.5 * (below + above)).min(0.45 * self.radius) - below);
        // From each heading's wall: straight back across the room, and a step to either side.
        let view = |index: u32| {
            let back = -heading(index / 3);
            let eye = middle + back * 0.85 * self.reach(middle, back);
            let way = heading(index / 3 + HEADINGS - 1 + index % 3);
            (interest(self.proxy, eye, way, fov), Camera::new(eye, eye + way * self.radius, fov))
        };
        let views = (0..3 * HEADINGS).into_par_iter().map(view);
        views.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }
}

/// How much there is to see: the edges in a small picture, times its typical depth.
fn interest(proxy: &Proxy, eye: DVec3, way: DVec3, fov: f64) -> f64 {
    const COLUMNS: i32 = 32;
    const ROWS: i32 = 24;
    let pitch = 2.0 * (fov / 2.0).to_radians().tan() / f64::from(ROWS);
    let (up, right) = (DVec3::unit_y() * pitch, way.cross(DVec3::unit_y()) * pitch);
    let (mut edges, mut depths) = (1.0, Vec::new());
    for row in -ROWS / 2..=ROWS / 2 {
        let mut last = None::<DVec3>;
        for column in -COLUMNS / 2..=COLUMNS / 2 {
            let Some(hit) = proxy.cast(eye, way + up * f64::from(row) + right * f64::from(column))
            else {
                continue;
            };
            edges += f64::from(last.is_some_and(|last| last.dot(hit.normal).abs() < 0.95));
            last = Some(hit.normal);
            depths.push(hit.distance);
        }
    }
    // The nearer quarter counts, so that a pillar in front of the lens spoils a view.
    depths.sort_unstable_by(f64::total_cmp);
    edges * depths.get(depths.len() / 4).unwrap_or(&0.0)
}

/// The volume in sight of `place`, if it seems to be in a room.
fn space_around(proxy: &Proxy, place: DVec3, lit: bool) -> Option<f64> {
    let mut hits = Vec::new();
    for index in 0..RAYS {
        // A Fibonacci spiral spreads the rays evenly.
        let y = 1.0 - (2 * index + 1) as f64 / RAYS as f64;
        let (sin, cos) = (index as f64 * PI * (3.0 - 5_f64.sqrt())).sin_cos();
        let radius = (1.0 - y * y).sqrt();
        hits.extend(proxy.cast(place, DVec3::new(radius * cos, y, radius * sin)));
        let escaped = index + 1 - hits.len();
        if escaped > MAX_ESCAPES {
            return None;
        }
    }
    let fronts = hits.iter().filter(|hit| hit.front).count();
    let cubes: f64 = hits.iter().map(|hit| hit.distance.powi(3)).sum();
    let open = hits.len() < RAYS;
    let is_room = 4 * fronts >= hits.len() || (lit && (open || fronts > 0));
    is_room.then_some(4.0 / 3.0 * PI * cubes / RAYS as f64)
}
