//! Telling a model that lights itself from one that only has a few emissive details.

use std::f64::consts::TAU;

use rayshoal_materials::Texture;
use rayshoal_math::{DVec3, Transform};
use rayshoal_scene::description::Model;

use crate::proxy::Proxy;

/// Points on the lamps, from each of which a ray leaves either side.
const SAMPLES: u32 = 4096;
/// The mean radiance that a white room, or a white object, must get straight from its lamps. A room
/// needs less, as it keeps the light that bounces.
const DIMMEST_ROOM: f64 = 0.004;
const DIMMEST_OBJECT: f64 = 0.04;
/// A lamp that is dimmer than this looks unlit.
const DIMMEST_LAMP: f64 = 0.02;

/// Where the light of a model's lamps goes. Powers are radiance times area.
#[derive(Default)]
pub struct OwnLight {
    /// The area that is to be lit, and how much of the model is visibly emissive.
    area: f64,
    emissive_area: f64,
    /// The power that meets the front of a face.
    on_fronts: f64,
    /// The power that leaves a lamp's front, and meets the back of a face or nothing.
    on_backs: f64,
    escaped: f64,
}

impl OwnLight {
    /// `subject` has the triangles that are to be lit, unless all are.
    pub fn measure(
        model: &Model,
        placed: &Transform,
        proxy: &Proxy,
        subject: Option<&[u32]>,
    ) -> Self {
        let mut light = Self::default();
        let emissions: Vec<_> = (model.materials.iter())
            .map(|(_, material)| material.emission().filter(|_| material.is_emissive()))
            .collect();
        if emissions.iter().all(Option::is_none) {
            return light;
        }
        let (all, area) = (0..model.triangles.len() as u32, |triangle| {
            let [a, b, c] = model.corners(triangle);
            (b - a).cross(c - a).mag() / 2.0
        });
        light.area = subject
            .map_or_else(|| all.clone().map(area).sum(), |it| it.iter().copied().map(area).sum());
        // Each lamp's triangle, with the sum of the weights so far.
        let (mut lamps, mut total) = (Vec::new(), 0.0);
        for triangle in all {
            if let Some((radiance, two_sided)) = emissions[model.material_of(triangle)] {
                total += area(triangle) * brightness(radiance);
                lamps.push((total, triangle, radiance, two_sided));
            }
        }
        for index in 0..SAMPLES {
            let target = total * (f64::from(index) + 0.5) / f64::from(SAMPLES);
            let lamp = lamps.get(lamps.partition_point(|lamp| lamp.0 <= target));
            let Some(&(_, triangle, texture, two_sided)) = lamp else { continue };
            // A Kronecker sequence spreads the points and the directions evenly.
            let [s, t, u, v] =
                [2.0, 3.0, 5.0, 7.0].map(|it: f64| (it.sqrt() * f64::from(index)).fract());
            let [s, t] = if s + t > 1.0 { [1.0 - s, 1.0 - t] } else { [s, t] };
            let uv = model.uvs.of(triangle).map_or([s as f32, t as f32], |[a, b, c]| {
                [0, 1].map(|i| a[i] + (b[i] - a[i]) * s as f32 + (c[i] - a[i]) * t as f32)
            });
            let radiance = f64::from(texture.at(uv).max_channel());
            let patch = total / f64::from(SAMPLES) / brightness(texture);
            if radiance > DIMMEST_LAMP {
                light.emissive_area += patch;
            }
            let [a, b, c] = model.corners(triangle).map(|corner| placed.point(corner));
            let (from, normal) = (a + (b - a) * s + (c - a) * t, (b - a).cross(c - a).normalized());
            // A normal plus a point on the unit sphere is distributed by the cosine.
            let (z, (sin, cos)) = (2.0 * u - 1.0, (TAU * v).sin_cos());
            let ring = (1.0 - z * z).sqrt();
            let way = normal + DVec3::new(ring * cos, ring * sin, z) * 0.999;
            let meets_front = |side: f64| {
                let start = from + normal * (side * 1e-6 * proxy.size().mag());
                proxy.cast(start, way * side).map(|hit| hit.front)
            };
            *match meets_front(1.0) {
                Some(true) => &mut light.on_fronts,
                Some(false) => &mut light.on_backs,
                None => &mut light.escaped,
            } += radiance * patch;
            if two_sided && meets_front(-1.0) == Some(true) {
                light.on_fronts += radiance * patch;
            }
        }
        light
    }

    /// Whether the lamps shine into a room, whichever way its walls face.
    pub fn fills_a_room(&self) -> bool {
        let kept = self.on_fronts + self.on_backs;
        kept > DIMMEST_ROOM * self.area && kept > 2.0 * self.escaped
    }

    /// Whether the model needs no other light.
    pub fn suffices(&self, is_room: bool) -> bool {
        let falls_short = |dimmest| self.on_fronts <= dimmest * self.area;
        self.emissive_area > self.area / 2.0
            || is_room && (self.fills_a_room() || !falls_short(DIMMEST_ROOM))
            || !falls_short(DIMMEST_OBJECT)
    }
}

/// What a lamp's share of the samples goes by.
fn brightness(radiance: &Texture) -> f64 {
    match radiance {
        Texture::Image(image) => image.factor.max_channel().into(),
        _ => radiance.approximate_mean().max_channel().into(),
    }
}
