//! How long a noisy 4K film takes to become files, and its parts to be merged.

use criterion::Criterion;
use rayshoal_film::{Film, Record, Render, ViewTransform, merge};

fn main() {
    let mut film = Film::new(3840, 2160).unwrap();
    for tile in film.tiles_mut() {
        tile.samples = 1;
        let x = tile.x;
        for (index, sum) in tile.sums_mut().iter_mut().enumerate() {
            let value = f64::from(x) / 4000.0 + 0.02 * (index as f64 * 1e4).sin().abs();
            *sum = [value, 0.5 * value, 1.0 - value, 1.0];
        }
    }
    let (image, folder) = (film.image(), tempfile::tempdir().unwrap());
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("4K means", |bencher| bencher.iter(|| film.image()));
    for name in ["4K.png", "4K.exr"] {
        let save =
            || image.save(&folder.path().join(name), ViewTransform::default(), false).unwrap();
        criterion.bench_function(name, |bencher| bencher.iter(save));
    }
    let parts = [1, 2, 3, 4].map(|number| {
        let mut render = Render::new(Record::new([film.width(), film.height()])).unwrap();
        render.record.part = format!("{number}/4").parse().unwrap();
        (render.record.samples, render.record.finished) = (Some(4), true);
        render.film = film.clone();
        let path = folder.path().join(format!("part-{number}.exr"));
        render.save(&path).unwrap();
        path
    });
    criterion.bench_function("4K merge of 4", |bencher| bencher.iter(|| merge(&parts).unwrap()));
    criterion.final_summary();
}
