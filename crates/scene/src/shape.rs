//! The shapes of a scene: their rules, their geometry, and the area lights that they make.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rayshoal_geometry as geometry;
use rayshoal_materials::Material;
use rayshoal_math::{DMat3, DVec3, Transform, narrow};

use crate::check::{At, Checked, LENGTHS, direction, material, point, require, within};
use crate::model::{Model, bounds_of, fits_a_mesh};

/// A surface with a front and a back.
#[derive(Clone, Debug, strum::EnumCount)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the names in each shape's definition")]
pub enum Shape {
    /// Its front is outside.
    Sphere { center: DVec3, radius: f64 },
    /// Infinite. Its front is on the side of `normal`.
    Plane { point: DVec3, normal: DVec3 },
    /// Along the axes. Its front is outside.
    Box { min: DVec3, max: DVec3 },
    /// From its front, the corners run anticlockwise.
    Triangle { a: DVec3, b: DVec3, c: DVec3 },
    /// Its front is on the side of `u x v`.
    Parallelogram { corner: DVec3, u: DVec3, v: DVec3 },
    /// A copy of a model.
    Mesh(MeshInstance),
}

/// A copy of a model. Those that share one `Arc` share one BVH.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshInstance {
    /// The triangles.
    pub model: Arc<Model>,
    /// Whether it is shaded with the model's normals.
    pub smooth: bool,
    /// Replacements for the model's own materials, by their indices.
    pub materials: Vec<(usize, Arc<Material>)>,
}

impl MeshInstance {
    /// With the model's normals and materials.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        Self { model: model.into(), smooth: true, materials: Vec::new() }
    }
}

/// What rays are traced against.
pub(crate) enum Form<'a> {
    Analytic(geometry::Shape),
    /// All of a scene's single triangles become one mesh.
    Triangle,
    Mesh(&'a MeshInstance),
}

/// A surface that light samples can aim at. A flat one is a corner and two sides.
#[derive(Clone, Copy)]
pub(crate) enum Emitter {
    Triangle([DVec3; 3]),
    /// The back of a closed box's face is hidden by the other faces.
    Parallelogram {
        frame: [DVec3; 3],
        has_hidden_back: bool,
    },
    Sphere {
        center: DVec3,
        radius: f64,
    },
}

/// The bounds of the models that have passed, by address, so that each is checked once.
pub(crate) type CheckedModels = HashMap<usize, [DVec3; 2]>;

impl Shape {
    /// A [`Shape::Sphere`].
    pub fn sphere(center: impl Into<DVec3>, radius: f64) -> Self {
        Self::Sphere { center: center.into(), radius }
    }

    /// A [`Shape::Plane`].
    pub fn plane(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self::Plane { point: point.into(), normal: normal.into() }
    }

    /// A [`Shape::Box`] between any two opposite corners.
    pub fn cuboid(a: impl Into<DVec3>, b: impl Into<DVec3>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self::Box { min: a.min_by_component(b), max: a.max_by_component(b) }
    }

    /// A [`Shape::Triangle`].
    pub fn triangle<P: Into<DVec3>>(a: P, b: P, c: P) -> Self {
        Self::Triangle { a: a.into(), b: b.into(), c: c.into() }
    }

    /// A [`Shape::Parallelogram`].
    pub fn parallelogram<P: Into<DVec3>>(corner: P, u: P, v: P) -> Self {
        Self::Parallelogram { corner: corner.into(), u: u.into(), v: v.into() }
    }

    /// A [`Shape::Mesh`] that is shaded with its model's normals.
    pub fn mesh(model: impl Into<Arc<Model>>) -> Self {
        Self::Mesh(MeshInstance::new(model))
    }

    /// How many triangles it is made of. An analytic shape has none.
    pub fn triangle_count(&self) -> usize {
        match self.form(false, &Transform::IDENTITY) {
            Form::Analytic(_) => 0,
            Form::Triangle => 1,
            Form::Mesh(mesh) => mesh.model.triangles.len(),
        }
    }

    /// Gives its bounds, if it can be rendered.
    pub(crate) fn check(&self, models: &mut CheckedModels) -> Checked<[DVec3; 2]> {
        match *self {
            Self::Sphere { center, radius } => {
                point(center).at("center")?;
                within(radius, LENGTHS).at("radius")?;
                Ok([center - DVec3::broadcast(radius), center + DVec3::broadcast(radius)])
            }
            Self::Plane { point: anchor, normal } => {
                point(anchor).at("point")?;
                direction(normal).at("normal")?;
                Ok([anchor; 2])
            }
            Self::Box { min, max } => {
                point(min).at("min")?;
                point(max).at("max")?;
                require((max - min).component_min() >= 0.0, "must not be below `min` on any axis")
                    .at("max")?;
                Ok([min, max])
            }
            Self::Triangle { a, b, c } => {
                point(a).at("a").and(point(b).at("b")).and(point(c).at("c"))?;
                Ok(bounds_of([a, b, c]))
            }
            Self::Parallelogram { corner, u, v } => {
                point(corner).at("corner").and(point(u).at("u")).and(point(v).at("v"))?;
                Ok(bounds_of([corner, corner + u, corner + v, corner + u + v]))
            }
            Self::Mesh(MeshInstance { ref model, smooth: _, ref materials }) => {
                for (index, replacement) in materials {
                    require(
                        *index < model.materials.len(),
                        "the model has no material of this index",
                    )
                    .and_then(|()| material(replacement))
                    .at(*index)
                    .at("materials")?;
                }
                Ok(match models.entry(Arc::as_ptr(model).addr()) {
                    Entry::Occupied(bounds) => *bounds.get(),
                    Entry::Vacant(slot) => *slot.insert(model.check().at("file")?),
                })
            }
        }
    }

