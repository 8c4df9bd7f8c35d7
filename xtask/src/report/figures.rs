//! The figures: what each renders and measures, and its caption.

use anyhow::{Context, Result};
use rayshoal_film::{Image, ViewTransform};
use rayshoal_scene::description::{Integrator, PathOptions};

use super::figure::{Figure, Panel};
use crate::raster::save_sheet;
use crate::shot::{Exposure, Shot, Studio};

type Recipe = fn(&Studio) -> Result<Figure>;

/// In the order of the report, each with the number that `--only` knows it by.
pub const ALL: [(u8, Recipe); 10] = [
    (1, normals),
    (2, plane_and_boxes),
    (3, point_lights),
    (4, transforms),
    (5, metal_and_glass),
    (6, cornell_box),
    (7, light_sampling),
    (7, mesh),
    (7, rough_metal),
    (8, showpiece),
];

/// A figure that is one picture of a scene as it is written.
fn single(
    studio: &Studio,
    scene: &'static str,
    title: &'static str,
    caption: &'static str,
) -> Result<Figure> {
    let panel = Panel::new(studio.shoot(scene, &studio.load(scene)?)?, "");
    Ok(Figure { scene, title, caption, rows: vec![vec![panel]], ..Figure::default() })
}

fn normals(studio: &Studio) -> Result<Figure> {
    let caption = "A unit sphere rests on one of radius 100, before a camera at the origin that \
        looks along $−z$. Each normal $n$ is shown as the colour $(n + 1)/2$. The picture is wider \
        than it is tall, and the sphere stays round.";
    single(studio, "1-normals", "Normals", caption)
}

fn plane_and_boxes(studio: &Studio) -> Result<Figure> {
    let caption = "The ground is now the infinite plane $y = {−}1$, so the horizon is straight and \
        halves the picture. Each face of a box has one normal, and so one colour.";
    single(studio, "2-plane-and-boxes", "A plane and boxes", caption)
}

fn point_lights(studio: &Studio) -> Result<Figure> {
    let caption = "The same scene, Lambertian, under a warm lamp on the right, a cool one on the \
        left, and a white one so distant that its rays are parallel. Each casts its own shadow, \
        which the other two tint.";
    single(studio, "3-point-lights", "Point lights", caption)
}

fn transforms(studio: &Studio) -> Result<Figure> {
    let caption = "One sphere and one cube, each under three affine transforms. Normals follow the \
        inverse transpose. So the top of the flattened sphere has nearly the colour of the ground, \
        as a level surface must, and the sheared box in front is lit as its faces lie.";
    let mut figure = single(studio, "4-transforms", "Transforms", caption)?;
    let mut scene = studio.load(figure.scene)?;
    scene.integrator = Integrator::Normals;
    scene.image.look = ViewTransform::RAW;
    figure.rows[0].push(Panel::new(studio.shoot("4-transforms-normals", &scene)?, ""));
    Ok(figure)
}

fn metal_and_glass(studio: &Studio) -> Result<Figure> {
    let caption = "Copper, clear glass and gold, by Whitted's method. Metal tints its reflection by \
        Schlick's Fresnel term $F$, which whitens towards the rim. Glass follows both rays, \
        weighted $F$ and $1 − F$. The solid ball turns the scene upside down; the hollow one in \
        front does not, and is ringed by total internal reflection.";
    single(studio, "5-metal-and-glass", "Metal and glass", caption)
}

fn cornell_box(studio: &Studio) -> Result<Figure> {
    let name = "6-cornell-box";
    let scene = studio.load(name)?;
    let mut exposure = Exposure::new(&scene, 0)?;
    let mut strip = Vec::new();
    for samples in (0..).map(|step| 4u32.pow(step)).take_while(|&few| few < scene.image.samples) {
        let shot = exposure.until(samples)?.save(studio, &format!("{name}-at-{samples:04}"))?;
        let label = if samples == 1 { "1 sample".into() } else { format!("{samples} samples") };
        strip.push(Panel { is_stage: true, ..Panel::new(shot, &label) });
    }
    let finished = Panel::new(exposure.until(scene.image.samples)?.save(studio, name)?, "");
    let stages: Vec<_> = strip.iter().chain([&finished]).map(|panel| &*panel.raster).collect();
    let path = studio.folder.join(format!("{name}-strip.png"));
    save_sheet(&path, 3 * finished.raster.width, &[&stages])?;

    Ok(Figure {
        scene: name,
        title: "A Cornell box",
        caption: "Plain path tracing: one ray a bounce, drawn by the cosine, and no ray aimed at the \
            lamp. Russian roulette ends each path, so there is no cap on depth and no bias. The \
            soft shadows, the lit ceiling and the colours that the walls lend to the boxes all come \
            from that one rule. The strip shows the same render on its way.",
        rows: vec![vec![finished], strip],
        ..Figure::default()
    })
}

