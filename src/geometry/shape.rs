//! Any shape, for queries.

use super::gap::widest_gap;
use super::{Circle, Feature, Rect, Segment, Vec2};

/// A point, a circle, a rect or a segment. Each of them converts into it with `into`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A single point.
    Point(Vec2),
    /// A filled circle.
    Circle(Circle),
    /// A filled rect.
    Rect(Rect),
    /// A line with round ends.
    Segment(Segment),
}

impl Shape {
    /// Whether the two shapes share a point. Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Point(a), Self::Point(b)) => a == b,
            (Self::Circle(a), Self::Circle(b)) => a.overlaps(b),
            (Self::Rect(a), Self::Rect(b)) => a.overlaps(b),
            (Self::Point(point), Self::Circle(circle)) | (Self::Circle(circle), Self::Point(point)) => {
                circle.contains(*point)
            }
            (Self::Point(point), Self::Rect(rect)) | (Self::Rect(rect), Self::Point(point)) => rect.contains(*point),
            (Self::Circle(circle), Self::Rect(rect)) | (Self::Rect(rect), Self::Circle(circle)) => {
                circle.overlaps_rect(rect)
            }
            (Self::Segment(segment), Self::Rect(rect)) | (Self::Rect(rect), Self::Segment(segment)) => {
                // Only the part of the rect near the segment matters, and that part is finite.
                let near = Self::Rect(rect.clamped_to(&segment.bounds()));
                rect.overlaps(&segment.bounds()) && near.clearance_from(&(*segment).into()).1 <= 0.0
            }
            (Self::Segment(_), _) | (_, Self::Segment(_)) => {
                self.is_sound() && other.is_sound() && self.clearance_from(other).1 <= 0.0
            }
        }
    }

    /// Whether its numbers are finite, its radius is not negative, and its edges are in order.
    pub(super) fn is_sound(&self) -> bool {
        match *self {
            Self::Point(point) => point.is_finite(),
            Self::Circle(Circle { center, radius }) => Segment::peg(center, radius).is_sound(),
            Self::Rect(rect) => rect.is_sound(),
            Self::Segment(segment) => segment.is_sound(),
        }
    }

    /// The unit direction that leads away from `other` soonest, and the gap between the two, which is negative if they
    /// overlap.
    pub(super) fn clearance_from(&self, other: &Self) -> (Vec2, f64) {
        let hull_and_radius = |shape: &Self| match *shape {
            Self::Point(point) => ([point; 4], 1, 0.0),
            Self::Circle(Circle { center, radius }) => ([center; 4], 1, radius),
            Self::Rect(rect) => (Feature::CORNERS.map(|corner| rect.corner(corner)), 4, 0.0),
            Self::Segment(Segment { from, to, radius }) => ([from, to, to, to], 2, radius),
        };
        let ((own, own_count, own_radius), (theirs, count, radius)) = (hull_and_radius(self), hull_and_radius(other));
        let (direction, gap) = widest_gap(&own[..own_count], &theirs[..count]);
        (direction, gap - (own_radius + radius))
    }

    pub(crate) fn moved(&self, by: Vec2) -> Self {
        match *self {
            Self::Point(point) => Self::Point(point + by),
            Self::Circle(circle) => Self::Circle(Circle::new(circle.center + by, circle.radius)),
            Self::Rect(rect) => Self::Rect(rect.moved(by)),
            Self::Segment(segment) => Self::Segment(segment.moved(by)),
        }
    }

    /// A box around the shape, with room for the rounding of an overlap test.
    pub(crate) fn search_box(&self) -> Rect {
        match *self {
            Self::Point(point) => Rect::around(point, 0.0),
            Self::Circle(Circle { center, radius }) => {
                Rect::around(center, radius + 1e-14 * (radius + center.sum_abs()))
            }
            Self::Rect(rect) => rect,
            Self::Segment(segment) => {
                segment.bounds().grown(1e-14 * (segment.radius + segment.from.sum_abs() + segment.to.sum_abs()))
            }
        }
    }
}

macro_rules! converts {
    ($($from:ty => $case:ident),*) => {$(
        impl From<$from> for Shape {
            fn from(shape: $from) -> Self {
                Self::$case(shape)
            }
        }
    )*};
}

converts!(Vec2 => Point, Circle => Circle, Rect => Rect, Segment => Segment);
