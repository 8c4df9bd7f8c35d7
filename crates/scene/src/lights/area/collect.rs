//! From a scene's emissive objects to its area lights.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_geometry::Aabb;
use rayshoal_math::lanes::{Baseline, Table};
use rayshoal_math::{Color, DVec3, Transform, narrow};

use super::flush::{FlushLamp, PROBES};
use super::light::{AreaLight, Flags};
use super::set::AreaLights;
use super::{rows, textured};
use crate::lights::bounds::LightBounds;
use crate::model::Model;
use crate::objects::{EmissiveObject, EmissiveParts, MaterialBinding, Objects};
use crate::shape::Emitter;

/// Objects past this many rows of lights still emit, but only BSDF samples find them.
const MAX_ROWS: usize = 1 << 24;

/// A mesh is instanced if its further copies would add more rows than this. Up to there, one tree
/// over all triangles picks better and faster.
const MOST_COPIED: usize = 1 << 14;

/// About the most rays that feel for flush lamps, beyond one for each light.
const MOST_PROBES: usize = 1 << 16;

/// Gives the lights and their bounds, and tells `objects` their numbers.
pub(crate) fn collect_area_lights(
    objects: &mut Objects,
    emissive: Vec<EmissiveObject>,
) -> (AreaLights, Vec<LightBounds>) {
    let emission = Emissions::of(objects, &emissive);
    let mut copies = HashMap::new();
    for key in emissive.iter().filter_map(|it| emission.mesh_key(it)) {
        *copies.entry(key).or_insert(0) += 1;
    }
    let (instanced, single): (Vec<_>, Vec<_>) = emissive.iter().partition(|object| {
        emission
            .mesh_key(object)
            .is_some_and(|key| (copies[&key] - 1) * object.part_count() > MOST_COPIED)
    });

    let (mut lights, mut bounds) = (AreaLights::default(), Vec::new());
    for object in single {
        if object.part_count() > 0 && lights.single.len() + object.part_count() <= MAX_ROWS {
            objects.set_first_light(object.instance, lights.single.len() as u32);
            emission.add_rows(object, &object.transform, &mut lights.single, &mut bounds);
        }
    }
    textured::measure(objects, &mut lights.single, &mut lights.quadtrees);
    scale_by_radiance(&lights.single, &mut bounds);
    bounds.extend(add_instanced(&mut lights, objects, &instanced, &emission));
    find_flush_lamps(&mut lights, objects, &bounds);
    (lights, bounds)
}

/// Gives the bounds of each copy.
fn add_instanced(
    lights: &mut AreaLights,
    objects: &mut Objects,
    copies: &[&EmissiveObject],
    emission: &Emissions,
) -> Vec<LightBounds> {
    let (mut meshes, mut counts, mut own_bounds) = (HashMap::new(), Vec::new(), Vec::new());
    let rows = &mut lights.instanced.rows;
    for &copy in copies {
        let key = emission.mesh_key(copy);
        if !meshes.contains_key(&key) && rows.len() + copy.part_count() <= MAX_ROWS {
            let first = rows.len() as u32;
            emission.add_rows(copy, &Transform::IDENTITY, rows, &mut own_bounds);
            // Each copy brings its own colour.
            for light in (first..rows.len() as u32).filter(|_| emission.plain(copy).is_some()) {
                rows.set(
                    light,
                    AreaLight { radiance: Color::WHITE.into(), ..rows.row::<Baseline>(light) },
                );
            }
            meshes.insert(key, counts.len());
            counts.push(copy.part_count());
        }
    }
    textured::measure(objects, rows, &mut lights.quadtrees);
    scale_by_radiance(rows, &mut own_bounds);
    let mut own_bounds = own_bounds.into_iter();
    for count in counts {
        lights.instanced.add_mesh(own_bounds.by_ref().take(count).collect());
    }
    let add = |copy: &&EmissiveObject| {
        let mesh = *meshes.get(&emission.mesh_key(copy))?;
        objects.set_first_light(copy.instance, lights.len());
        let tint = emission.plain(copy).map_or(Color::WHITE, |(_, radiance)| radiance);
        Some(lights.instanced.add(mesh, copy.instance, &copy.transform, tint))
    };
    copies.iter().filter_map(add).collect()
}

fn scale_by_radiance(rows: &Table<AreaLight<Baseline>>, bounds: &mut [LightBounds]) {
    for (light, bounds) in (0..).zip(bounds) {
        bounds.intensity *= f64::from(rows.row::<Baseline>(light).radiance.lane(0).mean());
    }
}

