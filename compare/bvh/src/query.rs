//! What each library is asked, and what it answers.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    Camera,
    Bounce,
    Shadow,
}

/// One library's run of one set of rays.
pub struct Outcome {
    pub seconds: f64,
    /// An occluded ray's distance is 0.
    pub distances: Vec<Option<f32>>,
}

impl Outcome {
    /// The share of the rays that hit in one alone, or further apart than `tolerance`.
    pub fn share_differing(&self, other: &Self, tolerance: f32) -> f64 {
        let differing = self.distances.iter().zip(&other.distances).filter(|pair| match pair {
            (Some(a), Some(b)) => (a - b).abs() > tolerance,
            (a, b) => a != b,
        });
        differing.count() as f64 / self.distances.len() as f64
    }
}
