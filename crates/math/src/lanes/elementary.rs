//! Elementary functions, as short series on a reduced range. Each is good to about 1e-6.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2, TAU};

use super::{Float, Simd};

impl<S: Simd> Float<S> {
    /// `terms[0] + terms[1] x + terms[2] x^2 + ...`
    #[inline(always)]
    pub fn polynomial<const N: usize>(self, terms: [f32; N]) -> Self {
        let mut sum = Self::from(terms[N - 1]);
        for power in (0..N - 1).rev() {
            sum = sum.mul_add(self, terms[power]);
        }
        sum
    }

    /// The sine and cosine of an angle between -pi/4 and pi/4.
    #[inline(always)]
    pub fn small_sin_cos(self) -> (Self, Self) {
        let square = self.squared();
        let sin = self * square.polynomial([1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5080.0]);
        (sin, square.polynomial([1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0]))
    }

    /// The sine and cosine of an angle in radians.
    #[inline(always)]
    pub fn sin_cos(self) -> (Self, Self) {
        let quarters = (self * (4.0 / TAU)).round();
        let (sin, cos) = quarters.mul_add(-FRAC_PI_2, self).small_sin_cos();
        let quarters = quarters.truncate();
        let odd = quarters.has(1);
        (
            odd.select(cos, sin).flip_by(Self::from_bits(quarters << 30)),
            odd.select(sin, cos).flip_by(Self::from_bits((quarters + 1) << 30)),
        )
    }

    /// The angle of the point `(x, self)`, from -pi to pi.
    #[inline(always)]
    pub fn atan2(self, x: Self) -> Self {
        let (small, large) = (self.abs().min(x.abs()), self.abs().max(x.abs()));
        // Past pi/8, measure from the diagonal.
        let diagonal = small.gt(large * (SQRT_2 - 1.0));
        let tan = diagonal.select(small - large, small)
            / diagonal.select(small + large, large.max(f32::MIN_POSITIVE));
        let series = [1.0, -1.0 / 3.0, 1.0 / 5.0, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 15.0];
        let angle =
            tan.mul_add(tan.squared().polynomial(series), diagonal.or_zero(Self::from(FRAC_PI_4)));
        let angle = self.abs().gt(x.abs()).select(FRAC_PI_2 - angle, angle);
        x.lt(0.0).select(PI - angle, angle).copysign(self)
    }

    /// e to this power. Below -87 it is zero; above 88 it stays at e^88.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let x = self.clamp(-88.0, 88.0);
        let twos = (x * LOG2_E).round();
        let rest = twos.mul_add(-LN_2, x).small_exp_m1();
        Self::from_bits((twos.truncate() + 127) << 23) * (1.0 + rest)
    }

    /// `exp(self) - 1`, without losing small values.
    #[inline(always)]
    pub fn exp_m1(self) -> Self {
        self.abs().lt(0.35).select(self.small_exp_m1(), self.exp() - 1.0)
    }

    #[inline(always)]
    fn small_exp_m1(self) -> Self {
        self * self.polynomial([1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0])
    }

    /// The natural logarithm. Zero gives about -88.
    #[inline(always)]
    pub fn ln(self) -> Self {
        let above = self.to_bits() + (1.0f32.to_bits() - FRAC_1_SQRT_2.to_bits());
        let near_one = Self::from_bits((above & 0x007f_ffff) + FRAC_1_SQRT_2.to_bits());
        ((above >> 23) - 127).to_float().mul_add(LN_2, (near_one - 1.0).small_ln_1p())
    }

    /// `ln(1 + self)`, without losing small values.
    #[inline(always)]
    pub fn ln_1p(self) -> Self {
        self.abs().lt(0.29).select(self.small_ln_1p(), (1.0 + self).max(0.0).ln())
    }

    #[inline(always)]
    fn small_ln_1p(self) -> Self {
        let ratio = self / (2.0 + self);
        ratio * ratio.squared().polynomial([2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0])
    }
}