fn light_sampling(studio: &Studio) -> Result<Figure> {
    /// The reference has this many times the samples of the pictures that it judges.
    const REFERENCE_FACTOR: u32 = 8;
    let name = "7a-light-sampling";
    let mut scene = studio.load(name)?;
    // Another seed, so that its noise is independent of theirs.
    let reference = Exposure::new(&scene, 1)?
        .until(REFERENCE_FACTOR * scene.image.samples)?
        .save(studio, &format!("{name}-reference"))?;

    let head =
        ["Light sampling", "Samples", "Seconds", "Mean radiance", "RMS error", "Relative MSE"];
    let mut measurements = vec![head.map(String::from).to_vec()];
    let mut row = Vec::new();
    for (light_sampling, label) in [(false, "Without"), (true, "With")] {
        let mut options = PathOptions::default();
        options.light_sampling = light_sampling;
        scene.integrator = Integrator::Path(options);
        let shot = studio.shoot(&format!("{name}-{}", label.to_lowercase()), &scene)?;
        let error = shot.image.difference(&reference.image).context("the sizes differ")?;
        let errors = [error.rmse, error.relative_mse].map(|error| format!("{error:.4}"));
        measurements.push(measured(label, &shot, errors));
        row.push(Panel::new(shot, &format!("{label} light sampling")));
    }
    measurements.push(measured("With, as the reference", &reference, ["–", "–"].map(String::from)));

    Ok(Figure {
        scene: name,
        title: "Next event estimation",
        caption: "Two pictures at equal samples. On the right, each bounce also aims a ray at the \
            lamp, and the power heuristic weighs the two ways of finding it. The means agree, \
            and only the noise differs. The errors are of linear radiance $L$ against an \
            independent reference $R$, whose own noise they include; relative MSE is the mean of \
            $(L − R)^2 / (R^2 + 0.01)$.",
        rows: vec![row],
        measurements,
    })
}

fn measured(label: &str, shot: &Shot, [rms, relative]: [String; 2]) -> Vec<String> {
    let samples = shot.settings.samples.to_string();
    let seconds = format!("{:.2}", shot.seconds);
    let mean = format!("{:.4}", mean_radiance(&shot.image));
    vec![label.into(), samples, seconds, mean, rms, relative]
}

fn mean_radiance(image: &Image) -> f64 {
    let sum: f64 = image.pixels.iter().map(|[r, g, b, _]| f64::from(r + g + b)).sum();
    sum / (3 * image.pixels.len()) as f64
}

fn mesh(studio: &Studio) -> Result<Figure> {
    let caption = "A trefoil knot and three instances of one geodesic ball, read from OBJ files and \
        shaded with each triangle's own normal. Rays find them through a tree built by the surface \
        area heuristic, and a watertight test lets none slip between triangles.";
    single(studio, "7b-mesh", "Meshes", caption)
}

fn rough_metal(studio: &Studio) -> Result<Figure> {
    let caption = "Copper with the exponents 1, 10, 100, 1000 and 10,000, from left to right. The \
        roughest balls are darker, because much of their lobe falls below the surface and is lost. \
        The next section derives their BRDF.";
    single(studio, "7c-rough-metal", "Rough metal", caption)
}

fn showpiece(studio: &Studio) -> Result<Figure> {
    let caption = "Planes, boxes and spheres, some of them turned or stretched, in one path-traced \
        picture. The brass mirror shows the glass, and the glass shows the mirror upside down. A \
        wide sun draws the penumbras, each glass ball focuses it to a caustic of its own colour, \
        and the sunlit floor lights the side of the steps.";
    single(studio, "8-showpiece", "Showpiece", caption)
}
