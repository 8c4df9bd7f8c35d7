//! From a saved render back to sums of samples.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use exr::block::reader::{ChunksReader, Reader};
use exr::meta::BlockDescription;
use exr::meta::attribute::{SampleType, Text};
use exr::meta::header::Header;

use super::header::has_channel;
use super::{ALBEDO, Aovs, DEPTH, NORMAL, Record, Render, header};
use crate::file::Cause;
use crate::scanlines::color_names;
use crate::{FileError, Film, Image, Tile, check_memory, open_regular_file};

impl Record {
    /// Reads the header of an EXR that a [`Render`] wrote.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let record = open(path).and_then(|reader| header::record(&reader.headers()[0]));
        record.map_err(|cause| FileError::reading(path, cause))
    }
}

/// What the header of a saved [`Render`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Saved {
    /// How it was made.
    pub record: Record,
    /// The mean over its tiles of the samples that a pixel holds.
    pub samples: f64,
}

impl Saved {
    /// Reads no pixels, so it is quick however large the picture is.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let saved = open(path).and_then(|reader| {
            let header = &reader.headers()[0];
            let record = header::record(header)?;
            let tiles = record.size.map(|side| side.div_ceil(Tile::SIDE) as usize).iter().product();
            Ok(Self { record, samples: mean(header::tile_samples(header, tiles)?.into_iter()) })
        });
        saved.map_err(|cause| FileError::reading(path, cause))
    }

    /// Whether `render` is of the same picture, and has at least as many samples.
    pub fn is_superseded_by(&self, render: &Render) -> bool {
        let samples = mean(render.film.tiles().iter().map(|tile| tile.samples));
        self.record.mismatches_to_resume(&render.record).is_empty() && self.samples <= samples
    }
}

fn mean(counts: impl ExactSizeIterator<Item = u32>) -> f64 {
    let tiles = counts.len() as f64;
    counts.map(f64::from).sum::<f64>() / tiles
}

impl Render {
    /// Adds the samples of a saved render, and takes its AOVs if this render has none.
    ///
    /// Ask [`Record::mismatches`] first whether they belong. After an error the film is of no use.
    pub fn add_file(&mut self, path: &Path) -> Result<(), FileError> {
        let added = open(path).and_then(|reader| self.add(reader));
        added.map_err(|cause| FileError::reading(path, cause))
    }

    fn add(&mut self, reader: Reader<BufReader<File>>) -> Result<(), Cause> {
        let header = reader.headers()[0].clone();
        let colors = color_names(self.record.alpha);
        let record = header::record(&header)?;
        if record.size != self.record.size || !is_as_written(&header, colors) {
            Err("its size or its channels have been changed")?;
        }
        let counts = header::tile_samples(&header, self.film.tiles().len())?;
        let wants_aovs = self.aovs.is_none() && Aovs::are_in(&header);
        if wants_aovs {
            // An empty film has yet to take its memory.
            let film = if self.film.total_samples() == 0 { Film::PIXEL_BYTES } else { 0 };
            check_memory(record.size, film + Aovs::PIXEL_BYTES)?;
        }
        let mut aovs = wants_aovs.then(|| Aovs::blank(self.record.size));

        let mut values = vec![0.0_f32; self.film.width() as usize];
        for block in reader.all_chunks(true)?.sequential_decompressor(true) {
            for line in block?.lines(&header.channels) {
                let y = line.location.position.y();
                let name = &header.channels.list[line.location.channel].name;
                line.read_samples_into_slice(&mut values)?;
                if let Some(channel) = position(name, colors) {
                    if !values.iter().all(|value| value.is_finite()) {
                        Err(format!("row {y} holds a value that is not a number"))?;
                    }
                    self.film.add_row(y as u32, channel, &values, &counts);
                } else if let Some(aovs) = &mut aovs {
                    aovs.set_row(y, name, &values);
                }
            }
        }

        for (tile, count) in self.film.tiles_mut().iter_mut().zip(counts) {
            tile.samples = tile.samples.checked_add(count).ok_or("it has too many samples")?;
            if !self.record.alpha {
                let samples = tile.samples.into();
                tile.sums_mut().iter_mut().for_each(|sum| sum[3] = samples);
            }
        }
        self.aovs = self.aovs.take().or(aovs);
        self.record.versions.extend(record.versions);
        Ok(())
    }
}

impl Aovs {
    fn are_in(header: &Header) -> bool {
        ALBEDO.iter().chain(&NORMAL).chain(&DEPTH).all(|name| has_channel(header, name))
    }

    fn blank([width, height]: [u32; 2]) -> Self {
        let area = width as usize * height as usize;
        let blank = || Image { width, height, pixels: vec![[0.0; 4]; area] };
        Self { albedo: blank(), normal: blank(), depth: blank() }
    }

    /// Does nothing for a channel of no AOV.
    fn set_row(&mut self, y: usize, name: &Text, values: &[f32]) {
        let Self { albedo, normal, depth } = self;
        for (image, names) in [(albedo, &ALBEDO[..]), (normal, &NORMAL), (depth, &DEPTH)] {
            if let Some(channel) = position(name, names) {
                let row = image.pixels[y * values.len()..].iter_mut();
                row.zip(values).for_each(|(pixel, &value)| pixel[channel] = value);
            }
        }
    }
}

fn position(name: &Text, names: &[&str]) -> Option<usize> {
    names.iter().position(|&other| *name == *other)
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
