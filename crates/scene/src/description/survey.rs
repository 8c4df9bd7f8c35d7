//! Questions about a scene that need no rendering.

use rayshoal_math::{DVec3, widen};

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
            (Some(material), _) => material.is_emissive(),
            (None, Shape::Mesh { model, materials, .. }) => {
                let kept = |index| materials.iter().all(|(replaced, _)| *replaced != index);
                let mut own = model.materials.iter().enumerate();
                materials.iter().any(|(_, material)| material.is_emissive())
                    || own.any(|(index, (_, material))| material.is_emissive() && kept(index))
            }
            (None, _) => false,
        }
    }
}

impl Model {
    /// The least and greatest corners of the box around all positions, with `origin` added.
    pub fn bounds(&self) -> [DVec3; 2] {
        bounds_of(self.positions.iter().copied().map(widen)).map(|corner| self.origin + corner)
    }
}

/// The least and greatest corners of the box around some points, or zeros if there are none.
pub fn bounds_of(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    points.fold([first; 2], |[min, max], p| [min.min_by_component(p), max.max_by_component(p)])
}
