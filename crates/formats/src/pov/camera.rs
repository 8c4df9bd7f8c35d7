//! POV-Ray's camera.

use rayshoal_math::DVec3;

use super::tokens::Tokens;
use crate::Error;
use rayshoal_scene::check::{self, At, Checked, require};
use rayshoal_scene::description::Camera;

/// The items of `camera { ... }`.
pub struct View {
    location: DVec3,
    direction: DVec3,
    up: DVec3,
    right: DVec3,
    sky: DVec3,
    look_at: Option<DVec3>,
    angle: Option<f64>,
}

impl Default for View {
    fn default() -> Self {
        Self {
            location: DVec3::zero(),
            direction: DVec3::unit_z(),
            up: DVec3::unit_y(),
            right: 1.33 * DVec3::unit_x(),
            sky: DVec3::unit_y(),
            look_at: None,
            angle: None,
        }
    }
}

impl View {
    pub fn read(tokens: &mut Tokens) -> Result<Self, Error> {
        let mut view = Self::default();
        while let Some(word) = tokens.item()? {
            match word {
                "perspective" => {}
                "location" => view.location = tokens.vector()?,
                "direction" => view.direction = tokens.vector()?,
                "up" => view.up = tokens.vector()?,
                "right" => view.right = tokens.vector()?,
                "sky" => view.sky = tokens.vector()?,
                "look_at" => view.look_at = Some(tokens.vector()?),
                "angle" => view.angle = Some(tokens.number()?),
                _ => {
                    let expected = "location, look_at, up, right, direction, sky, angle or `}`";
                    return Err(tokens.unexpected(word, expected));
                }
            }
        }
        Ok(view)
    }

    /// POV-Ray decides this from the vectors as written, before `look_at` turns them.
    pub fn is_left_handed(&self) -> bool {
        self.up.cross(self.direction).dot(self.right) > 0.0
    }

    /// The same camera, but for its handedness.
    pub fn camera(&self) -> Checked<Camera> {
        let Self { location, direction, up, right, sky, .. } = *self;
        check::direction(direction).at("direction")?;
        check::direction(up).at("up")?;
        check::direction(right).at("right")?;
        let distance = match self.angle {
            Some(angle) => {
                require(angle > 0.0 && angle < 180.0, "must be above 0 and below 180")
                    .at("angle")?;
                right.mag() / 2.0 / (angle / 2.0).to_radians().tan()
            }
            None => direction.mag(),
        };
        let is_square = |a: DVec3, b: DVec3| a.normalized().dot(b.normalized()).abs() < 1e-3;
        let upright =
            is_square(up, right) && is_square(up, direction) && is_square(right, direction);
        require(
            upright || self.look_at.is_some(),
            "without `look_at`, `up`, `right` and `direction` must be at right angles",
        )?;
        let look_at = self.look_at.unwrap_or(location + direction);
        let mut up_hint = if self.look_at.is_some() { sky } else { up };
        if (look_at - location).normalized().cross(up_hint).mag() < 1e-9 {
            // Looking along `sky`, POV-Ray keeps `right` as it was.
            up_hint = (look_at - location).normalized().cross(right);
        }
        let fov = 2.0 * (up.mag() / 2.0 / distance).atan().to_degrees();
        let mut camera = Camera::new(location, look_at, fov);
        (camera.up, camera.aspect) = (Some(up_hint), Some(right.mag() / up.mag()));
        camera.check().map(|()| camera)
    }
}
