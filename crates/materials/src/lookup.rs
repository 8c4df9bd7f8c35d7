//! Reading textures, normal maps and bump maps at a point.

use std::sync::LazyLock;

use rayshoal_math::lanes::{Baseline, Float};
use rayshoal_math::{Color, Vec3, linear_from_srgb};

use crate::{Bitmap, Channel, ImageTexture, Relief, Texels, Texture};

/// A texel, with a channel in each lane.
type Rgba = Float<Baseline>;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| level as f32 / 255.0));
static FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| linear_from_srgb(level as f32 / 255.0)));

impl Bitmap {
    /// One texel, counted from the top left. What is negative or not a number reads as zero.
    #[inline(always)]
    pub fn texel(&self, x: u32, y: u32, channel: Channel) -> Color {
        let [texel] = self.texels([(x, y)], channel);
        color(texel, channel)
    }

    /// The blend of the four texels around a point, given in texels from the top left corner and
    /// within the picture. Past the last texel's centre it blends towards the first.
    #[inline(always)]
    pub fn bilinear(&self, x: f32, y: f32, channel: Channel) -> Color {
        let (left, right, across) = neighbours(x, self.width);
        let (top, bottom, down) = neighbours(y, self.height);
        let [a, b, c, d] =
            self.texels([(left, top), (right, top), (left, bottom), (right, bottom)], channel);
        color(blend(blend(a, b, across), blend(c, d, across), down), channel)
    }

    /// Several at once and four channels wide, so that their cache misses overlap.
    #[inline(always)]
    fn texels<const N: usize>(&self, places: [(u32, u32); N], channel: Channel) -> [Rgba; N] {
        let index = |(x, y): (u32, u32)| y as usize * self.width as usize + x as usize;
        let mut found = [Rgba::zero(); N];
        for (found, place) in found.iter_mut().zip(places) {
            *found = match &self.texels {
                Texels::Bytes(texels) => {
                    let levels = if channel == Channel::Color { &*FROM_SRGB } else { &*LINEAR };
                    Rgba::load(&texels[index(place)].map(|level| levels[usize::from(level)]))
                }
                Texels::Floats(texels) => {
                    let texel = Rgba::load(&texels[index(place)]);
                    texel.gt(0.0).or_zero(texel.min(1e20))
                }
            };
        }
        found
    }
}

#[inline(always)]
fn color(texel: Rgba, channel: Channel) -> Color {
    if channel == Channel::Alpha {
        Color::grey(texel[3])
    } else {
        Color::new(texel[0], texel[1], texel[2])
    }
}

/// The texels whose centres lie before and after `place`, and the share of the way between them.
#[inline(always)]
fn neighbours(place: f32, size: u32) -> (u32, u32, f32) {
    let next = ((place + 0.5) as u32).min(size);
    let before = if next == 0 { size - 1 } else { next - 1 };
    let after = if next == size { 0 } else { next };
    (before, after, place + 0.5 - next as f32)
}

#[inline(always)]
fn blend(from: Rgba, to: Rgba, share: f32) -> Rgba {
    from * (1.0 - share) + to * share
}

impl ImageTexture {
    #[inline(always)]
    fn at(&self, [u, v]: [f32; 2]) -> Color {
        self.on_picture(u * self.scale[0] + self.offset[0], v * self.scale[1] + self.offset[1])
    }

    #[inline(always)]
    fn on_picture(&self, s: f32, t: f32) -> Color {
        // Rows run down the picture, and `t` runs up it.
        let x = (s - s.floor()) * self.bitmap.width as f32;
        let y = (t.ceil() - t) * self.bitmap.height as f32;
        self.bitmap.bilinear(x, y, self.channel) * self.factor
    }
}

impl Texture {
    /// The colour at some texture coordinates.
    #[inline(always)]
    pub fn at(&self, uv: [f32; 2]) -> Color {
        match self {
            Self::Constant(color) => *color,
            Self::Checker { colors, scale } => {
                let [u, v] = uv.map(|c| (c * scale).floor() as i64);
                colors[((u ^ v) & 1) as usize]
            }
            Self::Image(texture) => texture.at(uv),
        }
    }

    /// The colour, if it is the same everywhere.
    pub fn constant(&self) -> Option<Color> {
        if let Self::Constant(color) = self { Some(*color) } else { None }
    }

    /// About the mean colour, from a golden-ratio lattice of points.
    pub fn approximate_mean(&self) -> Color {
        match self {
            Self::Constant(color) => *color,
            Self::Checker { colors, .. } => (colors[0] + colors[1]) * 0.5,
            Self::Image(texture) => {
                let grid = (0..1024)
                    .map(|i| texture.on_picture((i as f32 + 0.5) / 1024.0, i as f32 * 0.618_034));
                grid.fold(Color::BLACK, |sum, color| sum + color) * (1.0 / 1024.0)
            }
        }
    }
}

impl Relief {
    /// The tilted normal, not of unit length, in a frame of the directions of rising u and v and the
    /// surface's normal.
    pub fn normal(&self, uv: [f32; 2]) -> Vec3 {
        match self {
            Self::Normals { map, strength } => {
                let Color { r, g, b } = map.at(uv).map(|c| 2.0 * c - 1.0);
                Vec3::new(r * strength, g * strength, b.max(1e-3))
            }
            Self::Bumps { map, strength } => {
                let sizes = [map.bitmap.width, map.bitmap.height];
                let [du, dv] = [0, 1].map(|axis| {
                    let height = |texels: f32| {
                        let mut uv = uv;
                        uv[axis] += texels / (sizes[axis] as f32 * map.scale[axis].abs().max(1e-6));
                        map.at(uv).mean()
                    };
                    (height(0.5) - height(-0.5)) * strength
                });
                Vec3::new(-du, -dv, 1.0)
            }
        }
    }
}