    /// What `f32` asks of it where it finally stands.
    pub(crate) fn check_placed(&self, transform: &Transform, eye: DVec3) -> Checked {
        match *self {
            // Single triangles become one mesh, whose origin is the camera.
            Self::Triangle { a, b, c } => {
                [("a", a), ("b", b), ("c", c)].into_iter().try_for_each(|(name, corner)| {
                    let near = fits_a_mesh(narrow(transform.point(corner) - eye).into());
                    require(near, "must be within 1e12 of the camera").at(name)
                })
            }
            // Rays are measured in its widths, unless it is a mere line and is never hit.
            Self::Parallelogram { u, v, .. } => {
                let (u, v) = (transform.vector(u), transform.vector(v));
                let area = u.cross(v).mag();
                let is_line = area <= 1e-12 * u.mag() * v.mag();
                let width = area / u.mag().max(v.mag());
                require(is_line || width >= *LENGTHS.start(), "is narrower than the limit of 1e-15")
            }
            Self::Sphere { .. } | Self::Plane { .. } | Self::Box { .. } | Self::Mesh(_) => Ok(()),
        }
    }

    /// Its geometry, for a material that `refracts` or not, and a `transform` into render space.
    pub(crate) fn form(&self, refracts: bool, transform: &Transform) -> Form<'_> {
        Form::Analytic(match *self {
            Self::Sphere { center, radius } => {
                geometry::Shape::Sphere { center: center.into(), radius }
            }
            Self::Plane { point, normal } => {
                geometry::Shape::Plane { point: point.into(), normal: normal.into() }
            }
            Self::Box { min, max } => {
                let [min, max] =
                    if refracts { overlapping(min, max, transform) } else { [min, max] };
                geometry::Shape::Box { min: min.into(), max: max.into() }
            }
            Self::Parallelogram { corner, u, v } => {
                geometry::Shape::Parallelogram { corner: corner.into(), u: u.into(), v: v.into() }
            }
            Self::Triangle { .. } => return Form::Triangle,
            Self::Mesh(ref mesh) => return Form::Mesh(mesh),
        })
    }

    /// The area lights of an emissive analytic shape, in the order of its faces. A shape with none
    /// still emits, but only BSDF samples find it.
    pub(crate) fn emitters(&self, has_cutouts: bool) -> Vec<Emitter> {
        match *self {
            // Through cut-outs, a ray can reach the far side, which a cone never samples.
            Self::Sphere { .. } if has_cutouts => Vec::new(),
            Self::Sphere { center, radius } => vec![Emitter::Sphere { center, radius }],
            Self::Box { min, max } => geometry::Shape::box_faces(min.into(), max.into())
                .map(|frame| Emitter::Parallelogram { frame, has_hidden_back: !has_cutouts })
                .into(),
            Self::Parallelogram { corner, u, v } => {
                vec![Emitter::Parallelogram { frame: [corner, u, v], has_hidden_back: false }]
            }
            Self::Plane { .. } | Self::Triangle { .. } | Self::Mesh(_) => Vec::new(),
        }
    }
}

/// The corners of a refracting box, grown by a little more than rounding can move each face.
///
/// A ray that crosses two surfaces in one place meets only one of them. It would fall through the
/// floor under a glass box, or lose track of which glass it is in. Overlaps have no such trouble.
fn overlapping(min: DVec3, max: DVec3, transform: &Transform) -> [DVec3; 2] {
    let (mut corners, faces) = ([min, max], geometry::Shape::box_faces(min.into(), max.into()));
    for (face, [corner, u, v]) in faces.into_iter().enumerate() {
        let (axis, side) = (face / 2, face % 2);
        let [u, v] = [u, v].map(|edge| transform.vector(edge) / 2.0);
        let reach = (transform.point(corner) + u + v).abs() + u.abs() + v.abs();
        let across = transform.normal(DMat3::identity().cols[axis]).abs().dot(reach);
        // A face that is level with the camera has no reach, and must overlap too.
        let margin = f64::from(16.0 * f32::EPSILON) * across.max(1e-4 * (max - min)[axis]);
        corners[side][axis] += [-margin, margin][side];
    }
    corners
}
