//! What a picture holds, where a file does not say. Each scan of its texels is made once.

use std::sync::{Arc, OnceLock};

use rayshoal_materials::{Bitmap, Channel, Texels};

/// What a picture's alpha channel looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    Opaque,
    /// Clear parts and solid parts, with edges between them.
    Cutout,
    /// Even, or mostly in between: games keep gloss and heights there.
    Other,
}

pub struct Picture {
    pub bitmap: Arc<Bitmap>,
    alpha: OnceLock<Alpha>,
    holds_normals: OnceLock<bool>,
}

impl Picture {
    pub fn new(bitmap: Bitmap) -> Self {
        Self { bitmap: bitmap.into(), alpha: OnceLock::new(), holds_normals: OnceLock::new() }
    }

    pub fn alpha(&self) -> Alpha {
        *self.alpha.get_or_init(|| {
            let [mut all, mut opaque, mut solid, mut clear] = [0_u32; 4];
            self.scan(|[.., alpha]| {
                all += 1;
                opaque += u32::from(alpha >= 1.0);
                solid += u32::from(alpha >= 0.9);
                clear += u32::from(alpha <= 0.1);
            });
            let between = all - solid - clear;
            if opaque == all {
                Alpha::Opaque
            } else if solid > 0 && clear > 0 && between <= (4 * clear).min(all / 2) {
                Alpha::Cutout
            } else {
                Alpha::Other
            }
        })
    }

    /// Where an opacity map keeps its values: in alpha, unless that is all opaque.
    pub fn opacity_channel(&self) -> Channel {
        if self.alpha() == Alpha::Opaque { Channel::Data } else { Channel::Alpha }
    }

    /// Normals average to the light blue of straight up, and heights to a grey.
    pub fn holds_normals(&self) -> bool {
        *self.holds_normals.get_or_init(|| {
            let (mut over_red, mut over_green) = (0.0, 0.0);
            self.scan(|[r, g, b, _]| {
                over_red += f64::from(b - r - 0.15);
                over_green += f64::from(b - g - 0.15);
            });
            over_red > 0.0 && over_green > 0.0
        })
    }

    /// Visits each texel as it is stored, scaled so that white is 1.
    fn scan(&self, mut visit: impl FnMut([f32; 4])) {
        fn unit<T: Into<f32>>(texel: [T; 4], white: f32) -> [f32; 4] {
            texel.map(|level| level.into() / white)
        }
        match &self.bitmap.texels {
            Texels::Bytes(texels) => texels.iter().for_each(|it| visit(unit(*it, 255.0))),
            Texels::Shorts(texels) => texels.iter().for_each(|it| visit(unit(*it, 65535.0))),
            Texels::Floats(texels) => texels.iter().copied().for_each(visit),
        }
    }
}
