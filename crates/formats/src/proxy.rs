//! A stand-in for a model, to feel out its shape with rays.

use rayshoal_geometry::{Mesh, Preset, Ray, World};
use rayshoal_math::{DVec3, Transform, narrow, widen};

use rayshoal_scene::bounds_of;
use rayshoal_scene::description::Model;

/// Walls and furniture are among this many of a model's largest triangles, and a tree over so few
/// is soon built.
const LARGEST: usize = 1 << 17;

pub struct Proxy {
    /// Measured from `min` in lengths of `unit`, so that any model suits `f32`.
    world: World,
    unit: f64,
    /// The box around all triangles.
    min: DVec3,
    max: DVec3,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f64,
    pub front: bool,
    pub normal: DVec3,
}

/// The vertices that triangles use, in the world.
pub fn points<'a>(model: &'a Model, placed: &'a Transform) -> impl Iterator<Item = DVec3> + 'a {
    let mut used = vec![false; model.positions.len()];
    model.triangles.as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
    let positions = model.positions.iter().zip(used).filter(|(_, used)| *used);
    positions.map(|(position, _)| placed.point(widen(*position)))
}

fn largest_triangles(model: &Model) -> impl Iterator<Item = u32> {
    let with_area = |triangle| {
        let [a, b, c] = model.corners(triangle);
        ((b - a).cross(c - a).mag() as f32, triangle)
    };
    let mut by_area: Vec<_> = (0..model.triangles.len() as u32).map(with_area).collect();
    if by_area.len() > LARGEST {
        by_area.select_nth_unstable_by(LARGEST, |a, b| b.0.total_cmp(&a.0));
        by_area.truncate(LARGEST);
    }
    by_area.into_iter().map(|(_, triangle)| triangle)
}

impl Proxy {
    /// `placed` takes the model's positions to the world.
    pub fn new(model: &Model, placed: &Transform) -> Self {
        let [min, max] = bounds_of(points(model, placed));
        let unit = (max - min).mag().max(f64::MIN_POSITIVE);
        let corners = largest_triangles(model).flat_map(|triangle| model.corners(triangle));
        let positions: Vec<[f32; 3]> =
            corners.map(|corner| narrow((placed.point(corner) - min) / unit).into()).collect();
        let firsts = (0..positions.len() as u32).step_by(3);
        let triangles: Vec<_> = firsts.map(|first| [first, first + 1, first + 2]).collect();
        let mesh = Mesh::with_preset(&positions, &triangles, Preset::QuickToBuild);
        Self { world: mesh.expect("the corners lie in the unit cube").into(), unit, min, max }
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The point at these shares of the way across the box.
    pub fn across(&self, shares: impl Into<DVec3>) -> DVec3 {
        self.min + self.size() * shares.into()
    }

    pub fn cast(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        let origin = narrow((from - self.min) / self.unit);
        let ray = Ray::new(origin, narrow(direction.normalized()));
        self.world.intersect(&ray).map(|hit| Hit {
            distance: f64::from(hit.distance) * self.unit,
            front: hit.front,
            normal: widen(hit.normal),
        })
    }
}
