//! The axis-aligned rectangle and the names of its parts.

use std::fmt;

use super::{Vec2, larger, smaller};

/// An axis-aligned rectangle. It includes its edges, and may have no width or no height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The least x.
    pub left: f64,
    /// The least y.
    pub top: f64,
    /// The greatest x.
    pub right: f64,
    /// The greatest y.
    pub bottom: f64,
}

impl Rect {
    /// Holds no point, and leaves any rect unchanged in a union.
    pub(crate) const NOWHERE: Self = Self::new(f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY);
    /// The whole plane.
    pub(crate) const EVERYWHERE: Self = Self::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::INFINITY);

    /// A rect from its four edges.
    #[inline]
    pub const fn new(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self { left, top, right, bottom }
    }

    /// The smallest rect that holds both points.
    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self::new(smaller(a.x, b.x), smaller(a.y, b.y), larger(a.x, b.x), larger(a.y, b.y))
    }

    /// `right - left`.
    #[inline]
    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    /// `bottom - top`.
    #[inline]
    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    /// The middle point.
    #[inline]
    pub fn center(&self) -> Vec2 {
        Vec2::new(self.left + self.right, self.top + self.bottom) * 0.5
    }

    /// Whether the point is inside or on an edge.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        (self.left <= point.x) & (point.x <= self.right) & (self.top <= point.y) & (point.y <= self.bottom)
    }

    /// Whether the two rects share a point. Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.top <= other.bottom)
            & (other.top <= self.bottom)
    }

    /// The point of the rect that is nearest to `point`, which is `point` itself if it is inside.
    #[inline]
    pub fn nearest_point(&self, point: Vec2) -> Vec2 {
        Vec2::new(smaller(larger(point.x, self.left), self.right), smaller(larger(point.y, self.top), self.bottom))
    }

    /// The square that reaches `half_side` from `center` each way.
    #[inline]
    pub(crate) fn around(center: Vec2, half_side: f64) -> Self {
        Self::new(center.x - half_side, center.y - half_side, center.x + half_side, center.y + half_side)
    }

    /// The smallest rect that holds all the points.
    pub(crate) fn bounding(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::NOWHERE, |bounds, point| bounds.including(point))
    }

    #[inline]
    pub(crate) fn top_left(&self) -> Vec2 {
        Vec2::new(self.left, self.top)
    }

    #[inline]
    pub(crate) fn size(&self) -> Vec2 {
        Vec2::new(self.width(), self.height())
    }

    #[inline]
    pub(crate) fn area(&self) -> f64 {
        self.width() * self.height()
    }

    /// How far `point` lies inside each of [`Feature::SIDES`]; negative where it is outside that side.
    #[inline]
    pub(crate) fn distances_inside(&self, point: Vec2) -> [f64; 4] {
        [point.x - self.left, self.right - point.x, point.y - self.top, self.bottom - point.y]
    }

    /// The distance from `point` to the outline; negative inside.
    pub(crate) fn signed_distance(&self, point: Vec2) -> f64 {
        if self.contains(point) {
            -self.distances_inside(point).into_iter().fold(f64::INFINITY, smaller)
        } else {
            (point - self.nearest_point(point)).length()
        }
    }

    /// The outward unit normal of the outline where it is nearest to `point`, and the [signed
    /// distance](Self::signed_distance).
    pub(crate) fn way_out(&self, point: Vec2) -> (Vec2, f64) {
        let distance = self.signed_distance(point);
        let depths = self.distances_inside(point);
        match Feature::SIDES.into_iter().find(|&side| distance <= 0.0 && depths[side as usize] == -distance) {
            Some(side) => (self.normal(side, point), distance),
            None => ((point - self.nearest_point(point)).normalized(), distance),
        }
    }

    /// The shares of the way from `start` to `start + motion` at which that line enters and leaves the rect.
    #[inline]
    pub(crate) fn crossing(&self, start: Vec2, motion: Vec2) -> Option<(f64, f64)> {
        let across = times_between(start.x, motion.x, self.left, self.right)?;
        let down = times_between(start.y, motion.y, self.top, self.bottom)?;
        let (enters, leaves) = (across.0.max(down.0).max(0.0), across.1.min(down.1).min(1.0));
        (enters <= leaves).then_some((enters, leaves))
    }

    /// Whether its edges are finite and in order.
    pub(crate) fn is_sound(&self) -> bool {
        self.size().is_finite() && self.width() >= 0.0 && self.height() >= 0.0
    }

    /// The moves of this rect after which it overlaps `other`. An edge is exactly 0 where the two are flush.
    pub(crate) fn moves_that_meet(&self, other: &Self) -> Self {
        Self::new(other.left - self.right, other.top - self.bottom, other.right - self.left, other.bottom - self.top)
    }

    /// Whether `point` lies inside, or on the left or top edge. Of rects that tile the plane, just one owns a point.
    #[inline(always)]
    pub(crate) fn owns(&self, point: Vec2) -> bool {
        (self.left <= point.x) & (point.x < self.right) & (self.top <= point.y) & (point.y < self.bottom)
    }

    /// Whether `inner` lies inside without touching an edge.
    #[inline]
    pub(crate) fn surrounds(&self, inner: &Self) -> bool {
        (self.left < inner.left) & (inner.right < self.right) & (self.top < inner.top) & (inner.bottom < self.bottom)
    }

    #[inline]
    pub(crate) fn grown(&self, by: f64) -> Self {
        Self::new(self.left - by, self.top - by, self.right + by, self.bottom + by)
    }

    #[inline]
    pub(crate) fn moved(&self, by: Vec2) -> Self {
        Self::new(self.left + by.x, self.top + by.y, self.right + by.x, self.bottom + by.y)
    }

    #[inline]
    pub(crate) fn including(&self, point: Vec2) -> Self {
        self.union(&Self::new(point.x, point.y, point.x, point.y))
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::new(
            smaller(self.left, other.left),
            smaller(self.top, other.top),
            larger(self.right, other.right),
            larger(self.bottom, other.bottom),
        )
    }

    /// This rect with each corner moved to the nearest point of `bounds`.
    pub(crate) fn clamped_to(&self, bounds: &Self) -> Self {
        let bottom_right = Vec2::new(self.right, self.bottom);
        Self::spanning(bounds.nearest_point(self.top_left()), bounds.nearest_point(bottom_right))
    }

    /// The mirror image across the line x = y, which lets one routine serve both axes.
    #[inline]
    pub(crate) fn transposed(&self) -> Self {
        Self::new(self.top, self.left, self.bottom, self.right)
    }

    /// The outward unit normal at `feature`, for a disc centred at `center` that touches it.
    #[inline]
    pub(crate) fn normal(&self, feature: Feature, center: Vec2) -> Vec2 {
        match feature {
            Feature::Left => Vec2::new(-1.0, 0.0),
            Feature::Right => Vec2::new(1.0, 0.0),
            Feature::Top => Vec2::new(0.0, -1.0),
            Feature::Bottom => Vec2::new(0.0, 1.0),
            corner => (center - self.corner(corner)).normalized(),
        }
    }

    /// The point at one of [`Feature::CORNERS`].
    #[inline]
    pub(crate) fn corner(&self, corner: Feature) -> Vec2 {
        let on_left = matches!(corner, Feature::TopLeft | Feature::BottomLeft);
        let on_top = matches!(corner, Feature::TopLeft | Feature::TopRight);
        Vec2::new(if on_left { self.left } else { self.right }, if on_top { self.top } else { self.bottom })
    }
}

