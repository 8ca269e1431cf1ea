//! Changes to a world between steps. Each one is checked first, so none can leave an overlap. In a world that
//! settles, each wakes the balls that it could affect.

use std::sync::Arc;

use super::World;
use super::by_id::ById;
use super::handles::Removal;
use crate::engine::rest::wake::{WakeDiscs, wake_near};
use crate::engine::step::StepContext;
use crate::engine::store::{Store, StoredBall};
use crate::geometry::{Circle, Vec2};
use crate::model::{Ball, Calm, Color, Contacts, Party, Settings, State, StateError, limits, overlap};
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
        self.images.iter_mut().for_each(|images| images.push(laps));
        let stored = self.stirred(ball, id as u32);
        let place = self.store.push(stored);
        self.by_id.push(ball, place);
        self.stepper.island.push(place, stored.disc());
        if ball.radius < self.context.least_radius {
            self.context.update(self.context.settings, ball.radius);
        }
        self.serials.add();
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
        let count = self.ball_count();
        match ids.iter().find(|&&id| id >= count) {
            Some(&id) => return Err(StateError::Missing(Party::Ball(id))),
            None if ids.is_empty() => return Ok(Vec::new()),
            None => {}
        }
        let removal = Removal::of(ids);
        let mut removed = Vec::new();
        for block in self.store.blocks_mut() {
            block.renumber(|id| Some(removal.new_id(id as usize)? as u32), &mut removed);
        }
        removal.apply(Arc::make_mut(&mut self.colors));
        removal.apply(&mut self.groups.numbers);
        self.images.iter_mut().for_each(|images| removal.apply(images));
        self.serials.remove(&removal);
        for collision in &mut self.last_step.log {
            removal.follow(&mut collision.ball);
            if let Party::Ball(other) = &mut collision.other {
                removal.follow(other);
            }
        }
        self.by_id = ById::default();
        self.stepper.island.forget();
        self.context.update(self.context.settings, self.store.least_radius());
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
        if id >= self.ball_count() {
            return Err(StateError::Missing(Party::Ball(id)));
        }
        let colors = Arc::make_mut(&mut self.colors);
        colors.resize(colors.len().max(id + 1), None);
        colors[id] = color.into();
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
            self.check_substeps(&settings)?;
            let memory =
                |settings: &Settings| (settings.is_lossy(), settings.is_settling().then_some(settings.gravity));
            if memory(&settings) != memory(&old) {
                self.restart_from(State { settings, ..self.state() });
            }
            self.context.update(settings, self.context.least_radius);
            return Ok(());
        }
        let mut resized = State { settings, ..self.state() };
        resized.check_numbers_with_saved(|_| true)?;
        resized.wrap_balls();
        // New walls can only meet balls, but new seams can bring anything together.
        if settings.seams().exist() {
            resized.check_overlaps()?;
        }
        for (id, ball) in resized.balls.iter().enumerate() {
            overlap::refuse_deepest(id, |report| overlap::for_each_with_walls(ball, &settings.walls(), report))?;
        }
        self.restart_from(resized);
        Ok(())
    }

    /// Goes on from a checked change of its own state, with every ball awake.
    fn restart_from(&mut self, mut state: State) {
        state.stir_all();
        (self.store, self.by_id) = (Store::load(&state, &self.threads), ById::default());
        self.stepper.island.forget();
        self.context = StepContext { keeps_log: self.context.keeps_log, ..StepContext::of(&state) };
        self.images = state.images;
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
        let (block, index) = self.by_id.place(id, &self.store).ok_or(StateError::Missing(Party::Ball(id)))?;
        let stored = self.store.blocks()[block].get(index);
        let ball = change(self, stored.ball)?;
        let changed = StoredBall { recent_hits: stored.recent_hits, ..self.stirred(ball, stored.id) };
        self.store.blocks_mut()[block].set(index, changed);
        self.wake_around([stored.ball]);
        self.by_id.replace(id, ball);
        Ok(())
    }

    /// A ball with no past.
    fn stirred(&self, ball: Ball, id: u32) -> StoredBall {
        let Rules { is_lossy, settles, .. } = self.context.rules;
        let (contacts, calm) = (is_lossy.then(Contacts::default), settles.then(|| Calm::stirred_at(ball.position)));
        StoredBall { ball, id, recent_hits: 0, contacts, calm }
    }

    fn wake_around(&mut self, balls: impl IntoIterator<Item = Ball>) {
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
        let near = self.store.overlapping(Circle::new(ball.position, ball.radius).into(), seams);
        overlap::refuse_deepest(id, |report| {
            overlap::for_each_with_surfaces(ball, &settings.walls(), obstacles, &mut *report);
            for other in near.iter().filter(|other| other.id as usize != id) {
                report(Party::Ball(other.id as usize), overlap::of_balls(ball, &other.ball, seams));
            }
        })
    }
}
