//! What a box of a frame was made from.

use crate::geometry::{Obstacle, Rect, Segment, Vec2};
use crate::model::Ball;

/// A unit or a static, before its box is rounded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub unit: u32,
    pub layer: u8,
    /// Its shape now. A disc is a peg.
    pub solid: Obstacle,
    /// How far it moves while its box holds.
    pub travel: Vec2,
}

impl Item {
    pub fn of_ball(unit: u32, ball: &Ball, dt: f64) -> Self {
        let solid = Obstacle::Segment(Segment::peg(ball.position, ball.radius));
        Self { unit, layer: 0, solid, travel: ball.velocity * dt }
    }

    /// The box that holds it now and after its travel.
    pub fn swept(&self) -> Rect {
        match self.solid {
            Obstacle::Segment(Segment { from, to, radius }) if from == to => {
                Rect::spanning(from, from + self.travel).grown(radius)
            }
            solid => solid.bounds().union(&solid.bounds().moved(self.travel)),
        }
    }

    pub fn center(&self) -> Vec2 {
        match self.solid {
            Obstacle::Segment(Segment { from, to, .. }) => (from + to) * 0.5,
            Obstacle::Rect(rect) => rect.center(),
        }
    }

    /// A disc's diameter, or a box's longer side.
    pub fn diameter(&self) -> f64 {
        match self.solid {
            Obstacle::Segment(Segment { radius, .. }) => 2.0 * radius,
            Obstacle::Rect(rect) => rect.size().max_abs(),
        }
    }

    pub fn moved(&self, by: Vec2) -> Self {
        Self { solid: self.solid.moved(by), ..*self }
    }
}
