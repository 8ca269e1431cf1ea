//! A source of new balls.

use super::groups::check_name;
use super::{Ball, Color, Settings, StateError, limits};
use crate::geometry::{Segment, Vec2};
use crate::random::Random;

/// A substep should bring at most one ball for each this many radii of the line, so that few are in each other's way.
const RADII_PER_NEW_BALL: f64 = 6.0;
/// A point makes one ball in a substep. While balls wait, it gets this many substeps for each that falls due.
const ROUNDS_TO_CATCH_UP: f64 = 3.0;
/// A sum of substeps may fall this share short of the time that it stands for.
const CLOCK_ROUNDING: f64 = 1e-9;

/// Makes balls at random places along a line. A ball whose place is taken waits, so none is made with an overlap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// One end of the line.
    pub from: Vec2,
    /// The other end, which may be the same.
    pub to: Vec2,
    /// Balls a second.
    pub rate: f64,
    /// How many it makes in all. With `None` it has no end.
    pub count: Option<u64>,
    /// The least and the greatest radius.
    pub radius: [f64; 2],
    /// With `None`, a ball's mass is its radius squared.
    pub mass: Option<f64>,
    /// The mean velocity.
    pub velocity: Vec2,
    /// Of each Gaussian component of the velocity.
    pub deviation: f64,
    /// The colour of its balls.
    pub color: Option<Color>,
    /// The group that its balls join.
    pub name: Option<String>,
    pub(crate) output: Output,
}

/// How far an emitter has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Output {
    /// The seconds for which it has run.
    pub time: f64,
    pub made: u64,
}

impl Emitter {
    /// An endless one, whose balls have a radius of 1 and begin at rest.
    pub fn new(from: Vec2, to: Vec2, rate: f64) -> Self {
        let (count, mass, velocity, deviation, color, name, output) = Default::default();
        Self { from, to, rate, count, radius: [1.0; 2], mass, velocity, deviation, color, name, output }
    }

    /// How many balls it has made.
    pub fn made(&self) -> u64 {
        self.output.made
    }

    /// How many balls are due, but have not yet found room.
    pub fn waiting(&self) -> u64 {
        self.due().saturating_sub(self.made())
    }

    pub(crate) fn has_more(&self) -> bool {
        self.rate > 0.0 && self.count.is_none_or(|count| self.output.made < count)
    }

    /// How many balls it would have made by now, had none been put off.
    pub(crate) fn due(&self) -> u64 {
        ((self.rate * self.output.time * (1.0 + CLOCK_ROUNDING)) as u64).min(self.count.unwrap_or(u64::MAX))
    }

    /// All that a new ball can cover.
    pub(crate) fn reach(&self) -> Segment {
        Segment::new(self.from, self.to, self.radius[1])
    }

    /// A ball that has yet to be given its place.
    pub(crate) fn draw(&self, random: &mut Random) -> Ball {
        let ball = Ball::new(self.from, random.between(self.radius[0], self.radius[1]));
        let stray = if self.deviation > 0.0 { random.gaussian() * self.deviation } else { Vec2::ZERO };
        ball.with_mass(self.mass.unwrap_or(ball.mass)).with_velocity(self.velocity + stray)
    }

    /// Balls appear between substeps, so a step needs enough of those for the rate not to depend on `dt`. Shorter ones
    /// than a ball needs to get out of the way would gain nothing.
    pub(crate) fn substeps(&self, settings: &Settings) -> f64 {
        let radius = self.radius[1];
        let least_at_once = if self.waiting() > 0 { 1.0 / ROUNDS_TO_CATCH_UP } else { 1.0 };
        let at_once = ((self.to - self.from).length() / (RADII_PER_NEW_BALL * radius)).max(least_at_once);
        let rounds_a_second = (self.rate / at_once).min(2.0 * (self.velocity.length() + self.deviation) / radius);
        (rounds_a_second * settings.dt * (1.0 - CLOCK_ROUNDING)).ceil().min(limits::SUBSTEPS)
    }

    pub(crate) fn check_all(emitters: &[Self], settings: &Settings) -> Result<(), StateError> {
        StateError::check_count("emitters", emitters.len(), limits::EMITTERS)?;
        (emitters.iter().enumerate()).try_for_each(|(index, emitter)| {
            emitter.check(settings).map_err(|cause| StateError::Emitter { index, cause })
        })
    }

    pub(crate) fn check(&self, settings: &Settings) -> Result<(), String> {
        let Self { from, to, rate, radius: [least, greatest], velocity, deviation, .. } = *self;
        let (world, most_rate) = (settings.bounds(), limits::BALLS as f64 / settings.dt);
        self.name.as_deref().map_or(Ok(()), check_name)?;
        for radius in [least, greatest] {
            let ball = Ball::new(Vec2::ZERO, radius).with_velocity(velocity);
            ball.with_mass(self.mass.unwrap_or(ball.mass)).check(settings)?;
        }
        let top_speed = settings.crossing_speed_limit().min(limits::SPEED);
        if let Some(Vec2 { x, y }) = [from, to].into_iter().find(|&end| !world.contains(end)) {
            Err(format!("({x:?}, {y:?}) lies outside the world, which is {} by {}", settings.width, settings.height))
        } else if least > greatest {
            Err("its radius must give the lesser number first".into())
        } else if self.reach().part_within(&settings.walls().grown(-greatest)).is_none() {
            Err(format!("it is too near a wall for a ball of radius {greatest:?}"))
        } else if !(0.0..=most_rate).contains(&rate) {
            Err(format!("its rate must be from 0 to {most_rate:.2e} at this dt, not {rate:?}"))
        } else if !(0.0..=top_speed).contains(&deviation) || velocity.max_abs() > top_speed {
            Err(format!(
                "its velocity and its deviation must be at most {top_speed:.2e}, and the deviation not negative"
            ))
        } else {
            Ok(())
        }
    }
}
