//! Questions about a scene that need no rendering.

use rayshoal_materials::{Material, Paint};
use rayshoal_math::DVec3;

use super::{Description, Integrator, Light, Model, Object, Shape, Sky};

impl Description {
    /// Whether it is path traced with no light, and so renders black.
    pub fn is_dark(&self) -> bool {
        matches!(self.integrator, Integrator::Path(_)) && !self.has_light()
    }

    /// Whether anything gives light: the sky, a light or a glowing object.
    pub fn has_light(&self) -> bool {
        let sky = match &self.sky {
            Sky::Color(color) => color.max_channel(),
            Sky::Gradient { horizon, zenith } => (*horizon + *zenith).max_channel(),
            Sky::Map { scale, .. } => *scale,
        };
        let shines = |light: &Light| {
            let (Light::Point { intensity: power, .. } | Light::Sun { irradiance: power, .. }) =
                light;
            power.max_channel() > 0.0
        };
        sky > 0.0 || self.lights.iter().any(shines) || self.objects.iter().any(Object::glows)
    }
}

impl Object {
    fn glows(&self) -> bool {
        match (&self.material, &self.shape) {
            (Some(material), _) => glows(material),
            (None, Shape::Mesh { model, materials, .. }) => {
                let kept = |index| materials.iter().all(|(replaced, _)| *replaced != index);
                let mut own = model.materials.iter().enumerate();
                materials.iter().any(|(_, material)| glows(material))
                    || own.any(|(index, (_, material))| glows(material) && kept(index))
            }
            (None, _) => false,
        }
    }
}

impl Model {
    /// The least and greatest corners of the box around all positions, with `origin` added.
    pub fn bounds(&self) -> [DVec3; 2] {
        let mut corners = [self.positions.first().copied().unwrap_or_default(); 2];
        for position in &self.positions {
            for (axis, &coordinate) in position.iter().enumerate() {
                corners[0][axis] = corners[0][axis].min(coordinate);
                corners[1][axis] = corners[1][axis].max(coordinate);
            }
        }
        corners.map(|corner| self.origin + DVec3::from(corner.map(f64::from)))
    }
}

/// Whether a material gives off light.
pub(crate) fn glows(material: &Material) -> bool {
    let Some((emission, _)) = material.emission() else { return false };
    let brightest = match emission {
        Paint::Solid(color) => *color,
        Paint::Checker { colors: [a, b], .. } => *a + *b,
        Paint::Texture(texture) => texture.factor,
    };
    brightest.max_channel() > 0.0
}
