//! Writing PNG and EXR files.

use std::io::Write;
use std::path::Path;

use rayon::prelude::*;

use crate::file::{Cause, draft_for};
use crate::scanlines::{color_names, write_exr};
use crate::{FileError, Film, Gamma, Image, Tile, ViewTransform, write_atomically};

/// PNG levels are made about this many pixels at a time, so that a huge picture needs no second copy.
const BAND: u32 = 1 << 20;

/// A kind of file that a picture can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Eight bits a channel, after a [`ViewTransform`].
    Png,
    /// Linear radiance in 32-bit floats.
    Exr,
}

impl Format {
    /// The format that a file name's extension asks for, in either case.
    pub fn of(path: &Path) -> Result<Self, FileError> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("exr") => Ok(Self::Exr),
            _ => Err(FileError::writing(path, "the name must end in .png or .exr")),
        }
    }
}

/// Finds out, before any time goes into a render, whether [`Image::save`] can write to `path`.
pub fn check_output(path: &Path) -> Result<(), FileError> {
    Format::of(path)?;
    draft_for(path).map(drop).map_err(|cause| FileError::writing(path, cause))
}

impl Image {
    /// Writes a PNG or an EXR, by extension and atomically. `view` applies to a PNG alone.
    pub fn save(&self, path: &Path, view: ViewTransform, alpha: bool) -> Result<(), FileError> {
        let (format, size) = (Format::of(path)?, [self.width, self.height]);
        write_atomically(path, |file| match format {
            Format::Png => write_png(file, size, self.pixels.chunks(BAND as usize), view, alpha),
            Format::Exr => write_exr(file, size, &[(color_names(alpha), self)], &[]),
        })
    }
}

impl Film {
    /// As [`Image::save`] would write the means.
    pub(crate) fn save_png(
        &self,
        path: &Path,
        view: ViewTransform,
        alpha: bool,
    ) -> Result<(), FileError> {
        let (width, height) = (self.width(), self.height());
        let rows = (BAND / width).next_multiple_of(Tile::SIDE);
        let bands = (0..height).step_by(rows as usize).map(|y| self.means(y..height.min(y + rows)));
        write_atomically(path, |file| write_png(file, [width, height], bands, view, alpha))
    }
}

fn write_png(
    file: impl Write,
    [width, height]: [u32; 2],
    bands: impl Iterator<Item: AsRef<[[f32; 4]]>>,
    view: ViewTransform,
    alpha: bool,
) -> Result<(), Cause> {
    let mut encoder = png::Encoder::new(file, width, height);
    let color = if alpha { png::ColorType::Rgba } else { png::ColorType::Rgb };
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    // Another curve is chosen for the levels that it gives, which a viewer would undo if told.
    if view.gamma == Gamma::Srgb {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let mut bytes = Vec::new();
    for band in bands {
        let band = band.as_ref();
        bytes.resize(band.len() * color.samples(), 0);
        bytes.par_chunks_mut(color.samples()).zip(band).for_each(|(levels, &pixel)| {
            let pixel = if alpha { unpremultiplied(pixel) } else { pixel };
            levels.copy_from_slice(&view.levels(pixel)[..levels.len()]);
        });
        stream.write_all(&bytes)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// PNG stores colour as if the pixel were fully covered.
fn unpremultiplied([r, g, b, alpha]: [f32; 4]) -> [f32; 4] {
    if alpha > 0.0 { [r / alpha, g / alpha, b / alpha, alpha] } else { [0.0; 4] }
}
