//! Resolves the events of one ball. They are kept out of line, so that a collision of two has the registers to itself.

use crate::engine::drive;
use crate::engine::exact::local_balls::ActiveBall;
use crate::engine::step::{Outcome, StepContext};
use crate::geometry::Rect;
use crate::physics::{Event, Other, Wedge};

/// An event of one ball. It goes into `outcome` if it happens in `region`.
#[inline(never)]
pub(super) fn at_surface(
    event: &Event,
    ActiveBall { body, history, .. }: &mut ActiveBall,
    region: &Rect,
    context: &StepContext,
    outcome: &mut Outcome,
) -> Result<(), Wedge> {
    if let Other::Seam(side) = event.other() {
        let crossing = context.rules.cross(event, side, body)?;
        *history = history.moved(-context.rules.seams.length_of(crossing.laps));
        outcome.crossings.extend(region.owns(body.position).then_some(crossing));
        return Ok(());
    }
    let response = context.rules.collide_surface(event, body, &context.obstacles);
    drive::check_crush(event, body, &response, context)?;
    if region.owns(body.position) {
        outcome.note(event, [body; 2], &response, context);
    }
    Ok(())
}
