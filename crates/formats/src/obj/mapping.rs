//! What an MTL entry looks like. Classic mirrors and glass apart, this follows Blender's importer.

use std::sync::Arc;

use rayshoal_materials::{
    Channel, Filter, Fresnel, Glass, IORS, ImageTexture, Material, Phong, Principled, Relief,
    Substance, Texture,
};
use rayshoal_math::Color;
use rayshoal_scene::check::MAX_RELIEF;

use super::maps::{Map, Role};
use super::mtl::Entry;
use crate::assets::{Assets, GREY};
use crate::picture::{Alpha, Picture};

/// A `Kd` up to this stands for no diffuse colour: the Cornell boxes write 0.01.
const NEAR_BLACK: f32 = 0.02;
/// What a clear coat reflects head on.
const LEAST_REFLECTION: f32 = 0.04;

pub fn material(entry: &Entry, filter: Option<Filter>, assets: &Assets) -> Material {
    let mapper = Mapper { entry, filter, assets };
    let principled = mapper.principled();
    let is_emissive = Material::from(Substance::Principled(principled.clone())).is_emissive();
    let substance = match () {
        () if is_emissive => simplified(principled),
        () if entry.is_physical_glass() => mapper.glass(principled.color, principled.roughness),
        () if entry.is_classic_glass() => {
            // Exporters disagree on whether `Tf` is what passes or what is lost, so only its hue counts.
            let tf = entry.tf.filter(|tf| *tf != Color::BLACK).unwrap_or(Color::WHITE);
            let roughness = mapper.data(Role::Roughness, entry.pr.unwrap_or(0.0));
            mapper.glass(tf.map(|channel| channel / tf.max_channel()).into(), roughness)
        }
        () if entry.is_classic_mirror() => mapper.mirror(principled.color),
        () => simplified(principled),
    };
    let mut material = Material::from(substance);
    material.opacity = mapper.opacity();
    material.relief = mapper.relief();
    material
}

impl Entry {
    /// Whether it uses the physically based extension of MTL.
    fn is_physical(&self) -> bool {
        self.pr.or(self.pm).is_some() || self.maps.contains_key(&Role::Metallic)
    }

    /// The brightest channel of `Kd`, or `None` if there is none or a map replaces it.
    fn plain_diffuse(&self) -> Option<f32> {
        self.kd.filter(|_| !self.maps.contains_key(&Role::Color)).map(Color::max_channel)
    }

    fn lacks_diffuse(&self) -> bool {
        !self.maps.contains_key(&Role::Color) && self.plain_diffuse().unwrap_or(0.0) <= NEAR_BLACK
    }

    /// Blender writes `illum` 3 or 6 for any metallic above 0, with the amount in `Ka`. Its entries
    /// are told by the file's header, or by a grey `Ka` and a `Ks` that is no mirror's.
    fn blender_metallic(&self) -> Option<f32> {
        let is_grey = |color: Color| color == Color::grey(color.r);
        let (ka, ks) = (self.ka?, self.ks.unwrap_or_default());
        let is_mirror_like = ks.r > self.plain_diffuse().unwrap_or(1.0).max(0.5);
        let is_alike = is_grey(ka) && ka.r > NEAR_BLACK && is_grey(ks) && !is_mirror_like;
        let is_blenders =
            self.is_from_blender || is_alike && self.tr.is_none() && self.tf.is_none();
        (matches!(self.illum, Some(3 | 6)) && is_blenders).then_some(ka.mean())
    }

    /// Blender's `Ks` scales the reflectance of the index `Ni`, and ours that of an index of 1.5.
    fn specular_scale(&self) -> f32 {
        let ni = self.ni.filter(|&ni| self.is_from_blender && ni > 1.0);
        ni.map_or(1.0, |ni| (5.0 * (ni - 1.0) / (ni + 1.0)).powi(2))
    }

