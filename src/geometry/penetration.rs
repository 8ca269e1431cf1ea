//! How deep two shapes overlap. Apart from a segment, every shape is a rect grown by a radius, so most pairs reduce to a
//! point and a rect.

use super::{Circle, Rect, Shape, Vec2};

/// The shortest move that takes one shape out of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// The length of the move. It is 0 for shapes that only touch.
    pub depth: f64,
    /// Its unit direction, from the second shape towards the first.
    pub normal: Vec2,
}

impl Shape {
    /// The shortest move of `self` after which it only touches `other`, if the two [overlap](Self::overlaps).
    ///
    /// Among equally short moves, as for circles with one centre, it is the first of left, right, up and down. A
    /// number that is not finite, a negative radius, or a rect with its edges out of order gives `None`.
    ///
    /// ```
    /// use carom::geometry::{Circle, Rect, Shape, Vec2};
    ///
    /// let ball = Shape::from(Circle::new(Vec2::new(2.0, -0.75), 1.0));
    /// let found = ball.penetration(&Rect::new(0.0, 0.0, 4.0, 4.0).into()).unwrap();
    /// assert_eq!((found.depth, found.normal), (0.25, Vec2::new(0.0, -1.0)));
    /// ```
    pub fn penetration(&self, other: &Self) -> Option<Penetration> {
        if !(self.is_sound() && other.is_sound() && self.overlaps(other)) {
            return None;
        }
        let Some(((own, own_radius), (theirs, their_radius))) = self.core_and_radius().zip(other.core_and_radius())
        else {
            let (normal, gap) = self.clearance_from(other);
            return Some(Penetration { depth: (0.0 - gap).max(0.0), normal });
        };
        let (normal, distance) = own.moves_that_meet(&theirs).way_out(Vec2::ZERO);
        // Cores so close that the square of their distance underflows count as coinciding.
        let normal = if normal.is_finite() { normal } else { Vec2::new(-1.0, 0.0) };
        Some(Penetration { depth: (own_radius + their_radius - distance).max(0.0), normal })
    }

    fn core_and_radius(&self) -> Option<(Rect, f64)> {
        match *self {
            Self::Point(point) => Some((Rect::around(point, 0.0), 0.0)),
            Self::Circle(Circle { center, radius }) => Some((Rect::around(center, 0.0), radius)),
            Self::Rect(rect) => Some((rect, 0.0)),
            Self::Segment(_) => None,
        }
    }
}
