//! A scene around a bare model: a camera that frames it, and light unless it lights itself.

mod ground;
mod own_light;
mod room;
mod starter;

use std::path::Path;

use own_light::OwnLight;
use rayshoal_film::{FileError, ToneMap};
use rayshoal_math::{Color, DVec3, Transform};
use room::Room;
pub use starter::starter_scene;

use crate::assets::Assets;
use crate::error::Error;
use crate::mesh::MeshFormat;
use crate::needs::Needs;
use crate::options::Options;
use crate::proxy::{self, Proxy};
use rayshoal_scene::bounds_of;
use rayshoal_scene::description::{
    Camera, Description, Light, MAX_RADIANCE, Model, Object, Shape, Sky, SunLight,
};

/// The vertical field of view from outside a model, and from within one.
const OUTSIDE_FOV: f64 = 35.0;
const INSIDE_FOV: f64 = 60.0;

/// An object is seen from the front, a little to the right and above.
const THREE_QUARTERS: DVec3 = DVec3::new(0.55, 0.4, 1.0);
/// The share of the view that an object takes up.
const OBJECT_FILL: f64 = 0.88;

pub(crate) fn read(path: &Path, options: Options, assets: &Assets) -> Result<Description, Error> {
    let Options { up, size, crease, filter, .. } = options;
    let needs = Needs { normals: true, uvs: false, materials: true, crease, filter };
    let model = MeshFormat::of(path)?.read(path, needs, assets)?;
    let transform =
        up.turn().map_or(Transform::IDENTITY, |(axis, degrees)| Transform::rotate(axis, degrees));
    let scene = stage(&model, &Transform::translate(model.origin).then(transform), size)
        .with(Object::new(Shape::mesh(model), None).transformed(transform));
    scene
        .check()
        .map_err(|flaw| FileError::reading(path, format!("it cannot be framed: {flaw}")))?;
    Ok(scene)
}

/// All of the scene but the model itself.
fn stage(model: &Model, placed: &Transform, size: Option<[u32; 2]>) -> Description {
    let proxy = Proxy::new(model, placed);
    let subject = ground::subject(model, placed, &proxy);
    let own_light = OwnLight::measure(model, placed, &proxy, subject.as_deref());
    let mut scene = Description::default();
    scene.image.look.tonemap = ToneMap::Filmic;
    // The inside of a thick ground is no room.
    let room = subject.is_none().then(|| Room::find(&proxy, own_light.fills_a_room())).flatten();
    let open_side = room.as_ref().and_then(Room::open_side);
    let image = &mut scene.image;
    if let Some([width, height]) = size {
        image.width = width;
        image.height = height;
    } else if let Some(side) = open_side {
        image.width = (f64::from(image.height) * opening_aspect(&proxy, side)).round() as u32;
    }
    let aspect = f64::from(image.width) / f64::from(image.height);
    let from = |side, fill| match &subject {
        Some(triangles) => {
            let corners = triangles.iter().flat_map(|&triangle| model.corners(triangle));
            let points = corners.map(|corner| placed.point(corner));
            let [min, max] = bounds_of(points.clone());
            fit(points, (min + max) / 2.0, side, aspect, fill)
        }
        None => fit(proxy::points(model, placed), proxy.across([0.5; 3]), side, aspect, fill),
    };
    scene.camera = match (open_side, &room) {
        (Some(side), _) => from(side, 1.0),
        (None, Some(room)) => room.view_from_within(INSIDE_FOV),
        (None, None) => from(THREE_QUARTERS.normalized(), OBJECT_FILL),
    };
    if !own_light.suffices(room.is_some()) {
        light_studio(&mut scene, room.as_ref());
    }
    scene
}

/// The width over the height of a room's open `side`, within what makes a handy picture.
fn opening_aspect(proxy: &Proxy, side: DVec3) -> f64 {
    let width = side.cross(DVec3::unit_y()).dot(proxy.size()).abs();
    (width / proxy.size().y).clamp(0.75, 2.0)
}

/// Looks at `middle` from `side`, so near that the points take up the share `fill` of the view.
fn fit(
    points: impl Iterator<Item = DVec3>,
    middle: DVec3,
    side: DVec3,
    aspect: f64,
    fill: f64,
) -> Camera {
    let right = DVec3::unit_y().cross(side).normalized();
    let up = side.cross(right);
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
    let mut sun = SunLight::new(direction, 2.5);
    sun.degrees = 20.0;
    scene.lights.push(Light::Sun(sun));
    if let Some(room) = room {
        let intensity = (room.radius.powi(2) as f32).min(MAX_RADIANCE);
        scene.lights.push(Light::point(room.middle(), intensity));
    }
}
