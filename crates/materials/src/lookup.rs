//! Reading textures, normal maps and bump maps at a point.

use std::sync::LazyLock;

use rayshoal_math::lanes::{Baseline, Float};
use rayshoal_math::{Color, Vec3, linear_from_srgb};

use crate::{Bitmap, Channel, Filter, ImageTexture, Relief, Texels, Texture, Wrap};

/// The height of a bump map's white over its black, as a share of the picture's side.
const BUMP_HEIGHT: f32 = 1.0 / 256.0;

/// A texel, with a channel in each lane.
type Rgba = Float<Baseline>;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| level as f32 / 255.0));
static FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| linear_from_srgb(level as f32 / 255.0)));
static SHORTS_FROM_SRGB: LazyLock<Vec<f32>> =
    LazyLock::new(|| (0..=u16::MAX).map(|level| linear_from_srgb(unit(level))).collect());

#[inline(always)]
fn unit(level: u16) -> f32 {
    f32::from(level) / f32::from(u16::MAX)
}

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
        match &self.texels {
            Texels::Bytes(texels) => {
                let levels = if channel == Channel::Color { &*FROM_SRGB } else { &*LINEAR };
                for (found, place) in found.iter_mut().zip(places) {
                    *found = Rgba::load(&texels[index(place)].map(|it| levels[usize::from(it)]));
                }
            }
            Texels::Shorts(texels) => {
                let levels = (channel == Channel::Color).then(|| SHORTS_FROM_SRGB.as_slice());
                let decode = |it: u16| levels.map_or(unit(it), |levels| levels[usize::from(it)]);
                for (found, place) in found.iter_mut().zip(places) {
                    let [r, g, b, alpha] = texels[index(place)];
                    *found = Rgba::load(&[decode(r), decode(g), decode(b), unit(alpha)]);
                }
            }
            Texels::Floats(texels) => {
                for (found, place) in found.iter_mut().zip(places) {
                    let texel = Rgba::load(&texels[index(place)]);
                    *found = texel.gt(0.0).or_zero(texel.min(1e20));
                }
            }
        }
        found
    }
}

#[inline(always)]
fn color(texel: Rgba, channel: Channel) -> Color {
    let (r, g, b) = (texel[0], texel[1], texel[2]);
    if matches!(channel, Channel::Color | Channel::Data) {
        return Color::new(r, g, b);
    }
    Color::grey(match channel {
        Channel::Red => r,
        Channel::Green => g,
        Channel::Blue => b,
        Channel::Alpha => texel[3],
        _ => 0.2126 * r + 0.7152 * g + 0.0722 * b,
    })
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
        let is_plain = (self.wrap == [Wrap::Repeat; 2])
            & (self.filter == Filter::Bilinear)
            & ([self.base, self.gain].map(f32::to_bits) == [0.0, 1.0].map(f32::to_bits))
            & self.mask.is_none();
        // Rows run down the picture, and `t` runs up it.
        if !is_plain {
            return self.filtered(s, 1.0 - t);
        }
        let x = (s - s.floor()) * self.bitmap.width as f32;
        let y = (t.ceil() - t) * self.bitmap.height as f32;
        self.bitmap.bilinear(x, y, self.channel) * self.factor
    }

    /// What the texture shows at the centre of one texel, counted from the top left.
    #[inline(always)]
    pub fn texel(&self, x: u32, y: u32) -> Color {
        self.adjusted(self.bitmap.texel(x, y, self.channel))
    }

    #[inline(always)]
    fn adjusted(&self, color: Color) -> Color {
        let bounded = |value: f32| if value > 0.0 { value.min(1e20) } else { 0.0 };
        color.map(|value| bounded(self.base + self.gain * value)) * self.factor
    }

    /// The general lookup, at shares of the way across the picture and down it.
    #[cold]
    fn filtered(&self, across: f32, down: f32) -> Color {
        let columns = taps(across, self.bitmap.width, self.wrap[0], self.filter);
        let rows = taps(down, self.bitmap.height, self.wrap[1], self.filter);
        let (mut sum, mut total) = (Color::BLACK, 0.0);
        for (y, row_weight) in rows {
            for (x, column_weight) in columns {
                // The floor leaves a colour where all four texels are cut out.
                let opacity = self.mask.as_ref().map_or(1.0, |it| it.texel(x, y).mean().max(1e-9));
                let weight = row_weight * column_weight * opacity.min(1.0);
                sum = sum + self.bitmap.texel(x, y, self.channel) * weight;
                total += weight;
            }
        }
        self.adjusted(sum * total.recip())
    }
}

/// The two texels that count at a `share` of the way along one axis, with their weights.
#[inline(always)]
fn taps(share: f32, size: u32, wrap: Wrap, filter: Filter) -> [(u32, f32); 2] {
    let place = size as f32
        * match wrap {
            Wrap::Repeat => share - share.floor(),
            Wrap::Clamp => share,
            Wrap::Mirror => 1.0 - (1.0 - share.rem_euclid(2.0)).abs(),
        };
    let (before, after, between) = match (filter, wrap) {
        (Filter::Nearest, _) => return [((place as u32).min(size - 1), 0.5); 2],
        (Filter::Bilinear, Wrap::Repeat) => neighbours(place, size),
        (Filter::Bilinear, _) => neighbours(place.clamp(0.5, size as f32 - 0.5), size),
    };
    [(before, 1.0 - between), (after, between)]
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
            Self::VertexColors { factor } => {
                let [first, second] = uv.map(|packed| packed as u32);
                let levels = [first >> 8, second >> 8, (first & 0xff) << 8 | second & 0xff];
                Color::from(levels.map(|level| unit(level as u16))) * *factor
            }
        }
    }

    /// The coordinates at which [`Self::VertexColors`] shows `color`, to 16 bits a channel.
    ///
    /// The colour travels in their place, so that hits on other surfaces carry nothing more.
    #[inline(always)]
    pub fn vertex_color_uv(color: [f32; 3]) -> [f32; 2] {
        let [r, g, b] = color.map(|value| u32::from((value * f32::from(u16::MAX) + 0.5) as u16));
        [r << 8 | b >> 8, g << 8 | b & 0xff].map(|packed| packed as f32)
    }

    /// The colour, if it is the same everywhere.
    pub fn constant(&self) -> Option<Color> {
        if let Self::Constant(color) = self { Some(*color) } else { None }
    }

    /// About the mean colour, from a golden-ratio lattice of points.
    pub fn approximate_mean(&self) -> Color {
        match self {
            Self::Constant(color) | Self::VertexColors { factor: color } => *color,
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
                    (height(0.5) - height(-0.5)) * sizes[axis] as f32 * BUMP_HEIGHT * strength
                });
                Vec3::new(-du, -dv, 1.0)
            }
        }
    }
}
