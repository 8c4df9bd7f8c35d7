//! The list of BxDFs, and which one each material has.

use rayshoal_math::lanes::{Baseline, Float, Rgb, Simd, UInt, UnionTable, Vector};
use rayshoal_math::warp::Square;

use super::contract::{Bxdf, Evaluation, MAX_EXPONENT, Sample, WhittedBxdf};
use super::{dielectric, diffuse, mirror, phong, principled, rough_metal};
use crate::lobes::{LobeFlags, Lobes};
use crate::substance::Substance;
use crate::texture_table::{TextureLookup, TextureTable};

/// Each module has a BxDF, its `LOBES`, and a `Row` of parameters whose `bxdf` makes it.
macro_rules! bxdfs {
    ($($kind:ident: $module:ident::$bxdf:ident,)*) => {
        /// Which BxDF a material has. Hits are sorted by this, so that shading has full lanes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(missing_docs)]
        pub enum BxdfKind { $($kind,)* }

        /// One of the BxDFs, the same one in every lane.
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub enum AnyBxdf<S: Simd> { $($kind($module::$bxdf<S>),)* }

        impl BxdfKind {
            /// Every lobe that a BxDF of this kind can have.
            #[inline(always)]
            pub fn lobes(self) -> LobeFlags {
                match self { $(Self::$kind => $module::LOBES,)* }
            }
        }

        impl<S: Simd> AnyBxdf<S> {
            #[inline(always)]
            pub(crate) fn new(
                kind: BxdfKind,
                rows: &UnionTable,
                material: UInt<S>,
                textures: TextureLookup<'_, S>,
                wo: Vector<S>,
                eta: Float<S>,
            ) -> Self {
                match kind {$(BxdfKind::$kind => {
                    Self::$kind(rows.rows::<S, $module::Row<S>>(material).bxdf(textures, wo, eta))
                })*}
            }
        }

        macro_rules! dispatch {
            ($any:expr, $method:ident $arguments:tt) => {
                match $any { $(AnyBxdf::$kind(bxdf) => bxdf.$method $arguments,)* }
            };
        }
    };
}

bxdfs! {
    Diffuse: diffuse::DiffuseBxdf,
    Mirror: mirror::MirrorBxdf,
    RoughMetal: rough_metal::RoughMetalBxdf,
    Dielectric: dielectric::DielectricBxdf,
    Phong: phong::PhongBxdf,
    Principled: principled::PrincipledBxdf,
}

impl BxdfKind {
    /// The kind that most hits have, which is worth a loop of its own.
    pub const COMMONEST: Self = Self::Diffuse;

    /// Appends the parameters of a substance's BxDF, and says which that is, unless it only emits.
    pub(crate) fn push_row(
        substance: &Substance,
        rows: &mut UnionTable,
        textures: &mut TextureTable,
    ) -> Option<Self> {
        match substance {
            Substance::Emissive { .. } => {
                rows.push(UInt::<Baseline>::from(0));
                None
            }
            Substance::Diffuse { albedo } => {
                rows.push(diffuse::Row { albedo: textures.add(albedo) });
                Some(Self::Diffuse)
            }
            Substance::Mirror { albedo } => {
                rows.push(mirror::Row { f0: textures.add(albedo), is_metal: false.into() });
                Some(Self::Mirror)
            }
            Substance::RoughMetal { f0, exponent } if *exponent <= MAX_EXPONENT => {
                rows.push(rough_metal::Row { f0: textures.add(f0), exponent: (*exponent).into() });
                Some(Self::RoughMetal)
            }
            Substance::Metal { f0 } | Substance::RoughMetal { f0, exponent: _ } => {
                rows.push(mirror::Row { f0: textures.add(f0), is_metal: true.into() });
                Some(Self::Mirror)
            }
            Substance::Glass(glass) => {
                rows.push(dielectric::Row::new(glass, textures));
                Some(Self::Dielectric)
            }
            Substance::Phong(phong) => {
                rows.push(phong::Row::new(phong, textures));
                Some(Self::Phong)
            }
            Substance::Principled(principled) => {
                rows.push(principled::Row::new(principled, textures));
                Some(Self::Principled)
            }
        }
    }
}

macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: $type),*) -> $result {
            dispatch!(self, $name($($argument),*))
        }
    )*};
}

impl<S: Simd> Bxdf<S> for AnyBxdf<S> {
    forward! {
        fn lobes() -> Lobes<S>;
        fn eval(wi: Vector<S>) -> Evaluation<S>;
        fn sample(u_lobe: Float<S>, u: Square<S>) -> Sample<S>;
        fn sampled_diffuse_albedo(u_lobe: Float<S>) -> Rgb<S>;
    }
}

impl<S: Simd> WhittedBxdf<S> for AnyBxdf<S> {
    forward! {
        fn diffuse_albedo() -> Rgb<S>;
        fn ambient() -> Rgb<S>;
        fn direct(wi: Vector<S>) -> Rgb<S>;
        fn branches(u: Square<S>) -> [Sample<S>; 2];
    }
}
