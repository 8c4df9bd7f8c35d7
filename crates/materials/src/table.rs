//! A scene's materials, as tables that lanes look up.

use std::sync::Arc;

use rayshoal_math::lanes::{Baseline, Float, Mask, Rgb, Simd, Table, UInt};
use rayshoal_math::{Color, lanewise};

use crate::bsdf::{self, AnyBsdf};
use crate::{Fresnel, Material, Substance, Texture};

/// Which BSDF a material has. Lanes are grouped by this before they are shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Diffuse,
    Mirror,
    RoughMetal,
    Glass,
    Phong,
    Principled,
}

impl Kind {
    /// In the order of their discriminants.
    pub const ALL: [Self; 6] =
        [Self::Diffuse, Self::Mirror, Self::RoughMetal, Self::Glass, Self::Phong, Self::Principled];

    const fn bit(self) -> u32 {
        1 << self as u32
    }
}

// The flags of `Traits`, above the bits of the kinds.
const GLOWS_IN_FRONT: u32 = 1 << 8;
const GLOWS_BEHIND: u32 = 1 << 9;
const IS_METAL: u32 = 1 << 10;
const IS_EXACT: u32 = 1 << 11;
const IS_MEDIUM: u32 = 1 << 12;
const HAS_OWN_AMBIENT: u32 = 1 << 13;

/// Past this exponent a lobe is finer than `f32` directions can sample.
const SHARP_EXPONENT: f32 = 1e8;

lanewise! {
    /// A point on a material.
    pub struct MaterialContext<S> {
        /// From [`MaterialTable::add`].
        pub material: UInt<S>,
        /// Texture coordinates.
        pub uv: [Float<S>; 2],
    }

    /// What is the same all over a material.
    pub struct Traits<S> {
        flags: UInt<S>,
        /// The index of refraction inside.
        pub ior: Float<S>,
        exponent: Float<S>,
        specular: Float<S>,
    }

    struct PaintRow<S> {
        solid: Rgb<S>,
        /// One more than an index into `MaterialTable::patterns`, or 0 for a solid colour.
        pattern: UInt<S>,
    }
}

impl<S: Simd> Traits<S> {
    /// Where the material has this BSDF. One that only glows has none.
    #[inline(always)]
    pub fn is(&self, kind: Kind) -> Mask<S> {
        self.flags.has(kind.bit())
    }

    /// Where it gives off light on the side in view.
    #[inline(always)]
    pub fn glows(&self, front: Mask<S>) -> Mask<S> {
        !(self.flags & front.select(UInt::from(GLOWS_IN_FRONT), GLOWS_BEHIND.into())).eq(0)
    }

    /// Where rays can be refracted into it.
    #[inline(always)]
    pub fn is_medium(&self) -> Mask<S> {
        self.flags.has(IS_MEDIUM)
    }
}

/// The parameters that may vary over a surface.
#[derive(Clone, Copy)]
enum Slot {
    Color,
    Emission,
    Roughness,
    Metallic,
    Specular,
    Reflection,
    Transmission,
    Ambient,
}

const SLOTS: usize = Slot::Ambient as usize + 1;

/// The materials of a scene, by number.
#[derive(Debug, Default)]
pub struct MaterialTable {
    materials: Vec<Arc<Material>>,
    traits: Table<Traits<Baseline>>,
    /// By slot, and then by material.
    paints: [Table<PaintRow<Baseline>>; SLOTS],
    patterns: Vec<Texture>,
    kinds: Vec<Kind>,
}

impl MaterialTable {
    /// Adds a material, and gives its number.
    pub fn add(&mut self, material: &Arc<Material>) -> u32 {
        let number = self.materials.len() as u32;
        for paints in &mut self.paints {
            paints.push(PaintRow { solid: Color::BLACK.into(), pattern: 0.into() });
        }
        let mut set = |slot: Slot, paint: &Texture| {
            let mut pattern = 0;
            if paint.constant().is_none() {
                self.patterns.push(paint.clone());
                pattern = self.patterns.len() as u32;
            }
            let solid = paint.constant().unwrap_or_default().into();
            self.paints[slot as usize].set(number, PaintRow { solid, pattern: pattern.into() });
        };
        let flag = |on: bool, flag: u32| if on { flag } else { 0 };
        let (mut ior, mut exponent, mut specular) = (1.0, 0.0, 0.0);
        let mut flags = match &material.substance {
            Substance::Diffuse { albedo } => {
                set(Slot::Color, albedo);
                Kind::Diffuse.bit()
            }
            Substance::Emissive { .. } => 0,
            Substance::Mirror { albedo } => {
                set(Slot::Color, albedo);
                Kind::Mirror.bit()
            }
            Substance::RoughMetal { f0, exponent: n } if *n <= SHARP_EXPONENT => {
                set(Slot::Color, f0);
                exponent = *n;
                Kind::RoughMetal.bit()
            }
            Substance::Metal { f0 } | Substance::RoughMetal { f0, .. } => {
                set(Slot::Color, f0);
                Kind::Mirror.bit() | IS_METAL
            }
            Substance::Glass { ior: index, fresnel, tint, roughness } => {
                set(Slot::Color, tint);
                set(Slot::Roughness, roughness);
                ior = *index;
                Kind::Glass.bit() | flag(*fresnel == Fresnel::Exact, IS_EXACT)
            }
            Substance::Phong(phong) => {
                set(Slot::Color, &phong.diffuse);
                set(Slot::Specular, &phong.specular);
                set(Slot::Reflection, &phong.reflection);
                set(Slot::Transmission, &phong.transmission.into());
                set(Slot::Ambient, &phong.ambient.unwrap_or_default().into());
                ior = phong.ior;
                exponent = phong.shininess.min(SHARP_EXPONENT);
                Kind::Phong.bit() | flag(phong.ambient.is_some(), HAS_OWN_AMBIENT)
            }
            Substance::Principled(principled) => {
                set(Slot::Color, &principled.color);
                set(Slot::Roughness, &principled.roughness);
                set(Slot::Metallic, &principled.metallic);
                specular = principled.specular;
                Kind::Principled.bit()
            }
        };
        flags |= flag(material.is_medium(), IS_MEDIUM);
        if let Some((radiance, two_sided)) = material.emission() {
            set(Slot::Emission, radiance);
            flags |= GLOWS_IN_FRONT | flag(two_sided, GLOWS_BEHIND);
        }
        let is_used = |kind: &Kind| self.kinds.contains(kind) || flags & kind.bit() != 0;
        self.kinds = Kind::ALL.into_iter().filter(is_used).collect();
        self.materials.push(Arc::clone(material));
        self.traits.push(Traits {
            flags: flags.into(),
            ior: ior.into(),
            exponent: exponent.into(),
            specular: specular.into(),
        })
    }

