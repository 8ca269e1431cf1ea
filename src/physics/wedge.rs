//! Steps that cannot finish.

use super::{Body, Rules};
use crate::geometry::Vec2;

/// A step that could not finish, because a ball collided or wrapped around without end. The world is left as it was
/// before the step.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("ball {serial} is wedged at ({:.6}, {:.6}): {cause}", position.x, position.y)]
#[non_exhaustive]
pub struct Wedge {
    /// The ball's id, or [`Party::REMOVED`](crate::Party::REMOVED) if it was emitted in the step that failed.
    pub ball: usize,
    pub(crate) serial: u64,
    /// The group of obstacles that seems to be crushing it. The step is then taken again, and does not fail.
    pub(crate) crusher: Option<u32>,
    /// Where it was stuck.
    pub position: Vec2,
    cause: &'static str,
}

impl Wedge {
    #[inline(always)]
    fn of(body: &Body, cause: &'static str) -> Self {
        Self { ball: body.id as usize, serial: body.id.into(), crusher: None, position: body.position, cause }
    }

    pub(super) fn of_laps(body: &Body) -> Self {
        Self::of(body, "it would go around the world a million times in one step. Give it less speed, or shorten dt")
    }

    pub(crate) fn of_crush(body: &Body, group: usize) -> Self {
        Self { crusher: Some(group as u32), ..Self::of(body, "an obstacle would crush it") }
    }
}

impl Rules {
    /// Whether the event that `body` has just had ends the step. Ask after each, of the lower ball first.
    #[inline(always)]
    pub fn wedge(&self, body: &Body) -> Option<Wedge> {
        let is_wedged = (body.all_hits() >= self.wedge_limit) | (body.next_depth > self.wedge_limit + 1);
        let cause =
            "a million collisions did not get it through one step. Give it more room or less speed, or shorten dt";
        is_wedged.then_some(Wedge::of(body, cause))
    }
}
