//! Textures, in the form that lanes look up.

use rayshoal_math::lanes::{Baseline, Float, Rgb, Simd, UInt};
use rayshoal_math::lanewise;

use crate::texture::Texture;

/// The number of a texture that is a constant, and so in no table. The others count from 1.
const CONSTANT: u32 = 0;

lanewise! {
    /// A [`Texture`] in a row of a table.
    pub(crate) struct TextureRef<S> {
        constant: Rgb<S>,
        number: UInt<S>,
    }
}

/// The textures of a scene that vary over their surfaces.
#[derive(Debug, Default)]
pub(crate) struct TextureTable(Vec<Texture>);

impl TextureTable {
    pub fn add(&mut self, texture: &Texture) -> TextureRef<Baseline> {
        let mut number = CONSTANT;
        if texture.constant().is_none() {
            self.0.push(texture.clone());
            number = self.0.len() as u32;
        }
        TextureRef {
            constant: texture.constant().unwrap_or_default().into(),
            number: number.into(),
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, uv: [Float<S>; 2]) -> TextureLookup<'_, S> {
        TextureLookup { table: self, uv }
    }
}

/// Reads textures at one point in each lane.
#[derive(Clone, Copy)]
pub(crate) struct TextureLookup<'a, S: Simd> {
    table: &'a TextureTable,
    uv: [Float<S>; 2],
}

impl<S: Simd> TextureLookup<'_, S> {
    #[inline(always)]
    pub fn color(self, texture: TextureRef<S>) -> Rgb<S> {
        if texture.number.eq(CONSTANT).all() { texture.constant } else { self.by_lane(texture) }
    }

    /// A share of something, which a float picture could push past 1.
    #[inline(always)]
    pub fn fraction(self, texture: TextureRef<S>) -> Rgb<S> {
        self.color(texture).min(Rgb::splat(1.0))
    }

    #[inline(never)]
    fn by_lane(self, TextureRef { constant: mut color, number }: TextureRef<S>) -> Rgb<S> {
        S::enter(
            #[inline(always)]
            || {
                for lane in (!number.eq(CONSTANT)).lanes() {
                    // An idle lane may hold a row of another type, and so any number.
                    if let Some(texture) = self.table.0.get(number[lane] as usize - 1) {
                        color.set_lane(lane, texture.at([self.uv[0][lane], self.uv[1][lane]]));
                    }
                }
                color
            },
        )
    }
}
