//! Whether what lies around a ball holds it up.

use super::Rules;
use crate::geometry::{Vec2, larger};
use crate::model::Activity;

/// A ball falls asleep only if it could drop no more than this share of its radius.
const DROP_TO_SLEEP: f64 = 0.04;
const DROP_TO_SLEEP_LIGHTLY: f64 = 0.01;
/// A sleeper wakes once it could drop more than this.
const DROP_TO_WAKE: f64 = 0.05;
/// A ball lies on a surface if the gap is less than this share of its radius, plus this share of its coordinates.
const LYING_GAP: [f64; 2] = [1e-9, 1e-14];

/// The things near one ball, each taken as fixed, smooth and flat.
#[derive(Debug, Default)]
pub(crate) struct Support {
    /// How far the ball may drop.
    limit: f64,
    /// Whether it needs something straight below it.
    needs_level: bool,
    has_level: bool,
    /// Those that push it to each side of gravity.
    slopes: [Vec<Slope>; 2],
}

#[derive(Clone, Copy, Debug)]
struct Slope {
    /// The parts of its normal. The second is positive.
    up: f64,
    across: f64,
    gap: f64,
}

impl Support {
    /// Begins again, for a ball that would fall into `sleep`, or with `None` for one that sleeps already. Returns the
    /// widest gap that matters.
    pub fn begin(&mut self, radius: f64, sleep: Option<Activity>) -> f64 {
        self.limit = radius
            * match sleep {
                Some(Activity::LightSleep) => DROP_TO_SLEEP_LIGHTLY,
                Some(_) => DROP_TO_SLEEP,
                None => DROP_TO_WAKE,
            };
        (self.needs_level, self.has_level) = (sleep == Some(Activity::LightSleep), false);
        self.slopes.iter_mut().for_each(Vec::clear);
        self.limit
    }

    /// Adds something at a distance of `gap`, whose unit `normal` points to the ball.
    #[inline(always)]
    pub fn add(&mut self, rules: &Rules, normal: Vec2, gap: f64) {
        let slope = Slope { up: rules.up.dot(normal), across: rules.up.cross(normal).abs(), gap: larger(gap, 0.0) };
        match rules.side_of(normal) {
            _ if gap > self.limit => {}
            0 => self.has_level |= slope.up > 0.0,
            side => self.slopes[usize::from(side > 0)].push(slope),
        }
    }

    pub fn holds(&self) -> bool {
        // Between two slopes that open upwards, a ball drops by `room / opening`.
        let is_held_by = |a: &Slope, b: &Slope| {
            let (room, opening) = (a.gap * b.across + b.gap * a.across, a.up * b.across + b.up * a.across);
            opening > 0.0 && room <= self.limit * opening
        };
        let [lefts, rights] = &self.slopes;
        self.has_level || (!self.needs_level && lefts.iter().any(|a| rights.iter().any(|b| is_held_by(a, b))))
    }
}

impl Rules {
    /// The widest gap at which a ball still lies on a surface.
    pub fn lying_gap(center: Vec2, radius: f64) -> f64 {
        LYING_GAP[0] * radius + LYING_GAP[1] * center.sum_abs()
    }

    /// What a surface with this `normal` takes from the velocity of a ball that lies on it when a substep ends: the
    /// part of the last kick that points into it. Any more than that is a collision, which the next substep will have.
    pub fn kick_held_by(&self, normal: Vec2, velocity: Vec2) -> Vec2 {
        let (closing, kick) = (-velocity.dot(normal), -self.half_kick().dot(normal));
        if closing > 0.0 && closing <= 1.001 * kick { normal * -closing } else { Vec2::ZERO }
    }
}
