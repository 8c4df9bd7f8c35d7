use std::f32::consts::{PI, TAU};
use std::path::Path;

use rayshoal_geometry::{Aabb, Mesh, Preset, Shape, Transform};
use rayshoal_math::{Random, Vec3, narrow, widen};

/// A mesh, as a caller would hold it.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<[u32; 3]>,
}

impl Triangles {
    /// A closed, bumpy ball of about `count` triangles, like a scanned object.
    pub fn blob(count: usize) -> Self {
        let rings = ((count as f32 / 4.0).sqrt().round() as u32).max(2);
        let mut blob = Self::default();
        for (ring, step) in
            (0..=rings).flat_map(|ring| (0..2 * rings).map(move |step| (ring, step)))
        {
            let (theta, phi) =
                (ring as f32 / rings as f32 * PI, step as f32 / (2 * rings) as f32 * TAU);
            let width = if ring == rings { 0.0 } else { theta.sin() };
            let d = Vec3::new(width * phi.cos(), theta.cos(), width * phi.sin());
            let bumps = |size: f32| {
                (size * d.x).sin() * (size * d.y + 1.0).sin() * (size * d.z + 2.0).sin() / size
            };
            blob.positions.push((d * (1.0 + 1.5 * bumps(5.0) + bumps(23.0))).into());
            if ring < rings {
                let [a, b] = [step, (step + 1) % (2 * rings)].map(|step| ring * 2 * rings + step);
                blob.indices.extend([[a, b, a + 2 * rings], [b, b + 2 * rings, a + 2 * rings]]);
            }
        }
        blob
    }

    /// A hall of about `count` triangles, with thin pillars and slanting rods that cross it.
    pub fn hall(count: usize) -> Self {
        let (mut hall, mut random) = (Self::default(), Random::new(1));
        hall.add_box([-10.0, 0.0, -5.0], [10.0, 6.0, 5.0], Transform::IDENTITY);
        hall.indices.iter_mut().for_each(|triangle| triangle.reverse());
        let (rods, width) = (count / 24, 2.0 / (count as f64).sqrt() / 10.0);
        for rod in 0..rods {
            let place = Transform::translate(widen(random.in_cube() * Vec3::new(9.0, 0.0, 4.5)));
            let lean = Transform::rotate(
                widen(random.direction()),
                if rod % 16 == 0 { 40.0 } else { 0.0 },
            );
            hall.add_box(
                [-width, 0.0, -width],
                [width, random.between(0.5, 5.0).into(), width],
                lean.then(place),
            );
        }
        for _ in 0..8 {
            let place = Transform::translate(widen(
                random.in_cube() * Vec3::new(8.0, 0.0, 4.0) + Vec3::unit_y(),
            ));
            hall.append(&Self::blob(count / 16), Transform::scale([0.6; 3]).then(place));
        }
        hall
    }

    /// Every face of an OBJ file.
    pub fn read(path: &Path) -> Result<Self, String> {
        let options = tobj::LoadOptions {
            triangulate: true,
            ignore_lines: true,
            ignore_points: true,
            ..Default::default()
        };
        let (models, _) = tobj::load_obj(path, &options)
            .map_err(|cause| format!("{}: {cause}", path.display()))?;
        let mut all = Self::default();
        for tobj::Model { mesh, .. } in models {
            let positions =
                mesh.positions.as_chunks::<3>().0.iter().map(|p| p.map(|c| c as f32)).collect();
            all.append(
                &Self { positions, indices: mesh.indices.as_chunks().0.to_vec() },
                Transform::IDENTITY,
            );
        }
        Ok(all)
    }

    /// `side` by `side` by `side` copies, as one mesh.
    pub fn stacked(&self, side: usize) -> Self {
        let (size, mut all) =
            (widen(Aabb::around(self.positions.iter().copied()).size()), Self::default());
        for copy in 0..side.pow(3) {
            let cell = [copy % side, copy / side % side, copy / side / side].map(|i| i as f64);
            all.append(self, Transform::translate(size * rayshoal_math::DVec3::from(cell) * 1.1));
        }
        all
    }

    pub fn append(&mut self, other: &Self, transform: Transform) {
        let first = self.positions.len() as u32;
        self.positions.extend(
            other.positions.iter().map(|&p| <[f32; 3]>::from(narrow(transform.point(widen(p))))),
        );
        self.indices.extend(other.indices.iter().map(|triangle| triangle.map(|i| first + i)));
    }

    pub fn add_box(&mut self, min: [f64; 3], max: [f64; 3], transform: Transform) {
        for [corner, u, v] in Shape::box_faces(min, max) {
            let positions =
                [corner, corner + u, corner + u + v, corner + v].map(|p| narrow(p).into()).to_vec();
            self.append(&Self { positions, indices: vec![[0, 1, 2], [0, 2, 3]] }, transform);
        }
    }

    pub fn corners(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.indices.iter().map(|triangle| triangle.map(|i| self.positions[i as usize]))
    }

    pub fn build(&self, preset: Preset) -> Mesh {
        Mesh::with_preset(&self.positions, &self.indices, preset).expect("the mesh is sound")
    }
}
