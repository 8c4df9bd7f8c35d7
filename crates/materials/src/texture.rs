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

/// A picture laid on a surface. It repeats, and (0, 0) is its bottom left corner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageTexture {
    /// The picture.
    pub bitmap: Arc<Bitmap>,
    /// What to read from it.
    pub channel: Channel,
    /// Multiplies what is read.
    pub factor: Color,
    /// The picture is read at `uv * scale + offset`.
    pub scale: [f32; 2],
    /// See `scale`.
    pub offset: [f32; 2],
}

impl ImageTexture {
    /// The picture as it is, once across each unit of texture coordinate.
    pub fn new(bitmap: impl Into<Arc<Bitmap>>, channel: Channel) -> Self {
        let (scale, offset) = ([1.0; 2], [0.0; 2]);
        Self { bitmap: bitmap.into(), channel, factor: Color::WHITE, scale, offset }
    }
}

/// What a texture reads from its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// A colour: bytes are sRGB.
    Color,
    /// Numbers, such as roughness or normals: bytes are linear.
    Data,
    /// The alpha channel, as grey.
    Alpha,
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

/// RGBA texels, at the depth that they were stored with.
#[derive(Debug, PartialEq)]
pub enum Texels {
    /// Eight bits a channel.
    Bytes(Vec<[u8; 4]>),
    /// Linear values.
    Floats(Vec<[f32; 4]>),
}
