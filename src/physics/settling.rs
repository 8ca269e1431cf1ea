//! The rules by which balls come to rest. docs/physics.md states them.
//!
//! Speeds are measured in a ball's *settling speed*, the root of gravity times its radius, so no rule depends on units.

use super::{Body, Rules};
use crate::geometry::Vec2;
use crate::model::{Ball, Calm, SleepState};

/// A collision is fast from this many settling speeds on.
const FAST_SPEEDS: f64 = 2.0;
/// From this collision of a step until its end, a ball is pinned.
const PIN_AFTER_HITS: u32 = 128;
/// A ball that has this many times the mass of another crushes it.
const CRUSHING_MASS: f64 = 8.0;
/// A ball has stirred once it is this many radii from its anchor.
const STIR_RADII: f64 = 0.5;
/// It then wakes the balls whose centres are within this many times the sum of the radii.
pub(crate) const WAKE_REACH: f64 = 1.5;
/// A ball sleeps after the time in which its settling speed covers this many radii...
const SLEEP_RADII: f64 = 5.0;
/// ...but no sooner than this, or a long step would put a woken ball straight back to sleep.
const LEAST_CALM: Calm = Calm(6);

impl Rules {
    /// Whether balls that close at `approach / distance` are fast, `radius` being that of the smaller.
    #[inline(always)]
    pub(super) fn is_fast(&self, approach: f64, distance_squared: f64, radius: f64) -> bool {
        self.gravity_length > 0.0
            && approach * approach >= (FAST_SPEEDS * FAST_SPEEDS * self.gravity_length) * radius * distance_squared
    }

    /// Whether a ball is still and acts as a peg.
    #[inline(always)]
    pub(super) fn is_immovable(&self, body: &Body) -> bool {
        self.settles & ((body.calm == Calm::ASLEEP) | (body.hits >= PIN_AFTER_HITS))
    }

    /// Stops a ball if the collision that it has just had pins it. Returns 1 if so.
    #[inline(always)]
    pub(super) fn pin_if_due(&self, body: &mut Body) -> u8 {
        let is_due = self.settles & (body.hits == PIN_AFTER_HITS);
        if is_due {
            body.velocity = Vec2::ZERO;
        }
        is_due.into()
    }

    /// Whether `body` meets a pinned ball that it is crushing. The guard must spare that collision: had the light ball
    /// gone on rattling it would have taken all the speed, and the heavy one would now bounce off with it.
    #[inline(always)]
    pub(super) fn crushes(&self, body: &Body, peg: &Body) -> bool {
        (peg.hits >= PIN_AFTER_HITS) & (body.mass >= CRUSHING_MASS * peg.mass)
    }

    /// Whether `hitter`, which has this `calm` and closes at this speed, wakes `sleeper`.
    #[inline(always)]
    pub fn knocks(&self, hitter: &Ball, calm: Calm, sleeper: &Ball, closing: f64) -> bool {
        let felt = closing * (hitter.mass / (hitter.mass + sleeper.mass));
        calm == Calm::STIRRED && felt > (self.gravity_length * sleeper.radius).sqrt()
    }

    /// Counts the step that an awake ball has just taken. If it stirred, this returns its old anchor.
    #[inline(always)]
    pub fn count_calm(&self, position: Vec2, radius: f64, rest: &mut SleepState) -> Option<Vec2> {
        let (drift, limit) = (self.seams.shortest(position - rest.anchor), STIR_RADII * radius);
        if drift.dot(drift) > limit * limit {
            return Some(std::mem::replace(rest, SleepState::stirred_at(position)).anchor);
        }
        rest.calm = Calm((rest.calm.0 + 1).min(Calm::ASLEEP.0 - 1));
        None
    }

    #[inline(always)]
    pub fn is_due_to_sleep(&self, radius: f64, calm: Calm) -> bool {
        let seconds = f64::from(calm.0) * self.dt;
        calm >= LEAST_CALM && seconds * seconds * self.gravity_length >= SLEEP_RADII * SLEEP_RADII * radius
    }
}