    fn is_classic_mirror(&self) -> bool {
        let reflects = self.ks != Some(Color::BLACK);
        let is_principled = self.is_physical() || self.blender_metallic().is_some();
        matches!(self.illum, Some(3 | 5)) && reflects && !is_principled
    }

    /// Beside `Pr` or `Pm`, `Tf` is the share of transmission. Whichever side has more wins.
    fn is_physical_glass(&self) -> bool {
        let dielectric = 1.0 - self.pm.unwrap_or(0.0).min(1.0);
        self.is_physical() && self.tf.is_some_and(|tf| tf.mean() * dielectric >= 0.5)
    }

    /// Maya writes `illum 4` and `Tf 1 1 1` for opaque materials, so `illum` alone is not enough.
    pub fn is_classic_glass(&self) -> bool {
        let may_refract = matches!(self.illum, Some(4 | 6 | 7)) && self.ni != Some(1.0);
        let is_principled = self.is_physical_glass() || self.blender_metallic().is_some();
        let is_solid = self.maps.contains_key(&Role::Color) || self.pm.is_some_and(|pm| pm > 0.0);
        let is_white = self.kd.is_some_and(|kd| kd.map(|it| 1.0 - it).max_channel() <= 0.1);
        let filters = self.tf.is_some_and(|tf| match tf {
            Color::BLACK => false,
            Color::WHITE => is_white && self.illum != Some(4),
            _ => true,
        });
        let is_clear = self.lacks_diffuse() || filters || self.dissolve() <= 0.5;
        may_refract && is_clear && !is_principled && !is_solid
    }

    /// The opacity as written. MeshLab writes `Tr 1` for opaque materials.
    fn dissolve(&self) -> f32 {
        self.d.or(self.tr.filter(|tr| *tr < 1.0).map(|tr| 1.0 - tr)).unwrap_or(1.0).min(1.0)
    }
}

struct Mapper<'a> {
    entry: &'a Entry,
    filter: Option<Filter>,
    assets: &'a Assets,
}

