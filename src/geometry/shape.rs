//! Any of the three shapes, for queries.

use super::{Circle, Rect, Vec2};

/// A point, a circle or a rect. Each of them converts into it with `into`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A single point.
    Point(Vec2),
    /// A filled circle.
    Circle(Circle),
    /// A filled rect.
    Rect(Rect),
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
        }
    }
}

impl From<Vec2> for Shape {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

impl From<Circle> for Shape {
    fn from(circle: Circle) -> Self {
        Self::Circle(circle)
    }
}

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Self::Rect(rect)
    }
}
