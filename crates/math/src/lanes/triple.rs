//! Vectors, colours, matrices and frames.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub};

use ultraviolet::{DMat3, DVec3, Vec3};

use super::{Float, Mask, Simd};
use crate::{Color, lanewise, narrow};

lanewise! {
    /// A point or direction in each lane.
    #[allow(missing_docs)]
    pub struct Vector<S> {
        pub x: Float<S>,
        pub y: Float<S>,
        pub z: Float<S>,
    }

    /// A linear colour in each lane.
    #[allow(missing_docs)]
    pub struct Rgb<S> {
        pub r: Float<S>,
        pub g: Float<S>,
        pub b: Float<S>,
    }

    /// A 3x3 matrix in each lane, as rows.
    #[allow(missing_docs)]
    pub struct Matrix<S> {
        pub x: Vector<S>,
        pub y: Vector<S>,
        pub z: Vector<S>,
    }
}

macro_rules! operator {
    ($name:ident { $($field:ident),* } $op:ident $method:ident) => {
        impl<S: Simd> $op for $name<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { $($field: self.$field.$method(other.$field)),* }
            }
        }

        impl<S: Simd> $op<Float<S>> for $name<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Float<S>) -> Self {
                self.$method(Self::splat(other))
            }
        }

        impl<S: Simd> $op<f32> for $name<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }

        impl<S: Simd> $op<$name<S>> for f32 {
            type Output = $name<S>;
            #[inline(always)]
            fn $method(self, other: $name<S>) -> $name<S> {
                $name::splat(self).$method(other)
            }
        }
    };
}

macro_rules! triple {
    ($name:ident, $single:ident { $a:ident, $b:ident, $c:ident }) => {
        impl<S: Simd> $name<S> {
            /// From its components.
            #[inline(always)]
            pub fn new(
                $a: impl Into<Float<S>>,
                $b: impl Into<Float<S>>,
                $c: impl Into<Float<S>>,
            ) -> Self {
                Self { $a: $a.into(), $b: $b.into(), $c: $c.into() }
            }

            /// The same value in all three components.
            #[inline(always)]
            pub fn splat(value: impl Into<Float<S>>) -> Self {
                let value = value.into();
                Self::new(value, value, value)
            }

            /// One lane's value.
            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $single {
                $single::new(self.$a[lane], self.$b[lane], self.$c[lane])
            }

            /// Overwrites one lane.
            #[inline(always)]
            pub fn set_lane(&mut self, lane: usize, value: impl Into<$single>) {
                let value = value.into();
                (self.$a[lane], self.$b[lane], self.$c[lane]) = (value.$a, value.$b, value.$c);
            }

            /// The largest component.
            #[inline(always)]
            pub fn max_component(self) -> Float<S> {
                self.$a.max(self.$b).max(self.$c)
            }

            /// The smallest component.
            #[inline(always)]
            pub fn min_component(self) -> Float<S> {
                self.$a.min(self.$b).min(self.$c)
            }

            /// The sum of the components.
            #[inline(always)]
            pub fn sum(self) -> Float<S> {
                self.$a + self.$b + self.$c
            }

            /// The smaller of each pair of components.
            #[inline(always)]
            pub fn min(self, other: Self) -> Self {
                Self::new(self.$a.min(other.$a), self.$b.min(other.$b), self.$c.min(other.$c))
            }

            /// The larger of each pair of components.
            #[inline(always)]
            pub fn max(self, other: Self) -> Self {
                Self::new(self.$a.max(other.$a), self.$b.max(other.$b), self.$c.max(other.$c))
            }

            /// `self * factor + other`.
            #[inline(always)]
            pub fn mul_add(self, factor: Float<S>, other: Self) -> Self {
                Self::new(
                    self.$a.mul_add(factor, other.$a),
                    self.$b.mul_add(factor, other.$b),
                    self.$c.mul_add(factor, other.$c),
                )
            }

            /// From `self` at `t = 0` to `other` at `t = 1`.
            #[inline(always)]
            pub fn lerp(self, other: Self, t: Float<S>) -> Self {
                (other - self).mul_add(t, self)
            }
        }

        impl<S: Simd> From<$single> for $name<S> {
            #[inline(always)]
            fn from(value: $single) -> Self {
                Self::new(value.$a, value.$b, value.$c)
            }
        }

        impl<S: Simd> From<[f32; 3]> for $name<S> {
            #[inline(always)]
            fn from([a, b, c]: [f32; 3]) -> Self {
                Self::new(a, b, c)
            }
        }

        impl<S: Simd> AddAssign for $name<S> {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl<S: Simd, T> MulAssign<T> for $name<S>
        where
            Self: Mul<T, Output = Self>,
        {
            #[inline(always)]
            fn mul_assign(&mut self, other: T) {
                *self = *self * other;
            }
        }

        operator!($name { $a, $b, $c } Add add);
        operator!($name { $a, $b, $c } Sub sub);
        operator!($name { $a, $b, $c } Mul mul);
        operator!($name { $a, $b, $c } Div div);
    };
}

triple!(Vector, Vec3 { x, y, z });
triple!(Rgb, Color { r, g, b });

impl<S: Simd> Rgb<S> {
    /// The mean of the channels.
    #[inline(always)]
    pub fn mean(self) -> Float<S> {
        self.sum() * (1.0 / 3.0)
    }

    /// Where some channel is above zero.
    #[inline(always)]
    pub fn is_lit(self) -> Mask<S> {
        self.sum().gt(0.0)
    }
}

impl<S: Simd> Vector<S> {
    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y.mul_add(other.z, -(self.z * other.y)),
            self.z.mul_add(other.x, -(self.x * other.z)),
            self.x.mul_add(other.y, -(self.y * other.x)),
        )
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> Float<S> {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> Float<S> {
        self.length_squared().sqrt()
    }

    /// Scaled to length 1.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        self * (1.0 / self.length())
    }

    /// Each component without its sign.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// Negated where `sign` has its sign bit set.
    #[inline(always)]
    pub fn flip_by(self, sign: Float<S>) -> Self {
        Self::new(self.x.flip_by(sign), self.y.flip_by(sign), self.z.flip_by(sign))
    }

    /// The mirror image about the unit vector `axis`. Both point away from the surface.
    #[inline(always)]
    pub fn reflect(self, axis: Self) -> Self {
        axis.mul_add(2.0 * self.dot(axis), -self)
    }

    /// Where it runs mostly along x, and where mostly along y. A tie goes to the later axis.
    #[inline(always)]
    pub fn main_axis(self) -> [Mask<S>; 2] {
        let size = self.abs();
        let along_x = size.x.gt(size.y.max(size.z));
        [along_x, !along_x & size.y.gt(size.z)]
    }
}

