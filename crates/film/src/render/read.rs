//! From a saved render back to sums of samples.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use exr::block::reader::{ChunksReader, Reader};
use exr::meta::BlockDescription;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;

use super::header::{self, has_channel};
use super::{ALBEDO, DEPTH, Layers, NORMAL, Record, Render};
use crate::file::Cause;
use crate::scanlines::color_names;
use crate::{FileError, Image, open_regular_file};

impl Record {
    /// Reads the header of an EXR that a [`Render`] wrote.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let record = open(path).and_then(|reader| header::record(&reader.headers()[0]));
        record.map_err(|cause| FileError::reading(path, cause))
    }
}

impl Render {
    /// Adds the samples of a saved render, and takes its layers if this render has none.
    ///
    /// Ask [`Record::differences`] first whether they belong. After an error the film is of no use.
    pub fn add_file(&mut self, path: &Path) -> Result<(), FileError> {
        let added = open(path).and_then(|reader| self.add(reader));
        added.map_err(|cause| FileError::reading(path, cause))
    }

    fn add(&mut self, reader: Reader<BufReader<File>>) -> Result<(), Cause> {
        let header = reader.headers()[0].clone();
        let (record, colors) = (header::record(&header)?, color_names(self.record.alpha));
        if record.size != self.record.size || !is_as_written(&header, colors) {
            Err("its size or its channels have been changed")?;
        }
        let counts = header::tile_samples(&header, self.film.tiles())?;
        let layer_names = [&ALBEDO[..], &NORMAL, &DEPTH];
        let has_layers = layer_names.concat().iter().all(|name| has_channel(&header, name));
        let [width, height] = record.size;
        let blank =
            || Image { width, height, pixels: vec![[0.0; 4]; width as usize * height as usize] };
        let mut layers = (has_layers && self.layers.is_none()).then(|| [blank(), blank(), blank()]);

        let mut values = vec![0.0_f32; width as usize];
        for block in reader.all_chunks(true)?.sequential_decompressor(true) {
            for line in block?.lines(&header.channels) {
                let y = line.location.position.y();
                let name = &header.channels.list[line.location.channel].name;
                let among = |names: &[&str]| names.iter().position(|&other| *name == *other);
                line.read_samples_into_slice(&mut values)?;
                if let Some(channel) = among(colors) {
                    if !values.iter().all(|value| value.is_finite()) {
                        Err(format!("row {y} holds a value that is not a number"))?;
                    }
                    self.film.add_row(y as u32, channel, &values, &counts);
                }
                for (image, names) in layers.iter_mut().flatten().zip(layer_names) {
                    if let Some(channel) = among(names) {
                        let row = image.pixels[y * width as usize..].iter_mut();
                        row.zip(&values).for_each(|(pixel, &value)| pixel[channel] = value);
                    }
                }
            }
        }

        for (tile, count) in self.film.tiles_mut().iter_mut().zip(counts) {
            tile.samples = tile.samples.checked_add(count).ok_or("it has too many samples")?;
            if !self.record.alpha {
                tile.sums.iter_mut().for_each(|sum| sum[3] = tile.samples.into());
            }
        }
        if let Some([albedo, normal, depth]) = layers {
            self.layers = Some(Layers { albedo, normal, depth });
        }
        Ok(())
    }
}

fn open(path: &Path) -> Result<Reader<BufReader<File>>, Cause> {
    let reader = exr::block::read(BufReader::new(open_regular_file(path)?), false)?;
    if reader.headers().len() != 1 {
        Err("it is no checkpoint or part: it does not hold exactly one picture")?;
    }
    Ok(reader)
}

/// Whether the file still has whole rows of 32-bit floats. Another program may have converted it.
fn is_as_written(header: &Header, colors: &[&str]) -> bool {
    header.blocks == BlockDescription::ScanLines
        && header.channels.uniform_sample_type == Some(SampleType::F32)
        && !header.compression.may_loose_data()
        && colors.iter().all(|name| has_channel(header, name))
}
