//! The line segment with round ends.

use super::{Feature, Rect, Vec2, larger, smaller};

/// All points within `radius` of the straight axis from `from` to `to`. With no length it is a disc: a peg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// One end of the axis.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
    /// Half its thickness. It may be 0.
    pub radius: f64,
}

impl Segment {
    /// Its parts have the names of a rect's, as seen with the axis running from left to right.
    pub(crate) const FROM_END: Feature = Feature::Left;
    pub(crate) const TO_END: Feature = Feature::Right;

    /// A segment from the ends of its axis, and half its thickness.
    #[inline]
    pub const fn new(from: Vec2, to: Vec2, radius: f64) -> Self {
        Self { from, to, radius }
    }

    /// A segment of no length.
    #[inline]
    pub const fn peg(center: Vec2, radius: f64) -> Self {
        Self::new(center, center, radius)
    }

    /// The point of the axis that is nearest to `point`.
    #[inline]
    pub fn nearest_on_axis(&self, point: Vec2) -> Vec2 {
        let axis = self.to - self.from;
        match (point - self.from).dot(axis) {
            ..=0.0 => self.from,
            along if along >= axis.dot(axis) => self.to,
            along => self.from + axis * (along / axis.dot(axis)),
        }
    }

    /// The unit vector from `from` towards `to`, and the distance between them. A peg has none.
    #[inline]
    pub(crate) fn axis(&self) -> Option<(Vec2, f64)> {
        let axis = self.to - self.from;
        let length = axis.length();
        (length > 0.0).then(|| (Vec2::new(axis.x / length, axis.y / length), length))
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        Rect::spanning(self.from, self.to).grown(self.radius)
    }

    #[inline]
    pub(crate) fn moved(&self, by: Vec2) -> Self {
        Self::new(self.from + by, self.to + by, self.radius)
    }

    /// The shorter side of the box around its axis.
    #[inline]
    pub(crate) fn slant(&self) -> f64 {
        let size = (self.to - self.from).abs();
        size.x.min(size.y)
    }

    /// The stretch between two shares of the way along the axis.
    #[inline]
    pub(crate) fn part(&self, start: f64, end: f64) -> Self {
        let axis = self.to - self.from;
        Self::new(self.from + axis * start, self.from + axis * end, self.radius)
    }

    /// The stretch whose axis lies in `area`.
    #[inline]
    pub(crate) fn part_within(&self, area: &Rect) -> Option<Self> {
        area.crossing(self.from, self.to - self.from).map(|(enters, leaves)| self.part(enters, leaves))
    }

    /// The least and the greatest x of the axis between two heights, or at the end that is nearest to them.
    pub(crate) fn reach_between(&self, top: f64, bottom: f64) -> (f64, f64) {
        let axis = self.to - self.from;
        let x_at = |y: f64| self.from.x + axis.x * ((y - self.from.y) / axis.y).clamp(0.0, 1.0);
        let (first, second) = if axis.y == 0.0 { (self.from.x, self.to.x) } else { (x_at(top), x_at(bottom)) };
        (smaller(first, second), larger(first, second))
    }

    /// Whether its numbers are finite, and its radius is not negative.
    pub(crate) fn is_sound(&self) -> bool {
        (self.to - self.from).is_finite() && (0.0..f64::INFINITY).contains(&self.radius)
    }

    /// The distance from `point` to the outline; negative inside.
    pub(crate) fn signed_distance(&self, point: Vec2) -> f64 {
        (point - self.nearest_on_axis(point)).length() - self.radius
    }

    /// The outward unit normal of the outline where it is nearest to `point`, and the [signed
    /// distance](Self::signed_distance).
    pub(crate) fn way_out(&self, point: Vec2) -> (Vec2, f64) {
        let normal = (point - self.nearest_on_axis(point)).normalized();
        let normal = if normal.is_finite() { normal } else { self.normal(Feature::Top, point) };
        (normal, self.signed_distance(point))
    }

    /// The outward unit normal at an end or a side, for a disc centred at `center` that touches it.
    #[inline]
    pub(crate) fn normal(&self, feature: Feature, center: Vec2) -> Vec2 {
        let downwards = || self.axis().map_or(Vec2::new(0.0, 1.0), |(along, _)| along.turned());
        match feature {
            Self::FROM_END => (center - self.from).normalized(),
            Self::TO_END => (center - self.to).normalized(),
            Feature::Top => Vec2::ZERO - downwards(),
            _ => downwards(),
        }
    }
}
