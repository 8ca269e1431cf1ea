//! Obstacles that share a [`Behavior`], and so move and stall as one.

use std::ops::Range;

use super::{Behavior, Movement};
use crate::geometry::{Obstacle, ObstacleKind, Seams, Vec2};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ObstacleGroup {
    pub kind: ObstacleKind,
    /// Among that kind. There is at least one.
    pub numbers: Range<usize>,
    pub behavior: Behavior,
    /// If it has a movement, where each was when its clock was at 0.
    pub homes: Vec<Obstacle>,
    pub clock: Clock,
}

/// How far a movement has come. All of it is in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clock {
    /// It stands still during a stall.
    pub time: f64,
    /// What is left of a stall before the next try.
    pub wait: f64,
    /// How long the next stall will be.
    pub next_wait: f64,
}

impl ObstacleGroup {
    /// Its movement, unless that has ended or is nothing. A stalled one still has it.
    pub fn ongoing(&self) -> Option<&Movement> {
        self.behavior.movement.as_ref().filter(|movement| movement.goes_on_after(self.clock.time))
    }

    /// Its behaviour from where it is now.
    pub fn behavior_now(&self) -> Behavior {
        let movement = self.behavior.movement.map(|movement| movement.after(self.clock.time));
        Behavior { movement, ..self.behavior.clone() }
    }

    /// Where its members are now. Along a periodic axis, the middle of each is kept in the world.
    pub fn placed(&self, seams: &Seams) -> impl Iterator<Item = Obstacle> {
        let offset = self.behavior.movement.unwrap_or_default().offset_at(self.clock.time);
        self.homes.iter().map(move |home| {
            let (period, moved) = (seams.period(), home.moved(offset));
            let (middle, [spans_x, spans_y]) = (moved.bounds().center(), home.spans(period));
            let wrapped = offset - seams.length_of(seams.wrap(middle).1);
            // One that goes all the way round looks the same wherever it is.
            let along = |offset: f64, is_endless: bool| if is_endless { 0.0 } else { offset };
            home.moved(Vec2::new(
                along(wrapped.x, spans_x && period.x > 0.0),
                along(wrapped.y, spans_y && period.y > 0.0),
            ))
        })
    }
}
