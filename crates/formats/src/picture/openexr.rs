//! OpenEXR: finding the picture among a file's parts and layers, and its colour space.

use std::io::Cursor;

use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::meta::header::Header;
use exr::prelude::{SampleType, Vec2, f16};
use rayshoal_materials::{Bitmap, Texels};
use rayshoal_math::{narrow, widen};

use super::chromaticities::Chromaticities;
use super::raster::{self, Buffers};
use crate::error::Cause;

/// What a layer's channels hold, the most like a picture first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Encoding {
    Rgb,
    LuminanceChroma,
    Grey,
}

/// A part's channels whose names agree up to the last dot.
struct Layer {
    part: usize,
    /// Lower for a name that is likelier to be the finished picture's.
    rank: u8,
    encoding: Encoding,
    /// Indices into the part's channels, for three values and alpha.
    channels: [Option<usize>; 4],
}

pub fn read(bytes: &[u8]) -> Result<Bitmap, Cause> {
    let file = exr::block::read(Cursor::new(bytes), false)?;
    let flat = file.headers().iter().enumerate().filter(|(_, header)| !header.deep);
    let layer = flat
        .flat_map(|(part, header)| layers(part, header))
        .min_by_key(|layer| (layer.rank, layer.encoding))
        .ok_or("it has no R, G and B channels, no Y channel, and no layer of one channel")?;
    let header = file.headers()[layer.part].clone();
    let Vec2(width, height) = header.layer_size;
    let mut texels = raster::blank::<f32>([width as u64, height as u64], Buffers::Rows)?;
    if layer.channels[3].is_none() {
        texels.fill([0.0, 0.0, 0.0, 1.0]);
    }
    let chunks =
        file.filter_chunks(false, |_, _, it| it.layer == layer.part && it.level == Vec2(0, 0))?;
    chunks.decompress_parallel(false, |_, block| {
        for line in block.lines(&header.channels) {
            let (channel, Vec2(x, y)) = (line.location.channel, line.location.position);
            let Some(slot) = layer.channels.iter().position(|it| *it == Some(channel)) else {
                continue;
            };
            let row = texels.get_mut(y * width + x..).unwrap_or_default();
            let values = row.iter_mut().map(|texel| &mut texel[slot]);
            match header.channels.list[channel].sample_type {
                SampleType::F16 => copy(line, values, f16::to_f32)?,
                SampleType::F32 => copy(line, values, |value: f32| value)?,
                SampleType::U32 => copy(line, values, |value: u32| value as f32)?,
            }
        }
        Ok(())
    })?;
    let space = header.shared_attributes.chromaticities.map_or(Chromaticities::SRGB, |it| {
        Chromaticities([it.red, it.green, it.blue, it.white].map(|Vec2(x, y)| [x.into(), y.into()]))
    });
    convert(&mut texels, layer.encoding, space)?;
    Ok(Bitmap { width: width as u32, height: height as u32, texels: Texels::Floats(texels) })
}

fn copy<'a, T: exr::io::Data>(
    line: LineRef<'_>,
    values: impl Iterator<Item = &'a mut f32>,
    to_float: impl Fn(T) -> f32,
) -> exr::error::UnitResult {
    for (sample, value) in line.read_samples().zip(values) {
        *value = to_float(sample?);
    }
    Ok(())
}

fn layers(part: usize, header: &Header) -> Vec<Layer> {
    let mut by_layer = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (index, channel) in header.channels.list.iter().enumerate() {
        let name = channel.name.to_string().to_lowercase();
        let (layer, own) = name.rsplit_once('.').unwrap_or(("", &name));
        by_layer.entry(layer.to_owned()).or_default().push((own.to_owned(), index));
    }
    let part_name = header.own_attributes.layer_name.as_ref().map(|it| it.to_string());
    let layer = |(name, channels): (String, Vec<(String, usize)>)| {
        let find = |name: &str| channels.iter().find(|it| it.0 == name).map(|it| it.1);
        let is_lone = channels.len() == 1 + usize::from(find("a").is_some());
        let lone = channels.iter().find(|it| it.0 != "a").filter(|_| is_lone).or_else(|| {
            // A mask may have nothing but alpha.
            channels.first().filter(|_| channels.len() == 1)
        });
        let (encoding, [a, b, c]) = match (["r", "g", "b"].map(find), ["ry", "y", "by"].map(find)) {
            (rgb @ [Some(_), Some(_), _], _) => (Encoding::Rgb, rgb),
            (_, chroma @ [Some(_), Some(_), Some(_)]) => (Encoding::LuminanceChroma, chroma),
            (_, [_, Some(y), _]) if find("x").is_none() => (Encoding::Grey, [Some(y), None, None]),
            _ => (Encoding::Grey, [Some(lone?.1), None, None]),
        };
        let full_name = part_name.clone().unwrap_or_default().to_lowercase() + &name;
        let is_main = ["combined", "beauty", "rgb"].iter().any(|it| full_name.contains(it));
        let rank = match encoding {
            Encoding::Grey if find("y").is_none() => 2,
            _ => u8::from(!full_name.is_empty() && !is_main),
        };
        Some(Layer {
            part,
            rank,
            encoding,
            channels: [a, b, c, find("a").filter(|it| Some(*it) != a)],
        })
    };
    by_layer.into_iter().filter_map(layer).collect()
}

/// Turns the stored values into the renderer's RGB.
fn convert(
    texels: &mut [[f32; 4]],
    encoding: Encoding,
    space: Chromaticities,
) -> Result<(), Cause> {
    let mut change = |to_rgb: &dyn Fn([f32; 3]) -> [f32; 3]| {
        texels.iter_mut().for_each(|[color @ .., _]| *color = to_rgb(*color));
    };
    match encoding {
        Encoding::Rgb => {}
        Encoding::Grey => {
            change(&|[grey, ..]| [grey; 3]);
            return Ok(());
        }
        Encoding::LuminanceChroma => {
            let weights = space.xyz_from_rgb().cols.map(|primary| primary.y as f32);
            change(&|[red_difference, y, blue_difference]| {
                let (r, b) = ((red_difference + 1.0) * y, (blue_difference + 1.0) * y);
                [r, (y - r * weights[0] - b * weights[2]) / weights[1], b]
            });
        }
    }
    if !space.is_like(Chromaticities::SRGB) {
        let matrix = space.srgb_from_rgb();
        if !matrix.determinant().is_normal() {
            return Err("its chromaticities describe no colour space".into());
        }
        change(&|color| narrow(matrix * widen(color)).into());
    }
    Ok(())
}
