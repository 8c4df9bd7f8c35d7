/// How radiance becomes the levels of an 8-bit picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// In stops: each doubles the light.
    pub exposure: f32,
    /// Brings bright values into range.
    pub tonemap: ToneMap,
    /// Encodes the result.
    pub gamma: Gamma,
}

/// A way to bring radiance into the range from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
