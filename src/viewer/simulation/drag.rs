//! An obstacle that follows the pointer while the world runs. It is given a velocity, so it pushes what it meets.

use crate::engine::{ObstacleHandle, World};
use crate::geometry::Vec2;
use crate::model::{Behavior, Movement, StateError};

/// In a second it would cover this many times the way that is left. The pointer moves in jerks, and this smooths them.
const EAGERNESS: f64 = 20.0;
/// Its least and greatest speed, in lengths of the world a second.
const SPEEDS: [f64; 2] = [0.02, 4.0];

pub struct Drag {
    handle: ObstacleHandle,
    /// Where its middle is to go.
    goal: Vec2,
    /// What it goes on with afterwards.
    own: Behavior,
    /// Once it is let go, it goes on until it arrives or stalls.
    pub is_held: bool,
}

impl Drag {
    /// Gives the drag in `slot` a new goal, or puts a new one there.
    pub fn aim(
        slot: &mut Option<Self>,
        handle: ObstacleHandle,
        goal: Vec2,
        world: &mut World,
    ) -> Result<(), StateError> {
        slot.take_if(|drag| drag.handle != handle).into_iter().for_each(|drag| drag.release(world));
        let own = slot.as_ref().map_or_else(|| world.behavior(handle), |drag| Ok(drag.own.clone()))?;
        let drag = Self { handle, goal, own, is_held: true };
        drag.head_for_goal(world)?;
        *slot = Some(drag);
        Ok(())
    }

    /// Sets its velocity for the coming step. Returns false if the drag has ended.
    pub fn steer(&self, world: &mut World, has_stalled: bool) -> bool {
        let goes_on = self.head_for_goal(world).is_ok_and(|has_arrived| self.is_held || !(has_arrived || has_stalled));
        if !goes_on {
            self.release(world);
        }
        goes_on
    }

    /// Returns whether it is there already.
    fn head_for_goal(&self, world: &mut World) -> Result<bool, StateError> {
        let (settings, obstacle) = (*world.settings(), world.obstacles().get(world.index_of(self.handle)?));
        let (seams, side) = (settings.seams(), settings.longer_side());
        let Vec2 { x, y } = seams.shortest(seams.wrap(self.goal).0 - seams.wrap(obstacle.bounds().center()).0);
        // One that goes all the way round a periodic axis has no place along it.
        let [spans_x, spans_y] = obstacle.spans(settings.bounds().size());
        let along = |length: f64, is_endless: bool| if is_endless { 0.0 } else { length };
        let way = Vec2::new(along(x, spans_x && settings.periodic[0]), along(y, spans_y && settings.periodic[1]));
        let has_arrived = way.length() <= 1e-9 * side;
        let speed =
            (EAGERNESS * way.length()).clamp(SPEEDS[0] * side, SPEEDS[1] * side).min(way.length() / settings.dt);
        let velocity = if has_arrived { Vec2::ZERO } else { way.normalized() * speed };
        let movement = Some(Movement { velocity, ..Movement::default() });
        world.set_behavior(self.handle, Behavior { movement, ..self.own.clone() }).map(|()| has_arrived)
    }

    /// Gives it its own movement back, from where it is now.
    pub fn release(&self, world: &mut World) {
        if world.set_behavior(self.handle, self.own.clone()).is_err() {
            // It is gone, or has been taken further than a fixed obstacle may lie.
            world.set_obstacle_velocity(self.handle, Vec2::ZERO).ok();
        }
    }
}