    /// The materials, by number.
    #[inline(always)]
    pub fn materials(&self) -> &[Arc<Material>] {
        &self.materials
    }

    /// The kinds that are in use.
    #[inline(always)]
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// The kind of one material, unless it only glows.
    pub fn kind(&self, material: u32) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| self.traits.row::<Baseline>(material).is(kind).any())
    }

    /// The traits of each lane's material.
    #[inline(always)]
    pub fn traits<S: Simd>(&self, material: UInt<S>) -> Traits<S> {
        self.traits.rows(material)
    }

    /// The radiance that is given off on a side that [glows](Traits::glows).
    #[inline(always)]
    pub fn emission<S: Simd>(&self, spot: &MaterialContext<S>) -> Rgb<S> {
        self.paint(Slot::Emission, spot)
    }

    /// The main colour: an albedo, a reflectance or a tint.
    #[inline(always)]
    pub fn color<S: Simd>(&self, spot: &MaterialContext<S>) -> Rgb<S> {
        self.share(Slot::Color, spot)
    }

    /// The BSDF of materials that are all of one `kind`. `eta` is the index of refraction on the
    /// far side over that on the near side.
    #[inline(always)]
    pub fn bsdf<S: Simd>(
        &self,
        kind: Kind,
        spot: &MaterialContext<S>,
        eta: Float<S>,
    ) -> AnyBsdf<S> {
        // The commonest kind is spared the look-up of traits.
        if kind == Kind::Diffuse {
            return AnyBsdf::Diffuse(bsdf::Diffuse { albedo: self.color(spot) });
        }
        let Traits { flags, exponent, specular, .. } = self.traits(spot.material);
        match kind {
            Kind::Diffuse => unreachable!("it was made above"),
            Kind::Mirror => AnyBsdf::Mirror(bsdf::Mirror {
                f0: self.color(spot),
                is_metal: flags.has(IS_METAL),
            }),
            Kind::RoughMetal => {
                AnyBsdf::RoughMetal(bsdf::RoughMetal { f0: self.color(spot), exponent })
            }
            Kind::Glass => {
                let roughness = self.share(Slot::Roughness, spot).mean();
                let is_exact = flags.has(IS_EXACT);
                AnyBsdf::Glass(bsdf::Glass::new(eta, is_exact, self.color(spot), roughness))
            }
            Kind::Phong => {
                let diffuse = self.paint(Slot::Color, spot);
                AnyBsdf::Phong(bsdf::Phong {
                    diffuse,
                    specular: self.paint(Slot::Specular, spot),
                    shininess: exponent,
                    reflection: self.paint(Slot::Reflection, spot),
                    transmission: self.paint(Slot::Transmission, spot),
                    eta,
                    ambient: flags
                        .has(HAS_OWN_AMBIENT)
                        .select(self.paint(Slot::Ambient, spot), diffuse),
                })
            }
            Kind::Principled => {
                let metallic = (self.share(Slot::Metallic, spot).sum() / 3.0).min(1.0);
                let roughness = self.share(Slot::Roughness, spot).mean();
                let color = self.color(spot);
                AnyBsdf::Principled(bsdf::Principled::new(color, metallic, roughness, specular))
            }
        }
    }

    /// A paint that stands for a share of something, which a float texture could push past 1.
    #[inline(always)]
    fn share<S: Simd>(&self, slot: Slot, spot: &MaterialContext<S>) -> Rgb<S> {
        self.paint(slot, spot).min(Rgb::splat(1.0))
    }

    #[inline(always)]
    fn paint<S: Simd>(&self, slot: Slot, spot: &MaterialContext<S>) -> Rgb<S> {
        let row = self.paints[slot as usize].rows(spot.material);
        if row.pattern.eq(0).all() { row.solid } else { self.with_patterns(row, spot.uv) }
    }

    #[inline(never)]
    fn with_patterns<S: Simd>(&self, mut row: PaintRow<S>, [u, v]: [Float<S>; 2]) -> Rgb<S> {
        S::enter(
            #[inline(always)]
            || {
                for lane in (!row.pattern.eq(0)).lanes() {
                    let pattern = &self.patterns[row.pattern[lane] as usize - 1];
                    row.solid.set_lane(lane, pattern.at([u[lane], v[lane]]));
                }
                row.solid
            },
        )
    }
}
