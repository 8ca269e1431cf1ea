//! Changes to many balls at once. Each is made whole, or not at all.

use std::ops::Range;

use super::World;
use super::by_id::ById;
use crate::engine::store::StoredBall;
use crate::geometry::Vec2;
use crate::model::{Ball, Party, StateError};

/// Up to this many balls are added one by one, which is cheaper than sorting the world afresh.
const FEW_BALLS: usize = 256;

impl World {
    /// Adds any number of balls, and returns their ids.
    ///
    /// # Errors
    /// As for [`add_ball`](Self::add_ball), or if two of them overlap. None is then added.
    pub fn add_balls(&mut self, balls: &[Ball]) -> Result<Range<usize>, StateError> {
        let first = self.ball_count();
        StateError::check_ball_count(first + balls.len())?;
        (first..).zip(balls).try_for_each(|(id, ball)| self.check_given(id, ball))?;
        if balls.len() <= FEW_BALLS {
            self.edit_whole(|world| balls.iter().try_for_each(|&ball| world.add_ball(ball).map(drop)))?;
        } else {
            let mut state = self.state();
            state.balls.extend(balls);
            state.recent_hits.resize(state.balls.len(), 0);
            state.wrap_balls();
            state.check_overlaps()?;
            state.fit_rest();
            self.go_on_from(&state);
        }
        Ok(first..self.ball_count())
    }

    /// Replaces every ball, in id order, and wakes them all. They keep their handles, names, colours and
    /// [images](Self::image).
    ///
    /// # Errors
    /// If there is not one for each ball, a number is out of range, or one overlaps something by more than a start may.
    pub fn set_balls(&mut self, balls: &[Ball]) -> Result<(), StateError> {
        self.check_one_for_each(balls.len())?;
        let mut state = self.state();
        for (id, (own, &ball)) in state.balls.iter_mut().zip(balls).enumerate() {
            self.check_given(id, &ball)?;
            *own = Ball { position: self.context.rules.seams.wrap(ball.position).0, ..ball };
        }
        state.check_overlaps()?;
        self.restart_from(state);
        self.end_stalls();
        Ok(())
    }

    /// [`set_velocity`](Self::set_velocity) for every ball whose velocity is not yet the one at its id.
    ///
    /// # Errors
    /// If there is not one for each ball, or one is out of range.
    pub fn set_velocities(&mut self, velocities: &[Vec2]) -> Result<(), StateError> {
        self.check_one_for_each(velocities.len())?;
        let mut changed = Vec::new();
        for ((id, &ball), &velocity) in self.balls().zip(velocities) {
            if ball.velocity != velocity {
                self.check_given(id, &ball.with_velocity(velocity))?;
                changed.push(ball);
            }
        }
        let (numbering, rules) = (&self.registry.numbering, &self.context.rules);
        let renew = |stored: StoredBall| {
            let ball = stored.ball.with_velocity(velocities[numbering.id_of_stored(stored.id)]);
            let renewed = StoredBall { recent_hits: stored.recent_hits, ..StoredBall::new(ball, stored.id, rules) };
            if ball == stored.ball { stored } else { renewed }
        };
        self.threads.map(self.store.blocks_mut(), |block| {
            let balls: Vec<StoredBall> = block.iter().map(renew).collect();
            block.refill(balls.into_iter());
        });
        self.by_id = ById::default();
        self.wake_around(changed);
        self.end_stalls();
        Ok(())
    }

    /// Gives the balls `ids` the `name` that [`group`](Self::group) returns.
    ///
    /// # Errors
    /// If one of them is not there, or a scene could not have the name.
    pub fn set_group(&mut self, ids: Range<usize>, name: &str) -> Result<(), StateError> {
        if ids.end > self.ball_count() {
            return Err(StateError::Missing(Party::Ball(ids.end - 1)));
        }
        let (groups, numbering) = (&mut self.registry.groups, &self.registry.numbering);
        let number =
            groups.number_for(name).map_err(|cause| StateError::Invalid { party: Party::Ball(ids.start), cause })?;
        groups.numbers.resize(numbering.rows(), 0);
        ids.filter_map(|id| numbering.row_of(id)).for_each(|row| groups.numbers[row as usize] = number);
        Ok(())
    }

    /// Makes an edit in several parts, and goes back to before it if it fails.
    ///
    /// # Errors
    /// That of `edit`.
    pub fn edit_whole<R, E>(&mut self, edit: impl FnOnce(&mut Self) -> Result<R, E>) -> Result<R, E> {
        let saved = self.clone();
        edit(self).inspect_err(|_| self.clone_from(&saved))
    }

    fn check_given(&self, id: usize, ball: &Ball) -> Result<(), StateError> {
        let checked = ball.check(self.settings()).and_then(|()| ball.check_travel(self.settings()));
        checked.map_err(|cause| StateError::Invalid { party: Party::Ball(id), cause })
    }

    fn check_one_for_each(&self, count: usize) -> Result<(), StateError> {
        let balls = self.ball_count();
        if count == balls { Ok(()) } else { Err(StateError::WrongCount { count, balls }) }
    }
}
