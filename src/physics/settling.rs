//! The rules by which balls fall asleep and wake. docs/physics.md states them.
//!
//! Speeds are measured in a ball's *settling speed*, the root of gravity times its radius, so no rule depends on units.

use super::Rules;
use crate::geometry::{Circle, Vec2};
use crate::model::{Activity, Ball, Calm, Contacts, Marks};

/// A ball has stirred once it is this many radii from its anchor.
const STIR_RADII: f64 = 0.5;
/// It then wakes the balls whose centres are within this many times the sum of the radii.
pub(crate) const WAKE_REACH: f64 = 1.5;
/// A caged sleeper wakes if it feels a ball at this many settling speeds, and as much again for each collision of that
/// ball's streak. So a blow goes on into a pile, and a rattle does not.
const KNOCK_SPEED: f64 = 0.25;
/// A ball is caged after this many turns, if it is braced too. Without that, its whole cluster may be sliding.
const CAGED_TURNS: u8 = 8;
/// Nothing braces a pile on an endless floor. There a ball must stay within this many radii across gravity...
const UNBRACED_DRIFT: f64 = 0.02;
/// ...for this much calm. Its sleep then braces the rest.
const UNBRACED_CALM: f64 = 20.0;
/// A ball that has slept where it lies may sleep again after this much calm.
const CALM_TO_SLEEP_AGAIN: f64 = 0.75;
/// A light sleeper was slower than this across gravity...
const LIGHT_SLIDING_SPEED: f64 = 0.001;
/// ...and along it, at which it would hop a 50th of its radius.
const LIGHT_HOPPING_SPEED: f64 = 0.2;
/// A push is straight up or down if less than this share of it is to one side.
const STRAIGHT: f64 = 1e-9;

impl Rules {
    /// To which side of gravity `push` goes: 1, -1, or 0 for neither.
    #[inline(always)]
    pub(super) fn side_of(&self, push: Vec2) -> i8 {
        let (across, least) = (self.up.cross(push), STRAIGHT * push.sum_abs());
        i8::from(across > least) - i8::from(across < -least)
    }

    /// Takes in that a collision has pushed a ball along `push`. What is fixed counts as braced.
    #[inline(always)]
    pub fn count_push(&self, contacts: &mut Contacts, push: Vec2, pusher: Marks) {
        let side = if self.settles { self.side_of(push) } else { 0 };
        contacts.marks.inherit_brace(pusher, side);
        contacts.turns = contacts.turns.saturating_add(u8::from(side * contacts.side < 0));
        contacts.side = if side == 0 { contacts.side } else { side };
    }

    /// Wakes the ball that is hit, if it sleeps and this is enough. The hitter is given as its mass and its streak.
    #[inline(always)]
    pub fn knock(&self, (mass, streak): (f64, u32), (ball, contacts): (&Ball, &mut Contacts), closing: f64) {
        let felt = closing * (mass / (mass + ball.mass));
        let least = KNOCK_SPEED * (1.0 + f64::from(streak));
        if contacts.is_asleep() && felt * felt > least * least * self.settling_speed_squared(ball.radius) {
            contacts.activity = Activity::Knocked;
        } else if contacts.activity == Activity::LightSleep {
            contacts.activity = Activity::Awake;
        }
    }

    /// Counts the substep that an awake ball has just taken. If it stirred, this returns its old anchor.
    #[inline(always)]
    pub fn count_calm(&self, disc: Circle, contacts: &mut Contacts, calm: &mut Calm) -> Option<Vec2> {
        let (drift, limit) = (self.seams.shortest(disc.center - calm.anchor), STIR_RADII * disc.radius);
        let old_anchor = (drift.dot(drift) > limit * limit).then(|| std::mem::replace(&mut calm.anchor, disc.center));
        if old_anchor.is_some() {
            contacts.marks.remove(Marks::SLEPT);
        }
        if old_anchor.is_some() || contacts.activity == Activity::Knocked {
            calm.duration = 0.0;
            contacts.leave_cage();
        } else {
            calm.duration += self.dt * (self.gravity_length / disc.radius).sqrt();
        }
        let is_watched = calm.duration >= Calm::SLEEPY && self.rattles_unbraced(contacts);
        if is_watched && self.up.cross(drift).abs() > UNBRACED_DRIFT * disc.radius {
            *calm = Calm::stirred_at(disc.center);
        }
        contacts.activity = Activity::Awake;
        old_anchor
    }

    /// Whether a ball may be part of a pile on an endless floor.
    #[inline(always)]
    fn rattles_unbraced(&self, contacts: &Contacts) -> bool {
        self.seams.exist() && contacts.turns >= CAGED_TURNS && !contacts.marks.has(Marks::BRACED)
    }

    /// The sleep that a ball is ready for, if it has collided in this substep. It still needs [support](super::Support).
    #[inline(always)]
    pub fn sleep_for(&self, ball: &Ball, contacts: &Contacts, calm: &Calm) -> Option<Activity> {
        let is_under =
            |speed: f64, limit: f64| speed * speed < limit * limit * self.settling_speed_squared(ball.radius);
        let is_caged = (contacts.turns >= CAGED_TURNS && contacts.marks.has(Marks::BRACED))
            || (calm.duration >= UNBRACED_CALM && self.rattles_unbraced(contacts));
        if calm.duration < Calm::SLEEPY {
            // It must have moved less than it would under the least acceleration that stirs a ball in time.
            let drift = self.seams.shortest(ball.position - calm.anchor);
            let limit = STIR_RADII * ball.radius * (calm.duration * calm.duration) / (Calm::SLEEPY * Calm::SLEEPY);
            let is_unmoved = contacts.marks.has(Marks::SLEPT) && drift.dot(drift) <= limit * limit;
            return (is_caged && is_unmoved && calm.duration >= CALM_TO_SLEEP_AGAIN).then_some(Activity::CagedSleep);
        }
        let is_still = is_under(self.up.cross(ball.velocity), LIGHT_SLIDING_SPEED)
            && is_under(self.up.dot(ball.velocity), LIGHT_HOPPING_SPEED);
        if is_caged { Some(Activity::CagedSleep) } else { is_still.then_some(Activity::LightSleep) }
    }

    /// Puts a ball at `position` to sleep, which ends its streak.
    pub fn put_to_sleep(activity: Activity, position: Vec2, contacts: &mut Contacts, calm: &mut Calm) {
        *contacts = Contacts { activity, marks: Marks::SLEPT, ..Contacts::default() };
        *calm = Calm { anchor: position, duration: Calm::SLEEPY };
    }

    /// Wakes a ball at `position`, and leaves it no calm.
    #[inline(always)]
    pub fn stir(position: Vec2, contacts: &mut Contacts, calm: &mut Calm) {
        (contacts.activity, contacts.marks, contacts.turns) = (Activity::Awake, Marks::default(), 0);
        *calm = Calm::stirred_at(position);
    }

    /// Makes a ball that sleeps, or is about to, begin its calm again.
    pub fn wake(contacts: &mut Contacts, calm: &mut Calm) {
        contacts.activity = contacts.activity.min(Activity::Awake);
        contacts.leave_cage();
        calm.duration = calm.duration.min(Calm::WOKEN);
    }
}
