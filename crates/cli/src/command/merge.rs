//! `rayshoal merge`.

use anyhow::{Context, Result, bail};
use rayshoal::Denoiser;
use rayshoal::film::{Image, Merged, check_memory, merge};

use crate::flags::MergeFlags;
use crate::messages::{self, count, describe_film, list};
use crate::outputs::{Outputs, spare_inputs};

pub fn run(flags: &MergeFlags) -> Result<()> {
    let outputs = Outputs::new(flags.output.clone())?;
    spare_inputs(outputs.paths(), &flags.parts)?;
    let denoiser = flags.denoise.then(Denoiser::load).transpose()?;
    let merged = merge(&flags.parts)?;
    match shortfall(&merged) {
        Some(lack) if flags.partial => messages::warning(lack),
        Some(lack) => bail!("{lack}\n--partial merges what there is, into a noisier picture"),
        None => {}
    }

    let mut render = merged.render;
    render.record.mixed_versions().iter().for_each(messages::warning);
    flags.look.change(&mut render.record.look);
    if let Some(denoiser) = denoiser {
        let aovs = render.aovs.as_ref().context("--denoise needs a part with --layers")?;
        check_memory(render.record.size, Image::PIXEL_BYTES)?;
        render.denoised = Some(denoiser.denoise(render.film.image(), aovs)?);
    }
    outputs.save(&render)?;
    if !flags.quiet {
        let film = describe_film(&render.film);
        let parts = count(flags.parts.len(), "part");
        messages::note(format!("{}: {film}, from {parts}", outputs.names()));
    }
    Ok(())
}

fn shortfall(Merged { parts, missing, unfinished, .. }: &Merged) -> Option<String> {
    let mut lacks = Vec::new();
    if !missing.is_empty() {
        let missing = missing.iter().map(|number| format!("{number}/{parts}"));
        lacks.push(format!("missing parts: {}", list(missing)));
    }
    if !unfinished.is_empty() {
        lacks.push(format!("unfinished parts: {}", list(unfinished.iter().map(|it| it.display()))));
    }
    (!lacks.is_empty()).then(|| lacks.join("; "))
}
