//! Which side of a model's lamps emits, which MTL cannot say.

use std::sync::Arc;

use rayshoal_materials::Substance;
use rayshoal_math::{DVec3, Transform};

use crate::proxy::Proxy;
use rayshoal_scene::description::Model;

/// About this many triangles of each lamp are looked at.
const LOOKS: usize = 256;

/// Makes one-sided the lamps whose backs are right against another surface, as a Cornell box's is.
///
/// Their backs would light a slit that no light sample can find, and fill the picture with specks.
pub fn darken_hidden_backs(model: &mut Model) {
    let emissive: Vec<_> =
        model.materials.iter().map(|(_, material)| material.is_emissive()).collect();
    if !emissive.contains(&true) {
        return;
    }
    let mut lamps = vec![Vec::new(); emissive.len()];
    for triangle in 0..model.triangles.len() as u32 {
        let material = model.material_of(triangle);
        if emissive[material] {
            lamps[material].push(triangle);
        }
    }
    let proxy = Proxy::new(model, &Transform::IDENTITY);
    for (material, triangles) in lamps.iter().enumerate() {
        if is_backed(&proxy, model, triangles) {
            match &mut Arc::make_mut(&mut model.materials[material].1).substance {
                Substance::Emissive { one_sided, .. } => *one_sided = true,
                Substance::Principled(principled) => principled.one_sided = true,
                _ => {}
            }
        }
    }
}

/// Whether nine tenths of the area have something just behind them, and nothing just in front.
fn is_backed(proxy: &Proxy, model: &Model, triangles: &[u32]) -> bool {
    let faces = triangles.iter().map(|&triangle| {
        let [a, b, c] = model.corners(triangle);
        ((a + b + c) / 3.0, (b - a).cross(c - a) / 2.0)
    });
    let area: f64 = faces.clone().map(|(_, normal)| normal.mag()).sum();
    let gap = (0.1 * area.sqrt()).min(0.01 * proxy.size().mag());
    let is_blocked = |from: DVec3, way: DVec3| {
        let start = from + way.normalized() * (0.01 * gap);
        proxy.cast(start, way).is_some_and(|hit| hit.distance < gap)
    };
    let (mut seen, mut backed) = (0.0, 0.0);
    for (middle, normal) in faces.step_by(triangles.len() / LOOKS + 1) {
        seen += normal.mag();
        if is_blocked(middle, -normal) && !is_blocked(middle, normal) {
            backed += normal.mag();
        }
    }
    backed > 0.9 * seen
}
