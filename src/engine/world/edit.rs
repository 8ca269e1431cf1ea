//! Changes to a world between steps. Each one is checked first, so none can leave an overlap. In a world that
//! settles, each wakes the balls that it could affect.

use std::sync::Arc;

use super::World;
use super::by_id::ById;
use super::registry::Registry;
use crate::engine::rest::wake::{WakeDiscs, wake_near};
use crate::engine::step::StepContext;
use crate::engine::store::{Store, StoredBall};
use crate::geometry::{Circle, Vec2};
use crate::model::{Ball, Clock, Color, Emitter, Party, Settings, State, StateError, limits, overlap};
use crate::physics::Rules;

impl World {
    /// Adds a ball and returns its id, which is the highest.
    ///
    /// # Errors
    /// If one of its numbers is out of range, or it overlaps something by more than a start may.
    pub fn add_ball(&mut self, ball: Ball) -> Result<usize, StateError> {
        let id = self.ball_count();
        StateError::check_ball_count(id + 1)?;
        self.check_ball(id, &ball)?;
        let (position, laps) = self.context.rules.seams.wrap(ball.position);
        let ball = Ball { position, ..ball };
        self.check_room(id, &ball)?;
        let stored = StoredBall::new(ball, self.registry.add(laps, None, 0), &self.context.rules);
        self.context.next_id += 1;
        let place = self.store.push(stored);
        self.by_id.push(ball, place);
        self.stepper.island.push(place, &stored);
        if ball.radius < self.context.least_radius {
            self.context.least_radius = ball.radius;
            self.context.update_rules();
        }
        Ok(id)
    }

    /// Removes a ball and returns it. Every later id goes down by one, as in [`Vec::remove`], and at the same cost.
    ///
    /// The ids in [`collisions`](Self::collisions) follow, and this ball's becomes [`Party::REMOVED`].
    ///
    /// # Errors
    /// If there is no such ball.
    pub fn remove_ball(&mut self, id: usize) -> Result<Ball, StateError> {
        self.remove_balls(&[id]).map(|removed| removed[0])
    }

    /// Removes any number of balls in one pass, and returns them in id order. `ids` may be in any order, and may repeat.
    ///
    /// The others keep their order, as for [`remove_ball`](Self::remove_ball).
    ///
    /// # Errors
    /// If an id names no ball. None is then removed.
    pub fn remove_balls(&mut self, ids: &[usize]) -> Result<Vec<Ball>, StateError> {
        let numbering = &self.registry.numbering;
        let row_of = |&id: &usize| numbering.row_of(id).ok_or(StateError::Missing(Party::Ball(id)));
        let rows = ids.iter().map(row_of).collect::<Result<Vec<_>, _>>()?;
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        self.registry.remove(rows);
        let (numbering, mut removed) = (&self.registry.numbering, Vec::new());
        for block in self.store.blocks_mut() {
            block.renumber(|row| numbering.id_at(row).map(|_| row), &mut removed);
        }
        let id_of = |serial| numbering.id_of_serial(serial).unwrap_or(Party::REMOVED);
        for collision in &mut self.last_step.log {
            collision.ball = id_of(collision.serials[0]);
            if let Party::Ball(other) = &mut collision.other {
                *other = id_of(collision.serials[1]);
            }
        }
        self.by_id = ById::default();
        self.stepper.island.forget();
        self.close_gaps_if_many();
        self.context.least_radius = self.store.least_radius();
        self.context.update_rules();
        self.end_stalls();
        self.wake_around(removed.iter().map(|stored| stored.ball));
        removed.sort_unstable_by_key(|stored| stored.id);
        Ok(removed.into_iter().map(|stored| stored.ball).collect())
    }

    /// Moves a ball, without its meeting anything on the way. Along a periodic axis, `position` is wrapped into the
    /// world, and the ball keeps its [image](Self::image).
    ///
    /// # Errors
    /// If there is no such ball, or it would overlap something there by more than a start may.
    pub fn set_position(&mut self, id: usize, position: Vec2) -> Result<(), StateError> {
        self.change_ball(id, |world, ball| {
            world.check_ball(id, &Ball { position, velocity: Vec2::ZERO, ..ball })?;
            let moved = Ball { position: world.context.rules.seams.wrap(position).0, ..ball };
            world.check_room(id, &moved).map(|()| moved)
        })
    }

    /// Replaces a ball's velocity.
    ///
    /// # Errors
    /// If there is no such ball, or the velocity is out of range.
    pub fn set_velocity(&mut self, id: usize, velocity: Vec2) -> Result<(), StateError> {
        self.change_velocity(id, |_| velocity)
    }

    /// Changes a ball's momentum by `impulse`.
    ///
    /// # Errors
    /// If there is no such ball, or its new velocity is out of range.
    pub fn apply_impulse(&mut self, id: usize, impulse: Vec2) -> Result<(), StateError> {
        self.change_velocity(id, |ball| ball.velocity + Vec2::new(impulse.x / ball.mass, impulse.y / ball.mass))
    }

    /// Gives a ball a [`Color`], or with `None` takes it away.
    ///
    /// # Errors
    /// If there is no such ball.
    pub fn set_color(&mut self, id: usize, color: impl Into<Option<Color>>) -> Result<(), StateError> {
        let row = self.registry.numbering.row_of(id).ok_or(StateError::Missing(Party::Ball(id)))?;
        self.registry.set_color(row, color.into());
        Ok(())
    }

