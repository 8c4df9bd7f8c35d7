//! From radiance to the levels of an 8-bit picture.

use std::fmt::{self, Display};
use std::str::FromStr;

/// How radiance becomes the levels of an 8-bit picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ViewTransform {
    /// In stops: each doubles the light.
    pub exposure: f32,
    /// Brings bright values into range.
    pub tonemap: ToneMap,
    /// Encodes the result.
    pub gamma: Gamma,
}

/// A way to bring radiance into the range from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToneMap {
    /// Cuts each channel off at 1.
    #[default]
    Clamp,
    /// Divides a pixel by its largest channel where that exceeds 1, which keeps its hue.
    Brightest,
    /// Rolls highlights off towards white, as film does.
    Filmic,
}

/// A transfer function.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Gamma {
    /// The curve of the sRGB standard.
    #[default]
    Srgb,
    /// Raises to the power of one over this.
    Power(f32),
}

impl ViewTransform {
    /// Stores values as they are, for pictures of data.
    pub const RAW: Self = Self { exposure: 0.0, tonemap: ToneMap::Clamp, gamma: Gamma::Power(1.0) };

    /// The nearest 8-bit levels to a premultiplied pixel's colour and alpha.
    pub fn levels(self, [r, g, b, alpha]: [f32; 4]) -> [u8; 4] {
        let gain = self.exposure.exp2();
        // Unlike `clamp`, `max` turns NaN into 0. The ceiling keeps the tone maps' squares finite.
        let exposed = [r, g, b].map(|value| (value * gain).max(0.0)).map(|value| value.min(1e15));
        let [r, g, b] = self.tonemap.apply(exposed).map(|value| self.gamma.encode(value));
        [r, g, b, alpha].map(|value| (value * 255.0 + 0.5) as u8)
    }
}

impl ToneMap {
    /// Every tone map.
    pub const ALL: [Self; 3] = [Self::Clamp, Self::Brightest, Self::Filmic];

    /// Its name in lower case, from which it parses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clamp => "clamp",
            Self::Brightest => "brightest",
            Self::Filmic => "filmic",
        }
    }

    fn apply(self, rgb: [f32; 3]) -> [f32; 3] {
        match self {
            Self::Clamp => rgb.map(|value| value.min(1.0)),
            Self::Brightest => {
                let largest = rgb.into_iter().fold(1.0, f32::max);
                rgb.map(|value| value / largest)
            }
            Self::Filmic => {
                // A little of the mean in each channel lets even a pure colour burn out to white.
                let mean = rgb.into_iter().sum::<f32>() / 3.0;
                rgb.map(|value| aces_curve(0.96 * value + 0.04 * mean))
            }
        }
    }
}

impl FromStr for ToneMap {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|map| map.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("expected one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// Narkowicz's fit to the ACES curve, exposed so that middle grey (0.18) stays where it is.
fn aces_curve(value: f32) -> f32 {
    let x = 0.723 * value;
    (x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)).min(1.0)
}

impl Gamma {
    /// The stored value, from 0 to 1, for a linear one.
    pub fn encode(self, linear: f32) -> f32 {
        match self {
            Self::Srgb if linear <= 0.003_130_8 => 12.92 * linear,
            Self::Srgb => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
            Self::Power(gamma) => linear.powf(gamma.recip()),
        }
    }

    /// The linear value for a stored one, from 0 to 1.
    pub fn decode(self, stored: f32) -> f32 {
        match self {
            Self::Srgb => rayshoal_math::linear_from_srgb(stored),
            Self::Power(gamma) => stored.powf(gamma),
        }
    }
}

impl Display for Gamma {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Srgb => f.write_str("srgb"),
            Self::Power(gamma) => gamma.fmt(f),
        }
    }
}

impl FromStr for Gamma {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(gamma @ 0.01..=100.0) => Ok(Self::Power(gamma)),
            _ if text.eq_ignore_ascii_case("srgb") => Ok(Self::Srgb),
            _ => Err("expected srgb, or a number from 0.01 to 100"),
        }
    }
}
