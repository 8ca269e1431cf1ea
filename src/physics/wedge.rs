//! Steps that cannot finish.

use super::{Body, Rules};
use crate::geometry::Vec2;

/// A step that could not finish, because a ball collided or wrapped around without end. The world is left as it was
/// before the step.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("ball {ball} is wedged at ({:.6}, {:.6}): {cause}", position.x, position.y)]
#[non_exhaustive]
pub struct Wedge {
    /// The ball's id.
    pub ball: usize,
    /// Where it was stuck.
    pub position: Vec2,
    cause: &'static str,
}

impl Wedge {
    pub(super) fn of_laps(body: &Body) -> Self {
        let cause = "it would go around the world a million times in one step. Give it less speed, or shorten dt";
        Self { ball: body.id as usize, position: body.position, cause }
    }
}

impl Rules {
    /// Whether the event that `body` has just had ends the step. Ask after each, of the lower ball first.
    #[inline(always)]
    pub fn wedge(&self, body: &Body) -> Option<Wedge> {
        let is_wedged = (body.all_hits() >= self.wedge_limit) | (body.next_depth > self.wedge_limit + 1);
        let cause =
            "a million collisions did not get it through one step. Give it more room or less speed, or shorten dt";
        is_wedged.then_some(Wedge { ball: body.id as usize, position: body.position, cause })
    }
}
