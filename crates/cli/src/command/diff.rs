//! `rayshoal diff`.

use anyhow::{Context, Result};
use rayshoal::film::{Difference, Image, ViewTransform, check_memory, check_output};
use rayshoal::formats::load_image;

use crate::flags::DiffFlags;
use crate::messages;
use crate::outputs::spare_inputs;

pub fn run(flags: &DiffFlags) -> Result<()> {
    if let Some(path) = &flags.heat_map {
        check_output(path)?;
    }
    spare_inputs(&flags.heat_map, &[flags.picture.clone(), flags.reference.clone()])?;
    let picture = load_image(&flags.picture)?;
    let reference = load_image(&flags.reference)?;
    let sizes_differ = || {
        let [a, b] = [(&flags.picture, &picture), (&flags.reference, &reference)]
            .map(|(path, image)| format!("{} is {}x{}", path.display(), image.width, image.height));
        format!("the sizes differ: {a}, and {b}")
    };

    let Difference { rmse, relative_mse } =
        picture.difference(&reference).with_context(sizes_differ)?;
    let mut report = format!("rmse          {rmse:.4e}\nrelative mse  {relative_mse:.4e}");
    if let Some(path) = &flags.heat_map {
        // The map, and a ranking of the errors.
        check_memory([picture.width, picture.height], Image::PIXEL_BYTES + 8)?;
        let heat = picture.heat_map(&reference).with_context(sizes_differ)?;
        heat.image.save(path, ViewTransform::default(), false)?;
        report += &format!("\nwhite from    {:.4e}", heat.white);
    }
    messages::print(report)
}
