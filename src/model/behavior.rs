//! What an obstacle does besides standing there: how it moves, and what it does to a ball.

use std::f64::consts::TAU;

use super::groups::check_name;
use super::{Settings, limits};
use crate::geometry::Vec2;

/// An oscillation has at least this many substeps in a period.
const SUBSTEPS_PER_PERIOD: f64 = 64.0;

/// How an obstacle moves, and what it does to a ball. The default stands still, with the world's restitution.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Behavior {
    /// What the outputs call it.
    pub name: Option<String>,
    /// `None` if it is fixed.
    pub movement: Option<Movement>,
    /// What becomes of a ball that hits it.
    pub surface: Surface,
}

/// What becomes of a ball that hits an obstacle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Surface {
    /// It bounces with the world's restitution.
    #[default]
    Plain,
    /// It bounces with this restitution, from 0 to 1.
    Restitution(f64),
    /// It leaves with a random velocity, as from a wall whose temperature is this `kT`.
    Thermal(f64),
    /// It is gone from that instant.
    Absorbing,
}

/// A slide plus an oscillation. After `t` seconds of its own, an obstacle has moved by
/// `velocity t + amplitude (sin(2 pi (frequency t + phase)) - sin(2 pi phase))`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// World units a second.
    pub velocity: Vec2,
    /// In world units.
    pub amplitude: Vec2,
    /// Periods a second.
    pub frequency: f64,
    /// The share of a period that has already passed.
    pub phase: f64,
    /// After this many seconds it stops.
    pub until: Option<f64>,
}

impl Movement {
    pub(crate) fn offset_at(&self, time: f64) -> Vec2 {
        self.velocity * time + self.amplitude * (self.sine_at(time) - self.sine_at(0.0))
    }

    fn sine_at(&self, time: f64) -> f64 {
        libm::sin(TAU * (self.frequency * time + self.phase).fract())
    }

    /// The velocity that leads straight from its place at `start` to that a `duration` later.
    pub(crate) fn mean_velocity(&self, start: f64, duration: f64) -> Vec2 {
        let end = self.cut_off(start + duration);
        let share = if end < start + duration { (end - start) / duration } else { 1.0 };
        self.velocity * share + self.amplitude * ((self.sine_at(end) - self.sine_at(start)) / duration)
    }

    /// `time`, or that at which it stops if that is earlier.
    pub(crate) fn cut_off(&self, time: f64) -> f64 {
        self.until.map_or(time, |until| time.min(until))
    }

    pub(crate) fn goes_on_after(&self, time: f64) -> bool {
        self.top_speeds() != Vec2::ZERO && self.until.is_none_or(|until| time < until)
    }

    /// What is left of it after `time`, as a movement from there.
    pub(crate) fn after(self, time: f64) -> Self {
        let phase = (self.frequency * time + self.phase).fract();
        Self { phase, until: self.until.map(|until| until - time), ..self }
    }

    /// Along x and y.
    pub(crate) fn top_speeds(&self) -> Vec2 {
        self.velocity.abs() + self.amplitude.abs() * (TAU * self.frequency)
    }

    /// The substeps that a step needs for the oscillation, and for no substep to go far around a periodic world.
    fn substeps_by_cause(&self, settings: &Settings) -> [f64; 2] {
        let periods = if self.amplitude == Vec2::ZERO { 0.0 } else { self.frequency * settings.dt };
        let (travel, period) = (self.top_speeds() * settings.dt, settings.seams().period());
        let laps = |travel: f64, period: f64| if period > 0.0 { travel / period } else { 0.0 };
        [
            SUBSTEPS_PER_PERIOD * periods,
            laps(travel.x, period.x).max(laps(travel.y, period.y)) / limits::LAPS_PER_SUBSTEP,
        ]
        .map(f64::ceil)
    }

    pub(crate) fn substeps(&self, settings: &Settings) -> f64 {
        let [for_period, for_laps] = self.substeps_by_cause(settings);
        for_period.max(for_laps)
    }

    fn check(&self, settings: &Settings) -> Result<(), String> {
        let Self { velocity, amplitude, frequency, phase, until } = *self;
        let is_not_negative = |number: f64| (0.0..f64::INFINITY).contains(&number);
        let ([for_period, for_laps], limit, dt) = (self.substeps_by_cause(settings), limits::SUBSTEPS, settings.dt);
        let top_speed = settings.crossing_speed_limit().min(limits::SPEED);
        if let Some((key, Vec2 { x, y })) =
            [("velocity", velocity), ("amplitude", amplitude)].into_iter().find(|(_, vector)| !vector.is_finite())
        {
            Err(format!("its {key} ({x:?}, {y:?}) must be finite"))
        } else if let Some((key, number)) =
            [("frequency", frequency), ("phase", phase), ("`until`", until.unwrap_or_default())]
                .into_iter()
                .find(|&(_, number)| !is_not_negative(number))
        {
            Err(format!("its {key} must be finite and not negative, not {number:?}"))
        } else if for_period > limit {
            Err(format!(
                "its frequency {frequency:?} cuts a step of dt = {dt:?} into more than {limit} substeps, which is the \
                 limit: lower it to {:.2e} or less, or shorten dt",
                0.99 * limit / (SUBSTEPS_PER_PERIOD * dt)
            ))
        } else if self.top_speeds().max_abs() > top_speed {
            let speed = self.top_speeds().max_abs();
            Err(format!("its speed reaches {speed:e}, and with this world and dt the limit is {top_speed:.2e}"))
        } else if for_laps > limit {
            let laps = limit * limits::LAPS_PER_SUBSTEP;
            Err(format!("it would go around the world more than {laps} times in a step, which is the limit"))
        } else {
            Ok(())
        }
    }
}

impl Surface {
    /// Whether a ball can lie on it.
    pub(crate) fn can_support(self) -> bool {
        matches!(self, Self::Plain | Self::Restitution(_))
    }
}

impl Behavior {
    pub(crate) fn check(&self, settings: &Settings) -> Result<(), String> {
        self.name.as_deref().map_or(Ok(()), check_name)?;
        self.movement.map_or(Ok(()), |movement| movement.check(settings))?;
        match self.surface {
            Surface::Restitution(share) if !(0.0..=1.0).contains(&share) => {
                Err(format!("its restitution must be from 0 to 1, not {share:?}"))
            }
            Surface::Thermal(temperature) if !(0.0..=limits::TEMPERATURE).contains(&temperature) => {
                Err(format!("its temperature must be from 0 to {:e}, not {temperature:?}", limits::TEMPERATURE))
            }
            _ => Ok(()),
        }
    }
}
