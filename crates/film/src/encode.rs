//! Writing PNG and EXR files.

use std::io::{Seek, Write};
use std::path::Path;

use exr::prelude::{Encoding, SpecificChannels, Vec2, WritableImage};
use rayon::prelude::*;

use crate::file::{Cause, draft_for};
use crate::{FileError, Gamma, Image, Look, write_atomically};

/// PNG levels are made this many pixels at a time, so that a huge picture needs no second copy.
const BAND: usize = 1 << 20;

/// A kind of file that a picture can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Eight bits a channel, after a [`Look`].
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
    /// Writes a PNG or an EXR, by extension and atomically. `look` applies to a PNG alone.
    pub fn save(&self, path: &Path, look: Look, alpha: bool) -> Result<(), FileError> {
        let format = Format::of(path)?;
        write_atomically(path, |file| match format {
            Format::Png => self.write_png(file, look, alpha),
            Format::Exr => self.write_exr(file, alpha),
        })
    }

    fn write_png(&self, file: impl Write, look: Look, alpha: bool) -> Result<(), Cause> {
        let mut encoder = png::Encoder::new(file, self.width, self.height);
        let color = if alpha { png::ColorType::Rgba } else { png::ColorType::Rgb };
        encoder.set_color(color);
        encoder.set_compression(png::Compression::Fast);
        match look.gamma {
            Gamma::Srgb => encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual),
            Gamma::Power(gamma) => encoder.set_source_gamma(png::ScaledFloat::new(gamma.recip())),
        }
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        let mut bytes = Vec::new();
        for band in self.pixels.chunks(BAND) {
            bytes.resize(band.len() * color.samples(), 0);
            bytes.par_chunks_mut(color.samples()).zip(band).for_each(|(levels, &pixel)| {
                let pixel = if alpha { unpremultiplied(pixel) } else { pixel };
                levels.copy_from_slice(&look.levels(pixel)[..levels.len()]);
            });
            stream.write_all(&bytes)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }

    fn write_exr(&self, file: impl Write + Seek, alpha: bool) -> Result<(), Cause> {
        // The noise in a render's low bits leaves little to compress, at a high cost in time.
        let encoding = Encoding::UNCOMPRESSED;
        let size = (self.width as usize, self.height as usize);
        let pixel = |Vec2(x, y): Vec2<usize>| self.pixel(x as u32, y as u32);
        if alpha {
            let channels = SpecificChannels::rgba(|at| <(f32, f32, f32, f32)>::from(pixel(at)));
            let image = exr::image::Image::from_encoded_channels(size, encoding, channels);
            Ok(image.write().non_parallel().to_buffered(file)?)
        } else {
            let channels = SpecificChannels::rgb(|at| {
                let [r, g, b, _] = pixel(at);
                (r, g, b)
            });
            let image = exr::image::Image::from_encoded_channels(size, encoding, channels);
            Ok(image.write().non_parallel().to_buffered(file)?)
        }
    }
}

/// PNG stores colour as if the pixel were fully covered.
fn unpremultiplied([r, g, b, alpha]: [f32; 4]) -> [f32; 4] {
    if alpha > 0.0 { [r / alpha, g / alpha, b / alpha, alpha] } else { [0.0; 4] }
}
