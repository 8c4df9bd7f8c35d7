//! From other RGB spaces to the renderer's, which has the primaries of sRGB.

use rayshoal_math::{DMat3, DVec3};

/// The CIE xy coordinates of red, green, blue and white.
#[derive(Clone, Copy)]
pub struct Chromaticities(pub [[f64; 2]; 4]);

impl Chromaticities {
    pub const SRGB: Self = Self([[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], [0.3127, 0.329]]);

    /// Whether the two differ by no more than rounding.
    pub fn is_like(self, other: Self) -> bool {
        self.0.as_flattened().iter().zip(other.0.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-3)
    }

    pub fn xyz_from_rgb(self) -> DMat3 {
        let [red, green, blue, white] = self.0.map(|[x, y]| DVec3::new(x, y, 1.0 - x - y));
        let primaries = DMat3::new(red, green, blue);
        primaries * DMat3::from_nonuniform_scale(primaries.inversed() * (white / white.y))
    }

    /// White stays white, by the Bradford chromatic adaptation.
    pub fn srgb_from_rgb(self) -> DMat3 {
        let rows =
            [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]];
        let cones_from_xyz = DMat3::from(rows).transposed();
        let [ours, theirs] = [Self::SRGB, self].map(|it| cones_from_xyz * it.xyz_from_rgb());
        let gains = (ours * DVec3::one()) / (theirs * DVec3::one());
        ours.inversed() * DMat3::from_nonuniform_scale(gains) * theirs
    }
}
