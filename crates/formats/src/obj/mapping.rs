//! What an MTL entry looks like. Mirrors and glass apart, this follows Blender's importer.

use rayshoal_materials::{
    Bitmap, Channel, Fresnel, Glass, IORS, ImageTexture, Material, Principled, Relief, Substance,
    Texels, Texture,
};
use rayshoal_math::Color;

use super::mtl::{Entry, Role};
use crate::assets::{Assets, GREY, opacity_channel};
use rayshoal_scene::check::MAX_RELIEF;

pub fn material(entry: &Entry, assets: &Assets) -> Material {
    let mapper = Mapper { entry, assets };
    let principled = mapper.principled();
    let is_emissive = Material::from(Substance::Principled(principled.clone())).is_emissive();
    let substance = match entry.illum {
        _ if is_emissive => simplified(principled),
        Some(3 | 5) if !mapper.is_physical() => {
            let albedo = entry.ks.filter(|ks| *ks != Color::BLACK);
            Substance::Mirror { albedo: albedo.map_or(principled.color, |ks| share(ks).into()) }
        }
        // Maya writes `illum 4` and `Ni 1` for opaque materials. As glass they would be invisible.
        Some(4 | 6 | 7) if entry.ni != Some(1.0) => mapper.glass(),
        _ => simplified(principled),
    };
    let mut material = Material::from(substance);
    material.opacity = mapper.opacity(material.refracts());
    material.relief = mapper.relief();
    material
}

struct Mapper<'a> {
    entry: &'a Entry,
    assets: &'a Assets,
}

impl Mapper<'_> {
    fn texture(&self, role: Role, channel: Channel) -> Option<ImageTexture> {
        let map = self.entry.maps.get(&role)?;
        let bitmap = self.assets.texture(&self.entry.folder, &map.file)?;
        let mut texture = ImageTexture::new(bitmap, channel);
        (texture.scale, texture.offset) = (map.scale, map.offset);
        Some(texture)
    }

    /// A map replaces its number.
    fn data(&self, role: Role, number: f32) -> Texture {
        self.texture(role, Channel::Data).map_or(number.min(1.0).into(), Texture::Image)
    }

    /// Whether the entry uses the physically based extension of MTL.
    fn is_physical(&self) -> bool {
        let entry = self.entry;
        entry.pr.or(entry.pm).is_some() || entry.maps.contains_key(&Role::Metallic)
    }

    fn principled(&self) -> Principled {
        let (entry, mut principled) = (self.entry, Principled::default());
        principled.color = match self.texture(Role::Color, Channel::Color) {
            Some(texture) => Texture::Image(texture),
            None if entry.maps.contains_key(&Role::Color) => GREY.into(),
            None => entry.kd.map_or(principled.color, |kd| share(kd).into()),
        };
        let (specular, roughness) = match entry.illum {
            _ if self.is_physical() => (principled.specular, 0.5),
            Some(2) => (1.0, 0.0),
            _ => (0.0, 1.0),
        };
        let from_exponent = entry.ns.map(|ns| 1.0 - (ns / 1000.0).min(1.0).sqrt());
        let ke = entry.ke.filter(|ke| *ke != Color::BLACK);
        principled.emission = match self.texture(Role::Emission, Channel::Color) {
            Some(mut texture) => {
                texture.factor = ke.unwrap_or(Color::WHITE);
                Texture::Image(texture)
            }
            None => ke.unwrap_or(Color::BLACK).into(),
        };
        principled.metallic = self.data(Role::Metallic, entry.pm.unwrap_or(0.0));
        principled.roughness =
            self.data(Role::Roughness, entry.pr.or(from_exponent).unwrap_or(roughness));
        principled.specular = entry.ks.map_or(specular, |ks| ks.mean().min(1.0));
        principled
    }

    fn glass(&self) -> Substance {
        // Exporters disagree on whether `Tf` is what passes or what is lost, so only its hue counts.
        let tf = self.entry.tf.filter(|tf| *tf != Color::BLACK).unwrap_or(Color::WHITE);
        let ni = self.entry.ni.filter(|ni| ni >= IORS.start());
        let mut glass = Glass::default();
        glass.ior = ni.map_or(glass.ior, |ni| ni.min(*IORS.end()));
        glass.fresnel = Fresnel::Exact;
        glass.tint = tf.map(|channel| channel / tf.max_channel()).into();
        glass.roughness = self.data(Role::Roughness, self.entry.pr.unwrap_or(0.0));
        Substance::Glass(glass)
    }

    fn opacity(&self, is_glass: bool) -> Texture {
        let with_channel = |role, factor: f32| {
            let mut texture = self.texture(role, Channel::Data)?;
            (texture.channel, texture.factor) = (opacity_channel(&texture.bitmap), factor.into());
            Some(texture)
        };
        // MeshLab writes `Tr 1` for opaque materials.
        let from_tr = self.entry.tr.filter(|tr| *tr < 1.0).map(|tr| 1.0 - tr);
        // The `d` of glass stands for the light that it lets through anyway.
        let number = self.entry.d.or(from_tr).filter(|_| !is_glass).unwrap_or(1.0).min(1.0);
        with_channel(Role::Opacity, 1.0)
            .or_else(|| with_channel(Role::Color, number).filter(|it| it.channel == Channel::Alpha))
            .map_or(number.into(), Texture::Image)
    }

    fn relief(&self) -> Option<Relief> {
        let role =
            [Role::Normal, Role::Bump].into_iter().find(|it| self.entry.maps.contains_key(it))?;
        let map = self.texture(role, Channel::Data)?;
        let strength = self.entry.maps[&role].strength.clamp(-MAX_RELIEF, MAX_RELIEF);
        Some(if role == Role::Normal || holds_normals(&map.bitmap) {
            Relief::Normals { map, strength }
        } else {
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

/// `map_Bump` names heights in older files and normals in Blender's. Normals average to the light
/// blue of straight up.
fn holds_normals(bitmap: &Bitmap) -> bool {
    fn mean<T: Copy + Into<f64>>(texels: &[[T; 4]], one: f64) -> [f64; 3] {
        let sum = |channel: usize| texels.iter().map(|texel| texel[channel].into()).sum::<f64>();
        [0, 1, 2].map(|channel| sum(channel) / one / texels.len() as f64)
    }
    let [r, g, b] = match &bitmap.texels {
        Texels::Bytes(texels) => mean(texels, 255.0),
        Texels::Floats(texels) => mean(texels, 1.0),
    };
    b > r.max(g) + 0.15
}
