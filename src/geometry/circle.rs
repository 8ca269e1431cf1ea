//! The filled circle.

use super::{Rect, Vec2};

/// A filled circle, outline included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    /// The middle.
    pub center: Vec2,
    /// With a radius of 0 the circle is a point.
    pub radius: f64,
}

impl Circle {
    /// A circle from its centre and radius.
    #[inline]
    pub const fn new(center: Vec2, radius: f64) -> Self {
        Self { center, radius }
    }

    /// Whether the point is inside or on the outline.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        let offset = point - self.center;
        offset.dot(offset) <= self.radius * self.radius && self.radius >= 0.0
    }

    /// Whether the two circles share a point. Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        Self::new(self.center, self.radius + other.radius).contains(other.center)
    }

    /// Whether the circle and the rect share a point. Touching counts, and corners are exact.
    #[inline]
    pub fn overlaps_rect(&self, rect: &Rect) -> bool {
        self.contains(rect.nearest_point(self.center))
    }
}
