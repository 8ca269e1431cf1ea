//! Removes overlaps, for crowded generators and for frames exported from other programs.
//!
//! Pushing comes first. Only if it jams do the balls go back to their starts to be rescued, so a change to the rescue
//! cannot alter a scene that pushing separates.

mod barriers;
mod confinement;
mod no_room;
mod push;
mod report;
mod rescue;
mod vacancies;

pub(super) use confinement::Confinement;
pub(super) use no_room::{DENSEST_FRACTION, REACHED_FRACTION};
pub use report::Separation;

use self::no_room::{Cause, NoRoom};
use crate::geometry::Vec2;
use crate::model::{Ball, Party, State, StateError};

/// Moves the balls that have a region until none overlaps.
pub(super) fn separate(balls: &mut [Ball], confinement: &Confinement) -> Result<(), NoRoom> {
    let starts: Vec<Vec2> = balls.iter().map(|ball| ball.position).collect();
    if push::push_apart(balls, |id| confinement.region(id), confinement.obstacles).is_ok() {
        return Ok(());
    }
    for (ball, start) in balls.iter_mut().zip(starts) {
        ball.position = start;
    }
    rescue::rescue(balls, confinement)
}

/// Separates all the balls of a state, anywhere in its world.
pub(super) fn separate_state(state: &mut State) -> Result<Separation, StateError> {
    let before: Vec<Vec2> = state.balls.iter().map(|ball| ball.position).collect();
    let world = state.settings.bounds();
    let (region_of, obstacles) = (vec![Some(0); before.len()], state.obstacle_index());
    separate(&mut state.balls, &Confinement { regions: &[world], region_of: &region_of, obstacles: &obstacles })
        .map_err(blame)?;
    state.check_overlaps()?;
    Ok(Separation::between(&before, &state.balls, obstacles.seams()))
}

/// No one ball is at fault in a world that is too full.
fn blame(no_room: NoRoom) -> StateError {
    match no_room.cause {
        Cause::Crowded { fullness: Some(fullness) } if fullness > REACHED_FRACTION => {
            StateError::Setting { name: "width", cause: format!("and height leave too little room: {no_room}") }
        }
        _ => StateError::Invalid { party: Party::Ball(no_room.ball), cause: no_room.to_string() },
    }
}
