//! The rules for shapes, models and transforms.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rayshoal_geometry::Mesh;
use rayshoal_math::{DVec3, Transform, narrow};

use super::{At, Checked, LENGTHS, MAX_COORDINATE, direction, material, point, require, within};
use crate::description::{Corners, Model, Object, Shape, bounds_of};

/// The least and greatest corners of a box.
type Bounds = [DVec3; 2];
/// The models that have passed, so that each is checked once however often it is used.
type Passed = HashMap<*const Model, Bounds>;

pub(super) fn objects(objects: &[Object], eye: DVec3) -> Checked {
    let mut passed = Passed::new();
    objects.iter().enumerate().try_for_each(|(index, it)| object(it, eye, &mut passed).at(index))
}

fn object(object: &Object, eye: DVec3, passed: &mut Passed) -> Checked {
    let bounds = shape(&object.shape, passed).at("shape")?;
    match (&object.material, &object.shape) {
        (Some(own), _) => material(own).at("material")?,
        (None, Shape::Mesh { model, .. }) => {
            require(!model.materials.is_empty(), "needs a `material`, as its model has none")?;
        }
        (None, _) => require(false, "needs a `material`; only a mesh may go without")?,
    }
    if object.transform != Transform::IDENTITY {
        transform(&object.transform).at("transform")?;
        let corner =
            |bits: usize| [bounds[bits & 1].x, bounds[bits >> 1 & 1].y, bounds[bits >> 2].z];
        let near = (0..8).all(|bits| point(object.transform.point(corner(bits))).is_ok());
        require(near, "takes the shape past the limit of 1e15").at("transform")?;
    }
    placed_shape(object, eye).at("shape")
}

/// What `f32` asks of a shape where it finally stands.
fn placed_shape(Object { shape, transform, .. }: &Object, eye: DVec3) -> Checked {
    match *shape {
        // Single triangles become one mesh, whose origin is the camera.
        Shape::Triangle { a, b, c } => {
            [("a", a), ("b", b), ("c", c)].into_iter().try_for_each(|(name, corner)| {
                let near = fits_a_mesh(narrow(transform.point(corner) - eye).into());
                require(near, "must be within 1e12 of the camera").at(name)
            })
        }
        // Rays are measured in its widths, unless it is a mere line and is never hit.
        Shape::Parallelogram { u, v, .. } => {
            let (u, v) = (transform.vector(u), transform.vector(v));
            let area = u.cross(v).mag();
            let is_line = area <= 1e-12 * u.mag() * v.mag();
            let width = area / u.mag().max(v.mag());
            require(is_line || width >= *LENGTHS.start(), "is narrower than the limit of 1e-15")
        }
        _ => Ok(()),
    }
}

fn fits_a_mesh(position: [f32; 3]) -> bool {
    position.iter().all(|coordinate| coordinate.abs() <= Mesh::MAX_COORDINATE)
}

pub fn transform(transform: &Transform) -> Checked {
    let axes = transform.linear.cols;
    axes.into_iter().chain([transform.translation]).try_for_each(point)?;
    let upright_volume: f64 = axes.iter().map(DVec3::mag).product();
    let solid = transform.linear.determinant().abs() > 1e-14 * upright_volume;
    let undone = |back: Transform| back.linear.cols.iter().all(|axis| axis.mag() <= MAX_COORDINATE);
    require(
        solid && transform.inverse().is_some_and(undone),
        "flattens the shape: no scale may be 0, or below 1e-15",
    )
}

fn shape(shape: &Shape, passed: &mut Passed) -> Checked<Bounds> {
    match *shape {
        Shape::Sphere { center, radius } => {
            point(center).at("center")?;
            within(radius, LENGTHS).at("radius")?;
            Ok([center - DVec3::broadcast(radius), center + DVec3::broadcast(radius)])
        }
        Shape::Plane { point: anchor, normal } => {
            point(anchor).at("point")?;
            direction(normal).at("normal")?;
            Ok([anchor; 2])
        }
        Shape::Box { min, max } => {
            point(min).at("min")?;
            point(max).at("max")?;
            require((max - min).component_min() >= 0.0, "must not be below `min` on any axis")
                .at("max")?;
            Ok([min, max])
        }
        Shape::Triangle { a, b, c } => {
            point(a).at("a").and(point(b).at("b")).and(point(c).at("c"))?;
            Ok(bounds_of([a, b, c]))
        }
        Shape::Parallelogram { corner, u, v } => {
            point(corner).at("corner").and(point(u).at("u")).and(point(v).at("v"))?;
            Ok(bounds_of([corner, corner + u, corner + v, corner + u + v]))
        }
        Shape::Mesh { model: ref mesh, ref materials, .. } => {
            for (index, replacement) in materials {
                require(*index < mesh.materials.len(), "the model has no material of this index")
                    .and_then(|()| material(replacement))
                    .at(*index)
                    .at("materials")?;
            }
            Ok(match passed.entry(Arc::as_ptr(mesh)) {
                Entry::Occupied(bounds) => *bounds.get(),
                Entry::Vacant(slot) => *slot.insert(model(mesh).at("file")?),
            })
        }
    }
}

fn model(model: &Model) -> Checked<Bounds> {
    let count = model.triangles.len();
    values_and_indices(&model.positions, model.triangles.iter()).at("positions")?;
    // A stray vertex does no harm if no triangle uses it.
    let mut used = model.triangles.iter().flatten().map(|&index| model.positions[index as usize]);
    let near = model.positions.iter().copied().all(fits_a_mesh) || used.all(fits_a_mesh);
    require(near, "must be within 1e12 of the model's origin").at("positions")?;
    corners(&model.normals, count).at("normals")?;
    corners(&model.uvs, count).at("uvs")?;
    let slots = &model.triangle_materials;
    let known = slots.iter().all(|&slot| (slot as usize) < model.materials.len());
    require(known && [0, count].contains(&slots.len()), "must name a material for each triangle")
        .at("triangle_materials")?;
    for (name, own) in &model.materials {
        material(own).at(name.as_str()).at("materials")?;
    }
    let bounds = model.bounds();
    bounds.into_iter().try_for_each(point).at("positions")?;
    Ok(bounds)
}

fn corners<const N: usize>(corners: &Corners<[f32; N]>, triangles: usize) -> Checked {
    let complete = [0, triangles].contains(&corners.indices.len());
    require(complete, "must have indices for each triangle, or for none")?;
    let given = corners.indices.iter().filter(|indices| **indices != Corners::<[f32; N]>::NONE);
    values_and_indices(&corners.values, given)
}

fn values_and_indices<'a, const N: usize>(
    values: &[[f32; N]],
    triangles: impl Iterator<Item = &'a [u32; 3]>,
) -> Checked {
    require(values.as_flattened().iter().all(|value| value.is_finite()), "must be finite")?;
    let in_range = triangles.flatten().all(|&index| (index as usize) < values.len());
    require(in_range, "a triangle's index is out of range")
}