impl<S: Simd> Neg for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<S: Simd> From<DVec3> for Vector<S> {
    #[inline(always)]
    fn from(value: DVec3) -> Self {
        narrow(value).into()
    }
}

impl<S: Simd> Matrix<S> {
    /// The transpose times `v`. With the inverse of a transform, this carries a normal.
    #[inline(always)]
    pub fn transposed_times(&self, v: Vector<S>) -> Vector<S> {
        self.x.mul_add(v.x, self.y.mul_add(v.y, self.z * v.z))
    }

    /// Each entry without its sign, for bounding errors.
    #[inline(always)]
    pub fn abs(&self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }
}

impl<S: Simd> Mul<Vector<S>> for Matrix<S> {
    type Output = Vector<S>;
    #[inline(always)]
    fn mul(self, v: Vector<S>) -> Vector<S> {
        Vector::new(self.x.dot(v), self.y.dot(v), self.z.dot(v))
    }
}

impl<S: Simd> From<DMat3> for Matrix<S> {
    #[inline(always)]
    fn from(matrix: DMat3) -> Self {
        let [x, y, z] = matrix.transposed().cols;
        Self { x: x.into(), y: y.into(), z: z.into() }
    }
}

/// Three perpendicular unit vectors, the third of them given.
#[derive(Clone, Copy, Debug)]
pub struct Frame<S: Simd>(Matrix<S>);

impl<S: Simd> Frame<S> {
    /// The frame whose z is the unit vector `z`. After Duff et al., "Building an Orthonormal
    /// Basis, Revisited" (2017).
    #[inline(always)]
    pub fn around(z: Vector<S>) -> Self {
        // The frame jumps where the sign changes, so that is kept away from walls and floors.
        let sign = Float::from(1.0).copysign(z.z + 0.6);
        let a = -1.0 / (sign + z.z);
        let b = z.x * z.y * a;
        let x = Vector::new((sign * z.x * z.x).mul_add(a, 1.0), sign * b, -sign * z.x);
        let y = Vector::new(b, (z.y * z.y).mul_add(a, sign), -z.y);
        Self(Matrix { x, y, z })
    }

    /// A world direction, in this frame's coordinates.
    #[inline(always)]
    pub fn to_local(&self, world: Vector<S>) -> Vector<S> {
        self.0 * world
    }

    /// A direction in this frame's coordinates, in the world's.
    #[inline(always)]
    pub fn to_world(&self, local: Vector<S>) -> Vector<S> {
        self.0.transposed_times(local)
    }
}
