//! One ball.

use super::{Settings, limits};
use crate::geometry::Vec2;

/// A hard, smooth disc.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// The centre, in world units.
    pub position: Vec2,
    /// World units a second.
    pub velocity: Vec2,
    /// In world units.
    pub radius: f64,
    /// In any unit: only ratios of masses affect the motion.
    pub mass: f64,
}

impl Ball {
    /// A ball at rest, whose mass is its radius squared.
    pub fn new(position: Vec2, radius: f64) -> Self {
        Self { position, velocity: Vec2::ZERO, radius, mass: radius * radius }
    }

    /// This ball with another velocity.
    #[must_use]
    pub fn with_velocity(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }

    /// This ball with another mass.
    #[must_use]
    pub fn with_mass(self, mass: f64) -> Self {
        Self { mass, ..self }
    }

    /// Kinetic plus potential energy. The potential is zero at the world's lowest corner.
    pub(crate) fn energy(&self, settings: &Settings) -> f64 {
        let fall = settings.lowest_corner() - self.position;
        self.mass * (0.5 * self.velocity.dot(self.velocity) + settings.gravity_with_potential().dot(fall))
    }

    pub(crate) fn kinetic_energy(&self) -> f64 {
        0.5 * self.mass * self.velocity.dot(self.velocity)
    }

    /// Checks the numbers that a ball is given, but not where it lies among the others.
    pub(crate) fn check(&self, settings: &Settings) -> Result<(), String> {
        self.check_with_speed(settings, limits::SPEED)
    }

    /// [`check`](Self::check), with another limit on each component of the velocity.
    pub(crate) fn check_with_speed(&self, settings: &Settings, top_speed: f64) -> Result<(), String> {
        let Self { position, velocity, radius, mass } = *self;
        let least_radius = limits::RELATIVE_RADIUS * settings.longer_side();
        let is_too_short = |&(_, side): &(_, f64)| side < limits::PERIODIC_DIAMETERS * 2.0 * radius * (1.0 - 1e-12);
        if !position.is_finite() {
            Err(format!("its position ({}, {}) must be finite", position.x, position.y))
        } else if !velocity.is_finite() || velocity.max_abs() > top_speed {
            Err(format!("its velocity ({:?}, {:?}) must be finite and at most {top_speed:e}", velocity.x, velocity.y))
        } else if !(radius > 0.0 && radius.is_finite()) {
            Err(format!("its radius must be positive and finite, not {radius:?}"))
        } else if radius < least_radius {
            Err(format!("its radius {radius:?} is too small for a world this large: the limit is {least_radius:e}"))
        } else if let Some((name, side)) = settings.periodic_sides().find(is_too_short) {
            Err(format!(
                "the periodic {name} {side} is too short for its diameter {}: it must be at least {} times that",
                2.0 * radius,
                limits::PERIODIC_DIAMETERS
            ))
        } else if 2.0 * radius * (1.0 - limits::START_OVERLAP) > settings.width.min(settings.height) {
            Err(format!("its radius {radius:?} cannot fit in a world of {} by {}", settings.width, settings.height))
        } else if !limits::MASS.contains(&mass) {
            let (least, most) = (limits::MASS.start(), limits::MASS.end());
            Err(format!("its mass must be positive, from {least:e} to {most:e}, not {mass:?}"))
        } else {
            self.check_substeps(settings)
        }
    }

    pub(crate) fn check_travel(&self, settings: &Settings) -> Result<(), String> {
        let limit = limits::CROSSINGS_PER_STEP;
        if self.velocity.max_abs() > settings.crossing_speed_limit() {
            return Err(format!(
                "at its speed it would cross the world over {limit:e} times in a step, which is the limit"
            ));
        }
        Ok(())
    }

    pub(crate) fn check_substeps(&self, settings: &Settings) -> Result<(), String> {
        let (substeps, limit) = (settings.substeps_for(self.radius), limits::SUBSTEPS);
        if substeps <= limit {
            return Ok(());
        }
        Err(format!(
            "under this gravity, its radius {:?} cuts a step of dt = {:?} into {substeps:.0} substeps, and the limit is \
             {limit}: shorten dt to {:.2e} or less",
            self.radius,
            settings.dt,
            0.99 * settings.dt * limit / substeps
        ))
    }
}
