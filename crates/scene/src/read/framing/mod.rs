//! A scene around a bare model: a camera that frames it, and light if it has none.

mod room;
mod starter;

use std::path::Path;

use rayshoal_film::{FileError, ToneMap};
use rayshoal_math::{Color, DVec3, Transform};
use room::Room;
pub use starter::starter_scene;

use super::obj::{self, Needs};
use super::probe::{self, Probe};
use super::{Assets, Error, Options};
use crate::description::{Camera, Description, Light, Model, Object, Shape, Sky, glows};

/// The vertical field of view from outside a model, and from within one.
const OUTSIDE_FOV: f64 = 35.0;
const INSIDE_FOV: f64 = 60.0;

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Up {
    /// Seldom met.
    X,
    /// As most exporters write.
    #[default]
    Y,
    /// As CAD programs and scanners write.
    Z,
}

impl Up {
    /// The axis and the degrees of the turn that takes this axis to +y.
    fn turn(self) -> Option<([f64; 3], f64)> {
        match self {
            Self::X => Some(([0.0, 0.0, 1.0], 90.0)),
            Self::Y => None,
            Self::Z => Some(([1.0, 0.0, 0.0], -90.0)),
        }
    }
}

pub(super) fn read(
    path: &Path,
    Options { up, size, .. }: Options,
    assets: &Assets,
) -> Result<Description, Error> {
    let model = obj::read(path, Needs { normals: true, uvs: false, materials: true }, assets)?;
    let transform =
        up.turn().map_or(Transform::IDENTITY, |(axis, degrees)| Transform::rotate(axis, degrees));
    let scene = stage(&model, &Transform::translate(model.origin).then(transform), size)
        .with(Object { shape: Shape::mesh(model), material: None, transform });
    scene
        .check()
        .map_err(|flaw| FileError::reading(path, format!("it cannot be framed: {flaw}")))?;
    Ok(scene)
}

/// All of the scene but the model itself.
fn stage(model: &Model, placed: &Transform, size: Option<[u32; 2]>) -> Description {
    let probe = Probe::new(model, placed);
    let lit = model.materials.iter().any(|(_, material)| glows(material));
    let mut scene = Description::default();
    scene.image.look.tonemap = ToneMap::Filmic;
    let room = Room::find(&probe, lit);
    let asked = size.map(|[width, height]| f64::from(width) / f64::from(height));
    match room.as_ref().map(|room| (room, room.open_side())) {
        Some((_, Some(side))) => {
            let size = probe.size();
            let aspect = (side.cross(DVec3::unit_y()).dot(size).abs() / size.y).clamp(0.75, 2.0);
            scene.image.width = (f64::from(scene.image.height) * aspect).round() as u32;
            scene.camera =
                fit(probe::points(model, placed), &probe, side, asked.unwrap_or(aspect), 1.0);
        }
        Some((room, None)) => scene.camera = room.view_from_within(INSIDE_FOV),
        None => {
            let aspect =
                asked.unwrap_or(f64::from(scene.image.width) / f64::from(scene.image.height));
            let three_quarters = DVec3::new(0.55, 0.4, 1.0).normalized();
            scene.camera = fit(probe::points(model, placed), &probe, three_quarters, aspect, 0.88);
        }
    }
    [scene.image.width, scene.image.height] =
        size.unwrap_or([scene.image.width, scene.image.height]);
    if !lit {
        light_studio(&mut scene, room.as_ref());
    }
    scene
}

/// Looks at the model's middle from `side`, so near that it takes up the share `fill` of the view.
fn fit(
    points: impl Iterator<Item = DVec3>,
    probe: &Probe,
    side: DVec3,
    aspect: f64,
    fill: f64,
) -> Camera {
    let right = DVec3::unit_y().cross(side).normalized();
    let (up, middle) = (side.cross(right), probe.across([0.5; 3]));
    let slope = fill * (OUTSIDE_FOV / 2.0).to_radians().tan();
    let distance_to_see = |offset: DVec3| {
        offset.dot(side) + (offset.dot(right).abs() / aspect).max(offset.dot(up).abs()) / slope
    };
    let distance = points.map(|point| distance_to_see(point - middle)).fold(0.0, f64::max);
    // A model that is one point has no size to go by.
    let distance = if distance > 0.0 { distance } else { 1.0 };
    Camera::new(middle + side * distance, middle, OUTSIDE_FOV)
}

/// A grey sky and a soft key light over the camera's left shoulder. Little of that may reach into
/// a room, so a room gets a lamp too.
fn light_studio(scene: &mut Description, room: Option<&Room>) {
    let view = (scene.camera.look_at - scene.camera.eye).normalized();
    let direction = 0.6 * view + 0.7 * view.cross(DVec3::unit_y()) - DVec3::unit_y();
    scene.sky = Sky::Gradient { horizon: Color::grey(0.1), zenith: Color::grey(0.9) };
    scene.lights.push(Light::Sun { direction, irradiance: Color::grey(2.5), degrees: 20.0 });
    if let Some(room) = room {
        let intensity = (room.radius.powi(2) as f32).min(crate::description::MAX_RADIANCE);
        scene.lights.push(Light::point(room.middle(), intensity));
    }
}
