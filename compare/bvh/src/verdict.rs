//! The figures of all meshes, held against their targets.

const MOST_BYTES: f64 = 70.0;

/// On one mesh: our speed over the peer's, and our memory for each triangle.
pub struct Figures {
    pub camera: f64,
    pub bounce: f64,
    pub shadow: f64,
    /// The geometric mean of the three kinds.
    pub single: f64,
    pub bounce_obvhs: f64,
    /// On one thread and on two.
    pub build: [f64; 2],
    pub bytes: f64,
}

/// Prints the table, and returns whether every target was met.
pub fn print(all: &[Figures]) -> bool {
    let mean = |figure: fn(&Figures) -> f64| geometric_mean(all.iter().map(figure));
    let worst_bounce = all.iter().map(|f| f.bounce).fold(f64::INFINITY, f64::min);
    let rows = [
        ("Bounce rays in batches", mean(|f| f.bounce), 2.5),
        ("Bounce rays in batches, worst mesh", worst_bounce, 2.0),
        ("Shadow rays in batches", mean(|f| f.shadow), 2.0),
        ("Camera rays in batches", mean(|f| f.camera), 1.2),
        ("One ray at a time", mean(|f| f.single), 1.0),
        ("Quick build, 1 thread", mean(|f| f.build[0]), 1.0),
        ("Quick build, 2 threads", mean(|f| f.build[1]), 1.0),
    ];

    let mut all_met = true;
    let mut verdict = |met: bool| {
        all_met &= met;
        if met { "" } else { "  missed" }
    };
    println!("\n{:38}{:>15}{:>8}", "Geometric means", "against Embree", "target");
    for (work, ratio, target) in rows {
        println!("{work:38}{ratio:14.2}x{target:7.1}x{}", verdict(ratio >= target));
    }
    let bytes = all.iter().map(|f| f.bytes).fold(0.0, f64::max);
    let work = "Bytes a triangle, worst mesh";
    println!("{work:38}{bytes:15.1}{MOST_BYTES:8}{}", verdict(bytes <= MOST_BYTES));
    println!("{:38}{:14.2}x", "Bounce rays in batches, against obvhs", mean(|f| f.bounce_obvhs));
    all_met
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
