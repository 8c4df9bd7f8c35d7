//! A record and the tiles' sample counts, as text attributes of an EXR header.

use std::iter::repeat_n;
use std::str::FromStr;

use exr::meta::attribute::AttributeValue;
use exr::meta::header::Header;

use super::{Fingerprint, Record};
use crate::file::Cause;
use crate::{Film, ViewTransform, check_size};

/// Raise it when an older reader would misread a file. [`crate::Tile::SIDE`] is part of the format.
const VERSION: u32 = 1;
/// The version of rayshoal that did not yet record itself.
const UNRECORDED_RENDERER: &str = "0.1.0";
const UNLIMITED: &str = "unlimited";

pub(super) fn attributes(record: &Record, film: &Film) -> Vec<(&'static str, String)> {
    let runs = film.tiles().chunk_by(|a, b| a.samples == b.samples);
    let runs: Vec<_> = runs.map(|run| format!("{}*{}", run.len(), run[0].samples)).collect();
    vec![
        ("rayshoal:version", VERSION.to_string()),
        ("rayshoal:fingerprint", record.fingerprint.to_lines()),
        ("rayshoal:details", record.details.to_lines()),
        ("rayshoal:renderer", Vec::from_iter(record.versions.iter().cloned()).join(" ")),
        ("rayshoal:part", record.part.to_string()),
        ("rayshoal:samples", record.samples.map_or(UNLIMITED.into(), |count| count.to_string())),
        ("rayshoal:finished", record.finished.to_string()),
        ("rayshoal:tileSamples", runs.join(" ")),
        ("rayshoal:exposure", record.look.exposure.to_string()),
        ("rayshoal:tonemap", record.look.tonemap.name().into()),
        ("rayshoal:gamma", record.look.gamma.to_string()),
    ]
}

pub(super) fn record(header: &Header) -> Result<Record, Cause> {
    let version: u32 = parsed(header, "rayshoal:version")
        .map_err(|_| "it is no checkpoint or part: its header has no record of a render")?;
    if version != VERSION {
        Err(format!("its format is version {version}, and this rayshoal reads version {VERSION}"))?;
    }
    let size = [header.layer_size.width(), header.layer_size.height()];
    check_size(size[0] as u64, size[1] as u64)?;
    Ok(Record {
        size: size.map(|side| side as u32),
        alpha: has_channel(header, "A"),
        look: ViewTransform {
            exposure: parsed(header, "rayshoal:exposure")?,
            tonemap: parsed(header, "rayshoal:tonemap")?,
            gamma: parsed(header, "rayshoal:gamma")?,
        },
        fingerprint: attribute(header, "rayshoal:fingerprint", Fingerprint::from_lines)?,
        details: optional(header, "rayshoal:details", "", Fingerprint::from_lines)?,
        part: parsed(header, "rayshoal:part")?,
        samples: attribute(header, "rayshoal:samples", |text| match text {
            UNLIMITED => Some(None),
            _ => text.parse().ok().map(Some),
        })?,
        finished: parsed(header, "rayshoal:finished")?,
        versions: optional(header, "rayshoal:renderer", UNRECORDED_RENDERER, |text| {
            let is_plain =
                |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_graphic());
            text.split(' ').map(|version| is_plain(version).then(|| version.into())).collect()
        })?,
    })
}

/// The samples of each of so many `tiles`, which are stored as runs: `tiles*samples`.
pub(super) fn tile_samples(header: &Header, tiles: usize) -> Result<Vec<u32>, Cause> {
    attribute(header, "rayshoal:tileSamples", |text| {
        let mut counts = Vec::new();
        for run in text.split(' ') {
            let (length, samples) = run.split_once('*')?;
            let length = length.parse().ok().filter(|&it| it <= tiles - counts.len())?;
            counts.extend(repeat_n(samples.parse::<u32>().ok()?, length));
        }
        (counts.len() == tiles).then_some(counts)
    })
}

fn parsed<T: FromStr>(header: &Header, name: &str) -> Result<T, Cause> {
    attribute(header, name, |text| text.parse().ok())
}

/// An attribute that a file may lack, and then is read as `absent`.
fn optional<T>(
    header: &Header,
    name: &str,
    absent: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, Cause> {
    if header.own_attributes.other.contains_key(name.as_bytes()) {
        return attribute(header, name, parse);
    }
    Ok(parse(absent).expect("the default is well formed"))
}

fn attribute<T>(
    header: &Header,
    name: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, Cause> {
    let text = match header.own_attributes.other.get(name.as_bytes()) {
        Some(AttributeValue::Text(text)) => str::from_utf8(text.bytes()).ok(),
        _ => None,
    };
    Ok(text.and_then(parse).ok_or_else(|| format!("its attribute {name} is missing or damaged"))?)
}

pub(super) fn has_channel(header: &Header, name: &str) -> bool {
    header.channels.list.iter().any(|channel| channel.name == *name)
}
