use std::ops::AddAssign;

/// What a render did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Samples, over all pixels.
    pub paths: u64,
    /// Rays traced for their closest hit.
    pub rays: u64,
    /// Rays traced towards lights.
    pub shadow_rays: u64,
    /// Samples that overflowed `f32` and were left out.
    pub invalid_samples: u64,
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.paths += other.paths;
        self.rays += other.rays;
        self.shadow_rays += other.shadow_rays;
        self.invalid_samples += other.invalid_samples;
    }
}
