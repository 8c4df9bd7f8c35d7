//! The map statements of an MTL file: their options, and the textures that they make.

use rayshoal_materials::{Channel, Filter, ImageTexture, Wrap};

use super::statements::{number, unquoted};
use crate::picture::Picture;

/// What a map is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Color,
    Emission,
    Roughness,
    Metallic,
    Opacity,
    Normal,
    Bump,
}

pub struct Map {
    pub file: String,
    scale: [f32; 2],
    offset: [f32; 2],
    /// The base and the gain of `-mm`.
    range: [f32; 2],
    clamps: bool,
    /// Along u and along v.
    blends: [bool; 2],
    /// The channel of `-imfchan`, which counts in a map of numbers.
    pub channel: Option<Channel>,
    pub strength: f32,
}

impl Map {
    /// Reads options, and takes all that follows them as the file's name.
    pub fn parse(mut text: &str) -> Option<Self> {
        let mut map = Self {
            file: String::new(),
            scale: [1.0; 2],
            offset: [0.0; 2],
            range: [0.0, 1.0],
            clamps: false,
            blends: [true; 2],
            channel: None,
            strength: 1.0,
        };
        while !text.is_empty() {
            let (option, rest) = first_word(text);
            let (argument, after_argument) = first_word(rest);
            let switch = |switch: &mut bool| {
                *switch = argument.eq_ignore_ascii_case("on");
                after_argument
            };
            text = match option.to_ascii_lowercase().as_str() {
                "-s" => take_numbers(rest, 3, &mut map.scale),
                "-o" => take_numbers(rest, 3, &mut map.offset),
                "-mm" => take_numbers(rest, 3, &mut map.range),
                "-bm" => take_numbers(rest, 1, std::slice::from_mut(&mut map.strength)),
                "-t" | "-boost" | "-texres" => take_numbers(rest, 3, &mut []),
                "-clamp" => switch(&mut map.clamps),
                "-blendu" => switch(&mut map.blends[0]),
                "-blendv" => switch(&mut map.blends[1]),
                "-imfchan" => {
                    map.channel = channel(argument);
                    after_argument
                }
                "-cc" | "-type" | "-colorspace" => after_argument,
                _ => return Some(Self { file: unquoted(text).into(), ..map }),
            };
        }
        None
    }

    /// `filter` overrules the map's own.
    pub fn texture(
        &self,
        picture: &Picture,
        channel: Channel,
        filter: Option<Filter>,
    ) -> ImageTexture {
        let mut texture = ImageTexture::new(picture.bitmap.clone(), channel);
        (texture.scale, texture.offset) = (self.scale, self.offset);
        [texture.base, texture.gain] = self.range;
        texture.wrap = [if self.clamps { Wrap::Clamp } else { Wrap::Repeat }; 2];
        let own = if self.blends == [false; 2] { Filter::Nearest } else { Filter::Bilinear };
        texture.filter = filter.unwrap_or(own);
        texture
    }
}

fn channel(letter: &str) -> Option<Channel> {
    match letter.to_ascii_lowercase().as_str() {
        "r" => Some(Channel::Red),
        "g" => Some(Channel::Green),
        "b" => Some(Channel::Blue),
        // The specification calls alpha the matte.
        "m" | "a" => Some(Channel::Alpha),
        "l" => Some(Channel::Luminance),
        _ => None,
    }
}

/// The first word, and the text from the second on.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The text after up to `most` numbers, of which the first go into `kept`.
fn take_numbers<'a>(mut text: &'a str, most: usize, kept: &mut [f32]) -> &'a str {
    for index in 0..most {
        let (word, rest) = first_word(text);
        // The last word is the file, even if it is named like a number.
        let Some(value) = number(word).filter(|_| !rest.is_empty()) else { break };
        if let Some(slot) = kept.get_mut(index) {
            *slot = value;
        }
        text = rest;
    }
    text
}
