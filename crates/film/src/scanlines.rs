//! Writing an EXR file row by row, so that a huge picture needs no second copy.

use std::io::{Seek, Write};

use exr::block::writer::ChunksWriter;
use exr::block::{UncompressedBlock, enumerate_ordered_header_block_indices};
use exr::meta::BlockDescription;
use exr::meta::attribute::{AttributeValue, ChannelDescription, LineOrder, SampleType, Text};
use exr::meta::header::Header;
use exr::prelude::Compression;

use crate::file::Cause;

/// Anything with rows of four values a pixel.
pub(crate) trait Rows {
    /// Fills `values` with one channel of row `y`.
    fn copy_row(&self, y: u32, channel: usize, values: &mut [f32]);
}

/// The names of the first few channels of some rows.
pub(crate) type Channels<'a> = (&'a [&'a str], &'a dyn Rows);

/// The names of a picture's own channels.
pub(crate) fn color_names(alpha: bool) -> &'static [&'static str] {
    &["R", "G", "B", "A"][..3 + usize::from(alpha)]
}

pub(crate) fn write_exr(
    file: impl Write + Seek,
    [width, height]: [u32; 2],
    groups: &[Channels],
    attributes: &[(&str, String)],
) -> Result<(), Cause> {
    let mut channels = Vec::new();
    for &(names, rows) in groups {
        channels.extend(names.iter().enumerate().map(|(index, &name)| (name, rows, index)));
    }
    // The format demands it.
    channels.sort_by_key(|&(name, ..)| name);
    let described =
        channels.iter().map(|&(name, ..)| ChannelDescription::named(name, SampleType::F32));
    // The noise in a render's low bits leaves little to compress, at a high cost in time.
    let mut header = Header::new("".into(), (width as usize, height as usize), described.collect())
        .with_encoding(
            Compression::Uncompressed,
            BlockDescription::ScanLines,
            LineOrder::Increasing,
        );
    header.own_attributes.layer_name = None;
    for (name, value) in attributes {
        // As UTF-8, which OpenEXR recommends. `Text::from` would panic beyond Latin-1.
        let value = AttributeValue::Text(Text::from_slice_unchecked(value.as_bytes()));
        header.own_attributes.other.insert((*name).into(), value);
    }

    let mut values = vec![0.0; width as usize];
    Ok(exr::block::write(file, vec![header].into(), true, |meta, writer| {
        for (order, index) in enumerate_ordered_header_block_indices(&meta.headers) {
            let block = UncompressedBlock::from_lines(&meta.headers[0].channels, index, |line| {
                let (_, rows, channel) = channels[line.location.channel];
                rows.copy_row(line.location.position.y() as u32, channel, &mut values);
                for (bytes, value) in line.value.as_chunks_mut().0.iter_mut().zip(&values) {
                    *bytes = value.to_ne_bytes();
                }
            });
            writer.write_chunk(order, block.compress_to_chunk(&meta.headers)?)?;
        }
        Ok(())
    })?)
}
