//! The statements of an MTL file, as written.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use rayshoal_math::{Color, narrow, widen};

use super::maps::{Map, Role};
use super::outline::material_name;
use super::statements::{Mistake, Statement, not_a_number, number, statements};
use crate::assets::Assets;
use crate::error::Error;
use crate::picture::chromaticities::Chromaticities;
use crate::source::Source;
use crate::warning::Warning;
use rayshoal_scene::description::MAX_RADIANCE;

/// What one `newmtl` says. The fields have the names of their keywords.
#[derive(Default)]
pub struct Entry {
    /// The folder that its pictures are relative to.
    pub folder: PathBuf,
    /// Whether its file starts with Blender's header.
    pub is_from_blender: bool,
    pub ka: Option<Color>,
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

/// The materials of a file, in its order.
pub fn parse(source: &Source, assets: &Assets) -> Result<Vec<(String, Entry)>, Error> {
    let is_from_blender = source.text.starts_with("# Blender");
    let (mut entries, mut spectral) = (Vec::<(String, Entry)>::new(), BTreeSet::new());
    for statement in statements(&source.text) {
        let is = |keyword: &&str| statement.keyword.eq_ignore_ascii_case(keyword);
        if is(&"newmtl") {
            let entry =
                Entry { folder: source.folder().into(), is_from_blender, ..Entry::default() };
            entries.push((material_name(statement), entry));
        } else if has_form(statement, "spectral") {
            spectral.extend(["Kd", "Ks", "Ke", "Tf"].into_iter().find(is));
        } else if let Some((_, entry)) = entries.last_mut() {
            entry.read(statement).map_err(|(part, problem)| source.error(part, problem))?;
        }
    }
    if !spectral.is_empty() {
        let keywords = spectral.iter().map(|keyword| format!("{keyword} spectral")).collect();
        assets.warn(Warning::IgnoredStatements { path: source.path.clone(), keywords });
    }
    Ok(entries)
}

/// Whether a colour is given in another `form` than RGB.
fn has_form(statement: Statement, form: &str) -> bool {
    let is_color = statement.keyword.len() == 2;
    is_color && statement.words().next().is_some_and(|word| word.eq_ignore_ascii_case(form))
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
            // Most materials have no use for it, so a bad one is no reason to refuse the file.
            "ka" => self.ka = color(statement).ok(),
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

/// One number stands for all three channels, and a fourth (alpha) is dropped.
fn color(statement: Statement<'_>) -> Result<Color, Mistake<'_>> {
    let is_xyz = has_form(statement, "xyz");
    let words = statement.words().skip(is_xyz.into()).filter(|word| *word != "-halo").take(3);
    let numbers = words.map(|word| number(word).ok_or_else(|| (word, not_a_number(word))));
    let mut channels = match numbers.collect::<Result<Vec<_>, _>>()?[..] {
        [grey] => [grey; 3],
        [r, g, b] => [r, g, b],
        _ => {
            let keyword = statement.keyword;
            return Err((keyword, format!("`{keyword}` takes one number, or three")));
        }
    };
    if is_xyz {
        channels = narrow(Chromaticities::SRGB.xyz_from_rgb().inversed() * widen(channels)).into();
    }
    Ok(channels.map(|channel| channel.clamp(0.0, MAX_RADIANCE)).into())
}

fn scalar(statement: Statement<'_>) -> Result<f32, Mistake<'_>> {
    Ok(color(statement)?.r)
}
