//! JPEG, through the decoder that `image` wraps: the wrapper fills a cut file with grey in silence.

use rayshoal_materials::{Bitmap, Texels};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Cause, raster};

pub fn read(bytes: &[u8]) -> Result<Bitmap, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // An early end is then an error, but not the harmless slips that strict mode refuses.
    decoder.set_incremental_mode(true);
    let explain = |error: zune_jpeg::errors::DecodeErrors| -> Cause {
        if error.is_recoverable_eof() { "unexpected end of file".into() } else { error.into() }
    };
    decoder.decode_headers().map_err(explain)?;
    let (width, height) = decoder.dimensions().ok_or("it has no size")?;
    let space = decoder.input_colorspace().filter(|space| *space == ColorSpace::Luma);
    let space = space.unwrap_or(ColorSpace::RGB);
    decoder.set_options(options.jpeg_set_out_colorspace(space));
    let texels = raster::rgba([width as u64, height as u64], space.num_components(), 255, |out| {
        decoder.decode_into(out).map_err(explain)
    })?;
    Ok(Bitmap { width: width as u32, height: height as u32, texels: Texels::Bytes(texels) })
}
