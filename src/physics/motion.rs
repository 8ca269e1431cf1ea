//! The law of motion. Between its events a ball moves in a straight line, and gravity acts as a kick at each end of a substep.

use crate::geometry::Vec2;
use crate::model::Ball;

/// A position, and the velocity from there. It is one vector of four numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Motion {
    pub position: Vec2,
    pub velocity: Vec2,
}

impl Motion {
    #[inline(always)]
    pub fn of(&Ball { position, velocity, .. }: &Ball) -> Self {
        Self { position, velocity }
    }

    #[inline(always)]
    pub fn position_after(self, elapsed: f64) -> Vec2 {
        self.position + self.velocity * elapsed
    }

    #[inline(always)]
    pub fn kicked(self, kick: Vec2) -> Self {
        Self { velocity: self.velocity + kick, ..self }
    }

    /// At the end of a substep of which `remaining` is left, with the second `kick` applied.
    #[inline(always)]
    pub fn at_end_of_step(self, remaining: f64, kick: Vec2) -> Self {
        Self { position: self.position_after(remaining), ..self }.kicked(kick)
    }
}
