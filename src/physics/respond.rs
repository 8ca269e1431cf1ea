//! What a collision does to the balls in it.

use super::{Body, Event, Rules};
use crate::geometry::{Vec2, larger};
use crate::model::{Marks, Obstacles, Party};

/// The outcome of an event, seen from its ball, or from the lower of its two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Response {
    /// Along the normal towards that ball, of any length.
    pub(super) direction: Vec2,
    /// Its velocity gained `direction * gain`.
    pub(super) gain: f64,
    pub(super) guarded: bool,
    /// Whether gravity keeps it against the fixed thing that it met.
    pub(super) landed: bool,
    /// How many balls began to give, and how many were pinned.
    pub(super) squeezed: u8,
    pub(super) pinned: u8,
    /// Whether an obstacle was moving towards it.
    pub is_pushed: bool,
    /// The obstacle that it met in place of the surface that the event names.
    pub(super) covering: Option<u32>,
}

impl Response {
    #[inline(always)]
    pub(super) fn plain(direction: Vec2, gain: f64) -> Self {
        Self {
            direction,
            gain,
            guarded: false,
            landed: false,
            squeezed: 0,
            pinned: 0,
            is_pushed: false,
            covering: None,
        }
    }

    /// What the ball of `event` has met.
    #[inline(always)]
    pub(super) fn party(&self, event: &Event, obstacles: &Obstacles) -> Party {
        self.covering.map_or_else(|| event.other().party(obstacles), |index| obstacles.party(index))
    }
}

impl Rules {
    /// Resolves an event between `low`, which has the lower id, and `high`.
    #[inline(always)]
    pub fn collide_pair(&self, event: &Event, low: &mut Body, high: &mut Body) -> Response {
        let direction = self.seams.shortest(low.position_at(event.time()) - high.position_at(event.time()));
        if !self.is_lossy {
            return self.exchange(event, [low, high], direction, false);
        }
        let closing = larger(direction.dot(high.velocity - low.velocity), 0.0) / (low.radius + high.radius);
        if self.is_immovable(high) | self.is_immovable(low) {
            self.disturb(high, low, event.time(), closing);
            self.disturb(low, high, event.time(), closing);
            if self.is_immovable(high) {
                return self.bounce_off_ball(event, low, high, direction);
            } else if self.is_immovable(low) {
                let response = self.bounce_off_ball(event, high, low, -direction);
                return Response { direction, gain: response.gain * (high.mass / low.mass), ..response };
            }
        }
        let streak =
            self.extend_streak(low, event.time(), closing).min(self.extend_streak(high, event.time(), closing));
        self.count_push(&mut low.contacts, direction, high.contacts.marks);
        self.count_push(&mut high.contacts, -direction, low.contacts.marks);
        let response = self.exchange(event, [low, high], direction, self.guards(streak) & (self.restitution < 1.0));
        Response { pinned: self.pin_if_due(low) + self.pin_if_due(high), ..response }
    }

    /// What [`collide_pair`](Self::collide_pair) comes down to with no losses. `shortest` must be that of the seams.
    #[inline(always)]
    pub fn collide_elastic_pair(
        &self,
        event: &Event,
        low: &mut Body,
        high: &mut Body,
        shortest: impl Fn(Vec2) -> Vec2,
    ) -> Response {
        let direction = shortest(low.position_at(event.time()) - high.position_at(event.time()));
        self.exchange(event, [low, high], direction, false)
    }

    /// An ordinary collision. `direction` leads from `high` to `low` as they touch.
    #[inline(always)]
    fn exchange(&self, event: &Event, [low, high]: [&mut Body; 2], direction: Vec2, guarded: bool) -> Response {
        // Rounding can leave a glancing pair parting by the time it touches, and then it must not be pulled back.
        let approach = larger(direction.dot(high.velocity - low.velocity), 0.0);
        low.advance_to(event.time(), event.depth);
        high.advance_to(event.time(), event.depth);
        let squeezed = self.count_hit(low) + self.count_hit(high);
        let restitution = if guarded { 1.0 } else { self.restitution };
        let per_mass = (1.0 + restitution) * approach / (direction.dot(direction) * (low.mass + high.mass));
        let gain = per_mass * high.mass;
        low.velocity += direction * gain;
        high.velocity -= direction * (per_mass * low.mass);
        Response { guarded, squeezed, ..Response::plain(direction, gain) }
    }

    /// A collision with a ball that acts as a peg. That one takes part in the event, but does not count it.
    #[inline(always)]
    fn bounce_off_ball(&self, event: &Event, body: &mut Body, peg: &mut Body, direction: Vec2) -> Response {
        peg.coast_to(event.time(), event.depth);
        body.coast_to(event.time(), event.depth);
        let response = self.bounce(body, direction.normalized(), self.restitution, !self.crushes(body, peg));
        Response { direction, gain: response.gain / direction.length(), landed: false, ..response }
    }

    /// A collision with something fixed, which `body` has come to.
    #[inline(always)]
    pub(super) fn bounce(&self, body: &mut Body, normal: Vec2, restitution: f64, may_guard: bool) -> Response {
        let before = body.velocity.dot(normal);
        let guarded = self.note_fixed_contact(body, normal) & may_guard & (restitution < 1.0);
        let restitution = if guarded { 1.0 } else { restitution };
        // A ball flies at its mid-step velocity. Reflecting the velocity that it would truly have at this instant
        // conserves energy under gravity, and lets the ball come to rest.
        let lag = self.gravity.dot(normal) * (body.time - self.dt / 2.0);
        let after = larger(-restitution * (before + lag) - lag, 0.0);
        // In two terms, so that at a flat surface the new normal velocity is `after` exactly.
        body.velocity = (body.velocity - normal * before) + normal * after;
        let (landed, squeezed) = ((after == 0.0) & (self.gravity.dot(normal) < 0.0), self.count_hit(body));
        Response { guarded, landed, squeezed, pinned: self.pin_if_due(body), ..Response::plain(normal, after - before) }
    }

    /// What a lossy world notes of a collision with something fixed. Returns whether the guard would act on it.
    #[inline(always)]
    pub(super) fn note_fixed_contact(&self, body: &mut Body, normal: Vec2) -> bool {
        if !self.is_lossy {
            return false;
        }
        let closing = larger(-body.velocity.dot(normal), 0.0);
        let guards = !self.is_resting(body, closing) && self.guards(self.extend_streak(body, body.time, closing));
        self.count_push(&mut body.contacts, normal, Marks::BRACED);
        guards
    }

    /// Returns 1 if the ball begins to give.
    #[inline(always)]
    pub(super) fn count_hit(&self, body: &mut Body) -> u8 {
        body.hits += 1;
        u8::from(body.hits == self.give_after_hits)
    }
}
