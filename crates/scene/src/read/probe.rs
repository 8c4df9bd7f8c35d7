//! A stand-in for a model, to feel out its shape with rays.

use rayshoal_geometry::{Mesh, Preset, Ray, World};
use rayshoal_math::{DVec3, Transform};

use crate::description::Model;

/// Walls and furniture are among this many of a model's largest triangles, and a tree over so few
/// is soon built.
const LARGEST: usize = 1 << 17;

pub struct Probe {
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
    positions.map(|(position, _)| placed.point(position.map(f64::from)))
}

fn narrowed(vector: DVec3) -> [f32; 3] {
    vector.as_array().map(|part| part as f32)
}

impl Probe {
    /// `placed` takes the model's positions to the world.
    pub fn new(model: &Model, placed: &Transform) -> Self {
        let nothing = (DVec3::broadcast(f64::MAX), DVec3::broadcast(f64::MIN));
        let (min, max) = points(model, placed)
            .fold(nothing, |(min, max), p| (min.min_by_component(p), max.max_by_component(p)));
        let unit = (max - min).mag().max(f64::MIN_POSITIVE);

        let corners = |triangle: &[u32; 3]| {
            triangle.map(|vertex| DVec3::from(model.positions[vertex as usize].map(f64::from)))
        };
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).mag() as f32;
        let mut by_area: Vec<(f32, u32)> =
            model.triangles.iter().map(corners).map(area).zip(0..).collect();
        if by_area.len() > LARGEST {
            by_area.select_nth_unstable_by(LARGEST, |a, b| b.0.total_cmp(&a.0));
            by_area.truncate(LARGEST);
        }
        let kept = by_area.iter().flat_map(|&(_, index)| corners(&model.triangles[index as usize]));
        let positions: Vec<_> = kept.map(|it| narrowed((placed.point(it) - min) / unit)).collect();
        let triangles: Vec<_> =
            (0..by_area.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect();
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
        let ray =
            Ray::new(narrowed((from - self.min) / self.unit), narrowed(direction.normalized()));
        self.world.intersect(&ray).map(|hit| Hit {
            distance: f64::from(hit.distance) * self.unit,
            front: hit.front,
            normal: hit.normal.map(f64::from).into(),
        })
    }
}
