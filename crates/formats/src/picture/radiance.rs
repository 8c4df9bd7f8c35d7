//! Radiance HDR, in all eight orders of pixels. `image` knows only the usual one.

use std::io::Read;

use image::codecs::hdr::HdrDecoder;
use rayshoal_materials::{Bitmap, Texels};

use super::raster::{self, Buffers};
use crate::error::Cause;

pub fn read(bytes: &[u8]) -> Result<Bitmap, Cause> {
    let malformed = "its header has no size such as `-Y 512 +X 1024`";
    let start = memchr::memmem::find(bytes, b"\n\n").ok_or(malformed)? + 2;
    let end = start + memchr::memchr(b'\n', &bytes[start..]).ok_or(malformed)?;
    let words: Vec<_> = str::from_utf8(&bytes[start..end])?.split_whitespace().take(5).collect();
    let [slow, lines, fast, length] = words[..] else { return Err(malformed.into()) };
    let usual = format!("-Y {lines} +X {length}");
    let file = bytes[..start].chain(usual.as_bytes()).chain(&bytes[end..]);
    let stored = raster::read(HdrDecoder::new_nonstrict(file)?, Buffers::Whole)?;
    let (transposed, x_axis, y_axis) = match (slow, fast) {
        ("-Y", "+X") => return Ok(stored),
        ("-Y" | "+Y", "-X" | "+X") => (false, fast, slow),
        ("-X" | "+X", "-Y" | "+Y") => (true, slow, fast),
        _ => return Err(malformed.into()),
    };
    let Texels::Floats(source) = &stored.texels else { unreachable!("the format holds floats") };
    let (width, height) =
        if transposed { (stored.height, stored.width) } else { (stored.width, stored.height) };
    let mut texels = raster::blank([width.into(), height.into()], Buffers::Rows)?;
    for (index, texel) in (0..).zip(&mut texels) {
        let x = if x_axis == "+X" { index % width } else { width - 1 - index % width };
        let y = if y_axis == "-Y" { index / width } else { height - 1 - index / width };
        *texel = source[if transposed { x * height + y } else { y * width + x } as usize];
    }
    Ok(Bitmap { width, height, texels: Texels::Floats(texels) })
}
