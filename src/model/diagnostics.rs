//! What the tools need to warn a user about a world.

use super::{Audit, Obstacles, Settings, overlap};

impl Audit {
    pub(crate) fn is_too_deep_for_a_start(&self) -> bool {
        self.max_overlap > overlap::ALLOWED_AT_START
    }
}

impl Obstacles {
    /// What a message calls one of them.
    pub fn any_one(&self) -> &'static str {
        if self.segments.is_empty() { "a rect" } else { "an obstacle" }
    }
}

impl Settings {
    /// The longest step in which a ball of this radius lies still under gravity, if `dt` is longer. Gravity acts in
    /// kicks, so beyond it a resting ball hops, and a pile swells and gains energy.
    pub(crate) fn exceeded_step_limit(&self, radius: f64) -> Option<f64> {
        /// How many radii a ball may fall from rest in one step.
        const FALL: f64 = 0.25;
        Some((2.0 * FALL * radius / self.gravity.length()).sqrt()).filter(|&limit| self.dt > limit)
    }
}
