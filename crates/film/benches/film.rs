//! How long a noisy 4K film takes to become files.

use criterion::Criterion;
use rayshoal_film::{Film, Look};

fn main() {
    let mut film = Film::new(3840, 2160).unwrap();
    for tile in film.tiles_mut() {
        tile.samples = 1;
        for (index, sum) in tile.sums.iter_mut().enumerate() {
            let value = f64::from(tile.x) / 4000.0 + 0.02 * (index as f64 * 1e4).sin().abs();
            *sum = [value, 0.5 * value, 1.0 - value, 1.0];
        }
    }
    let (image, folder) = (film.image(), tempfile::tempdir().unwrap());
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("4K means", |bencher| bencher.iter(|| film.image()));
    for name in ["4K.png", "4K.exr"] {
        let save = || image.save(&folder.path().join(name), Look::default(), false).unwrap();
        criterion.bench_function(name, |bencher| bencher.iter(save));
    }
    criterion.final_summary();
}
