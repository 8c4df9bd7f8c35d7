//! Vertex colours: three numbers after a `v` statement's position, or ZBrush's `#MRGB` comments.

use std::sync::Arc;

use rayon::prelude::*;
use rayshoal_materials::{Material, Substance, Texture};
use rayshoal_math::{Color, linear_from_srgb};
use rayshoal_scene::description::Model;

use super::statements::Statement;
use crate::assets::GREY;

/// Stands for the colour of a vertex that has none.
pub const ABSENT: [f32; 3] = [-1.0; 3];

/// The colour that follows a position. A lone fourth number is a weight.
pub fn of_vertex(statement: Statement) -> Option<[f32; 3]> {
    let mut numbers = statement.words().skip(3).map(|word| word.parse::<f32>().ok());
    let mut level = || numbers.next()?.filter(|level| (0.0..=255.0).contains(level));
    Some([level()?, level()?, level()?])
}

/// ZBrush writes eight hexadecimal digits for each of the file's `vertices`: a mask, then RGB.
pub fn of_zbrush(text: &str, vertices: u32) -> Vec<[f32; 3]> {
    const MARK: &str = "\n#MRGB ";
    let lines = memchr::memmem::find_iter(text.as_bytes(), MARK)
        .filter_map(|at| text[at + MARK.len()..].lines().next());
    let words = lines.flat_map(|line| line.trim().as_bytes().as_chunks::<8>().0);
    let color = |digits: &[u8; 8]| {
        let [_, rgb @ ..] =
            u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?.to_be_bytes();
        Some(rgb.map(|level| f32::from(level) / 255.0))
    };
    let colors: Option<Vec<_>> = words.map(color).collect();
    colors.filter(|colors| colors.len() == vertices as usize).unwrap_or_default()
}

/// Makes the colours linear, and has them multiply the colour of each material that has no map.
/// `has_color` tells whether a material's colour is the file's, and not a stand-in.
pub fn apply(model: &mut Model, has_color: &[bool]) {
    if model.colors.is_empty() {
        return;
    }
    let mut is_painted = vec![false; model.materials.len()];
    for (triangle, vertices) in (0..).zip(&model.triangles) {
        if let Some(is_painted) = is_painted.get_mut(model.material_of(triangle)) {
            *is_painted |= vertices.iter().any(|&vertex| model.colors[vertex as usize] != ABSENT);
        }
    }
    for (slot, (_, material)) in model.materials.iter_mut().enumerate() {
        if is_painted[slot] && !material.is_textured() {
            paint(Arc::make_mut(material), has_color[slot]);
        }
    }
    // Files run from 0 to 1, perhaps a little over, or else to 255. Both are sRGB, as in Blender.
    let white = if model.colors.as_flattened().iter().any(|&it| it >= 2.0) { 255.0 } else { 1.0 };
    let unpainted = if has_color.contains(&true) { Color::WHITE } else { GREY };
    model.colors.par_iter_mut().for_each(|color| {
        *color = match *color {
            ABSENT => unpainted.into(),
            levels => levels.map(|level| linear_from_srgb(level / white).min(1.0)),
        };
    });
}

fn paint(material: &mut Material, has_color: bool) {
    let color = match &mut material.substance {
        Substance::Diffuse { albedo } => albedo,
        Substance::Principled(principled) => &mut principled.color,
        Substance::Phong(phong) => &mut phong.diffuse,
        _ => return,
    };
    let factor = color.constant().filter(|_| has_color).unwrap_or(Color::WHITE);
    *color = Texture::VertexColors { factor };
}
