//! Finding where on a textured light the light is, so that it is sampled there.

use std::collections::HashMap;

use rayon::prelude::*;
use rayshoal_materials::{Material, Texture};
use rayshoal_math::lanes::{Baseline, Float, Rgb, Table};

use super::light::{AreaLight, Flags};
use super::quadtree::{Grid, Quadtree, Quadtrees};
use crate::objects::Objects;

/// The most cells along a side of one light's grid, and about the most in all of a scene's.
const MAX_SIDE: usize = 1024;
const MAX_CELLS: usize = 1 << 22;

/// The share of the samples that are spread evenly, in case a grid has missed some light: one that
/// is as fine as the texture, and one that is not.
const DOUBT: [f64; 2] = [0.01, 0.25];

/// The relative variance from which a quadtree pays. A sphere must give up its cone for one.
const WORTHWHILE: f64 = 0.25;
const WORTHWHILE_IF_ROUND: f64 = 4.0;

/// The part of a texture that some lights show.
struct Patch {
    /// One of those lights.
    light: u32,
    /// The cells along a side that would resolve every texel.
    side: usize,
}

/// Gives each light whose emission or opacity varies its own mean radiance, and a quadtree if it
/// is uneven.
pub(super) fn measure(
    objects: &Objects,
    rows: &mut Table<AreaLight<Baseline>>,
    quadtrees: &mut Quadtrees,
) {
    let row = |light: u32| rows.row::<Baseline>(light);
    let footprints: Vec<_> = (0..rows.len() as u32)
        .into_par_iter()
        .filter_map(|light| Some((light, footprint(objects, &row(light))?)))
        .collect();
    // Lights that show the same part of one material are measured once.
    let (mut patches, mut known) = (Vec::new(), HashMap::new());
    let mut patch_of = |light, (side, key)| {
        let mut add = || {
            patches.push(Patch { light, side });
            patches.len() - 1
        };
        if side > 4 { *known.entry(key).or_insert_with(add) } else { add() }
    };
    let lights: Vec<_> =
        footprints.into_iter().map(|(light, it)| (light, patch_of(light, it))).collect();

    let cells = |most: usize| patches.iter().map(|it| it.side.min(most).pow(2)).sum::<usize>();
    let limits = (0..=MAX_SIDE.ilog2()).rev().map(|power| 1 << power);
    let most = limits.into_iter().find(|&most| cells(most) <= MAX_CELLS).unwrap_or(1);
    let measured: Vec<_> =
        patches.par_iter().map(|it| it.measure(objects, &row(it.light), most)).collect();
    let measured =
        Vec::from_iter(measured.into_iter().map(|(mean, tree)| (mean, quadtrees.add(&tree))));
    for (light, patch) in lights {
        let (mut row, (mean, root)) = (rows.row::<Baseline>(light), measured[patch]);
        row.radiance = Rgb::splat(mean as f32);
        if let Some(root) = root {
            row.flags = row.flags | (Flags::WARPED.bits() | root << Flags::BITS);
        }
        rows.set(light, row);
    }
}

/// A light's [`Patch::side`], and what tells its patch from others. `None` if it is the same all over.
fn footprint(objects: &Objects, light: &AreaLight<Baseline>) -> Option<(usize, [u32; 10])> {
    if !light.has(Flags::TEXTURED).any() {
        return None;
    }
    // Clear of the edges, where a box's or a sphere's texture has seams.
    let u = [Float::load(&[0.25, 0.75, 0.25, 0.75]), Float::load(&[0.25, 0.25, 0.75, 0.75])];
    let at = objects
        .interactions_on(&light.surface_at(objects, u), light.instance, true.into())
        .0
        .context;
    let texels = texels_per_unit(&objects.materials.materials()[at.material[0] as usize])?;
    let span = |axis: usize| (at.uv[axis].max_lane() - at.uv[axis].min_lane()) * texels[axis];
    let side = ((2.0 * span(0).max(span(1))).clamp(1.0, 1e6).round() as usize).next_power_of_two();
    let mut key = [at.material[0], light.flags[0], 0, 0, 0, 0, 0, 0, 0, 0];
    for (i, word) in key[2..].iter_mut().enumerate() {
        *word = (at.uv[i / 4][i % 4] * texels[i / 4] * 4.0).round().to_bits();
    }
    Some((side, key))
}

/// Along u and v, for the finer of its emission and its opacity. `None` if neither varies.
fn texels_per_unit(material: &Material) -> Option<[f32; 2]> {
    let of = |texture: &Texture| match texture {
        Texture::Constant(_) => None,
        Texture::Checker { scale, .. } => Some([8.0 * scale.abs(); 2]),
        Texture::Image(image) => {
            let sides = [image.bitmap.width, image.bitmap.height];
            Some([0, 1].map(|axis| sides[axis] as f32 * image.scale[axis].abs()))
        }
    };
    let textures = [material.emission()?.0, &material.opacity];
    textures.into_iter().filter_map(of).reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])
}

impl Patch {
    /// The mean brightness, and the tree to sample it by, from a grid with a side of at `most`.
    fn measure(
        &self,
        objects: &Objects,
        light: &AreaLight<Baseline>,
        most: usize,
    ) -> (f64, Quadtree) {
        let mut grid = brightness(objects, light, self.side.min(most));
        let (mut mean, is_coarse) = (grid.mean(), self.side > most);
        let doubt = DOUBT[usize::from(is_coarse)];
        if is_coarse {
            mean += doubt * (f64::from(light.radiance.mean()[0]) - mean);
        }
        if mean < 1e-30 {
            return (mean, Quadtree::Leaf);
        }
        grid.values.iter_mut().for_each(|value| *value += (doubt * mean) as f32);
        let (tree, variance) = grid.quadtree();
        let least = if light.has(Flags::ROUND).any() { WORTHWHILE_IF_ROUND } else { WORTHWHILE };
        (mean, if variance > least { tree } else { Quadtree::Leaf })
    }
}

/// Each cell gets the mean of its corners, which also see the filtered edge of a bright texel.
fn brightness(objects: &Objects, light: &AreaLight<Baseline>, side: usize) -> Grid {
    let place = |index: usize| (index as f32 / side as f32).clamp(1e-4, 1.0 - 1e-4);
    let mut corners = vec![0.0; (side + 1).pow(2).next_multiple_of(4)];
    corners.par_chunks_mut(4).with_min_len(256).enumerate().for_each(|(chunk, corners)| {
        let x = Float::from_fn(|lane| place((4 * chunk + lane) % (side + 1)));
        let y = Float::from_fn(|lane| place((4 * chunk + lane) / (side + 1)));
        let surfaces = light.surface_at(objects, [x, y]);
        objects.emission_on(&surfaces, light.instance, true.into()).mean().store(corners);
    });
    let cell = |index: usize| {
        let first = index + index / side;
        [0, 1, side + 1, side + 2].map(|step| corners[first + step]).iter().sum::<f32>() / 4.0
    };
    Grid { side, values: (0..side * side).map(cell).collect() }
}
