//! A scene's materials, as tables that lanes look up.

use std::sync::Arc;

use rayshoal_math::lanes::{Baseline, Flag, Float, Mask, Rgb, Simd, Table, UInt, UnionTable};
use rayshoal_math::lanewise;

use crate::bsdf::{Bsdf, Incidence};
use crate::bxdf::{AnyBxdf, BxdfKind};
use crate::material::Material;
use crate::texture::Texture;
use crate::texture_table::{TextureRef, TextureTable};

/// The kind of a material that only emits.
const NO_BXDF: u32 = u32::MAX;

lanewise! {
    /// A point on a material.
    pub struct MaterialContext<S> {
        /// From [`MaterialTable::add`].
        pub material: UInt<S>,
        /// Texture coordinates.
        pub uv: [Float<S>; 2],
    }

    /// What every hit asks of its material.
    pub struct MaterialInfo<S> {
        kind: UInt<S>,
        emits_in_front: Flag<S>,
        emits_behind: Flag<S>,
        refracts: Flag<S>,
    }
}

impl<S: Simd> MaterialInfo<S> {
    /// Where the material has this BxDF. One that only emits has none.
    #[inline(always)]
    pub fn is(&self, kind: BxdfKind) -> Mask<S> {
        self.kind.eq(kind as u32)
    }

    /// Where it emits on the side in view.
    #[inline(always)]
    pub fn emits(&self, front: Mask<S>) -> Mask<S> {
        front.select(self.emits_in_front, self.emits_behind).is_set()
    }

    /// Where rays can be refracted into it.
    #[inline(always)]
    pub fn refracts(&self) -> Mask<S> {
        self.refracts.is_set()
    }
}

/// The materials of a scene, by number.
#[derive(Debug, Default)]
pub struct MaterialTable {
    materials: Vec<Arc<Material>>,
    infos: Table<MaterialInfo<Baseline>>,
    iors: Table<Float<Baseline>>,
    emissions: Table<TextureRef<Baseline>>,
    base_colors: Table<TextureRef<Baseline>>,
    /// The parameters of each one's BxDF.
    rows: UnionTable,
    textures: TextureTable,
    kinds: Vec<BxdfKind>,
}

impl MaterialTable {
    /// Adds a material, and gives its number.
    pub fn add(&mut self, material: &Arc<Material>) -> u32 {
        let (masked, black) = (material.masked(), Texture::default());
        let (substance, emission) = (&masked.substance, masked.emission());
        let kind = BxdfKind::push_row(substance, &mut self.rows, &mut self.textures);
        if let Some(kind) = kind
            && let Err(place) = self.kinds.binary_search(&kind)
        {
            self.kinds.insert(place, kind);
        }
        self.materials.push(Arc::clone(material));
        self.iors.push(substance.ior().unwrap_or(1.0).into());
        self.emissions.push(self.textures.add(emission.map_or(&black, |(radiance, _)| radiance)));
        self.base_colors.push(self.textures.add(substance.base_color().unwrap_or(&black)));
        self.infos.push(MaterialInfo {
            kind: kind.map_or(NO_BXDF, |kind| kind as u32).into(),
            emits_in_front: emission.is_some().into(),
            emits_behind: emission.is_some_and(|(_, two_sided)| two_sided).into(),
            refracts: material.refracts().into(),
        })
    }

    /// The materials, by number.
    #[inline(always)]
    pub fn materials(&self) -> &[Arc<Material>] {
        &self.materials
    }

    /// The kinds of BxDF that are in use.
    #[inline(always)]
    pub fn kinds(&self) -> &[BxdfKind] {
        &self.kinds
    }

    /// What is the same all over each lane's material.
    #[inline(always)]
    pub fn info<S: Simd>(&self, material: UInt<S>) -> MaterialInfo<S> {
        self.infos.rows(material)
    }

    /// The index of refraction inside a material that [refracts](MaterialInfo::refracts).
    #[inline(always)]
    pub fn ior<S: Simd>(&self, material: UInt<S>) -> Float<S> {
        self.iors.rows(material)
    }

    /// The radiance on a side that [emits](MaterialInfo::emits).
    #[inline(always)]
    pub fn emission<S: Simd>(&self, at: &MaterialContext<S>) -> Rgb<S> {
        self.textures.at(at.uv).color(self.emissions.rows(at.material))
    }

    /// The main colour: an albedo, a reflectance or a tint.
    #[inline(always)]
    pub fn base_color<S: Simd>(&self, at: &MaterialContext<S>) -> Rgb<S> {
        self.textures.at(at.uv).fraction(self.base_colors.rows(at.material))
    }

    /// The BSDF at hits whose materials are all of one `kind`.
    #[inline(always)]
    pub fn bsdf<S: Simd>(
        &self,
        kind: BxdfKind,
        at: &MaterialContext<S>,
        incidence: &Incidence<S>,
    ) -> Bsdf<S> {
        let textures = self.textures.at(at.uv);
        Bsdf::new(
            incidence,
            kind.lobes(),
            #[inline(always)]
            |wo| AnyBxdf::new(kind, &self.rows, at.material, textures, wo, incidence.eta),
        )
    }
}
