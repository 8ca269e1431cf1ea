//! What a collision does to the balls in it.

use super::{Body, Event, Other, Rules};
use crate::geometry::{Vec2, larger};
use crate::model::Obstacles;

/// The outcome of an event, seen from its ball, or from the lower of its two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Response {
    /// Along the normal towards that ball, of any length.
    pub(super) direction: Vec2,
    /// Its velocity gained `direction * gain`.
    pub(super) gain: f64,
    pub(super) guarded: bool,
    /// How many balls began to give.
    pub(super) squeezed: u8,
}

impl Rules {
    /// Resolves an event between `low`, which has the lower id, and `high`.
    #[inline(always)]
    pub fn collide_pair(&self, event: &Event, low: &mut Body, high: &mut Body) -> Response {
        let offset = self.seams.shortest(low.position_at(event.time()) - high.position_at(event.time()));
        self.exchange(event, low, high, offset)
    }

    /// The same, but faster, where the rules [are plain](Self::are_plain).
    #[inline(always)]
    pub fn collide_plain_pair(&self, event: &Event, low: &mut Body, high: &mut Body) -> Response {
        self.exchange(event, low, high, low.position_at(event.time()) - high.position_at(event.time()))
    }

    /// `direction` leads from `high` to `low` as they touch.
    #[inline(always)]
    fn exchange(&self, event: &Event, low: &mut Body, high: &mut Body, direction: Vec2) -> Response {
        let (restitution, guarded) = self.restitution(self.is_busy(low) | self.is_busy(high));
        let squeezed = self.arrive(event, low) + self.arrive(event, high);
        // Rounding can leave a glancing pair parting by the time it touches, and then it must not be pulled back.
        let approach = larger(direction.dot(high.velocity - low.velocity), 0.0);
        let per_mass = (1.0 + restitution) * approach / (direction.dot(direction) * (low.mass + high.mass));
        let gain = per_mass * high.mass;
        low.velocity += direction * gain;
        high.velocity -= direction * (per_mass * low.mass);
        Response { direction, gain, guarded, squeezed }
    }

    /// Resolves an event between a ball and a wall or an obstacle.
    #[inline]
    pub fn collide_surface(&self, event: &Event, body: &mut Body, obstacles: &Obstacles) -> Response {
        let (restitution, guarded) = self.restitution(self.is_busy(body));
        let squeezed = self.arrive(event, body);
        let normal = match event.other() {
            Other::Wall(side) => -self.bounds.normal(side, body.position),
            Other::Obstacle(index, image, feature) => obstacles.get(index).normal(feature, self.center_in(image, body)),
            Other::Ball(_) | Other::Seam(_) => unreachable!("it is not a surface"),
        };
        // A ball flies at its mid-step velocity. Reflecting the velocity that it would truly have at this instant
        // conserves energy under gravity, and lets the ball come to rest.
        let lag = self.gravity.dot(normal) * (body.time - self.dt / 2.0);
        let before = body.velocity.dot(normal);
        let after = larger(-restitution * (before + lag) - lag, 0.0);
        // In two terms, so that at a flat surface the new normal velocity is `after` exactly.
        body.velocity = (body.velocity - normal * before) + normal * after;
        Response { direction: normal, gain: after - before, guarded, squeezed }
    }

    #[inline(always)]
    fn is_busy(&self, body: &Body) -> bool {
        body.hits.saturating_add(body.earlier_hits) >= self.collapse_guard
    }

    /// The restitution to use, and whether the collapse guard changed it.
    #[inline(always)]
    fn restitution(&self, busy: bool) -> (f64, bool) {
        let guarded = busy & (self.restitution < 1.0);
        (if guarded { 1.0 } else { self.restitution }, guarded)
    }

    /// Moves a ball to its collision and counts it. Returns 1 if the ball begins to give.
    #[inline(always)]
    fn arrive(&self, event: &Event, body: &mut Body) -> u8 {
        body.reach(event.time(), event.depth);
        body.hits += 1;
        u8::from(body.hits == self.give_after_hits)
    }
}
