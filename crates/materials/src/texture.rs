use std::sync::Arc;

use rayshoal_math::Color;

/// A colour that may vary over a surface. Where one number is wanted, it is the channels' mean.
#[derive(Clone, Debug)]
pub enum Texture {
    /// The same everywhere.
    Constant(Color),
    /// Squares of two colours.
    Checker {
        /// The colours, starting with that of the square at (0, 0).
        colors: [Color; 2],
        /// Squares to one unit of texture coordinate.
        scale: f32,
    },
    /// A picture.
    Image(ImageTexture),
    /// The colours of a model's vertices, blended across each triangle. They are white on a shape
    /// that has none. Only a main colour may be this, in a material with no other texture.
    VertexColors {
        /// Multiplies them.
        factor: Color,
    },
}

impl Default for Texture {
    fn default() -> Self {
        Self::Constant(Color::BLACK)
    }
}

impl<T: Into<Color>> From<T> for Texture {
    fn from(color: T) -> Self {
        Self::Constant(color.into())
    }
}

/// A picture laid on a surface. (0, 0) is its bottom left corner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageTexture {
    /// The picture.
    pub bitmap: Arc<Bitmap>,
    /// What to read from it.
    pub channel: Channel,
    /// What is read becomes `base + gain * value`, and no less than 0.
    pub base: f32,
    /// See `base`.
    pub gain: f32,
    /// Multiplies the result.
    pub factor: Color,
    /// The picture is read at `uv * scale + offset`.
    pub scale: [f32; 2],
    /// See `scale`.
    pub offset: [f32; 2],
    /// What lies past the picture's edges, along u and along v.
    pub wrap: [Wrap; 2],
    /// What lies between the texels' centres.
    pub filter: Filter,
    /// An opacity map with the same layout, by which texels are weighted when they are blended.
    pub(crate) mask: Option<Arc<ImageTexture>>,
}

impl ImageTexture {
    /// The picture as it is, once across each unit of texture coordinate.
    pub fn new(bitmap: impl Into<Arc<Bitmap>>, channel: Channel) -> Self {
        Self {
            bitmap: bitmap.into(),
            channel,
            base: 0.0,
            gain: 1.0,
            factor: Color::WHITE,
            scale: [1.0; 2],
            offset: [0.0; 2],
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Bilinear,
            mask: None,
        }
    }

    /// Whether each of its texels lies exactly on one of `other`'s.
    pub(crate) fn is_aligned_with(&self, other: &Self) -> bool {
        let layout = |it: &Self| (it.bitmap.width, it.bitmap.height, it.scale, it.offset, it.wrap);
        layout(self) == layout(other)
    }
}

/// What a texture shows past the edge of its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The texel at the edge.
    Clamp,
    /// The picture again, every other copy reversed.
    Mirror,
}

/// What a texture shows between the centres of texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// A blend of the four around.
    #[default]
    Bilinear,
    /// The nearest one, as pixel art needs.
    Nearest,
}

/// What a texture reads from its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// A colour: integer texels are sRGB.
    Color,
    /// Numbers, such as roughness or normals: integer texels are linear.
    Data,
    /// The alpha channel, as grey.
    Alpha,
    /// The red channel of `Data`, as grey.
    Red,
    /// The green one.
    Green,
    /// The blue one.
    Blue,
    /// The luminance of `Data`, as grey.
    Luminance,
}

/// A picture in memory, top row first.
#[derive(Debug, PartialEq)]
pub struct Bitmap {
    /// Texels in a row; at least 1.
    pub width: u32,
    /// Rows; at least 1.
    pub height: u32,
    /// `width * height` texels.
    pub texels: Texels,
}

/// RGBA texels, at the depth that they were stored with. Colours are not multiplied by alpha.
#[derive(Debug, PartialEq)]
pub enum Texels {
    /// Eight bits a channel.
    Bytes(Vec<[u8; 4]>),
    /// Sixteen bits a channel.
    Shorts(Vec<[u16; 4]>),
    /// Linear values.
    Floats(Vec<[f32; 4]>),
}
