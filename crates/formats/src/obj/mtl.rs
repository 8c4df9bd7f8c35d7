//! The statements of an MTL file, as written.

use std::collections::HashMap;
use std::path::PathBuf;

use rayshoal_math::Color;

use super::Mistake;
use super::outline::material_name;
use super::statements::{Statement, not_a_number, statements, unquoted};
use crate::error::Error;
use crate::source::Source;
use rayshoal_scene::description::MAX_RADIANCE;

/// What one `newmtl` says. The fields have the names of their keywords.
#[derive(Default)]
pub struct Entry {
    /// The folder that its pictures are relative to.
    pub folder: PathBuf,
    pub kd: Option<Color>,
    pub ks: Option<Color>,
    pub ke: Option<Color>,
    pub tf: Option<Color>,
    pub ns: Option<f32>,
    pub ni: Option<f32>,
    pub d: Option<f32>,
    pub tr: Option<f32>,
    pub pr: Option<f32>,
    pub pm: Option<f32>,
    pub illum: Option<u32>,
    pub maps: HashMap<Role, Map>,
}

/// What a map is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Color,
    Emission,
    Roughness,
    Metallic,
    Opacity,
    Normal,
    Bump,
}

pub struct Map {
    pub file: String,
    pub scale: [f32; 2],
    pub offset: [f32; 2],
    pub strength: f32,
}

/// The materials of a file, in its order.
pub fn parse(source: &Source) -> Result<Vec<(String, Entry)>, Error> {
    let mut entries: Vec<(String, Entry)> = Vec::new();
    for statement in statements(&source.text) {
        if statement.keyword.eq_ignore_ascii_case("newmtl") {
            let entry = Entry { folder: source.folder().into(), ..Entry::default() };
            entries.push((material_name(statement), entry));
        } else if let Some((_, entry)) = entries.last_mut() {
            entry.read(statement).map_err(|(part, problem)| source.error(part, problem))?;
        }
    }
    Ok(entries)
}

impl Entry {
    fn read<'a>(&mut self, statement: Statement<'a>) -> Result<(), Mistake<'a>> {
        let mut map = |role| self.maps.extend(Map::parse(&statement.text()).map(|map| (role, map)));
        match statement.keyword.to_ascii_lowercase().as_str() {
            "map_kd" => map(Role::Color),
            "map_ke" => map(Role::Emission),
            // Blender's exporter writes roughness and metalness under the older names.
            "map_pr" | "map_ns" => map(Role::Roughness),
            "map_pm" | "map_refl" => map(Role::Metallic),
            "map_d" => map(Role::Opacity),
            "norm" | "map_kn" => map(Role::Normal),
            "bump" | "map_bump" => map(Role::Bump),
            "kd" => self.kd = Some(color(statement)?),
            "ks" => self.ks = Some(color(statement)?),
            "ke" => self.ke = Some(color(statement)?),
            "tf" => self.tf = Some(color(statement)?),
            "ns" => self.ns = Some(scalar(statement)?),
            "ni" => self.ni = Some(scalar(statement)?),
            "d" => self.d = Some(scalar(statement)?),
            "tr" => self.tr = Some(scalar(statement)?),
            "pr" => self.pr = Some(scalar(statement)?),
            "pm" => self.pm = Some(scalar(statement)?),
            "illum" => self.illum = Some(scalar(statement)? as u32),
            _ => {}
        }
        Ok(())
    }
}

fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.abs() <= MAX_RADIANCE)
}

/// One number stands for all three channels, and a fourth (alpha) is dropped.
fn color(statement: Statement<'_>) -> Result<Color, Mistake<'_>> {
    let words = statement.words().filter(|word| *word != "-halo").take(3);
    let numbers = words.map(|word| number(word).ok_or_else(|| (word, not_a_number(word))));
    match numbers.collect::<Result<Vec<_>, _>>()?[..] {
        [grey] => Ok(Color::grey(grey.max(0.0))),
        [r, g, b] => Ok(Color::new(r, g, b).map(|channel| channel.max(0.0))),
        _ => {
            Err((statement.keyword, format!("`{}` takes one number, or three", statement.keyword)))
        }
    }
}

fn scalar(statement: Statement<'_>) -> Result<f32, Mistake<'_>> {
    Ok(color(statement)?.r)
}

impl Map {
    /// Reads options, and takes all that follows them as the file's name.
    fn parse(mut text: &str) -> Option<Self> {
        let mut map =
            Self { file: String::new(), scale: [1.0; 2], offset: [0.0; 2], strength: 1.0 };
        while !text.is_empty() {
            let (option, rest) = first_word(text);
            text = match option.to_ascii_lowercase().as_str() {
                "-s" => take_numbers(rest, 3, &mut map.scale),
                "-o" => take_numbers(rest, 3, &mut map.offset),
                "-bm" => take_numbers(rest, 1, std::slice::from_mut(&mut map.strength)),
                "-t" | "-mm" | "-boost" | "-texres" => take_numbers(rest, 3, &mut []),
                "-blendu" | "-blendv" | "-cc" | "-clamp" | "-imfchan" | "-type" | "-colorspace" => {
                    first_word(rest).1
                }
                _ => return Some(Self { file: unquoted(text).into(), ..map }),
            };
        }
        None
    }
}

/// The first word, and the text from the second on.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The text after up to `most` numbers, of which the first go into `kept`.
fn take_numbers<'a>(mut text: &'a str, most: usize, kept: &mut [f32]) -> &'a str {
    for index in 0..most {
        let (word, rest) = first_word(text);
        // The last word is the file, even if it is named like a number.
        let Some(value) = number(word).filter(|_| !rest.is_empty()) else { break };
        if let Some(slot) = kept.get_mut(index) {
            *slot = value;
        }
        text = rest;
    }
    text
}