/// Shadow rays to such a lamp must also stop short of the surface that it lies in.
fn find_flush_lamps(lights: &mut AreaLights, objects: &Objects, bounds: &[LightBounds]) {
    let (singles, each) = (lights.single.len() as u32, (MOST_PROBES / bounds.len().max(1)).max(1));
    let probe = |light: u32| {
        let Some(copy) = light.checked_sub(singles) else {
            let probes = &PROBES[..each.min(PROBES.len())];
            return FlushLamp::probe(objects, &lights.single.row::<Baseline>(light), probes);
        };
        let (copy, LightBounds { center, radius, .. }) =
            (lights.instanced.instances.row::<Baseline>(copy), bounds[light as usize]);
        let ranks = (0..copy.count[0]).step_by((copy.count[0] as usize).div_ceil(each));
        let mut parts = ranks.map(|rank| lights.instanced.light(&copy, rank.into()));
        let lamp = parts.find_map(|part| FlushLamp::probe(objects, &part, &PROBES[..1]))?;
        let corners = [-radius, radius].map(|it| narrow(center + DVec3::broadcast(it)).into());
        Some(FlushLamp { bounds: Aabb::around(corners), ..lamp })
    };
    let sampled = (0..lights.len()).into_par_iter().filter(|&it| bounds[it as usize].is_sampled());
    let found: Vec<_> = sampled.filter_map(|light| Some((light, probe(light)?))).collect();
    for (light, lamp) in found {
        let ray_offset = lamp.tolerance.into();
        if let Some(copy) = light.checked_sub(singles) {
            let mut row = lights.instanced.instances.row::<Baseline>(copy);
            row.least_ray_offset = ray_offset;
            lights.instanced.instances.set(copy, row);
        } else {
            lights
                .single
                .set(light, AreaLight { ray_offset, ..lights.single.row::<Baseline>(light) });
        }
        lights.flush.add(lamp);
    }
}

impl EmissiveObject {
    fn part_count(&self) -> usize {
        match &self.parts {
            EmissiveParts::Faces(faces, _) => faces.len(),
            EmissiveParts::Triangles(binding) => binding.emissive.len(),
        }
    }
}

/// What copies must have in common to share their lights.
#[derive(PartialEq, Eq, Hash)]
enum MeshKey {
    /// All of the model emits evenly, with these flags.
    Plain(*const Model, u32),
    Bound(*const MaterialBinding),
}

/// The flags and the mean radiance of each emissive material, by its number.
struct Emissions(Vec<Option<(Flags, Color)>>);

impl Emissions {
    fn of(objects: &Objects, emissive: &[EmissiveObject]) -> Self {
        let materials = if emissive.is_empty() { &[] } else { objects.materials.materials() };
        let emissions = materials.par_iter().map(|material| {
            let (radiance, two_sided) = material.emission()?;
            let mut flags = Flags::empty();
            flags.set(Flags::TWO_SIDED, two_sided);
            flags.set(Flags::TEXTURED, radiance.constant().is_none() || material.has_cutouts());
            Some((flags, radiance.approximate_mean()))
        });
        Self(emissions.collect())
    }

    /// Those of a mesh that is all of one untextured material.
    fn plain(&self, object: &EmissiveObject) -> Option<(Flags, Color)> {
        let EmissiveParts::Triangles(binding) = &object.parts else { return None };
        let [material] = binding.materials[..] else { return None };
        self.0[material as usize].filter(|(flags, _)| !flags.contains(Flags::TEXTURED))
    }

    fn mesh_key(&self, object: &EmissiveObject) -> Option<MeshKey> {
        let EmissiveParts::Triangles(binding) = &object.parts else { return None };
        Some(match self.plain(object) {
            Some((flags, _)) => MeshKey::Plain(Arc::as_ptr(&binding.model), flags.bits()),
            None => MeshKey::Bound(Arc::as_ptr(binding)),
        })
    }

    /// Appends a row for each emissive part, and its bounds for a radiance of 1.
    fn add_rows(
        &self,
        object: &EmissiveObject,
        transform: &Transform,
        rows: &mut Table<AreaLight<Baseline>>,
        bounds: &mut Vec<LightBounds>,
    ) {
        let mut add = |emitter, part: u32, material: u32| {
            let (flags, radiance) = self.0[material as usize].expect("the part is emissive");
            let (row, own_bounds) = rows::row(emitter, flags, transform);
            let (instance, part) = (object.instance.into(), part.into());
            rows.push(AreaLight { radiance: radiance.into(), instance, part, ..row });
            bounds.push(own_bounds);
        };
        match &object.parts {
            EmissiveParts::Faces(faces, material) => {
                (0..).zip(faces).for_each(|(face, &emitter)| add(emitter, face, *material));
            }
            EmissiveParts::Triangles(binding) => {
                for &triangle in &*binding.emissive {
                    let [a, b, c] = binding.model.corners(triangle);
                    add(Emitter::Triangle([a, b - a, c - a]), triangle, binding.material(triangle));
                }
            }
        }
    }
}
