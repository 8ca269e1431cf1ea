//! Changes to a world between steps. Each one is checked first, so none can leave an overlap.

use std::sync::Arc;

use super::store::Stored;
use super::world::World;
use crate::geometry::{Circle, Rect, Vec2};
use crate::model::{Ball, Party, RectGrid, Settings, State, StateError, check_rect, overlap};
use crate::physics::Rules;

impl World {
    /// Adds a ball and returns its id, which is the highest.
    ///
    /// # Errors
    /// If one of its numbers is out of range, or it overlaps something by more than a start may.
    pub fn add_ball(&mut self, ball: Ball) -> Result<usize, StateError> {
        let id = self.ball_count();
        StateError::check_counts(id + 1, 0)?;
        ball.check(&self.settings).map_err(|cause| StateError::Invalid { party: Party::Ball(id), cause })?;
        let mut deepest = overlap::Deepest::default();
        overlap::for_each_with_surfaces(&ball, &self.settings.bounds(), &self.arena.rect_grid, |other, depth| {
            deepest.note(other, depth)
        });
        self.store.for_each_overlapping(&Circle::new(ball.position, ball.radius).into(), |other| {
            deepest.note(Party::Ball(other.id as usize), overlap::of_balls(&ball, &other.ball));
        });
        deepest.refuse(id)?;
        self.store.push(Stored { ball, id: id as u32, recent_hits: 0 });
        self.forget_places();
        Ok(id)
    }

    /// Removes a ball and returns it. Every later id goes down by one, as in [`Vec::remove`], and at the same cost.
    ///
    /// # Errors
    /// If there is no such ball.
    pub fn remove_ball(&mut self, id: usize) -> Result<Ball, StateError> {
        let (block, index) = self.place_of(id).ok_or(StateError::Missing(Party::Ball(id)))?;
        let removed = self.store.blocks[block].remove(index);
        for stored in self.store.blocks.iter_mut().flat_map(|block| &mut block.balls) {
            stored.id -= u32::from(stored.id > removed.id);
        }
        if id < self.colors.len() {
            Arc::make_mut(&mut self.colors).remove(id);
        }
        self.forget_places();
        Ok(removed.ball)
    }

    /// Changes a ball's momentum by `impulse`.
    ///
    /// # Errors
    /// If there is no such ball, or its new velocity is out of range.
    pub fn apply_impulse(&mut self, id: usize, impulse: Vec2) -> Result<(), StateError> {
        let (block, index) = self.place_of(id).ok_or(StateError::Missing(Party::Ball(id)))?;
        let ball = self.store.blocks[block].balls[index].ball;
        let pushed = ball.with_velocity(ball.velocity + Vec2::new(impulse.x / ball.mass, impulse.y / ball.mass));
        pushed.check(&self.settings).map_err(|cause| StateError::Invalid { party: Party::Ball(id), cause })?;
        self.store.blocks[block].replace(index, pushed);
        Ok(())
    }

    /// Adds a rect and returns its index, which is the highest. This rebuilds the grid of rects.
    ///
    /// # Errors
    /// If its edges are out of order or out of range, or a ball overlaps it by more than a start may.
    pub fn add_rect(&mut self, rect: Rect) -> Result<usize, StateError> {
        let index = self.arena.rects.len();
        StateError::check_counts(0, index + 1)?;
        check_rect(&rect).map_err(|cause| StateError::Invalid { party: Party::Rect(index), cause })?;
        for (id, ball) in self.balls_overlapping(rect) {
            let mut deepest = overlap::Deepest::default();
            deepest.note(Party::Rect(index), overlap::at_distance(&ball, rect.signed_distance(ball.position)));
            deepest.refuse(id)?;
        }
        self.edit_rects(|rects| rects.push(rect));
        Ok(index)
    }

    /// Removes a rect and returns it. Every later index goes down by one.
    ///
    /// # Errors
    /// If there is no such rect.
    pub fn remove_rect(&mut self, index: usize) -> Result<Rect, StateError> {
        if index >= self.arena.rects.len() {
            return Err(StateError::Missing(Party::Rect(index)));
        }
        Ok(self.edit_rects(|rects| rects.remove(index)))
    }

    /// Changes the world's size or physics.
    ///
    /// # Errors
    /// If a setting is out of range, or a ball does not fit in the new size.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), StateError> {
        settings.check()?;
        let is_resized = settings.bounds() != self.settings.bounds();
        if is_resized {
            let resized = State { settings, ..self.state() };
            resized.check_numbers()?;
            resized.check_overlaps()?;
        }
        self.settings = settings;
        self.arena.rules = Rules::new(&settings);
        if is_resized {
            self.edit_rects(|_| ());
        }
        Ok(())
    }

    /// Adds `change` to the velocity of each ball, in parallel. The changes must be finite.
    #[cfg(feature = "graphics")]
    pub(crate) fn change_velocities(&mut self, change: impl Fn(&Ball) -> Vec2 + Sync) {
        use rayon::prelude::*;
        self.on_own_threads(|world| {
            world.store.blocks.par_iter_mut().for_each(|block| {
                block.balls.iter_mut().for_each(|stored| stored.ball.velocity += change(&stored.ball));
                block.summarise(0.0);
            });
        });
    }

    fn edit_rects<R>(&mut self, edit: impl FnOnce(&mut Vec<Rect>) -> R) -> R {
        let result = edit(Arc::make_mut(&mut self.arena.rects));
        self.arena.rect_grid = RectGrid::new(&self.arena.rects, &self.settings.bounds()).into();
        result
    }
}
