//! What a collision does to the balls in it.

use super::{Body, Event, Other, Rules};
use crate::geometry::{Vec2, larger, smaller};
use crate::model::{Calm, Obstacles};

/// The outcome of an event, seen from its ball, or from the lower of its two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Response {
    /// Along the normal towards that ball, of any length.
    pub(super) direction: Vec2,
    /// Its velocity gained `direction * gain`.
    pub(super) gain: f64,
    pub(super) guarded: bool,
    /// Whether it was guarded although it was fast, which settling prevents.
    pub(super) guarded_fast: bool,
    /// How many balls began to give, and how many were pinned.
    pub(super) squeezed: u8,
    pub(super) pinned: u8,
}

impl Rules {
    /// Resolves an event between `low`, which has the lower id, and `high`.
    #[inline(always)]
    pub fn collide_pair(&self, event: &Event, low: &mut Body, high: &mut Body) -> Response {
        let direction = self.seams.shortest(low.position_at(event.time()) - high.position_at(event.time()));
        if self.is_immovable(high) && !self.knock(low, high, direction) {
            return self.bounce_off_ball(event, low, high, direction);
        } else if self.is_immovable(low) && !self.knock(high, low, -direction) {
            let response = self.bounce_off_ball(event, high, low, -direction);
            return Response { direction, gain: response.gain * (high.mass / low.mass), ..response };
        }
        let response = self.exchange(event, [low, high], direction, self.settles);
        Response { pinned: self.pin_if_due(low) + self.pin_if_due(high), ..response }
    }

    /// The same, but faster, where the rules [are plain](Self::are_plain).
    #[inline(always)]
    pub fn collide_plain_pair(&self, event: &Event, low: &mut Body, high: &mut Body) -> Response {
        let direction = low.position_at(event.time()) - high.position_at(event.time());
        self.exchange(event, [low, high], direction, false)
    }

    /// Resolves an event between a ball and a wall or an obstacle.
    #[inline]
    pub fn collide_surface(&self, event: &Event, body: &mut Body, obstacles: &Obstacles) -> Response {
        self.bounce(event, body, body.radius, self.is_busy(body), |body| match event.other() {
            Other::Wall(side) => -self.bounds.normal(side, body.position),
            Other::Obstacle(index, image, feature) => obstacles.get(index).normal(feature, self.center_in(image, body)),
            Other::Ball(_) | Other::Seam(_) => unreachable!("it is not a surface"),
        })
    }

    /// An ordinary collision. `direction` leads from `high` to `low` as they touch.
    #[inline(always)]
    fn exchange(&self, event: &Event, [low, high]: [&mut Body; 2], direction: Vec2, settles: bool) -> Response {
        // Rounding can leave a glancing pair parting by the time it touches, and then it must not be pulled back.
        let approach = larger(direction.dot(high.velocity - low.velocity), 0.0);
        let is_fast = self.is_fast(approach, direction.dot(direction), smaller(low.radius, high.radius));
        let (restitution, guarded) = self.restitution((self.is_busy(low) | self.is_busy(high)) & !(settles & is_fast));
        let squeezed = self.arrive(event, low) + self.arrive(event, high);
        let per_mass = (1.0 + restitution) * approach / (direction.dot(direction) * (low.mass + high.mass));
        let gain = per_mass * high.mass;
        low.velocity += direction * gain;
        high.velocity -= direction * (per_mass * low.mass);
        Response { direction, gain, guarded, guarded_fast: guarded & is_fast, squeezed, pinned: 0 }
    }

    /// Wakes `still` if it sleeps and `hitter` knocks it. `direction` leads from it to `hitter`.
    #[inline(always)]
    fn knock(&self, hitter: &Body, still: &mut Body, direction: Vec2) -> bool {
        let closing = || -hitter.velocity.dot(direction) / direction.length();
        let wakes =
            still.calm == Calm::ASLEEP && self.knocks(&hitter.as_stored(), hitter.calm, &still.as_stored(), closing());
        if wakes {
            still.calm = Calm::STIRRED;
        }
        wakes
    }

    /// A collision with a ball that acts as a peg. That one takes part in the event, but does not count it.
    #[inline(always)]
    fn bounce_off_ball(&self, event: &Event, body: &mut Body, peg: &mut Body, direction: Vec2) -> Response {
        peg.advance_to(event.time(), event.depth);
        let is_busy = self.is_busy(body) & !self.crushes(body, peg);
        let response = self.bounce(event, body, smaller(body.radius, peg.radius), is_busy, |_| direction.normalized());
        Response { direction, gain: response.gain / direction.length(), ..response }
    }

    /// A collision with something fixed. `normal` is given the ball as it touches that.
    #[inline(always)]
    fn bounce(
        &self,
        event: &Event,
        body: &mut Body,
        smaller_radius: f64,
        is_busy: bool,
        normal: impl FnOnce(&Body) -> Vec2,
    ) -> Response {
        let squeezed = self.arrive(event, body);
        let normal = normal(body);
        // A ball flies at its mid-step velocity. Reflecting the velocity that it would truly have at this instant
        // conserves energy under gravity, and lets the ball come to rest.
        let lag = self.gravity.dot(normal) * (body.time - self.dt / 2.0);
        let before = body.velocity.dot(normal);
        let is_fast = self.is_fast(before, 1.0, smaller_radius);
        let (restitution, guarded) = self.restitution(is_busy & !(self.settles & is_fast));
        let after = larger(-restitution * (before + lag) - lag, 0.0);
        // In two terms, so that at a flat surface the new normal velocity is `after` exactly.
        body.velocity = (body.velocity - normal * before) + normal * after;
        let (guarded_fast, pinned) = (guarded & is_fast, self.pin_if_due(body));
        Response { direction: normal, gain: after - before, guarded, guarded_fast, squeezed, pinned }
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
        body.advance_to(event.time(), event.depth);
        body.hits += 1;
        u8::from(body.hits == self.give_after_hits)
    }
}