impl Mapper<'_> {
    fn map(&self, role: Role) -> Option<(&Map, Arc<Picture>)> {
        let map = self.entry.maps.get(&role)?;
        Some((map, self.assets.texture(&self.entry.folder, &map.file)?))
    }

    fn color_map(&self, role: Role) -> Option<ImageTexture> {
        self.map(role).map(|(map, picture)| map.texture(&picture, Channel::Color, self.filter))
    }

    /// A map replaces its number.
    fn data(&self, role: Role, number: f32) -> Texture {
        let Some((map, picture)) = self.map(role) else { return number.min(1.0).into() };
        Texture::Image(map.texture(&picture, map.channel.unwrap_or(Channel::Data), self.filter))
    }

    fn principled(&self) -> Principled {
        let (entry, mut principled) = (self.entry, Principled::default());
        principled.color = match (self.color_map(Role::Color), entry.kd) {
            (Some(texture), _) => Texture::Image(texture),
            // Maya writes a black `Kd` beside a map.
            (None, None | Some(Color::BLACK)) if entry.maps.contains_key(&Role::Color) => {
                GREY.into()
            }
            (None, kd) => kd.map_or(principled.color, |kd| share(kd).into()),
        };
        let (specular, roughness) = match entry.illum {
            _ if entry.is_physical() => (principled.specular, 0.5),
            Some(2) => (1.0, 0.0),
            _ => (0.0, 1.0),
        };
        let from_exponent = entry.ns.map(|ns| 1.0 - (ns / 1000.0).min(1.0).sqrt());
        let ke = entry.ke.filter(|ke| *ke != Color::BLACK);
        principled.emission = match self.color_map(Role::Emission) {
            Some(mut texture) => {
                texture.factor = ke.unwrap_or(Color::WHITE);
                Texture::Image(texture)
            }
            None => ke.unwrap_or(Color::BLACK).into(),
        };
        principled.metallic =
            self.data(Role::Metallic, entry.pm.or(entry.blender_metallic()).unwrap_or(0.0));
        principled.roughness =
            self.data(Role::Roughness, entry.pr.or(from_exponent).unwrap_or(roughness));
        principled.specular =
            entry.ks.map_or(specular, |ks| (ks.mean() * entry.specular_scale()).min(1.0));
        principled
    }

    /// A mirror image of `Ks` over the diffuse `color`, taking only the light that `Kd` leaves.
    fn mirror(&self, color: Texture) -> Substance {
        let Some(ks) = self.entry.ks.map(share) else { return Substance::Mirror { albedo: color } };
        if self.entry.lacks_diffuse() {
            return Substance::Mirror { albedo: ks.into() };
        }
        let kd = self.entry.kd.filter(|kd| *kd != Color::BLACK).map_or(1.0, Color::max_channel);
        // A map is mostly darker than the `Kd` that it replaces, and a full reflection would veil it.
        let veil = if color.constant().is_some() { 1.0 } else { ks.max_channel() };
        let most = ((1.0 - kd) * veil).max(LEAST_REFLECTION);
        let mut phong = Phong::default();
        (phong.diffuse, phong.reflection) =
            (color, (ks * (most / ks.max_channel()).min(1.0)).into());
        Substance::Phong(phong)
    }

    fn glass(&self, tint: Texture, roughness: Texture) -> Substance {
        let ni = self.entry.ni.filter(|ni| ni >= IORS.start());
        let mut glass = Glass::default();
        glass.ior = ni.map_or(glass.ior, |ni| ni.min(*IORS.end()));
        (glass.fresnel, glass.tint, glass.roughness) = (Fresnel::Exact, tint, roughness);
        Substance::Glass(glass)
    }

    fn opacity(&self) -> Texture {
        if let Some((map, picture)) = self.map(Role::Opacity) {
            let channel = map.channel.unwrap_or_else(|| picture.opacity_channel());
            return Texture::Image(map.texture(&picture, channel, self.filter));
        }
        // The `d` of classic glass stands for the light that it lets through anyway.
        let number = if self.entry.is_classic_glass() { 1.0 } else { self.entry.dissolve() };
        let cutout = self.map(Role::Color).filter(|(_, picture)| picture.alpha() == Alpha::Cutout);
        let Some((map, picture)) = cutout else { return number.into() };
        let mut texture = map.texture(&picture, Channel::Alpha, self.filter);
        // The range of `-mm` is that of the colour.
        (texture.base, texture.gain, texture.factor) = (0.0, 1.0, number.into());
        Texture::Image(texture)
    }

    /// `map_Bump` names heights in older files and normals in Blender's.
    fn relief(&self) -> Option<Relief> {
        let role =
            [Role::Normal, Role::Bump].into_iter().find(|it| self.entry.maps.contains_key(it))?;
        let (written, picture) = self.map(role)?;
        let strength = written.strength.clamp(-MAX_RELIEF, MAX_RELIEF);
        let mut map = written.texture(&picture, Channel::Data, self.filter);
        let is_one_channel = written.channel.is_some_and(|it| it != Channel::Luminance);
        Some(if role == Role::Normal || !is_one_channel && picture.holds_normals() {
            Relief::Normals { map, strength }
        } else {
            // Only slopes count, and a base below 0 would cut off the valleys.
            (map.channel, map.base) =
                (written.channel.unwrap_or(Channel::Data), (-map.gain).max(0.0));
            Relief::Bumps { map, strength }
        })
    }
}

fn share(color: Color) -> Color {
    color.map(|channel| channel.min(1.0))
}

/// The cheaper substance that looks the same, if there is one.
fn simplified(principled: Principled) -> Substance {
    let is_black = |texture: &Texture| matches!(texture, Texture::Constant(Color::BLACK));
    let matte = principled.specular == 0.0 && is_black(&principled.metallic);
    if matte && is_black(&principled.emission) {
        Substance::Diffuse { albedo: principled.color }
    } else if matte && is_black(&principled.color) {
        Substance::Emissive { radiance: principled.emission, one_sided: false }
    } else {
        Substance::Principled(principled)
    }
}
