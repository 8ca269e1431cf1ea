//! What keeps a lossy cluster from collapsing: streaks, the guard that thins their losses, and the pin.
//!
//! A streak goes by the gap that a ball has crossed, which depends neither on the step nor on a frame of reference.

use super::{Body, Rules};
use crate::geometry::Vec2;
use crate::model::Activity;

/// A collision adds to a streak if the ball has crossed less than this share of its radius since its last.
const STREAK_GAP: f64 = 0.05;
/// A streak this long is a rattle, which no gas reaches, and it takes a wider gap to end it. Each end chills a pile, and
/// a colder pile needs more collisions to bear its load.
const RATTLE_STREAK: u32 = 16;
const RATTLE_GAP: f64 = 0.125;
/// A contact is resting below this many times the speed that gravity adds in a substep.
const RESTING_FALL_SPEEDS: f64 = 2.0;
/// So is the end of a hop, below this many settling speeds. Guarding those would keep a lone ball hopping for ever.
const HOP_SPEED: f64 = 0.25;
/// A ball that has this many times the mass of another crushes it.
const CRUSHING_MASS: f64 = 8.0;

impl Rules {
    /// Takes in a collision at `time` that closes at `closing`, before it is counted. Returns the ball's new streak.
    #[inline(always)]
    pub(super) fn extend_streak(&self, body: &mut Body, time: f64, closing: f64) -> u32 {
        let (streak, contacts) = (Self::streak_after(body, time, closing), &mut body.contacts);
        let is_tight = streak > 0;
        (contacts.streak, contacts.idle) = (streak, 0.0);
        // A ball that travels between its collisions is not jammed, however many of them a long substep holds.
        let loose_hits = if is_tight | (body.hits >= self.give_after_hits) { 0 } else { body.hits };
        (contacts.earlier_hits, body.hits) = (contacts.earlier_hits + loose_hits, body.hits - loose_hits);
        if self.settles & !is_tight & (closing * closing > self.settling_speed_squared(body.radius)) {
            contacts.activity = Activity::Knocked;
        }
        streak
    }

    /// What the streak of `body` would be after such a collision.
    #[inline(always)]
    pub(super) fn streak_after(body: &Body, time: f64, closing: f64) -> u32 {
        let gap = closing * f64::from(body.idle_at(time));
        let widest = if body.contacts.streak < RATTLE_STREAK { STREAK_GAP } else { RATTLE_GAP };
        if gap < widest * body.radius { body.contacts.streak.wrapping_add(1) } else { 0 }
    }

    /// Whether a collision is elastic when the lesser streak of its balls is `streak`. Each time that a streak doubles,
    /// half as many of its collisions lose energy. That drains a rattle, but too slowly for it to collapse.
    #[inline(always)]
    pub(super) fn guards(&self, streak: u32) -> bool {
        let period = 1 << (streak / self.collapse_guard).max(1).ilog2();
        streak & (period - 1) != 0
    }

    /// Whether `body`, which has come to a collision with something fixed, merely lies or hops on it.
    #[inline(always)]
    pub(super) fn is_resting(&self, body: &Body, closing: f64) -> bool {
        let is_hop = (closing < self.gravity_length * f64::from(body.contacts.idle))
            & (closing * closing < HOP_SPEED * HOP_SPEED * self.settling_speed_squared(body.radius));
        (body.all_hits() == 0) & ((closing < RESTING_FALL_SPEEDS * self.fall_speed) | is_hop)
    }

    /// Whether a ball is still and acts as a peg.
    #[inline(always)]
    pub(super) fn is_immovable(&self, body: &Body) -> bool {
        body.contacts.is_asleep() | (body.hits >= self.pin_after_hits)
    }

    /// Stops a ball if the collision that it has just had pins it. Returns 1 if so.
    #[inline(always)]
    pub(super) fn pin_if_due(&self, body: &mut Body) -> u8 {
        let is_due = body.hits == self.pin_after_hits;
        if is_due {
            body.velocity = Vec2::ZERO;
        }
        is_due.into()
    }

    /// Ends the pin or the sleep of `body`, if `hitter` meets it hard enough at `time`.
    #[inline(always)]
    pub(super) fn disturb(&self, body: &mut Body, hitter: &Body, time: f64, closing: f64) {
        let streak = Self::streak_after(hitter, time, closing);
        // A ball that comes from outside the rattle must not bounce off a pinned one as off a peg.
        if body.hits >= self.pin_after_hits && streak == 0 {
            body.contacts.earlier_hits += body.hits - self.give_after_hits;
            body.hits = self.give_after_hits;
        }
        self.knock((hitter.mass, streak), (&body.as_stored(), &mut body.contacts), closing);
    }

    /// Whether `body` meets a pinned ball that it is crushing. The guard must spare that collision: had the light ball
    /// gone on rattling it would have taken all the speed, and the heavy one would now bounce off with it.
    #[inline(always)]
    pub(super) fn crushes(&self, body: &Body, peg: &Body) -> bool {
        (peg.hits >= self.pin_after_hits) & (body.mass >= CRUSHING_MASS * peg.mass)
    }
}
