//! Resolves the rarer kinds of event. They are kept out of line, so that the plain collision of two balls has the
//! registers to itself.

use crate::engine::exact::roster::Actor;
use crate::engine::step::{Arena, Outcome};
use crate::geometry::Rect;
use crate::physics::{Body, Event, Other, Wedge};

/// An event of one ball. It goes into `outcome` if it happens in `region`.
#[inline(never)]
pub(super) fn at_surface(
    event: &Event,
    Actor { body, trace, .. }: &mut Actor,
    region: &Rect,
    arena: &Arena,
    outcome: &mut Outcome,
) -> Result<(), Wedge> {
    if let Other::Seam(side) = event.other() {
        let crossing = arena.rules.cross(event, side, body)?;
        *trace = trace.moved(-arena.rules.seams.length_of(crossing.laps));
        outcome.crossings.extend(region.owns(body.position).then_some(crossing));
        return Ok(());
    }
    let response = arena.rules.collide_surface(event, body, arena.obstacles.all());
    if region.owns(body.position) {
        outcome.note(event, [body; 2], &response, arena);
    }
    Ok(())
}

/// A collision of two balls under rules that are not plain. Returns whether they may meet again.
#[inline(never)]
pub(super) fn of_pair(
    event: &Event,
    [low, high]: [&mut Body; 2],
    region: &Rect,
    arena: &Arena,
    outcome: &mut Outcome,
) -> bool {
    let (rules, seams) = (&arena.rules, &arena.rules.seams);
    let response = rules.collide_pair(event, low, high);
    if region.owns(seams.wrap(low.contact_with(high, seams.shortest(high.position - low.position))).0) {
        outcome.counts.count_pair(&response);
        if arena.keeps_log {
            outcome.list(event, [low, high], &response, arena);
        }
    }
    rules.may_meet_again(low, high)
}
