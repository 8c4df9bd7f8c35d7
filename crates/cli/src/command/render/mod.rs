//! `rayshoal render`.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayshoal::film::{Film, check_output};
use rayshoal::integrators::{Renderer, Statistics};
use rayshoal::math::lanes::SimdLevel;
use rayshoal::scene::{Scene, read};

use crate::flags::RenderFlags;
use crate::messages::{self, count};

pub fn run(flags: &RenderFlags) -> Result<()> {
    let mut outputs = flags.output.clone();
    if outputs.is_empty() {
        outputs.push(Path::new(flags.scene.file_name().unwrap_or_default()).with_extension("png"));
    }
    outputs.iter().try_for_each(|path| check_output(path))?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(flags.threads.map_or(0, usize::from))
        .use_current_thread()
        .build_global()?;
    let read::Loaded { mut description, warnings, .. } = read::load(&flags.scene)?;
    warnings.iter().for_each(messages::warning);
    let image = &mut description.image;
    image.samples = flags.samples.unwrap_or(image.samples);
    [image.width, image.height] = flags.size.unwrap_or([image.width, image.height]);
    let scene = Scene::new(&description)?;

    let (image, level) = (scene.image, flags.simd.unwrap_or_else(SimdLevel::best));
    let renderer = Renderer::new(&scene).seed(flags.seed).simd_level(level);
    let mut film = Film::new(image.width, image.height)?;
    let paths = u64::from(image.width * image.height) * u64::from(image.samples);
    let bar = if flags.quiet { ProgressBar::hidden() } else { ProgressBar::new(paths) };
    bar.set_style(ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?);
    let (start, mut statistics, mut samples) = (Instant::now(), Statistics::default(), 0u32);
    while samples < image.samples {
        let step = flags.save_every.map_or(u32::MAX, u32::from);
        samples = samples.saturating_add(step).min(image.samples);
        statistics += renderer.fill(&mut film, samples, |paths| {
            bar.inc(paths);
            ControlFlow::Continue(())
        });
        let picture = film.image();
        outputs.iter().try_for_each(|path| picture.save(path, image.look, image.transparent))?;
    }
    bar.finish_and_clear();
    if statistics.invalid_samples > 0 {
        let invalid = count(statistics.invalid_samples, "sample");
        messages::warning(format!("{invalid} overflowed, and had to be left out"));
    }
    if !flags.quiet {
        let seconds = start.elapsed().as_secs_f64();
        let (width, height, rate) = (image.width, image.height, paths as f64 / seconds / 1e6);
        let samples = count(samples, "sample");
        messages::note(format!("{width}x{height}, {samples}, {seconds:.2} s, {rate:.1} M paths/s"));
    }
    // The system frees a large scene faster than its destructors do.
    std::mem::forget((scene, description));
    Ok(())
}