    /// Changes the world's size or physics. A new size, seam or gravity wakes every ball.
    ///
    /// # Errors
    /// If a setting is out of range, a ball does not fit in the new size, or a step would need too many substeps.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), StateError> {
        settings.check()?;
        let old = self.context.settings;
        if (settings.bounds(), settings.periodic) == (old.bounds(), old.periodic) {
            if old.gravity == Vec2::ZERO {
                self.context.least_radius = self.store.least_radius();
            }
            self.check_substeps(&settings)?;
            self.obstacles().check_behaviors(&settings)?;
            Emitter::check_all(&self.context.emitters, &settings)?;
            self.context.settings = settings;
            self.epoch.note_change(self.steps, old.dt, settings.dt);
            self.take_in_physics(old.gravity != settings.gravity);
            return Ok(());
        }
        let mut resized = State { settings, ..self.state() };
        resized.obstacles.restart_movements(&old.seams());
        resized.check_numbers_with_saved(|_| true)?;
        resized.wrap_balls();
        resized.obstacles.place_all(&settings.seams());
        // New walls can only meet balls, but new seams can bring anything together.
        if settings.seams().exist() {
            resized.check_overlaps()?;
        }
        for (id, ball) in resized.balls.iter().enumerate() {
            overlap::refuse_deepest(id, |report| overlap::for_each_with_walls(ball, &settings.walls(), report))?;
        }
        self.restart_from(resized);
        self.epoch.note_change(self.steps, old.dt, settings.dt);
        Ok(())
    }

    /// Takes in new settings or obstacles, which may change what must be remembered of each ball.
    pub(super) fn take_in_physics(&mut self, has_new_gravity: bool) {
        let Rules { is_lossy, settles, .. } = self.context.rules;
        let will_lose = self.settings().is_lossy(self.obstacles());
        let will_settle = self.settings().settles(will_lose);
        if (is_lossy, settles) != (will_lose, will_settle) || (will_settle && has_new_gravity) {
            self.restart_from(self.state());
        }
        self.context.update_rules();
    }

    /// Goes on from a checked change of its own state, with every ball awake.
    pub(crate) fn restart_from(&mut self, mut state: State) {
        state.stir_all();
        self.go_on_from(&state);
    }

    /// Goes on from a checked change of its own state.
    pub(crate) fn go_on_from(&mut self, state: &State) {
        (self.store, self.by_id) = (Store::load(state, &self.threads), ById::default());
        self.stepper.island.forget();
        self.context = StepContext { keeps_log: self.context.keeps_log, ..StepContext::of(state) };
        self.registry = Registry::of(state);
    }

    /// Lets the obstacles that have stalled try again at once, after an edit that may have made room.
    pub(super) fn end_stalls(&mut self) {
        for group in 0..self.obstacles().groups.len() {
            let Clock { time, next_wait, .. } = self.obstacles().groups[group].clock;
            if next_wait > 0.0 {
                *Arc::make_mut(&mut self.context.obstacles).clock_mut(group) = Clock { time, ..Clock::default() };
            }
        }
    }

    fn change_velocity(&mut self, id: usize, velocity: impl FnOnce(&Ball) -> Vec2) -> Result<(), StateError> {
        self.change_ball(id, |world, ball| {
            let changed = ball.with_velocity(velocity(&ball));
            world.check_ball(id, &changed).map(|()| changed)
        })
    }

    fn change_ball(
        &mut self,
        id: usize,
        change: impl FnOnce(&Self, Ball) -> Result<Ball, StateError>,
    ) -> Result<(), StateError> {
        let place = self.by_id.place(id, &self.store, &self.registry.numbering);
        let (block, index) = place.ok_or(StateError::Missing(Party::Ball(id)))?;
        let stored = self.store.blocks()[block].get(index);
        let ball = change(self, stored.ball)?;
        let changed =
            StoredBall { recent_hits: stored.recent_hits, ..StoredBall::new(ball, stored.id, &self.context.rules) };
        self.store.blocks_mut()[block].set(index, changed);
        self.wake_around([stored.ball]);
        self.by_id.replace(id, ball);
        self.end_stalls();
        Ok(())
    }

    pub(super) fn wake_around(&mut self, balls: impl IntoIterator<Item = Ball>) {
        if self.context.rules.settles {
            let wakers = [WakeDiscs::of(balls.into_iter().map(|ball| Circle::new(ball.position, ball.radius)))];
            self.store.blocks_mut().iter_mut().for_each(|block| wake_near(block, &wakers, &self.context.rules.seams));
        }
    }

    fn check_ball(&self, id: usize, ball: &Ball) -> Result<(), StateError> {
        ball.check(&self.context.settings).map_err(|cause| StateError::Invalid { party: Party::Ball(id), cause })
    }

    fn check_substeps(&self, settings: &Settings) -> Result<(), StateError> {
        if settings.substeps_for(self.context.least_radius) <= limits::SUBSTEPS {
            return Ok(());
        }
        self.balls().try_for_each(|(id, ball)| {
            ball.check_substeps(settings).map_err(|cause| StateError::Invalid { party: Party::Ball(id), cause })
        })
    }

    /// Checks that `ball` overlaps nothing but the ball `id` that it is to be.
    fn check_room(&self, id: usize, ball: &Ball) -> Result<(), StateError> {
        let StepContext { settings, obstacles, rules: Rules { seams, .. }, .. } = &self.context;
        let near = self.balls_overlapping(Circle::new(ball.position, ball.radius));
        overlap::refuse_deepest(id, |report| {
            overlap::for_each_with_surfaces(ball, &settings.walls(), obstacles, &mut *report);
            for (other_id, other) in near.iter().filter(|&&(other_id, _)| other_id != id) {
                report(Party::Ball(*other_id), overlap::of_balls(ball, other, seams));
            }
        })
    }
}
