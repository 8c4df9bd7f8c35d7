//! The text of a first scene file.

use std::path::Path;

use rayshoal_film::FileError;
use rayshoal_math::DVec3;

use crate::assets::{Assets, identity};
use crate::error::Error;
use crate::options::{Options, Up};
use rayshoal_scene::description::{Description, Light, PointLight, Sky, SunLight};

/// A commented scene to edit, which is to be saved at `scene`.
///
/// With a `model`, it is the scene that [`load`](crate::load()) makes of that file.
pub fn starter_scene(scene: &Path, model: Option<&Path>, up: Up) -> Result<String, Error> {
    let Some(model) = model else { return Ok(include_str!("starter.ron").into()) };
    let framed = super::read(model, Options { up, ..Options::default() }, &Assets::default())?;
    let folder = identity(&Path::new(".").join(scene).with_file_name(""));
    let file = pathdiff::diff_paths(identity(model), folder).unwrap_or_else(|| identity(model));
    let file = file.to_str().ok_or_else(|| FileError::reading(model, "its path is not Unicode"))?;
    Ok(around_model(&framed, &file.replace('\\', "/"), up))
}

fn around_model(scene: &Description, file: &str, up: Up) -> String {
    let Description { camera, image, .. } = scene;
    // Enough digits to place the camera to a thousandth of its distance.
    let digits = (3.0 - (camera.look_at - camera.eye).mag().log10()).ceil().max(0.0) as usize;
    let point = |p: DVec3| format!("({:.digits$}, {:.digits$}, {:.digits$})", p.x, p.y, p.z);
    let (eye, look_at, fov) = (point(camera.eye), point(camera.look_at), camera.fov);
    let (width, height, samples) = (image.width, image.height, image.samples);
    let sky = match scene.sky {
        Sky::Gradient { horizon, zenith } => {
            format!("Gradient(horizon: {}, zenith: {})", horizon.r, zenith.r)
        }
        _ => "Color(0, 0, 0)".into(),
    };
    let light = |light: &Light| match *light {
        Light::Point(PointLight { position, intensity, .. }) => {
            format!("        Point(position: {}, intensity: {}),\n", point(position), intensity.r)
        }
        Light::Sun(SunLight { direction: DVec3 { x, y, z }, irradiance, degrees, .. }) => format!(
            "        Sun(direction: ({x:.3}, {y:.3}, {z:.3}), irradiance: {}, degrees: {degrees}),\n",
            irradiance.r
        ),
        _ => unreachable!("framing adds no other light"),
    };
    let lights: String = scene.lights.iter().map(light).collect();
    let turn = up
        .turn()
        .map(|([x, y, z], degrees)| format!("Rotate(axis: ({x}, {y}, {z}), degrees: {degrees})"));
    let turn = turn.unwrap_or_default();
    format!(
        r#"// Space is right-handed with y up. Colours are linear RGB, and one number means grey.
Scene(
    // `fov` is vertical, in degrees. Add `aperture` for depth of field.
    camera: (eye: {eye}, look_at: {look_at}, fov: {fov}),
    // Four times the samples halve the noise. `exposure` is in stops.
    image: (width: {width}, height: {height}, samples: {samples}, exposure: 0, tonemap: Filmic),
    // Or an environment map (HDRI): Map(file: "sky.exr")
    sky: {sky},
    // A `Sun` shines along its direction, and its `degrees` soften the shadows.
    lights: [
{lights}    ],
    materials: {{
        "clay": Diffuse(albedo: 0.6),
    }},
    objects: [
        (
            // To replace one MTL material, add to the mesh: materials: {{ "its name": "clay" }}
            shape: Mesh(file: {file:?}),
            // To replace them all:
            // material: "clay",
            transform: [{turn}],
        ),
    ],
)
"#
    )
}
