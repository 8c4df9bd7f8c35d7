use ultraviolet::{DMat3, DVec3};

/// An affine map, in `f64` so that far-off and huge things keep their digits.
///
/// ```
/// use rayshoal_math::Transform;
///
/// let place = Transform::scale([2.0; 3]).then(Transform::translate([0.0, 1.0, 0.0]));
/// assert_eq!(place.point([1.0, 1.0, 1.0]), [2.0, 3.0, 2.0].into());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Applied first. Its columns are the images of the axes.
    pub linear: DMat3,
    /// Added afterwards.
    pub translation: DVec3,
}

impl Transform {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self::from_columns(
        [DVec3::new(1.0, 0.0, 0.0), DVec3::new(0.0, 1.0, 0.0), DVec3::new(0.0, 0.0, 1.0)],
        DVec3::new(0.0, 0.0, 0.0),
    );

    /// Takes the x, y and z axes to `axes`, and the origin to `origin`.
    pub const fn from_columns(axes: [DVec3; 3], origin: DVec3) -> Self {
        Self { linear: DMat3::new(axes[0], axes[1], axes[2]), translation: origin }
    }

    /// The top three rows of a 4x4 matrix that multiplies column vectors.
    pub fn from_rows(rows: [[f64; 4]; 3]) -> Self {
        let column = |j: usize| DVec3::new(rows[0][j], rows[1][j], rows[2][j]);
        Self::from_columns([0, 1, 2].map(column), column(3))
    }

    /// Moves by `offset`.
    pub fn translate(offset: impl Into<DVec3>) -> Self {
        Self { translation: offset.into(), ..Self::IDENTITY }
    }

    /// Stretches along each axis. A negative factor mirrors.
    pub fn scale(factors: impl Into<DVec3>) -> Self {
        Self { linear: DMat3::from_nonuniform_scale(factors.into()), ..Self::IDENTITY }
    }

    /// Turns anticlockwise, as seen from the tip of `axis`, which may have any length but zero.
    pub fn rotate(axis: impl Into<DVec3>, degrees: f64) -> Self {
        let axis = axis.into().normalized();
        let (mut sin, mut cos) = degrees.to_radians().sin_cos();
        if degrees % 90.0 == 0.0 {
            // Quarter turns keep walls exactly on their axes.
            (sin, cos) = (sin.round(), cos.round());
        }
        let turn = |v: DVec3| v * cos + axis.cross(v) * sin + axis * axis.dot(v) * (1.0 - cos);
        Self::from_columns(Self::IDENTITY.linear.cols.map(turn), DVec3::zero())
    }

    /// This transform, followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self { linear: next.linear * self.linear, translation: next.point(self.translation) }
    }

    /// Where a point goes.
    pub fn point(&self, point: impl Into<DVec3>) -> DVec3 {
        self.vector(point) + self.translation
    }

    /// Where a difference of points goes.
    pub fn vector(&self, vector: impl Into<DVec3>) -> DVec3 {
        self.linear * vector.into()
    }

    /// Where a normal goes: the inverse transpose. The result is not of unit length.
    pub fn normal(&self, normal: impl Into<DVec3>) -> DVec3 {
        self.linear.inversed().transposed() * normal.into()
    }

    /// The factor by which it scales lengths, on geometric average.
    pub fn size(&self) -> f64 {
        self.linear.determinant().abs().cbrt()
    }

    /// Whether left and right hands change places.
    pub fn mirrors(&self) -> bool {
        self.linear.determinant() < 0.0
    }

    /// The way back, or `None` if this transform flattens space or is not finite.
    pub fn inverse(&self) -> Option<Self> {
        let linear = self.linear.inversed();
        let inverse = Self { linear, translation: -(linear * self.translation) };
        let [x, y, z] = linear.cols;
        let finite = |v: &DVec3| v.as_array().iter().all(|c| c.is_finite());
        [x, y, z, inverse.translation].iter().all(finite).then_some(inverse)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