/// When a coordinate that changes at `rate` enters and leaves `low..=high`.
#[inline(always)]
pub(super) fn times_between(start: f64, rate: f64, low: f64, high: f64) -> Option<(f64, f64)> {
    if rate == 0.0 {
        return (low <= start && start <= high).then_some((f64::NEG_INFINITY, f64::INFINITY));
    }
    let (at_low, at_high) = ((low - start) / rate, (high - start) / rate);
    Some((smaller(at_low, at_high), larger(at_low, at_high)))
}

/// A side or a corner of a [`Rect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    /// The side at the least x.
    Left,
    /// The side at the greatest x.
    Right,
    /// The side at the least y.
    Top,
    /// The side at the greatest y.
    Bottom,
    /// The corner at the least x and y.
    TopLeft,
    /// The corner at the greatest x and least y.
    TopRight,
    /// The corner at the least x and greatest y.
    BottomLeft,
    /// The corner at the greatest x and y.
    BottomRight,
}

impl Feature {
    pub(crate) const SIDES: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];
    pub(crate) const CORNERS: [Self; 4] = [Self::TopLeft, Self::TopRight, Self::BottomLeft, Self::BottomRight];

    /// Whether this is a corner and not a side.
    pub fn is_corner(self) -> bool {
        Self::CORNERS.contains(&self)
    }

    /// The inverse of `feature as u32`, from the low three bits of `code`.
    #[inline]
    pub(crate) fn from_code(code: u32) -> Self {
        let group = if code & 4 == 0 { Self::SIDES } else { Self::CORNERS };
        group[(code & 3) as usize]
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 8] =
            ["left", "right", "top", "bottom", "top-left", "top-right", "bottom-left", "bottom-right"];
        formatter.write_str(NAMES[*self as usize])
    }
}
