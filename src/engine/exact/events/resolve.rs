//! Resolves the events of one ball. They are kept out of line, so that a collision of two has the registers to itself.

use crate::engine::exact::roster::Actor;
use crate::engine::step::{Arena, Outcome};
use crate::geometry::Rect;
use crate::physics::{Event, Other, Wedge};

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
