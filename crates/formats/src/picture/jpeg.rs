//! JPEG, through the decoder that `image` wraps: the wrapper fills a cut file with grey in silence.

use rayshoal_materials::{Bitmap, Texels};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::raster::{self, Buffers};
use crate::error::Cause;

const CUT_SHORT: &str = "unexpected end of file";
const END_OF_IMAGE: &[u8] = &[0xff, 0xd9];

pub fn read(bytes: &[u8]) -> Result<Bitmap, Cause> {
    decode(bytes, false).or_else(|cause| {
        if !cause.downcast_ref().is_some_and(DecodeErrors::is_recoverable_eof) {
            return Err(cause);
        }
        // Some encoders leave out only the last marker.
        decode(&[bytes, END_OF_IMAGE].concat(), true).map_err(|_| CUT_SHORT.into())
    })
}

fn decode(bytes: &[u8], lacks_end: bool) -> Result<Bitmap, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(lacks_end)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // An early end is then an error, but not the harmless slips that strict mode refuses.
    decoder.set_incremental_mode(true);
    decoder.decode_headers()?;
    // A progressive picture looks whole wherever it is cut, so only its marker can tell.
    if lacks_end && decoder.info().is_some_and(|info| info.sof.is_progressive()) {
        return Err(CUT_SHORT.into());
    }
    let (width, height) = decoder.dimensions().ok_or("it has no size")?;
    let space = decoder.input_colorspace().filter(|space| *space == ColorSpace::Luma);
    let space = space.unwrap_or(ColorSpace::RGB);
    decoder.set_options(options.jpeg_set_out_colorspace(space));
    let (size, fill) = ([width as u64, height as u64], |out: &mut _| Ok(decoder.decode_into(out)?));
    let texels = raster::rgba(size, space.num_components(), u8::MAX, Buffers::Whole, fill)?;
    Ok(Bitmap { width: width as u32, height: height as u32, texels: Texels::Bytes(texels) })
}
