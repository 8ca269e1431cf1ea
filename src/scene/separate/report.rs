//! How far the balls were moved.

use std::fmt;

use crate::counting::counted;
use crate::geometry::{Seams, Vec2};
use crate::model::Ball;

/// How far [`Scene::with_separation`](crate::Scene::with_separation) moved the balls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// How many balls were moved.
    pub moved: usize,
    /// The longest move, in world units.
    pub furthest: f64,
    /// The mean move of those that were moved, in world units.
    pub mean: f64,
}

impl Separation {
    pub(super) fn between(before: &[Vec2], after: &[Ball], seams: &Seams) -> Self {
        let distances = before.iter().zip(after).map(|(&from, to)| seams.shortest(to.position - from).length());
        let moves = distances.filter(|&length| length > 0.0);
        let (moved, furthest, total) = moves.fold((0, 0.0, 0.0), |(count, furthest, total), length| {
            (count + 1, f64::max(furthest, length), total + length)
        });
        Self { moved, furthest, mean: total / moved.max(1) as f64 }
    }
}

impl fmt::Display for Separation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { moved, furthest, mean } = self;
        let balls = counted(*moved, "ball");
        write!(formatter, "moved {balls}, by at most {furthest:.4} and on average {mean:.4} world units")
    }
}
