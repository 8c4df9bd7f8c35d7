//! The textures of a scene file.

use rayshoal_materials::{Channel, Filter, ImageTexture, Texture, Wrap};
use rayshoal_math::Color;
use serde::Deserialize;

use super::parse::parse;
use super::reader::{Mistake, Reader};
use super::values::Rgb;

/// What a texture is for, which decides the channel unless the file names one.
#[derive(Clone, Copy)]
pub enum Usage {
    Color,
    Data,
    Opacity,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum WrittenTexture {
    Checker {
        colors: [Rgb; 2],
        scale: Option<f32>,
    },
    Texture {
        file: String,
        factor: Option<Rgb>,
        scale: Option<[f32; 2]>,
        offset: Option<[f32; 2]>,
        wrap: Option<WrittenWrap>,
        wrap_v: Option<WrittenWrap>,
        filter: Option<WrittenFilter>,
        channel: Option<WrittenChannel>,
    },
    VertexColors {
        factor: Option<Rgb>,
    },
}

/// An enum that is written just as the library's `$target` is.
macro_rules! written_enum {
    ($name:ident for $target:ident: $($variant:ident),+) => {
        #[derive(Clone, Copy, Deserialize)]
        pub enum $name {
            $($variant),+
        }

        impl From<$name> for $target {
            fn from(written: $name) -> Self {
                match written {
                    $($name::$variant => Self::$variant),+
                }
            }
        }
    };
}

written_enum!(WrittenWrap for Wrap: Repeat, Clamp, Mirror);
written_enum!(WrittenFilter for Filter: Bilinear, Nearest);
written_enum!(WrittenChannel for Channel: Color, Data, Red, Green, Blue, Alpha, Luminance);

impl<'a> Reader<'a> {
    /// `None` is a picture that cannot be read, which has been warned of.
    pub(super) fn texture(
        &self,
        text: &'a str,
        usage: Usage,
    ) -> Result<Option<Texture>, Mistake<'a>> {
        if is_string(text) {
            return Ok(self.image(&parse::<String>(text)?, usage).map(Texture::Image));
        }
        if !text.starts_with(char::is_alphabetic) {
            return Ok(Some(Texture::Constant(parse::<Rgb>(text)?.0)));
        }
        let or_white = |factor: Option<Rgb>| factor.map_or(Color::WHITE, |rgb| rgb.0);
        Ok(match parse(text)? {
            WrittenTexture::Checker { colors, scale } => Some(Texture::Checker {
                colors: colors.map(|rgb| rgb.0),
                scale: scale.unwrap_or(1.0),
            }),
            WrittenTexture::Texture {
                file,
                factor,
                scale,
                offset,
                wrap,
                wrap_v,
                filter,
                channel,
            } => self.image(&file, usage).map(|mut image| {
                image.factor = or_white(factor);
                image.scale = scale.unwrap_or(image.scale);
                image.offset = offset.unwrap_or(image.offset);
                image.wrap =
                    [wrap, wrap_v.or(wrap)].map(|it| it.map(Into::into).unwrap_or_default());
                image.filter = filter.map_or(image.filter, Into::into);
                image.channel = channel.map_or(image.channel, Into::into);
                Texture::Image(image)
            }),
            WrittenTexture::VertexColors { factor } => {
                Some(Texture::VertexColors { factor: or_white(factor) })
            }
        })
    }

    fn image(&self, file: &str, usage: Usage) -> Option<ImageTexture> {
        let picture = self.assets.texture(self.source.folder(), file)?;
        let channel = match usage {
            Usage::Color => Channel::Color,
            Usage::Data => Channel::Data,
            Usage::Opacity => picture.opacity_channel(),
        };
        Some(ImageTexture::new(picture.bitmap.clone(), channel))
    }
}

/// Whether `text` is a file name or a `Texture`.
pub fn is_picture(text: &str) -> bool {
    is_string(text) || text.starts_with("Texture")
}

fn is_string(text: &str) -> bool {
    ["\"", "r\"", "r#"].iter().any(|quote| text.starts_with(quote))
}
