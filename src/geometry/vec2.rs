//! The two-dimensional vector.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// A point, an offset or a velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// Grows to the right.
    pub x: f64,
    /// Grows downwards.
    pub y: f64,
}

impl Vec2 {
    /// The origin, or no motion.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// A vector from its components.
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The Euclidean length.
    #[inline]
    pub fn length(self) -> f64 {
        // Not `hypot`, whose last bit differs between platforms.
        self.dot(self).sqrt()
    }

    #[inline]
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The same direction with length 1. It divides, so that a vector along an axis comes out exact.
    #[inline]
    pub(crate) fn normalized(self) -> Self {
        let length = self.length();
        Self::new(self.x / length, self.y / length)
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    /// `|x| + |y|`: at least the length, and cheaper.
    #[inline]
    pub(crate) fn sum_abs(self) -> f64 {
        self.x.abs() + self.y.abs()
    }

    /// The larger of `|x|` and `|y|`: half the side of the centred square that holds the vector.
    #[inline]
    pub(crate) fn max_abs(self) -> f64 {
        larger(self.x.abs(), self.y.abs())
    }

    #[inline]
    pub(crate) fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    /// Turned by a right angle, from x towards y.
    #[inline]
    pub(crate) fn turned(self) -> Self {
        Self::new(0.0 - self.y, self.x)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

/// `max` for numbers that are never NaN. It is one instruction, where `f64::max` is three.
#[inline(always)]
pub(crate) fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// The counterpart of [`larger`].
#[inline(always)]
pub(crate) fn smaller<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

impl Add for Vec2 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl From<[f64; 2]> for Vec2 {
    fn from([x, y]: [f64; 2]) -> Self {
        Self::new(x, y)
    }
}
