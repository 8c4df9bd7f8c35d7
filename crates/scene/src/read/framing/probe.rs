//! A rough stand-in for a model, to feel out its shape with a few thousand rays.

use rayshoal_math::{DVec3, Transform};

use crate::description::Model;

/// Walls, floors and furniture are among this many of a model's largest triangles.
const LARGEST: usize = 2048;
/// How many triangles stand for where a model's detail is.
const SPECKS: usize = 2048;

pub struct Probe {
    /// A corner and two edges.
    triangles: Vec<[DVec3; 3]>,
    /// Corners of triangles picked evenly by index, so they crowd where the modeller took care.
    pub specks: Vec<DVec3>,
    /// The box around all triangles.
    pub min: DVec3,
    pub max: DVec3,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f64,
    pub front: bool,
}

/// The vertices that triangles use, in the world.
pub fn points<'a>(model: &'a Model, placed: &'a Transform) -> impl Iterator<Item = DVec3> + 'a {
    let mut used = vec![false; model.positions.len()];
    model.triangles.as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
    let positions = model.positions.iter().zip(used).filter(|(_, used)| *used);
    positions.map(|(position, _)| placed.point(position.map(f64::from)))
}

impl Probe {
    /// `placed` takes the model's positions to the world.
    pub fn new(model: &Model, placed: &Transform) -> Self {
        let local = |vertex: u32| DVec3::from(model.positions[vertex as usize].map(f64::from));
        let edges = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(local);
            [a, b - a, c - a]
        };
        let area = |[_, u, v]: [DVec3; 3]| u.cross(v).mag() as f32;
        let mut by_area: Vec<(f32, u32)> =
            model.triangles.iter().map(edges).map(area).zip(0..).collect();
        if by_area.len() > LARGEST {
            by_area.select_nth_unstable_by(LARGEST, |a, b| b.0.total_cmp(&a.0));
        }
        let triangles = by_area.iter().take(LARGEST).map(|&(_, index)| {
            let [corner, u, v] = edges(&model.triangles[index as usize]);
            [placed.point(corner), placed.vector(u), placed.vector(v)]
        });
        let sampled = model.triangles.iter().step_by(model.triangles.len().div_ceil(SPECKS));
        let nothing = (DVec3::broadcast(f64::MAX), DVec3::broadcast(f64::MIN));
        let (min, max) = points(model, placed)
            .fold(nothing, |(min, max), p| (min.min_by_component(p), max.max_by_component(p)));
        let specks = sampled.map(|triangle| placed.point(local(triangle[0]))).collect();
        Self { triangles: triangles.collect(), specks, min, max }
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The point at these shares of the way across the box.
    pub fn across(&self, shares: impl Into<DVec3>) -> DVec3 {
        self.min + self.size() * shares.into()
    }

    /// The nearest hit, by Möller and Trumbore's test.
    pub fn cast(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        let hits = self.triangles.iter().filter_map(|&[corner, u, v]| {
            let (offset, across) = (from - corner, direction.cross(v));
            let (determinant, along) = (u.dot(across), offset.cross(u));
            let [a, b, distance] =
                [offset.dot(across), direction.dot(along), v.dot(along)].map(|it| it / determinant);
            let inside = a.min(b) >= -1e-9 && a + b <= 1.0 + 1e-9 && distance > 0.0;
            inside.then_some(Hit { distance, front: determinant > 0.0 })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
